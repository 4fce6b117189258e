import assert from 'node:assert/strict';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';

import { launch, nodePath, python, resolvePath, scratchRoot, underWine, windowsPath } from './platform.js';

/** @typedef {Record<string, unknown>} Arguments */
/** @typedef {Record<string, any> & { text: string }} Result The structured content, and the text beside it. */
/** @typedef {{ options?: Record<string, string | number>, env?: Record<string, string> }} Settings */

/** Only a test that fails waits this long. */
const limitMs = 120_000;

const defaultOptions = { timeout: 30, 'interactive-timeout': 30, 'startup-timeout': 60, grace: 4 };

/** A folder, of which `path` is the Windows path. */
export class Folder {
  /** @param {string} path */
  constructor(path) {
    this.path = path;
  }

  /** Makes an empty folder on a drive with a letter. */
  static scratch() {
    return new Folder(windowsPath(mkdtempSync(join(scratchRoot(), 'tides-'))));
  }

  /** @param {string} name A Windows path, which may be absolute. */
  pathOf(name) {
    return resolvePath(this.path, name);
  }

  /** @param {string} name */
  makeFolder(name) {
    mkdirSync(nodePath(this.pathOf(name)), { recursive: true });
    return new Folder(this.pathOf(name));
  }

  /**
   * @param {string} name
   * @param {string | Uint8Array} content
   */
  write(name, content) {
    const file = nodePath(this.pathOf(name));
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content);
  }

  /** @param {string} name */
  read(name) {
    return readFileSync(nodePath(this.pathOf(name)));
  }

  /** @param {string} name */
  has(name) {
    return existsSync(nodePath(this.pathOf(name)));
  }

  list() {
    return readdirSync(nodePath(this.path)).sort();
  }

  /**
   * Waits for the file that the part `family` of actor.py writes, and returns the process ids in it.
   * @param {string} name
   */
  async ids(name) {
    await eventually(`${name} exists`, () => this.has(name));
    return this.read(name).toString().trim().split(' ').map(Number);
  }

  /** Windows can't remove a folder until the last process has left it, which is a moment after the server's end. */
  remove() {
    return rm(nodePath(this.path), { recursive: true, force: true, maxRetries: 10, retryDelay: 200 });
  }
}

/** The executable under test. */
export function executable() {
  const path = process.env.SR_TEST_SERVER;
  assert.ok(path, 'Set SR_TEST_SERVER to the path of shell-registry.exe.');
  // npm runs its scripts in the package's folder, and keeps the user's in INIT_CWD.
  return resolve(process.env.INIT_CWD ?? '.', path);
}

/** What the part `terminals` of actor.py prints. Without Microsoft's console host, stdout is a pipe. */
export function onTerminal() {
  const hasHost = !underWine && existsSync(join(dirname(executable()), 'conpty.dll'));
  return hasHost ? 'True True\n' : 'True False\n';
}

/** A running server with a workspace and a TEMP of its own, and the SDK's client for it. */
export class Server {
  #client = new Client({ name: 'shell-registry-tests', version: '1' });
  #process;

