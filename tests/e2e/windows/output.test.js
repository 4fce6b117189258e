// A result holds what the command has printed: all of it, and no echo, prompt or mark.

import assert from 'node:assert/strict';

import { actor, inEachShell } from './shells.js';
import { has } from './support.js';

const columns = 200;

/** @param {number} length */
const digits = (length) => '0123456789'.repeat(length).slice(0, length);

/** @param {number} count */
const numbers = (count) => Array.from({ length: count }, (_, index) => `${index + 1}\n`).join('');

const lines = {
  'A line of 5,000 characters': digits(5000),
  'A line as wide as the terminal': digits(columns),
  'A line with spaces at the right margin': `${digits(columns - 2)}    end`,
  'A line with tabs': 'high\twater\t\tmark',
  'A line with trailing spaces': 'high water   ',
  'Cyrillic text': 'Прилив и отлив',
  'CJK text': '満潮と干潮',
  'A line with an emoji': 'high 🌊 water',
  'A wide character at the right margin': `${digits(columns - 1)}潮汐`,
};

inEachShell((row, it) => {
  it('A command prints only its own output', async (shell) => {
    has(await shell.prints(row.echo('high water'), 'high water\n'), { notes: undefined });
  });

  it('Output may be empty', async (shell) => {
    await shell.prints(row.nothing, '');
  });

  it('Output need not end with a newline', async (shell) => {
    has(await shell.run(row.print('high')), { status: 'completed', output: 'high' });
    await shell.prints(row.echo('low'), 'low\n');
  });

  it('Blank lines are kept', async (shell) => {
    shell.folder.write('text', '\nhigh\n\n\nlow\n\n');
    await shell.prints(actor('show text'), '\nhigh\n\n\nlow\n\n');
  });

  it("The shell's errors come in order with its output", async (shell) => {
    await shell.prints(row.sequence(row.echo('1'), row.echoError('2'), row.echo('3')), '1\n2\n3\n');
  });

  it("A program's errors come in order with its output", async (shell) => {
    await shell.prints(actor('alternate'), numbers(4));
  });

  for (const [subject, line] of Object.entries(lines)) {
    const text = `${line}\nnext\n`;

    it(`${subject} comes from the shell as it is`, async (shell) => {
      await shell.prints(`${row.echo(line)}\n${row.echo('next')}`, text);
    });

    it(`${subject} comes from a program as it is`, async (shell) => {
      shell.folder.write('text', text);
      await shell.prints(actor('show text'), text);
    });
  }

  it('2,000 lines all arrive, and can be read again', async (shell) => {
    await shell.prints(row.count(2000), numbers(2000));
    has(await shell.call('read_shell_output', { fromLine: -2 }), { output: '1999\n2000\n' });
    has(await shell.call('read_shell_output', { grep: '^1234$' }), { output: '1234:1234\n' });
  });

  it('Long output is cut, and its file is whole', async (shell) => {
    shell.folder.write('text', numbers(2000));
    const result = await shell.run(actor('show text'), { maxOutputChars: 1000 });
    has(result, { output: /^1\n2\n.* omitted.*\n2000\n$/s, totalLines: 2000, outputFile: /^[A-Z]:\\[^/]+$/ });
    assert.equal(shell.folder.read(result.outputFile).toString(), numbers(2000));
  });

  it('Programs get a console of the requested size', async ({ server }) => {
    const { shellId } = await server.call('create_shell', { cols: 90, rows: 30 });
    has(await server.run(actor('size'), { shellId }), { output: '90 30\n' });
    await server.call('close_shell', { shellId });
  });

  it('The default console is as wide as these cases assume', async (shell) => {
    await shell.prints(actor('size'), `${columns} 50\n`);
  });
});
