import { actor, inEachShell } from './shells.js';
import { has, watch } from './support.js';

inEachShell((row, it) => {
  it('A background command keeps its shell busy, and its end is reported', async (shell) => {
    const command = row.sequence(actor('until go'), row.echo('landed'), actor('status 3'));
    has(await shell.run(command, { background: true }), { status: 'running', shellStatus: 'busy' });
    shell.folder.write('go', '');
    const ended = await shell.server.call('read_shell_output');
    has(ended, { shellId: shell.id, status: 'completed', exitCode: 3, output: 'landed\n' });
  });

  it('waitFor returns at each match, and no output comes twice', async (shell) => {
    const steps = [row.echo('casting off'), actor('until go'), row.echo('under way'), actor('until land')];
    const started = await shell.run(row.sequence(...steps), { background: true, waitFor: 'casting off' });
    has(started, { status: 'running', matched: true, output: /^casting off\n?$/ });
    shell.folder.write('go', '');
    const next = await shell.call('read_shell_output', { waitFor: 'under way' });
    has(next, { status: 'running', matched: true, output: /^\n?under way\n?$/ });
    shell.folder.write('land', '');
    has(await shell.call('read_shell_output', { timeoutSeconds: 30 }), { status: 'completed', output: /^\n?$/ });
  });

  it('A command that ends before waitFor matches says so', async (shell) => {
    has(await shell.prints(row.echo('ebb'), 'ebb\n', { waitFor: 'flood' }), { matched: false });
  });

  it("A job's end is reported", async (shell) => {
    has(await shell.prints(row.startJob('until go'), ''), { shellStatus: 'idle', notes: /job/i });
    shell.folder.write('go', '');
    has(await shell.server.call('read_shell_output'), { text: /job.* ended/i });
  });

  // Ctrl-C itself reaches every process on the console.
  it('A job that ignores Ctrl-C outlives its command, and the killing of a later one', async (shell) => {
    has(await shell.prints(row.startJob('deaf family ids'), ''), { shellStatus: 'idle' });
    const job = watch(...(await shell.folder.ids('ids')));
    await shell.prints(row.echo('next'), 'next\n');
    await shell.begin(actor('stubborn'));
    await shell.interrupt();
    job.assertRunning();
  });
});
