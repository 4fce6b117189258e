import assert from 'node:assert/strict';
import { test } from 'node:test';

import { actor, inEachShell, pwsh, rows, withServerFor } from './shells.js';
import { eventually, has } from './support.js';

/** Each of its characters means something to one of the shells. */
const awkward = `it's "a&b" %OS% $x ^ | < > ! = Прилив 潮`;

inEachShell((row, it) => {
  it('A variable lasts until it is unset, and programs get it', async (shell) => {
    await shell.prints(row.set('CARGO', 'соль & rope'), '');
    await shell.prints(actor('variable CARGO'), 'соль & rope\n');
    await shell.prints(row.unset('CARGO'), '');
    await shell.prints(actor('variable CARGO'), 'none\n');
  });

  it("A variable's name ignores letter case", async (shell) => {
    await shell.prints(row.set('TIDE', 'neap'), '');
    await shell.prints(row.get('tide'), 'neap\n');
    await shell.prints(row.set('tide', 'spring'), '');
    await shell.prints(row.get('TIDE'), 'spring\n');
  });

  it("A new shell takes the caller's environment as text", async ({ server }) => {
    const { shellId } = await server.call('create_shell', { env: [`FROM_CALLER=${awkward}`] });
    has(await server.run(actor('variable FROM_CALLER'), { shellId }), { output: `${awkward}\n` });
    await server.call('close_shell', { shellId });
  });

  it('A name in env replaces one that differs only in letter case', async (shell) => {
    const tools = shell.folder.makeFolder('my tools');
    tools.write('tide.cmd', '@echo found\r\n');
    const path = (await shell.prints(actor('variable PATH'), /;/)).output.trimEnd();
    const env = [`path=${tools.path};${path}`, 'FOO=first', 'foo=second'];
    const { shellId } = await shell.server.call('create_shell', { env });
    await shell.prints('tide', 'found\n', { shellId });
    await shell.prints(row.get('FOO'), 'second\n', { shellId });
    await shell.prints(actor('variable FOO'), 'second\n', { shellId });
    await shell.call('close_shell', { shellId });
  });

  it('A copy of a shell has its variables and its directory', async ({ server, folder }) => {
    const cwd = folder.makeFolder('Прилив & 100%').path;
    const from = (await server.call('create_shell', { env: ['DROPPED=yes'] })).shellId;
    const command = `${row.set('CARGO', "соль & rope's 5%")}\n${row.unset('DROPPED')}`;
    has(await server.run(command, { shellId: from, cwd }), { exitCode: 0 });

    const { shellId } = has(await server.call('create_shell', { from }), { cwd, shellType: row.type });
    has(await server.run(actor('variable CARGO'), { shellId }), { output: "соль & rope's 5%\n" });
    has(await server.run(actor('variable DROPPED'), { shellId }), { output: 'none\n' });
    for (const id of [from, shellId]) await server.call('close_shell', { shellId: id });
  });

  if (row === pwsh) {
    it("PowerShell's own variables and functions last", async (shell) => {
      await shell.prints(`$kept = 'yes'; function greet($name) { "hello $name" }`, '');
      await shell.prints('greet $kept', 'hello yes\n');
    });
  }
});

for (const row of rows) {
  test(`A borrowed shell gets the busy one's variables and directory (${row.type})`, () =>
    withServerFor(row, {}, async (server) => {
      const cwd = server.workspace.makeFolder('high water').path;
      has(await server.run(row.set('CARGO', 'salt'), { cwd }), { shellId: 'shell-1', exitCode: 0 });
      has(await server.run(row.sleep(600), { background: true }), { shellId: 'shell-1' });
      has(await server.run(row.get('CARGO')), { shellId: 'shell-2', output: 'salt\n', cwd });
    }));

  test(`State and output outlast idle cleanup (${row.type})`, () =>
    withServerFor(row, { options: { 'idle-timeout': 1 } }, async (server) => {
      const cwd = server.workspace.makeFolder('high water').path;
      has(await server.run(row.sequence(row.set('CARGO', 'salt'), row.echo('loaded')), { cwd }), { exitCode: 0 });
      await eventually('the shell is cleaned up', async () => (await server.shells()).length === 0);
      has(await server.call('read_shell_output', { shellId: 'shell-1', fromLine: 1 }), { output: 'loaded\n' });
      has(await server.run(row.get('CARGO')), { shellId: 'shell-2', output: 'salt\n', cwd });
    }));
}

test('One server has shells of both kinds', () =>
  withServerFor(pwsh, {}, async (server) => {
    const { shellTypes } = await server.call('get_workspace_context');
    for (const row of rows) {
      assert.ok(shellTypes.includes(row.type), `${row.type} is not in ${shellTypes}`);
      const { shellId } = await server.call('create_shell', { shell: row.program });
      has(await server.run(row.get('SHELL_REGISTRY'), { shellId }), { shellType: row.type, output: '1\n' });
    }
  }));
