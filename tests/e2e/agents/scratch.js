import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import * as fs from 'node:fs';
import { networkInterfaces, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';

import { MockModel } from './model.js';

const server = process.env.SERVER ?? '';
assert.ok(server && Object.keys(networkInterfaces()).join() === 'lo', 'Run these tests with scripts/test-clients.');
const limitMs = 90_000;

/**
 * @param {() => unknown} holds
 * @param {() => string | Promise<string>} explain
 */
export async function eventually(holds, explain) {
  const deadline = Date.now() + limitMs;
  while (!(await holds())) {
    if (Date.now() > deadline) assert.fail(await explain());
    await delay(100);
  }
}

/** A scratch home in which `setup` has configured one client, and the mock model that this client talks to. */
export class Scratch {
  root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'agent-')));
  home = join(this.root, 'home');
  work = join(this.root, 'work');
  /** @type {Record<string, string>} */
  #environment = {
    HOME: this.home,
    TMPDIR: join(this.root, 'tmp'),
    PATH: `${this.root}/bin:/usr/bin:/bin`,
    SHELL: '/bin/bash',
    LANG: 'C.UTF-8',
  };

  /**
   * @param {import('node:test').TestContext} test
   * @param {import('./agents.js').Agent} agent
   * @param {object} input The arguments of the model's call.
   * @param {string[]} options For the server.
   */
  static async create(test, agent, input, options = []) {
    const scratch = new Scratch(agent, input);
    test.after(() => scratch.#remove());
    const url = await scratch.model.listen();
    Object.assign(scratch.#environment, agent.environment(url));
    fs.writeFileSync(join(scratch.home, agent.file), agent.settings(url, scratch.work));
    assert.match(await scratch.setup('--', ...options), /added to/);
    return scratch;
  }

  /**
   * @param {import('./agents.js').Agent} agent
   * @param {object} input
   */
  constructor(agent, input) {
    this.agent = agent;
    this.model = new MockModel(agent.api, input);
    for (const folder of ['bin', 'tmp', 'work', join('home', dirname(agent.file))])
      fs.mkdirSync(join(this.root, folder), { recursive: true });
    for (const [name, target] of [[agent.program, agent.executable], ['node', process.execPath]]) {
      // If it were missing, PATH could lead to a client that is installed on this machine.
      fs.accessSync(target);
      fs.symlinkSync(target, join(this.root, 'bin', name));
    }
  }

  /** @param {string[]} args */
  setup(...args) {
    return this.#run(server, ['setup', this.agent.name, ...args]);
  }

  /** @param {string[]} args */
  client(args) {
    return this.#run(this.agent.program, args);
  }

  /** Starts the client on a terminal. */
  async open() {
    assert.ok(this.agent.interactive);
    await this.#tmux('new-session', '-d', '-x', '120', '-y', '50', this.agent.program, ...this.agent.interactive);
  }

  screen() {
    return this.#tmux('capture-pane', '-p');
  }

  /** @param {RegExp} pattern */
  async see(pattern) {
    await eventually(
      async () => pattern.test(await this.screen()),
      async () => `No ${pattern} on this screen:\n${await this.screen()}`,
    );
  }

  /**
   * Waits until the screen has changed, since a client may take keys that come together for a paste.
   * @param {string} key As tmux names it.
   */
  async press(key) {
    const before = await this.screen();
    await this.#tmux('send-keys', key);
    await eventually(
      async () => (await this.screen()) !== before,
      () => `${key} changed nothing on this screen:\n${before}`,
    );
  }

  /** Closes the client's terminal. */
  async hangUp() {
    await this.#tmux('kill-server');
  }

  /** The live processes that have this home, as their command lines. */
  processes() {
    return fs.readdirSync('/proc').flatMap((pid) => {
      try {
        const ours = fs.readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0').includes(`HOME=${this.home}`);
        return ours ? [fs.readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ')] : [];
      } catch {
        return [];
      }
    });
  }

  /** The server's own folders and sockets. */
  serverFiles() {
    const sockets = join(this.home, '.local/state/shell-registry');
    const temporary = fs.readdirSync(this.#environment.TMPDIR).filter((name) => name.includes('shell-registry'));
    return [...temporary, ...(fs.existsSync(sockets) ? fs.readdirSync(sockets) : [])];
  }

  async checkNothingIsLeft() {
    await this.#waitForNone(() => [...this.processes(), ...this.serverFiles()]);
  }

  /** @param {() => string[]} left */
  async #waitForNone(left) {
    await eventually(
      () => left().length === 0,
      () => `Left behind:\n${left().join('\n')}`,
    );
  }

  /** @param {string[]} args */
  #tmux(...args) {
    return this.#run('tmux', ['-f', '/dev/null', '-S', join(this.root, 'tmux'), ...args]);
  }

  /**
   * @param {string} program
   * @param {string[]} args
   */
  async #run(program, args) {
    const running = promisify(execFile)(program, args, { cwd: this.work, env: this.#environment, timeout: limitMs });
    running.child.stdin?.end();
    return (await running).stdout;
  }

  async #remove() {
    // This fails if no terminal is open.
    await this.hangUp().catch(() => {});
    this.model.close();
    // A client goes on writing in its home while it exits.
    await this.#waitForNone(() => this.processes());
    fs.rmSync(this.root, { recursive: true, force: true });
  }
}
