import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** @typedef {{ command: string, args: string[], cwd: string, env: Record<string, string> }} Launch */
/** @typedef {(name: string, args?: Record<string, unknown>) => Promise<Record<string, unknown>>} CallTool */

export const identity = { name: 'shell-registry-tests', version: '1' };

/**
 * Ends the program with the status that CTest reports as a skip, if this Node is too old for a client.
 * @param {number} major
 */
export function requireNode(major) {
  if (Number.parseInt(process.versions.node, 10) >= major) return;
  console.log(`Skipped: this client needs Node ${major}, and this is ${process.version}.`);
  process.exit(process.env.CI ? 1 : 77);
}

/**
 * Runs `body` with a way to start the server in a scratch home, which is removed afterwards.
 * @param {string[]} args
 * @param {(launch: Launch) => Promise<void>} body
 */
export async function inScratch(args, body) {
  const command = process.env.SERVER;
  assert.ok(command, 'Set SERVER to the path of shell-registry.');
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'shell-registry-client-')));
  const cwd = join(home, 'work');
  mkdirSync(cwd);
  try {
    await body({ command, args, cwd, env: { HOME: home, SHELL: '/bin/bash', PATH: process.env.PATH ?? '' } });
  } finally {
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
}

/**
 * The structured content of a call that must have succeeded.
 * @param {Record<string, unknown>} result
 */
export function structured(result) {
  assert.ok(!result.isError, JSON.stringify(result));
  return /** @type {Record<string, unknown>} */ (result.structuredContent);
}

/** @param {{ name: string }[]} tools */
export function checkTools(tools) {
  assert.equal(tools.length, 12);
  assert.equal(tools[0].name, 'execute_shell_command');
}

/**
 * Calls every tool. The SDKs check each result against the tool's output schema.
 * @param {CallTool} callTool
 */
export async function useEveryTool(callTool) {
  /** @type {CallTool} */
  const call = async (name, args) => structured(await callTool(name, args));
  assert.equal((await call('execute_shell_command', { command: 'echo $((6 * 7))' })).output, '42\n');

  const { shellId } = await call('create_shell', { name: 'second' });
  assert.equal((await call('execute_shell_command', { shellId, command: 'cat' })).status, 'waiting-for-input');
  assert.match(String((await call('send_input_to_shell', { shellId, input: 'echoed' })).output), /echoed/);
  assert.equal((await call('read_shell_output', { shellId, fromLine: 1, screen: true })).commandId, 1);
  assert.match(JSON.stringify((await call('list_active_shells')).shells), /"command":"cat"/);
  assert.equal((await call('get_workspace_context')).maxShells, 8);
  assert.equal((await call('interrupt_shell', { shellId })).shellStatus, 'idle');
  assert.equal((await call('write_file', { path: 'notes', content: 'one\n' })).created, true);
  assert.equal((await call('edit_file', { path: 'notes', old: 'one', new: 'two' })).replacements, 1);
  assert.equal((await call('copy_file', { from: 'notes', to: 'copy', toShellId: shellId })).exitCode, 0);
  assert.equal((await call('read_file', { path: 'copy', shellId })).content, 'two\n');
  assert.equal((await call('close_shell', { shellId })).shellId, shellId);
  assert.equal((await callTool('close_shell', { shellId })).isError, true);
}

/**
 * Needs --confirm destructive, and a person who approves only what mentions "approved".
 * @param {CallTool} callTool
 */
export async function approveAndDecline(callTool) {
  /** @param {string} command */
  const run = (command) => callTool('execute_shell_command', { command });
  await run('mkdir approved kept');
  assert.equal((await run('rm -r kept')).isError, true);
  assert.equal(structured(await run('rm -r approved; ls -d */')).output, 'kept/\n');
}

/**
 * @param {{ params: { message: string } }} request
 * @returns {{ action: 'accept' | 'decline', content?: { approve: boolean } }}
 */
export function person(request) {
  return request.params.message.includes('approved')
    ? { action: 'accept', content: { approve: true } }
    : { action: 'decline' };
}
