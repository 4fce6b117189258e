// How a command's text is read, and which exit code it gets.

import assert from 'node:assert/strict';

import { underWine } from './platform.js';
import { actor, cmd, inEachShell, pwsh } from './shells.js';
import { has } from './support.js';

/** @typedef {import('./shells.js').It} It */

inEachShell((row, it) => {
  it("A program's exit code is the command's", async (shell) => {
    for (const exitCode of [7, 7, 0, 300]) {
      has(await shell.run(actor(`status ${exitCode}`)), { status: 'completed', exitCode, output: '' });
    }
  });

  it('An exit code is not taken for a signal', async (shell) => {
    has(await shell.run(actor('status 139')), { exitCode: 139, signal: undefined });
  });

  it('A built-in command that fails has exit code 1', async (shell) => {
    has(await shell.run(row.failingBuiltIn), { status: 'completed', exitCode: 1, output: /\S/ });
  });

  it('An unknown command fails, and is named', async (shell) => {
    const result = has(await shell.run('no-such-program'), { status: 'completed', output: /no-such-program/ });
    assert.ok(result.exitCode > 0, result.text);
  });

  it('Success after a failure has exit code 0', async (shell) => {
    for (const failure of [actor('status 7'), row.failingBuiltIn]) {
      assert.ok((await shell.run(failure)).exitCode > 0);
      await shell.prints(row.echo('fine'), 'fine\n');
    }
  });

  it('A syntax error comes back at once, and spoils nothing', async (shell) => {
    for (const command of row.syntaxErrors) {
      const result = has(await shell.run(command), { status: 'completed', output: /\S/ });
      // Wine 8's cmd reports a syntax error, but sets no errorlevel.
      if (row === pwsh || !underWine) assert.ok(result.exitCode > 0, result.text);
      await shell.prints(row.echo('next'), 'next\n');
    }
  });

  it('Several lines run in order, whichever line ends they have', async (shell) => {
    const lines = [row.set('TIDE', 'neap'), row.echo('first'), '', row.get('TIDE'), ''];
    for (const end of ['\n', '\r\n']) await shell.prints(lines.join(end), 'first\nneap\n');
  });

  it("The exit code is the last line's", async (shell) => {
    has(await shell.run(`${actor('status 3')}\n${actor('status 4')}`), { exitCode: 4 });
    await shell.prints(`${actor('status 3')}\n${row.echo('fine')}`, 'fine\n');
  });

  it('A command may be far longer than a line of cmd', async (shell) => {
    const line = 'w'.repeat(150);
    await shell.prints(`${row.echo(line)}\n`.repeat(100), `${line}\n`.repeat(100));
  });

  it('Quoted arguments reach a program whole', async (shell) => {
    await shell.prints(actor(`arguments "high water" "it's" "a&b" "潮"`), "high water|it's|a&b|潮\n");
  });

  it('Pipes and redirections work', async (shell) => {
    await shell.prints(`echo ebb| ${actor('shout')}`, /EBB\n$/);
    await shell.prints('echo flood >text', '');
    await shell.prints(row.show('text'), /^flood ?\n$/);
  });

  (row === pwsh ? powerShellCases : commandPromptCases)(it);
});

/** @param {It} it */
function powerShellCases(it) {
  it('Quotes and percent signs are as PowerShell reads them', async (shell) => {
    await shell.prints(`'it''s "100%" %PATH% $x'; "say \`"$(6 * 7)\`""`, `it's "100%" %PATH% $x\nsay "42"\n`);
    await shell.prints('1, 2 | % { $_ % 2 }', '1\n0\n');
  });

  it('A block or a here-string may span lines', async (shell) => {
    await shell.prints("if ($true) {\n  @'\nhigh\n\n  water\n'@\n}\nelse {\n  'no'\n}", 'high\n\n  water\n');
  });

  it('A comment is a command', async (shell) => {
    await shell.prints("# it's only a comment", '');
  });

  it('Each kind of failure has its own exit code', async (shell) => {
    const seven = actor('status 7');
    const exitCodes = {
      "throw 'up'": 1,
      'cmd /c exit 5': 5,
      [`Get-Item atlantis; ${seven}`]: 7,
      [`${seven}; Get-Item atlantis`]: 1,
      [`${seven}; echo fine`]: 0,
    };
    for (const [command, exitCode] of Object.entries(exitCodes)) has(await shell.run(command), { exitCode });
    await shell.prints('$LASTEXITCODE', '7\n');
  });

  it('Objects are formatted before the command ends', async (shell) => {
    // Windows PowerShell 5.1 puts more blank lines around a table.
    await shell.prints('[pscustomobject]@{ a = 1 }', /^\n+a\n-\n1\n+$/);
  });
}

/** @param {It} it */
function commandPromptCases(it) {
  it('Quotes and percent signs are as at the prompt', async (shell) => {
    await shell.prints(`echo "a & b" 'c' ^& d!`, `"a & b" 'c' & d!\n`);
    await shell.prints('echo 100%', '100%\n');
    await shell.prints('echo %NO_SUCH_VARIABLE%', '%NO_SUCH_VARIABLE%\n');
    await shell.prints('for %f in (high low) do @echo %f', 'high\nlow\n');
  });

  it('A block may span lines', async (shell) => {
    await shell.prints('if exist atlantis (\n  echo found\n) else (\n  echo sunk\n)', 'sunk\n');
  });

  it('A comment is a command', async (shell) => {
    await shell.prints("rem it's only a comment", '');
  });

  it('A batch file needs no call', async (shell) => {
    shell.folder.write('tide.cmd', '@echo off\r\nset FROM_BATCH=%1\r\nexit /b 6\r\n');
    has(await shell.run('.\\tide.cmd neap'), { exitCode: 6, output: '' });
    await shell.prints('.\\tide.cmd spring\necho %FROM_BATCH%', 'spring\n');
  });

  it('Text with a label is run as a batch file', async (shell) => {
    await shell.prints('set N=0\n:again\nset /a N+=1 >nul\necho %N%\nif %N% lss 3 goto again', '1\n2\n3\n');
  });

  it('Text with a doubled percent sign is run as a batch file', async (shell) => {
    await shell.prints('for %%f in (high low) do echo %%f\necho 100%%', 'high\nlow\n100%\n');
  });

  it('What follows setlocal lasts for one command', async (shell) => {
    await shell.prints('setlocal enabledelayedexpansion\nset LOCAL=yes\necho !LOCAL!', 'yes\n');
    await shell.prints(actor('variable LOCAL'), 'none\n');
  });

  it('The errorlevel carries over', async (shell) => {
    has(await shell.run(actor('status 7')), { exitCode: 7 });
    has(await shell.run('echo %errorlevel%'), { output: '7\n' });
  });

  it('exit ends only the command', async (shell) => {
    await shell.prints(cmd.set('KEPT', 'yes'), '');
    for (const exit of ['exit 9', 'exit /b 9']) {
      const result = await shell.run(`echo before\n${exit}\necho after`);
      has(result, { status: 'completed', shellStatus: 'idle', exitCode: 9, output: 'before\n' });
      await shell.prints(cmd.get('KEPT'), 'yes\n');
    }
  });
}
