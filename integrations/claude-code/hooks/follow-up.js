// Serves the model's calls that read, answer or stop a command which Bash has started.

import { followDirectory } from './directory.js';
import { followUpText, toolPrefix } from './report.js';
import { call, maxOutputChars } from './server.js';
import { noticeJobs } from './shells.js';
import { visit } from './watch.js';

/** @import { Answer, Hook, ToolCall } from 'claude-code' */

/** Claude Code loses the result of an MCP call that takes two minutes. */
const maxTimeoutSeconds = 100;

/** Only these are offered. The server's other tools would run commands and touch files past the user's rules. */
const followUps = /** @type {const} */ (['read_shell_output', 'send_input_to_shell', 'interrupt_shell']);

/** @param {string} tool As the model names it. */
export function followUpNamed(tool) {
  return followUps.find((name) => tool === toolPrefix + name);
}

/** @type {Hook<ToolCall, Answer>} */
export async function followUp($, e, next) {
  const { tool, tool_use_id: _id, requestMeta: _meta, agentId, ...args } = e;
  const name = followUpNamed(tool);
  if (!name || next.origin.plugin === $.plugin.name) return next(e);

  if (Number(args.timeoutSeconds) > maxTimeoutSeconds) args.timeoutSeconds = maxTimeoutSeconds;
  if (Number(args.maxOutputChars) > maxOutputChars) args.maxOutputChars = maxOutputChars;
  const hasTyped = name === 'send_input_to_shell';
  const result = await visit(call($, name, args), hasTyped);
  noticeJobs(result);
  const notes = await followDirectory($, agentId, result);
  return { result: followUpText(result, notes, { agentId, hasTyped }) };
}
