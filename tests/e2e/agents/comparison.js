// The five tasks on which the README compares this server with the clients' built-in shells.

import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join } from 'node:path';

import { startSshd } from './sshd.js';

/** @import { Scratch } from './scratch.js' */

/**
 * Puts the tasks' programs in the project's folder. The build lasts until the test writes the file `go`.
 * @param {Scratch} scratch
 */
export function addPrograms(scratch) {
  scratch.write('ask', 'printf "Continue? [y/N] "; read answer; [ "$answer" = y ] && echo Done. || echo Aborted.\n');
  scratch.write('build', 'echo compiling; until [ -e go ]; do sleep 0.05; done; echo "link failed"; exit 3\n');
  return scratch;
}

export const state = {
  set: 'mkdir sub; cd sub; export STAGE=test; greet() { echo hello; }',
  use: 'echo "directory=${PWD##*/} variable=$STAGE"; greet',
  whole: /directory=sub variable=test\s+hello/,
};

/**
 * A file behind ssh, of which one line is to change. Its `check` exits with 7 if that line has changed.
 * @param {Scratch} scratch
 * @param {import('node:test').TestContext} test
 */
export async function farFile(scratch, test) {
  const { ssh, home } = await startSshd(scratch, test);
  const [before, after] = [`greeting="it's $USER"`, `greeting="it's \${USER}'s $HOME"`];
  const around = (/** @type {string} */ line) => `price='$5'\n${line}\nname="a \\"b\\""\n`;
  fs.writeFileSync(join(home, 'app.conf'), around(before));
  const check = 'grep -q HOME ~/app.conf && (exit 7)';
  return {
    ssh,
    edit: { path: '~/app.conf', old: before, new: after },
    check,
    /** The whole task as one command, in which here-documents spare the model a second layer of quotes. */
    inOneCommand: `${ssh} sh <<'END'\nsed -i -f - ~/app.conf <<'SED'\n/^greeting=/c\\\n${after}\nSED\n${check}\nEND`,
    assertEdited: () => assert.equal(fs.readFileSync(join(home, 'app.conf'), 'utf8'), around(after)),
  };
}

/**
 * Drives Python from a shell that can't type to a program, by way of tmux. The model has to poll the screen.
 * @param {(command: string) => Promise<string>} run
 */
export async function assertReplThroughTmux(run) {
  const tmux = 'tmux -f /dev/null -S repl';
  const see = (/** @type {string} */ text) =>
    `until ${tmux} capture-pane -p | grep -q '${text}'; do sleep 0.1; done; ${tmux} capture-pane -p`;
  try {
    assert.match(await run(`${tmux} new-session -d python3 -q; ${see('>>>')}`), />>>/);
    assert.match(await run(`${tmux} send-keys '6 * 7' Enter; ${see('^42')}`), /^42$/m);
    assert.match(await run(`${tmux} send-keys '_ + 1' Enter; ${see('^43')}`), /^43$/m);
  } finally {
    await run(`${tmux} kill-server`);
  }
}
