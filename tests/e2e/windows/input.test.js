// Prompts, typed input and commands without a terminal.

import assert from 'node:assert/strict';

import { actor, inEachShell } from './shells.js';
import { has, onTerminal } from './support.js';

/** Windows does not tell what a program is blocked in, so every wait has the note that it may be none. */
const estimated = { status: 'waiting-for-input', shellStatus: 'waiting-for-input', notes: /may be working/ };

inEachShell((row, it) => {
  it("The shell's question is seen, and marked as an estimate", async (shell) => {
    has(await shell.run(row.ask), { ...estimated, prompt: /^Port of call: ?$/ });
    has(await shell.send('Leith'), { status: 'completed', exitCode: 0, output: /Leith\nbound for Leith\n$/ });
  });

  it('An answer may be in any script', async (shell) => {
    has(await shell.run(row.ask), estimated);
    has(await shell.send('Мурманск 港'), { status: 'completed', output: /\nbound for Мурманск 港\n$/ });
  });

  it('An answer can be typed in parts, and corrected with keys', async (shell) => {
    has(await shell.run(row.ask), estimated);
    has(await shell.send('Leix', { includeNewline: false }), estimated);
    const ended = await shell.call('send_input_to_shell', { keys: ['Backspace', 'Type:th', 'Enter'] });
    has(ended, { status: 'completed', output: /\nbound for Leith\n$/ });
  });

  it("Python's REPL can be used, and left", async (shell) => {
    has(await shell.run('python -q'), { ...estimated, prompt: /^>>> ?$/ });
    has(await shell.send('6 * 7'), { ...estimated, output: /^42$/m });
    has(await shell.send('exit(3)'), { status: 'completed', exitCode: 3 });
    await shell.prints(row.echo('next'), 'next\n');
  });

  it("A typed Ctrl+C stops a REPL's work, and not the REPL", async (shell) => {
    has(await shell.run('python -q'), estimated);
    has(await shell.send('print("begun"); __import__("time").sleep(600)', { waitFor: '^begun$' }), { matched: true });
    const stopped = await shell.call('send_input_to_shell', { keys: ['Ctrl+C'] });
    has(stopped, { ...estimated, output: /KeyboardInterrupt/ });
    has(await shell.send('6 * 7'), { ...estimated, output: /^42$/m });
    has(await shell.send('exit()'), { status: 'completed' });
  });

  it('A stop ends a REPL', async (shell) => {
    has(await shell.run('python -q'), estimated);
    await shell.interrupt();
    await shell.prints(row.echo('next'), 'next\n');
  });

  it('A quiet sleep is not a prompt', async (shell) => {
    await shell.prints(row.sleep(3), '');
    await shell.prints(row.sequence(row.echo('working'), actor('sleep 3')), 'working\n');
  });

  it('A program named timeout is not taken for a prompt', async (shell) => {
    // Wine has no timeout.exe, so a copy of Python under that name stands in for it.
    await shell.prints(actor('double timeout.exe'), '');
    const result = await shell.run(`.\\timeout.exe -c "input('Press a key to continue: ')"`, { timeoutSeconds: 5 });
    has(result, { status: 'running', output: /Press a key/ });
    has(await shell.send('x'), { status: 'completed' });
  });

  it('After a stop at a prompt, the next prompt gets its answer', async (shell) => {
    has(await shell.run(row.ask), estimated);
    await shell.interrupt();
    has(await shell.run(row.ask), estimated);
    has(await shell.send('Oban'), { status: 'completed', output: /bound for Oban\n$/ });
  });

  it("A password's prompt is seen as one, and the answer is not shown", async (shell) => {
    has(await shell.run(actor('password')), { ...estimated, prompt: /^Password: ?$/, secret: true });
    const ended = has(await shell.send('swordfish'), { status: 'completed', output: /^9 letters$/m });
    assert.doesNotMatch(ended.text, /swordfish/);
  });

  it('Input that is left unread never runs as a command, or answers the next one', async (shell) => {
    has(await shell.run(row.ask), estimated);
    has(await shell.send(`Leith\n${row.touch('trace')}`), { status: 'completed', output: /bound for Leith\n/ });
    await shell.prints(row.echo('next'), 'next\n');
    has(await shell.run(row.ask), estimated);
    has(await shell.send('Oban'), { status: 'completed', output: /bound for Oban\n$/ });
    assert.deepEqual(shell.folder.list(), []);
  });

  it('Input to a program that reads none is discarded', async (shell) => {
    await shell.begin(`echo begun\n${actor('until go')}`);
    has(await shell.send(row.touch('trace'), { timeoutSeconds: 0.5 }), { shellId: shell.id, exitCode: undefined });
    shell.folder.write('go', '');
    has(await shell.call('read_shell_output', { timeoutSeconds: 30 }), { status: 'completed' });
    await shell.prints(row.list, 'go\n');
  });

  it('An idle shell takes no input', async (shell) => {
    assert.match(await shell.refusal('send_input_to_shell', { input: row.touch('trace') }), /execute_shell_command/);
    await shell.prints(row.list, '');
  });

  const piped = { tty: false };

  it('Without a terminal, programs get no console and an empty stdin', async (shell) => {
    await shell.prints(actor('terminals'), /^False False\r?\n$/, piped);
    await shell.prints(actor('shout'), '', piped);
    await shell.prints(actor('terminals'), onTerminal());
  });

  it('Without a terminal, output is exact and errors come in order', async (shell) => {
    const line = `high\twater ${'w'.repeat(500)}  `;
    shell.folder.write('text', `${line}\n`);
    await shell.prints(actor('show text'), new RegExp(`^${line}\r?\n$`), piped);
    await shell.prints(row.echo('Прилив 潮 🌊'), /^Прилив 潮 🌊\r?\n$/, piped);
    await shell.prints(actor('alternate'), /^1\r?\n2\r?\n3\r?\n4\r?\n$/, piped);
  });

  it('Without a terminal, the exit code and the state are kept', async (shell) => {
    const cwd = shell.folder.makeFolder('pier').path;
    const command = row.sequence(row.set('CARGO', 'salt'), 'cd pier', actor('status 7'));
    has(await shell.run(command, piped), { status: 'completed', exitCode: 7, cwd });
    await shell.prints(row.get('CARGO'), 'salt\n');
  });

  it('Without a terminal, a command can be stopped', async (shell) => {
    await shell.begin(actor('begin'), piped);
    await shell.interrupt();
    await shell.prints(row.echo('next'), 'next\n');
  });
});
