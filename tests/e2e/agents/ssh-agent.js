import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';

/**
 * Starts an ssh agent that holds a new key, and puts it in the client's environment. Returns the key's comment.
 * @param {import('./scratch.js').Scratch} scratch
 * @param {import('node:test').TestContext} test
 */
export async function addSshAgent(scratch, test) {
  const [socket, key] = ['ssh-agent', 'key'].map((name) => join(scratch.root, name));
  const agent = spawn('ssh-agent', ['-D', '-a', socket], { env: { PATH: scratch.environment.PATH } });
  test.after(() => agent.kill());
  // ssh-agent prints its variables once it listens.
  await once(agent.stdout, 'data');
  scratch.environment.SSH_AUTH_SOCK = socket;
  await scratch.run('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-C', 'scratch-key', '-f', key]);
  await scratch.run('ssh-add', [key]);
  return 'scratch-key';
}