  /**
   * @param {Settings} settings
   * @param {Folder} root
   */
  constructor({ options, env }, root) {
    this.root = root;
    this.workspace = root.makeFolder('work');
    this.temp = root.makeFolder('temp');
    root.write('modules\\actor.py', readFileSync(new URL('actor.py', import.meta.url)));

    const flags = Object.entries({ ...defaultOptions, ...options }).map(([name, value]) => `--${name}=${value}`);
    this.#process = launch(executable(), ['--no-rc', ...flags], {
      cwd: this.workspace.path,
      temp: this.temp.path,
      env: { PYTHONPATH: root.pathOf('modules'), POWERSHELL_TELEMETRY_OPTOUT: '1', ...env },
    });
    this.#process.stderr.pipe(process.stderr);
    this.#process.on('exit', () => this.#client.close());
  }

  /**
   * @param {Settings} settings
   * @param {Folder} root Holds the workspace and TEMP, and goes when the server is disposed of.
   */
  static async start(settings = {}, root = Folder.scratch()) {
    const server = new Server(settings, root);
    // The framing is the same in both directions. The client's own transport would hide the process and its status.
    const transport = new StdioServerTransport(server.#process.stdout, server.#process.stdin);
    try {
      await server.#client.connect(transport, { timeout: limitMs });
      // From now on, the client checks each result against its tool's output schema.
      await server.#client.listTools();
    } catch (error) {
      await server.dispose();
      throw error;
    }
    return server;
  }

  /**
   * @param {string} name
   * @param {Arguments} args
   * @param {AbortSignal} [signal]
   */
  async #callTool(name, args, signal) {
    const reply = await this.#client.callTool({ name, arguments: args }, undefined, { timeout: limitMs, signal });
    const content = /** @type {{ text?: string }[]} */ (reply.content);
    const fields = /** @type {Arguments | undefined} */ (reply.structuredContent);
    return { isError: reply.isError, result: { ...fields, text: content.map((part) => part.text).join('\n') } };
  }

  /**
   * Calls a tool, which must not refuse.
   * @param {string} name
   * @param {Arguments} args
   * @param {AbortSignal} [signal] Cancels the call.
   * @returns {Promise<Result>}
   */
  async call(name, args = {}, signal) {
    const { isError, result } = await this.#callTool(name, args, signal);
    assert.ok(!isError, `${name} was refused: ${result.text}`);
    return result;
  }

  /**
   * Calls a tool, which must refuse, and returns its reason.
   * @param {string} name
   * @param {Arguments} args
   */
  async refusal(name, args = {}) {
    const { isError, result } = await this.#callTool(name, args);
    assert.ok(isError, `${name} was not refused: ${result.text}`);
    return result.text;
  }

  /**
   * @param {string} command
   * @param {Arguments} args
   */
  run(command, args = {}) {
    return this.call('execute_shell_command', { command, ...args });
  }

  /** @returns {Promise<Record<string, any>[]>} */
  async shells() {
    return (await this.call('list_active_shells')).shells;
  }

  #exit() {
    return eventually('the server has exited', () => this.#process.exitCode !== null || this.#process.signalCode);
  }

  /** Closes the server's stdin, and returns its exit status. */
  async closeInput() {
    this.#process.stdin.end();
    await this.#exit();
    return this.#process.exitCode;
  }

  /** On Windows this is TerminateProcess, and under Wine SIGKILL. The server can react to neither. */
  async kill() {
    this.#process.kill('SIGKILL');
    await this.#exit();
  }

  async dispose() {
    try {
      await this.closeInput();
    } finally {
      await this.kill();
      // A process that was left behind would otherwise keep the test alive through these pipes.
      for (const stream of this.#process.stdio) stream?.destroy();
      await this.root.remove();
    }
  }
}

/**
 * Runs `body` with a server of its own.
 * @param {Settings} settings
 * @param {(server: Server) => Promise<void>} body
 */
export async function withServer(settings, body) {
  const server = await Server.start(settings);
  try {
    await body(server);
  } finally {
    await server.dispose();
  }
}

/**
 * Asserts that a result has these fields, and returns it. A pattern need only match.
 * @template {Record<string, any>} T
 * @param {T} result
 * @param {Record<string, unknown>} expected
 */
export function has(result, expected) {
  for (const [name, value] of Object.entries(expected)) {
    const wanted = value instanceof RegExp ? value : JSON.stringify(value);
    const message = `${name} should be ${wanted} in ${JSON.stringify(result)}`;
    if (value instanceof RegExp) assert.match(String(result[name]), value, message);
    else assert.deepEqual(result[name], value, message);
  }
  return result;
}

/**
 * @param {string} text
 * @param {string[]} parts
 */
export function mentions(text, ...parts) {
  for (const part of parts) assert.ok(text.includes(part), `${JSON.stringify(part)} is not in: ${text}`);
}

/**
 * Waits for something that no reply announces.
 * @param {string} what
 * @param {() => unknown} holds
 */
export async function eventually(what, holds) {
  const deadline = Date.now() + limitMs / 4;
  while (!(await holds())) {
    assert.ok(Date.now() < deadline, `Gave up waiting until ${what}.`);
    await delay(50);
  }
}

/**
 * The process id that a part of actor.py has printed after "begun".
 * @param {Result} result
 */
export function idIn(result) {
  return Number(/begun (\d+)/.exec(result.output)?.[1]);
}

/**
 * Those of these processes that are running, each with the time of its start, since Windows soon reuses an id.
 * @param {number[]} ids
 */
function living(ids) {
  const script = windowsPath(fileURLToPath(new URL('living.py', import.meta.url)));
  return Array.from(python(script, ...ids.map(String)).match(/\S+/g) ?? [], String);
}

/**
 * Asserts that these processes are running, and follows them from now on.
 * @param {number[]} ids
 */
export function watch(...ids) {
  const all = living(ids);
  assert.equal(all.length, ids.length, `Of the processes ${ids}, only these are running: ${all}`);
  return {
    assertRunning: () => assert.deepEqual(living(ids), all),
    ended: () => eventually(`${ids} have ended`, () => living(ids).every((one) => !all.includes(one))),
  };
}
