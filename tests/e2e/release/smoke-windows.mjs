// Usage: node.exe smoke-windows.mjs PROGRAM [ARGUMENT...]
// Has the Windows server that PROGRAM starts run a command. Then it kills PROGRAM as a client would, and requires
// that the server ends. PROGRAM may be one of npm's .cmd files.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';

const command = [...process.argv.slice(2), '--no-rc', '--startup-timeout=120', '--timeout=120'];
if (command[0].endsWith('.cmd')) command.unshift('cmd.exe', '/d', '/c');
const launcher = spawn(command[0], command.slice(1), { stdio: ['pipe', 'pipe', 'inherit'] });
const lines = createInterface(launcher.stdout)[Symbol.asyncIterator]();
setTimeout(() => {
  launcher.kill('SIGKILL');
  assert.fail('The server has not answered, or has outlived its launcher.');
}, 180_000).unref();

let id = 0;
async function request(method, params) {
  launcher.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: ++id, method, params })}\n`);
  for (;;) {
    const { value, done } = await lines.next();
    assert.ok(!done, 'The server has ended.');
    // This throws if a launcher has printed anything.
    const message = JSON.parse(value);
    if (message.id === id) return message.result;
  }
}

await request('initialize', { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'smoke', version: '1' } });
const result = await request('tools/call', { name: 'execute_shell_command', arguments: { command: 'echo (6 * 7000)' } });
assert.match(result.content[0].text, /^42000$/m);

// The server holds the pipe too, so that closes only when both have gone.
launcher.kill('SIGKILL');
await once(launcher, 'close');
console.log('The smoke test passed.');
