// Waiting for a command without taking its output, so that one later read returns all of it, cut only once.

import { keepNews } from './notes.js';
import { call, maxOutputChars } from './server.js';

/** @import { Engine } from 'claude-code' */
/** @import { Result } from './server.js' */

/** Claude Code loses the result of an MCP call that takes two minutes, so a long wait is made of short ones. */
export const maxWaitSeconds = 20;
/**
 * Claude Code cuts the middle out of an error past 10,000 characters. That is where the server lists the errors of cut
 * output.
 */
const maxErrorChars = 9000;
/** The least that is read of the output's end, however much the start has used up. */
const minRestChars = 4000;

/**
 * Looks at a command's status, once it has ended or asked something new, or after the time is up.
 * @param {Engine} $
 * @param {{ shellId: string, commandId?: number }} command
 * @param {{ timeoutSeconds?: number, screen?: boolean }} options
 */
export async function peek($, { shellId, commandId }, options) {
  // A read with fromLine consumes nothing.
  const args = { shellId, commandId, fromLine: -1, maxOutputChars: 200, ...options };
  const result = await call($, 'read_shell_output', args);
  keepNews(result.notes);
  return result;
}

/**
 * Waits until the command has ended or asks, or the time is up. The result has all output since the command began.
 * @param {Engine} $
 * @param {Result} begun
 * @param {number} timeoutMs
 * @param {AbortSignal} signal
 * @returns {Promise<Result>}
 */
export async function awaitCommand($, begun, timeoutMs, signal) {
  if (begun.status !== 'running') return begun;
  keepNews(begun.notes);
  const deadline = Date.now() + timeoutMs;
  let latest = begun;
  while (latest.status === 'running' && Date.now() < deadline && !signal.aborted) {
    const timeoutSeconds = Math.min(Math.max(deadline - Date.now(), 0) / 1000, maxWaitSeconds);
    latest = await peek($, begun, { timeoutSeconds });
  }
  const { shellId, commandId } = begun;
  const room = Math.max((latest.exitCode ? maxErrorChars : maxOutputChars) - begun.output.length, minRestChars);
  const rest = await call($, 'read_shell_output', { shellId, commandId, maxOutputChars: room });
  return { ...rest, output: begun.output + rest.output, omittedLines: rest.omittedLines || begun.omittedLines };
}
