// Calls to the server, over Claude Code's own connection.

/** @import { Engine } from 'claude-code' */

/**
 * What the server says about a command.
 * @typedef {object} Result
 * @property {string} shellId
 * @property {number} [commandId]
 * @property {'completed' | 'running' | 'waiting-for-input' | 'timed-out' | 'interrupted' | 'crashed'} status
 * @property {number} [exitCode]
 * @property {string} [signal]
 * @property {string} cwd
 * @property {string} output
 * @property {number} [omittedLines]
 * @property {string} [prompt]
 * @property {string} [screen]
 * @property {string[]} [notes]
 */
/** @typedef {{ shellId: string, pid: number, status: string, notes?: string[] }} Listed */
/**
 * @typedef {object} Results
 * @property {Result} execute_shell_command
 * @property {Result} read_shell_output
 * @property {Result} send_input_to_shell
 * @property {Result} interrupt_shell
 * @property {Listed} create_shell
 * @property {{ shells: Listed[], notes?: string[] }} list_active_shells
 * @property {object} close_shell
 */

/** Claude Code moves a longer result to a file, where its fields can't be read. */
export const maxOutputChars = 20_000;

/**
 * Calls one of the server's tools. If the server refuses, this throws an error with its text.
 * @template {keyof Results} Tool
 * @param {Engine} $
 * @param {Tool} tool
 * @param {Record<string, unknown>} args
 * @returns {Promise<Results[Tool]>}
 */
export async function call($, tool, args) {
  const link = await $.mcp.connect('shells');
  if (!link.isConnected) throw new Error('The shell-registry server is not connected.');
  const { content, isError, structuredContent } = await $.mcp.call(link.server, tool, args);
  const text = content.at(-1)?.text ?? '';
  if (isError) throw new Error(text);
  // Where a hook can see the call, Claude Code passes the structured result on only as text.
  return structuredContent ?? JSON.parse(text);
}

/** @param {Result} result */
export function hasEnded({ status }) {
  return status !== 'running' && status !== 'waiting-for-input';
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
