import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import * as fs from 'node:fs';
import { networkInterfaces } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';

import { lastWord } from './apis.js';
import { eventually, limitMs } from './eventually.js';
import { MockModel } from './model.js';

const server = process.env.SERVER ?? '';
assert.ok(server && Object.keys(networkInterfaces()).join() === 'lo', 'Run these tests with scripts/test-clients.');

/** A scratch home for one client, and the mock model that this client talks to. */
export class Scratch {
  // Codex lets commands write in /tmp, and refuses to put its sandbox's programs in a home there.
  root = fs.realpathSync(fs.mkdtempSync('/var/tmp/agent-'));
  home = join(this.root, 'home');
  work = join(this.root, 'work');
  /** @type {Record<string, string>} */
  environment = {
    HOME: this.home,
    TMPDIR: join(this.root, 'tmp'),
    PATH: `${this.root}/bin:/usr/bin:/bin`,
    SHELL: '/bin/bash',
    LANG: 'C.UTF-8',
  };
  /** @type {Set<import('node:child_process').ChildProcess>} */
  #children = new Set();
  /** What the programs that were run here have printed. */
  #printed = '';

  /**
   * A home in which the client works, but doesn't know the server yet.
   * @param {import('node:test').TestContext} test
   * @param {import('./agents.js').Agent} agent
   */
  static async bare(test, agent) {
    const scratch = new Scratch(agent);
    test.after(() => scratch.#remove());
    const url = await scratch.model.listen();
    Object.assign(scratch.environment, agent.environment(url));
    fs.writeFileSync(join(scratch.home, agent.file), agent.settings(url, scratch.work));
    return scratch;
  }

  /**
   * A home in which `setup` has added the server.
   * @param {import('node:test').TestContext} test
   * @param {import('./agents.js').Agent} agent
   * @param {string[]} options For the server.
   */
  static async create(test, agent, options = []) {
    const scratch = await Scratch.bare(test, agent);
    assert.match(await scratch.setup('--', ...options), /added to/);
    return scratch;
  }

  /** @param {import('./agents.js').Agent} agent */
  constructor(agent) {
    this.agent = agent;
    this.model = new MockModel(agent.api, () => this.screen().catch(() => this.#printed));
    for (const folder of ['bin', 'tmp', 'work', join('home', dirname(agent.file))])
      fs.mkdirSync(join(this.root, folder), { recursive: true });
    const programs = { [agent.program]: agent.executable, node: process.execPath, 'shell-registry': server };
    for (const [name, target] of Object.entries(programs)) {
      // If the target were missing, PATH could lead to a client that is installed on this machine.
      fs.accessSync(target);
      fs.symlinkSync(target, join(this.root, 'bin', name));
    }
  }

  /** @param {string[]} args */
  setup(...args) {
    return this.run(server, ['setup', this.agent.name, ...args]);
  }

  /**
   * Runs the client headless for one prompt, while `play` takes the model's part. The model's last word follows.
   * @param {(model: import('./model.js').Conversation) => Promise<void>} play
   * @param {string[]} args
   */
  async converse(play, args = this.agent.headless) {
    const [printed] = await Promise.all([
      this.run(this.agent.program, args),
      play(this.model.main).then(() => this.model.main.finish()),
    ]);
    assert.ok(printed.includes(lastWord), printed);
  }

  /** Starts the client on a terminal, and returns the model's part. */
  async open(args = this.agent.interactive) {
    assert.ok(args);
    await this.#tmux('new-session', '-d', '-x', '120', '-y', '50', this.agent.program, ...args);
    return this.model.main;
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

  /** @param {string} line */
  async enter(line) {
    await this.#tmux('send-keys', '-l', line);
    await eventually(
      async () => (await this.screen()).includes(line),
      () => this.screen(),
    );
    await this.press('Enter');
  }

  /** Closes the client's terminal. */
  async hangUp() {
    await this.#tmux('kill-server');
  }

  /** @param {string} path From the project's folder. */
  has(path) {
    return fs.existsSync(join(this.work, path));
  }

  /** @param {string} path From the project's folder. */
  read(path) {
    return fs.readFileSync(join(this.work, path), 'utf8');
  }

  /** @param {string} path From the project's folder. */
  write(path, text = '') {
    fs.mkdirSync(dirname(join(this.work, path)), { recursive: true });
    fs.writeFileSync(join(this.work, path), text);
  }

  /** The live processes that have this home, as their command lines. */
  processes() {
    return this.#processes().map(({ line }) => line);
  }

  /** Kills the server that the client has started, and leaves its guardian to clean up. */
  killServer() {
    const servers = this.#processes().filter(({ name }) => name === 'shell-registry');
    assert.equal(servers.length, 1, this.processes().join('\n'));
    process.kill(servers[0].pid, 'SIGKILL');
  }

  /** The server's own folders and sockets. */
  serverFiles() {
    const sockets = join(this.home, '.local/state/shell-registry');
    const temporary = fs.readdirSync(this.environment.TMPDIR).filter((name) => name.includes('shell-registry'));
    return [...temporary, ...(fs.existsSync(sockets) ? fs.readdirSync(sockets) : [])];
  }

  async checkNothingIsLeft() {
    await this.#waitForNone(() => [...this.processes(), ...this.serverFiles()]);
  }

  /**
   * Runs a program in the project's folder, and returns its output. The test's end stops it.
   * @param {string} program
   * @param {string[]} args
   */
  async run(program, args) {
    const running = promisify(execFile)(program, args, { cwd: this.work, env: this.environment, timeout: 2 * limitMs });
    const { child } = running;
    child.stdin?.end();
    for (const stream of [child.stdout, child.stderr]) stream?.on('data', (text) => (this.#printed += text));
    this.#children.add(child);
    return (await running.finally(() => this.#children.delete(child))).stdout;
  }

  #processes() {
    return fs.readdirSync('/proc').flatMap((pid) => {
      const read = (/** @type {string} */ file) => fs.readFileSync(`/proc/${pid}/${file}`, 'utf8');
      try {
        if (!read('environ').split('\0').includes(`HOME=${this.home}`)) return [];
        return [{ pid: Number(pid), name: read('comm').trim(), line: read('cmdline').replaceAll('\0', ' ') }];
      } catch {
        return [];
      }
    });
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
    return this.run('tmux', ['-f', '/dev/null', '-S', join(this.root, 'tmux'), ...args]);
  }

  async #remove() {
    // Hanging up fails if no terminal is open.
    await this.hangUp().catch(() => {});
    for (const child of this.#children) child.kill();
    this.model.close();
    // A client goes on writing in its home while it exits.
    await this.#waitForNone(() => this.processes());
    fs.rmSync(this.root, { recursive: true, force: true });
  }
}
