// Timeouts and stops.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { actor, cmd, inEachShell, withServerFor } from './shells.js';
import { eventually, has, idIn, watch } from './support.js';

/** @typedef {import('./shells.js').Shell} Shell */

inEachShell((row, it) => {
  /**
   * Defines a case after which the shell must be as it was, and the rest of the command must not have run.
   * @param {string} title
   * @param {(shell: Shell, rest: string) => Promise<void>} stop Runs and stops a command that ends with `rest`.
   */
  const survives = (title, stop) =>
    it(title, async (shell) => {
      await shell.prints(row.set('KEPT', title), '');
      await stop(shell, `\n${row.touch('flood')}`);
      has(await shell.prints(row.get('KEPT'), `${title}\n`), { cwd: shell.folder.path });
      assert.ok(!shell.folder.has('flood'), 'The rest of the command has run.');
    });

  it('A command keeps running after its timeout', async (shell) => {
    const command = row.sequence(actor('until go'), row.echo('landed'));
    has(await shell.run(command, { timeoutSeconds: 0.5 }), { status: 'running', text: /Timed out/ });
    assert.match(await shell.refusal('execute_shell_command', { command: row.nothing }), /busy/);
    shell.folder.write('go', '');
    const ended = await shell.call('read_shell_output', { timeoutSeconds: 30 });
    has(ended, { status: 'completed', exitCode: 0, output: 'landed\n' });
  });

  survives('A timeout can stop the command', async (shell, rest) => {
    const result = await shell.run(row.sleep(600) + rest, { timeoutSeconds: 1, onTimeout: 'interrupt' });
    has(result, { status: 'timed-out', shellStatus: 'idle' });
  });

  survives('A stop ends a program', async (shell, rest) => {
    const program = watch(idIn(await shell.begin(actor('begin') + rest)));
    await shell.interrupt();
    await program.ended();
  });

  survives('A stop gives a program the chance to save', async (shell, rest) => {
    await shell.begin(actor('saver') + rest);
    await shell.interrupt();
    assert.deepEqual(shell.folder.list(), ['saved']);
  });

  survives('A stop ends a program that ignores Ctrl-C', async (shell, rest) => {
    const program = watch(idIn(await shell.begin(actor('stubborn') + rest)));
    await shell.interrupt();
    await program.ended();
  });

  survives("A stop ends a program's children", async (shell, rest) => {
    has(await shell.run(actor('family ids') + rest, { background: true }), { status: 'running' });
    const family = watch(...(await shell.folder.ids('ids')));
    await shell.interrupt();
    await family.ended();
  });

  survives('A stop ends a loop in the shell', async (shell, rest) => {
    await shell.begin(`echo begun\n${row.spin}${rest}`);
    await shell.interrupt();
  });

  survives('A stop ends a loop that starts programs', async (shell, rest) => {
    await shell.begin(row.waves + rest, { waitFor: 'wave' });
    await shell.interrupt();
  });

  survives('A stop ends a prompt', async (shell, rest) => {
    has(await shell.run(row.ask + rest), { status: 'waiting-for-input' });
    await shell.interrupt();
  });

  survives('Cancelling a call stops its command', async (shell, rest) => {
    const cancel = new AbortController();
    const args = { shellId: shell.id, command: actor('family ids') + rest };
    const call = assert.rejects(shell.server.call('execute_shell_command', args, cancel.signal), /abort/i);
    const family = watch(...(await shell.folder.ids('ids')));
    cancel.abort();
    await call;
    await family.ended();
    await eventually('the shell is idle', async () => (await shell.server.shells())[0].status === 'idle');
  });

  if (row === cmd) {
    // Ctrl-C makes cmd ask "Terminate batch job (Y/N)?", which nobody should have to answer.
    survives('A stop ends a batch file', async (shell, rest) => {
      shell.folder.write('tide.cmd', `@echo off\r\n${actor('begin')}\r\n${row.touch('flood')}\r\n`);
      await shell.begin(`.\\tide.cmd${rest}`);
      await shell.interrupt();
    });

    survives('A stop ends a loop of goto', async (shell, rest) => {
      await shell.begin(`echo begun\n:again\ngoto again${rest}`);
      await shell.interrupt();
    });
  }
});

test('A command that holds too much memory is stopped', () =>
  withServerFor(cmd, { options: { 'max-memory-mb': 200 } }, async (server) => {
    has(await server.run(actor('hoard 400')), { status: 'interrupted', text: /python \(pid \d+\)/ });
  }));
