import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';

import { actor, cmd, inEachShell, pwsh } from './shells.js';
import { has, mentions } from './support.js';

/** @param {string} text */
const utf16 = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');

/** Every byte, with the line ends and the Ctrl-Z that a file in text mode would lose. */
const binary = Buffer.from([13, 10, 26, 10, ...Array(256).keys()]);

inEachShell((row, it) => {
  for (const [kind, content] of Object.entries({
    'Text with LF': 'high\n\twater  \nmark',
    'Text with CRLF': 'high\r\nwater\r\n',
    'Text with a byte order mark': '\uFEFFПрилив 潮 🌊\r\n',
    'Text that means something to a shell': `"%PATH%" $env:PATH 'a' ^ & | ! \x1a \x1b[31m\n`,
    'An empty file': '',
  })) {
    it(`${kind} is written and read exactly`, async (shell) => {
      has(await shell.call('write_file', { path: 'text', content }), { created: true });
      assert.deepEqual(shell.folder.read('text'), Buffer.from(content));
      has(await shell.call('read_file', { path: 'text' }), { content });
    });
  }

  it('Writing makes folders, replaces a file and leaves nothing beside it', async (shell) => {
    const path = 'pier\\end\\text';
    has(await shell.call('write_file', { path, content: 'the first and longer' }), { created: true });
    has(await shell.call('write_file', { path, content: 'second' }), { created: false });
    assert.equal(shell.folder.read(path).toString(), 'second');
    assert.deepEqual(shell.folder.makeFolder('pier\\end').list(), ['text']);
  });

  it('An edit keeps CRLF and a byte order mark', async (shell) => {
    shell.folder.write('text', '\uFEFFhigh\r\nwater\r\nmark\r\n');
    has(await shell.call('edit_file', { path: 'text', old: 'high\nwater', new: 'low\ntide' }), { replacements: 1 });
    assert.equal(shell.folder.read('text').toString(), '\uFEFFlow\r\ntide\r\nmark\r\n');
  });

  it('An edit that could mean two places needs all', async (shell) => {
    shell.folder.write('text', 'ebb, ebb');
    const edit = { path: 'text', old: 'ebb', new: 'flood' };
    mentions(await shell.refusal('edit_file', edit), '2 times');
    has(await shell.call('edit_file', { ...edit, all: true }), { replacements: 2 });
    assert.equal(shell.folder.read('text').toString(), 'flood, flood');
  });

  it('UTF-16 is written, edited and read if it is named', async (shell) => {
    const file = { path: 'text', encoding: 'UTF-16' };
    await shell.call('write_file', { ...file, content: 'Прилив 🌊\r\n' });
    assert.deepEqual(shell.folder.read('text'), utf16('Прилив 🌊\r\n'));
    has(await shell.call('edit_file', { ...file, old: 'Прилив', new: '潮' }), { replacements: 1 });
    assert.deepEqual(shell.folder.read('text'), utf16('潮 🌊\r\n'));
    has(await shell.call('read_file', file), { content: '潮 🌊\r\n' });
    mentions(await shell.refusal('read_file', { path: 'text' }), 'encoding');
  });

  it('A code page can be named', async (shell) => {
    const file = { path: 'text', encoding: 'CP1252' };
    await shell.call('write_file', { ...file, content: 'é€' });
    assert.deepEqual([...shell.folder.read('text')], [0xe9, 0x80]);
    has(await shell.call('read_file', file), { content: 'é€' });
    mentions(await shell.refusal('write_file', { ...file, content: '潮' }), 'CP1252');
  });

  it('A binary file is copied and edited, but not read as text', async (shell) => {
    shell.folder.write('bytes', binary);
    has(await shell.copy({ from: 'bytes', to: 'copy' }), { exitCode: 0 });
    assert.deepEqual(shell.folder.read('copy'), binary);
    has(await shell.call('edit_file', { path: 'copy', old: 'ABC', new: 'abc' }), { replacements: 1 });
    assert.equal(shell.folder.read('copy').toString('latin1'), binary.toString('latin1').replace('ABC', 'abc'));
    mentions(await shell.refusal('read_file', { path: 'bytes' }), 'UTF-8');
  });

  it('A file of a few megabytes is written, edited and read in part', async (shell) => {
    const content = Array.from({ length: 250_000 }, (_, index) => `line ${index + 1}\r\n`).join('');
    await shell.call('write_file', { path: 'log', content });
    await shell.call('edit_file', { path: 'log', old: 'line 200001', new: 'edited' });
    assert.ok(shell.folder.read('log').toString() === content.replace('line 200001', 'edited'), 'The file differs.');
    const part = await shell.call('read_file', { path: 'log', fromLine: 200_000, maxLines: 2 });
    has(part, { content: 'line 200000\r\nedited\r\n', totalLines: 250_000 });
  });

  it('A file of a few megabytes is copied to the other kind of shell', async (shell) => {
    const bytes = randomBytes(3_000_000);
    shell.folder.write('bytes', bytes);
    const pier = shell.folder.makeFolder('pier');
    const other = row === pwsh ? cmd : pwsh;
    const { shellId } = await shell.server.call('create_shell', { shell: other.program, cwd: pier.path });
    has(await shell.copy({ from: 'bytes', to: 'copy', toShellId: shellId }), { exitCode: 0 });
    assert.ok(pier.read('copy').equals(bytes), 'The copy differs.');
    await shell.call('close_shell', { shellId });
  });

  it('A copy replaces a file only with overwrite', async (shell) => {
    shell.folder.write('new', 'new');
    shell.folder.write('old', 'old');
    const copy = { from: 'new', to: 'old', fromShellId: shell.id, toShellId: shell.id };
    mentions(await shell.server.refusal('copy_file', copy), 'overwrite');
    assert.equal(shell.folder.read('old').toString(), 'old');
    has(await shell.copy({ ...copy, overwrite: true }), { exitCode: 0 });
    assert.equal(shell.folder.read('old').toString(), 'new');
  });

  it("A path may be absolute or from the shell's directory, with either slash and in any case", async (shell) => {
    shell.folder.write('pier\\Text', 'found');
    await shell.prints('cd pier', '');
    const absolute = shell.folder.pathOf('pier\\Text');
    for (const path of ['Text', 'TEXT', '.\\Text', '../pier/Text', absolute, absolute.replaceAll('\\', '/')]) {
      has(await shell.call('read_file', { path }), { content: 'found' });
    }
  });

  it('A name may have spaces, any script and what a shell would expand', async (shell) => {
    for (const path of ['Прилив и 潮 🌊.txt', "it's [a] & %OS% $x!.txt"]) {
      await shell.call('write_file', { path, content: 'ebb' });
      await shell.call('edit_file', { path, old: 'ebb', new: 'flood' });
      has(await shell.copy({ from: path, to: `${path} 2\\${path}` }), { exitCode: 0 });
      has(await shell.call('read_file', { path }), { content: 'flood' });
      assert.equal(shell.folder.read(`${path} 2\\${path}`).toString(), 'flood');
    }
  });

  it('A missing file or a folder is refused by name', async (shell) => {
    shell.folder.makeFolder('pier');
    for (const path of ['atlantis', 'pier']) {
      mentions(await shell.refusal('read_file', { path }), path);
      mentions(await shell.refusal('edit_file', { path, old: 'ebb', new: 'flood' }), path);
      mentions(await shell.server.refusal('copy_file', { from: path, to: 'copy', fromShellId: shell.id }), path);
    }
    mentions(await shell.refusal('write_file', { path: 'pier', content: 'ebb' }), 'pier');
    assert.deepEqual(shell.folder.list(), ['pier']);
  });

  it("The file tools leave the shell's latest command as it was", async (shell) => {
    const { commandId } = has(await shell.run(actor('status 7')), { exitCode: 7 });
    await shell.call('write_file', { path: 'text', content: 'ebb' });
    await shell.call('read_file', { path: 'text' });
    has(await shell.call('read_shell_output'), { commandId, exitCode: 7 });
    has(await shell.run(row.lastExitCode), { output: '7\n' });
  });
});
