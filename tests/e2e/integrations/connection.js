import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { createInterface } from 'node:readline';

export const server = process.env.SERVER ?? assert.fail('Set SERVER to the path of shell-registry.');

/** The real server, on a bare MCP connection. */
export class Connection {
  isOpen = true;
  #replies = new EventEmitter();
  #lastId = 0;
  #child;
  #closed;

  /**
   * @param {string[]} args
   * @param {string} home
   */
  constructor(args, home) {
    const env = { HOME: home, SHELL: '/bin/bash', PATH: process.env.PATH };
    this.#child = spawn(server, args, {
      cwd: home,
      env: { ...sanitizerOptions(), ...env },
      stdio: ['pipe', 'pipe', 'inherit'],
    });
    // A request may be written just as a test kills the server.
    this.#child.stdin.on('error', () => {});
    createInterface(this.#child.stdout).on('line', (line) => {
      const message = JSON.parse(line);
      this.#replies.emit(String(message.id), message);
    });
    this.#closed = once(this.#child, 'exit').then(() => void (this.isOpen = false));
  }

  /**
   * @param {string} method
   * @param {object} params
   */
  async request(method, params) {
    const id = ++this.#lastId;
    this.#child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`);
    const [reply] = (await Promise.race([once(this.#replies, String(id)), this.#closed])) ?? [];
    if (!reply?.result) throw new Error(reply?.error.message ?? 'Connection closed');
    return reply.result;
  }

  /** @param {NodeJS.Signals} signal */
  async end(signal = 'SIGTERM') {
    this.#child.kill(signal);
    await this.#closed;
  }
}

function sanitizerOptions() {
  return { ASAN_OPTIONS: process.env.ASAN_OPTIONS, UBSAN_OPTIONS: process.env.UBSAN_OPTIONS };
}
