// Puts a command's result into words. The status and the notes come before the output, so that it can't pass for them.

import { harmlessExit } from './exit-codes.js';
import { notesToTell } from './notes.js';

/** @import { Answer, BashCall } from 'claude-code' */
/** @import { Result } from './server.js' */

export const toolPrefix = 'mcp__plugin_shell-registry_shells__';

/**
 * A command that simply succeeds or fails reads as it does with the built-in.
 * @param {BashCall} e
 * @param {Result} result
 * @param {string[]} notes The plugin's own.
 * @returns {Answer}
 */
export function bashAnswer(e, result, notes) {
  const { status, exitCode } = result;
  const meaning = status === 'completed' && exitCode === 1 ? harmlessExit(e.command, result.output) : undefined;
  const isPlain = status === 'completed' && exitCode === 0;
  const head = meaning ? `Exit code 1: ${meaning}` : statusOf(result);
  const text = compose(isPlain ? [] : [head], result, notes, adviceOn(result, e.agentId));
  if (status === 'interrupted' || (exitCode && !meaning)) return { deny: text };
  return { result: { stdout: text, stderr: '', interrupted: false } };
}

/**
 * For a call that reads, answers or stops a command.
 * @param {Result} result
 * @param {string[]} notes The plugin's own.
 * @param {{ agentId?: string, hasTyped: boolean }} call
 */
export function followUpText(result, notes, { agentId, hasTyped }) {
  // A model that has just answered needn't be told how at each of a REPL's prompts.
  const knowsHow = hasTyped && result.status === 'waiting-for-input';
  return compose([statusOf(result)], result, notes, knowsHow ? [] : adviceOn(result, agentId));
}

/**
 * The text that wakes the model. It is sent as the user's message, so it must hold nothing that the command has
 * printed.
 * @param {string} command
 * @param {Result} result
 */
export function wakeText(command, result) {
  const { shellId, commandId } = result;
  const read = `${toolPrefix}read_shell_output ${JSON.stringify({ shellId, commandId })}`;
  return `${nameOf(command)}: ${statusOf(result)}\nIts new output: ${read}`;
}

/** @param {string} command */
export function lostText(command) {
  return `${nameOf(command)}: its terminal was lost, so how it ended is not known.`;
}

/** @param {string} command */
function nameOf(command) {
  return `The command ${JSON.stringify(command.length > 200 ? `${command.slice(0, 200)}…` : command)}`;
}

/** @param {Result} result */
function statusOf({ status, shellId, exitCode, signal }) {
  if (status === 'running') return `Still running in ${shellId}`;
  if (status === 'waiting-for-input') return `Waiting for input in ${shellId}`;
  if (exitCode === undefined) return 'Stopped';
  return `Exit code ${exitCode}${signal ? ` (${signal})` : ''}`;
}

/**
 * @param {Result} result
 * @param {string | undefined} agentId
 */
function adviceOn({ status, shellId, commandId, omittedLines }, agentId) {
  const use = (/** @type {string} */ tool, more = {}) => `${toolPrefix}${tool} ${JSON.stringify({ shellId, ...more })}`;
  const stop = `To stop it: ${use('interrupt_shell')}`;
  const advice = omittedLines ? [`The whole output is kept in ${shellId}, as command ${commandId}.`] : [];
  if (status === 'crashed') advice.push('The shell has ended. The next command gets a new one with its state.');
  if (status === 'waiting-for-input') {
    advice.push(`To answer: ${use('send_input_to_shell', { input: '…' })}. Bash would start another command.`, stop);
  }
  if (status === 'running') {
    const end = agentId
      ? 'Your final answer stops it.'
      : 'You will be told when it ends or asks, so you need not poll.';
    advice.push(`${end} To read or wait: ${use('read_shell_output', { timeoutSeconds: 45 })}`, stop);
  }
  return advice;
}

/**
 * @param {string[]} head
 * @param {Result} result
 * @param {string[]} notes
 * @param {string[]} advice
 */
function compose(head, result, notes, advice) {
  const told = [...notesToTell([...notes, ...(result.notes ?? [])]), ...advice];
  const top = [...head, ...told.map((note) => `[${note}]`)].join('\n');
  const screen = result.screen && `The screen:\n${result.screen}`;
  return [top, result.output.replace(/\n$/, ''), screen].filter(Boolean).join('\n\n');
}
