import { spawn } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';

import { eventually } from './eventually.js';

const program = '/usr/sbin/sshd';

// The root of a user namespace won't do, since sshd changes to other users and groups.
const isRealRoot = /^\s*0\s+0\s/.test(fs.readFileSync('/proc/self/uid_map', 'utf8'));

/** The options of a test that needs sshd. Where sshd can't run, the test is skipped, or fails if `CI` is set. */
export const needsSshd = {
  skip: !process.env.CI && !(isRealRoot && fs.existsSync(program)) && 'It needs root and openssh-server.',
};

/**
 * Starts a private sshd on loopback. Returns the command that logs in, and the home folder over there.
 * @param {import('./scratch.js').Scratch} scratch
 * @param {import('node:test').TestContext} test
 */
export async function startSshd(scratch, test) {
  const home = join(scratch.root, 'far');
  const [key, serverConfig, clientConfig, knownHosts] = ['key', 'sshd_config', 'ssh_config', 'known_hosts'].map(
    (name) => join(scratch.root, name),
  );
  fs.mkdirSync(home);
  await scratch.run('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key]);
  // Port 22 is free, since the tests have a network namespace of their own and run one at a time.
  fs.writeFileSync(
    serverConfig,
    `ListenAddress 127.0.0.1
HostKey ${key}
AuthorizedKeysFile ${key}.pub
StrictModes no
UsePAM no
PidFile none
PermitUserRC no
PrintLastLog no
SetEnv LANG=C.UTF-8 HOME=${home} TMPDIR=${home}
`,
  );
  fs.writeFileSync(knownHosts, `127.0.0.1 ${fs.readFileSync(`${key}.pub`, 'utf8')}`);
  fs.writeFileSync(
    clientConfig,
    `Host box
HostName 127.0.0.1
IdentityAgent none
IdentityFile ${key}
UserKnownHostsFile ${knownHosts}
`,
  );

  // sshd needs /run/sshd, and records logins under /var/log.
  const ownFolders = 'mount -nt tmpfs none /var/log; mount -nt tmpfs none /run; mkdir /run/sshd; exec "$0" "$@"';
  const sshd = spawn('unshare', ['--mount', 'sh', '-ec', ownFolders, program, '-D', '-e', '-f', serverConfig]);
  test.after(() => sshd.kill());
  let log = '';
  sshd.stderr.on('data', (text) => (log += text));
  await eventually(
    () => log.includes('listening'),
    () => `sshd does not listen:\n${log}`,
  );
  return { ssh: `ssh -F ${clientConfig} box`, home };
}
