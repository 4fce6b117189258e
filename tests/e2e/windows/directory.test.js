import assert from 'node:assert/strict';
import { win32 } from 'node:path';
import { fileURLToPath } from 'node:url';

import { scratchRoot, windowsPath } from './platform.js';
import { actor, cmd, inEachShell } from './shells.js';
import { has, mentions } from './support.js';

const names = ['high water', 'Прилив 潮', 'R&D', '100%', "it's", '[a] (b) $c;d^e!'];

/** The tests' own folder, if it is not on the scratch folders' drive. Nothing is written there. */
function folderOnAnotherDrive() {
  const here = win32.dirname(windowsPath(fileURLToPath(import.meta.url)));
  return /^[A-Z]:/.test(here) && here[0] !== windowsPath(scratchRoot())[0] ? here : undefined;
}

inEachShell((row, it) => {
  for (const name of names) {
    it(`A command can change to a folder called ${name}`, async (shell) => {
      const cwd = shell.folder.makeFolder(name).path;
      has(await shell.prints(row.cd(name), ''), { cwdBefore: shell.folder.path, cwd });
      has(await shell.prints(row.pwd, `${cwd}\n`), { cwdBefore: cwd, cwd });
    });

    it(`cwd can name a folder called ${name}`, async (shell) => {
      const cwd = shell.folder.makeFolder(name).path;
      has(await shell.prints(row.pwd, `${cwd}\n`, { cwd: name }), { cwdBefore: shell.folder.path, cwd });
    });
  }

  it('A folder may have an emoji in its name', async (shell) => {
    const cwd = shell.folder.makeFolder('🌊').path;
    has(await shell.prints(row.touch('trace'), '', { cwd }), { cwd });
    assert.ok(shell.folder.has('🌊\\trace'));
  });

  it('A variable in cwd is not expanded', async (shell) => {
    for (const name of ['%OS%', '$HOME']) {
      const cwd = shell.folder.makeFolder(name).path;
      has(await shell.prints(row.pwd, `${cwd}\n`, { cwd }), { cwd });
    }
  });

  it("Programs start in the shell's directory", async (shell) => {
    shell.folder.write('pier\\text', 'at the pier\n');
    await shell.prints(row.sequence('cd pier', actor('show text')), 'at the pier\n');
  });

  it('cwd may have forward slashes, dots and a final slash', async (shell) => {
    const cwd = shell.folder.makeFolder('pier\\end').path;
    for (const spelling of ['pier/end', '../end/', '..\\.\\end\\', cwd.replaceAll('\\', '/')]) {
      has(await shell.prints(row.nothing, '', { cwd: spelling }), { cwd });
    }
  });

  it('cwd may have another letter case', async (shell) => {
    const folder = shell.folder.makeFolder('Pier');
    folder.write('text', 'at the pier\n');
    for (const cwd of [folder.path.toUpperCase(), folder.path.toLowerCase()]) {
      const result = await shell.prints(row.show('text'), /^at the pier\n$/, { cwd });
      assert.equal(result.cwd.toLowerCase(), folder.path.toLowerCase());
    }
  });

  it("A tilde in cwd is the user's profile", async (shell) => {
    const profile = (await shell.prints(row.get('USERPROFILE'), /^[A-Z]:\\/)).output.trimEnd();
    has(await shell.prints(row.nothing, '', { cwd: '~' }), { cwd: profile });
    for (const cwd of ['~/AppData', '~\\AppData']) {
      has(await shell.prints(row.nothing, '', { cwd }), { cwd: `${profile}\\AppData` });
    }
  });

  it("A drive's root keeps its backslash", async (shell) => {
    const cwd = shell.folder.path.slice(0, 3);
    has(await shell.prints(row.pwd, `${cwd}\n`, { cwd }), { cwd });
  });

  const elsewhere = folderOnAnotherDrive();
  it(
    'The directory may be on another drive',
    async (shell) => {
      const cwd = String(elsewhere);
      has(await shell.prints(row.pwd, `${cwd}\n`, { cwd }), { cwd });
      has(await shell.prints(row.cd(shell.folder.path), ''), { cwdBefore: cwd, cwd: shell.folder.path });
    },
    { skip: !elsewhere && 'the tests and TEMP are on the same drive' },
  );

  it('A command does not run if its cwd is no folder', async (shell) => {
    shell.folder.write('a-file', '');
    for (const cwd of ['atlantis', 'a-file']) {
      mentions(await shell.refusal('execute_shell_command', { command: row.touch('trace'), cwd }), cwd);
    }
    has(await shell.prints(row.list, 'a-file\n'), { cwd: shell.folder.path });
  });

  if (row === cmd) {
    // Between lines no process is in the directory, so even Windows lets it be removed.
    it('A command does not run once its directory has gone', async (shell) => {
      const pier = shell.folder.makeFolder('pier');
      await shell.prints('cd pier', '');
      await pier.remove();
      has(await shell.run(row.touch('trace')), { exitCode: 1, output: /can't run in .*pier/, cwd: shell.folder.path });
      await shell.prints(row.list, '');
    });
  }

  it('The stack of pushd carries over', async (shell) => {
    shell.folder.makeFolder('pier\\end');
    has(await shell.prints('pushd pier', ''), { cwd: shell.folder.pathOf('pier') });
    has(await shell.prints('pushd end', ''), { cwd: shell.folder.pathOf('pier\\end') });
    has(await shell.prints('popd', ''), { cwd: shell.folder.pathOf('pier') });
    has(await shell.prints('popd', ''), { cwd: shell.folder.path });
  });

  it('A new shell starts in its cwd', async ({ server, folder }) => {
    const cwd = folder.makeFolder('Прилив & 100%').path;
    const { shellId } = has(await server.call('create_shell', { cwd }), { cwd });
    has(await server.run(row.pwd, { shellId }), { output: `${cwd}\n` });
    await server.call('close_shell', { shellId });
  });
});
