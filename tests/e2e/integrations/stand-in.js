// A stand-in for Claude Code, which runs the plugin's hooks against the real server. What it assumes of Claude Code
// is checked with the real one in ../agents.

import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';

import { register } from '../../../integrations/claude-code/hooks/register.js';
import { Connection } from './connection.js';

/** @import { Check, Engine, ToolCall, Verdict } from 'claude-code' */

export const prefix = 'mcp__plugin_shell-registry_shells__';
const manifest = new URL('../../../integrations/claude-code/.claude-plugin/plugin.json', import.meta.url);
const limitMs = 30_000;

/** @type {{ event: string, matcher: Record<string, string | RegExp>, hook: Function, onFailure?: Function }[]} */
const hooks = [];
register((/** @type {string} */ event, /** @type {any[]} */ ...rest) => {
  const entry = hooks[hooks.push({ event, hook: rest.pop(), matcher: rest[0] ?? {} }) - 1];
  return { catch: (/** @type {Function} */ onFailure) => void (entry.onFailure = onFailure) };
});

export class StandIn {
  root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'shell-registry-plugin-')));
  cwd = this.root;
  settings = {};
  surfaces = ['terminal'];
  /** Whether the sandbox is on, whatever the settings say. */
  hasSandbox = false;
  /** The verdict of the user's rules on a command. @type {(command: string) => Verdict} */
  bashRules = () => ({ decision: 'ask' });
  /** The model's commands that have reached the built-in shell. @type {string[]} */
  builtIn = [];
  /** The plugin's own calls of built-in tools. @type {ToolCall[]} */
  calls = [];
  /** @type {{ text: string, agentId?: string }[]} */
  wakes = [];
  #changes = new EventEmitter();
  /** What the plugin's timers are still doing. @type {Set<Promise<unknown>>} */
  #detached = new Set();

  /**
   * @param {import('node:test').TestContext} test
   * @param {string[]} options For the server.
   */
  static async start(test, ...options) {
    const claude = new StandIn();
    await claude.connect(...options);
    await claude.raise('session.start', {});
    test.after(async () => {
      await claude.raise('session.end', {});
      await claude.connection?.end();
      await claude.settle();
      fs.rmSync(claude.root, { recursive: true, force: true, maxRetries: 5 });
    });
    return claude;
  }

  /** @param {string[]} options */
  async connect(...options) {
    const { args } = JSON.parse(fs.readFileSync(manifest, 'utf8')).mcpServers.shells;
    this.connection = new Connection([...args, '--no-rc', '--grace', '1', ...options], this.root);
    const clientInfo = { name: 'stand-in', version: '1' };
    await this.connection.request('initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo });
  }

  /**
   * @param {string} event
   * @param {Record<string, any>} e
   * @param {{ beneath?: () => unknown, signal?: AbortSignal, plugin?: string }} options
   * @returns {Promise<any>}
   */
  async raise(event, e, { beneath = () => ({}), signal = new AbortController().signal, plugin = 'engine' } = {}) {
    const matches = (/** @type {[string, string | RegExp]} */ [key, wanted]) => RegExp(wanted).test(e[key]);
    const entry = hooks.find((entry) => entry.event === event && Object.entries(entry.matcher).every(matches));
    const next = Object.assign(async () => ((next.called = true), beneath()), {
      called: false,
      signal,
      origin: { plugin },
    });
    if (!entry) return next();
    try {
      return await entry.hook(this.$, e, next);
    } catch (error) {
      if (!entry.onFailure) throw error;
      return entry.onFailure(this.$, e, Object.assign(next, { error }));
    }
  }

  /**
   * The model's Bash call, and what it reads of the answer.
   * @param {string} command
   * @param {{ signal?: AbortSignal, agentId?: string, timeout?: number, run_in_background?: boolean }} options
   */
  async bash(command, { signal, ...input } = {}) {
    const beneath = () => (this.builtIn.push(command), { result: { stdout: 'built-in' } });
    const answer = await this.raise('tool.run', { tool: 'Bash', command, ...input }, { beneath, signal });
    return answer.result ? [answer.result.stdout, ...(answer.context ?? [])].join('\n') : `Error: ${answer.deny}`;
  }

  /**
   * The model's call of one of the server's tools.
   * @param {string} name
   * @param {object} input
   */
  async use(name, input) {
    const answer = await this.raise('tool.run', { tool: prefix + name, tool_use_id: 'call', ...input });
    return answer.result ?? `Error: ${answer.deny}`;
  }

  /**
   * Calls the server past the plugin.
   * @param {string} name
   * @param {object} args
   */
  async ask(name, args = {}) {
    return (await this.connection?.request('tools/call', { name, arguments: args }))?.structuredContent;
  }

  /** @returns {Promise<string[]>} */
  async shellIds() {
    return (await this.ask('list_active_shells')).shells.map((/** @type {any} */ shell) => shell.shellId);
  }

  /** Returns a command that lasts until `open` is called, and `reached`, which waits for it to have begun. */
  gate() {
    const [arrival, release] = ['arrival', 'release'].map((name) => join(this.root, `${name}-${randomUUID()}`));
    execFileSync('mkfifo', [arrival, release]);
    return {
      command: `: >'${arrival}'; : <'${release}'`,
      reached: () => fs.promises.readFile(arrival),
      open: () => fs.promises.writeFile(release, ''),
    };
  }

  /** @param {() => unknown} holds Is asked again after each call or wake of the plugin's. */
  async until(holds) {
    const signal = AbortSignal.timeout(limitMs);
    while (!holds()) await once(this.#changes, 'change', { signal });
  }

  /** Waits for what the plugin does outside its hooks. A watch lasts as long as its command. */
  async settle() {
    while (this.#detached.size > 0) await Promise.all(this.#detached);
  }

  /** @type {Engine} */
  $ = {
    plugin: { name: 'shell-registry' },
    clock: {
      after: (ms, run) => {
        const stop = new AbortController();
        const work = delay(ms, undefined, stop).then(run, () => {});
        this.#detached.add(work);
        void work.finally(() => this.#detached.delete(work));
        return { cancel: () => stop.abort() };
      },
      every: () => ({ cancel() {} }),
      sleep: (ms) => delay(ms),
    },
    command: { register: async () => {} },
    env: { get: async () => undefined },
    fs: { exists: async (path) => fs.existsSync(path) },
    mcp: {
      connect: async () => (this.connection?.isOpen ? { isConnected: true, server: 'shells' } : { isConnected: false }),
      call: async (_server, name, args) => this.connection?.request('tools/call', { name, arguments: args }),
    },
    process: { run: async () => this.hasSandbox || Promise.reject(new Error('The sandbox is off.')) },
    prompt: { submit: async ({ text }) => this.#note(this.wakes, { text }) },
    session: {
      append: async ({ agentId, message }) => this.#note(this.wakes, { agentId, text: message.content[0].text }),
      cwd: async () => this.cwd,
      repo: async () => ({ root: this.root }),
      root: async () => this.root,
      surfaces: async () => this.surfaces,
    },
    settings: { read: async () => this.settings },
    tool: {
      call: async (call) => {
        this.#note(this.calls, call);
        const stderr = String(call.command).includes('cd ') ? this.#changeDirectory(String(call.command)) : '';
        return { result: { stdout: '', stderr, interrupted: false, backgroundTaskId: 'task' } };
      },
      check: async (/** @type {Check} */ { input }) => this.bashRules(String(input.command)),
    },
    ui: {
      invalidate() {},
      log() {},
      open: async () => {},
      resolve: () => ({ Box: (props) => props, Button: (props) => props, Text: (props) => props.children }),
    },
  };

  /**
   * @template Entry
   * @param {Entry[]} list
   * @param {Entry} entry
   */
  #note(list, entry) {
    list.push(entry);
    this.#changes.emit('change');
  }

  /** @param {string} command */
  #changeDirectory(command) {
    const reached = execFileSync('bash', ['-c', `${command} && printf %s "$PWD"`], {
      cwd: this.root,
      encoding: 'utf8',
    });
    const isAllowed = reached.startsWith(this.root);
    this.cwd = isAllowed ? reached : this.root;
    return isAllowed ? '' : 'The directory was reset.';
  }
}
