// One suite runs on both shells. Each has a row here: how it says the things that the suite needs.
// PowerShell's commands keep to the language of 5.1, and cmd's to what works in Wine's rewrite too.

import { after, describe, test } from 'node:test';

import { underWine } from './platform.js';
import { has, Server, withServer } from './support.js';

/** @typedef {import('./support.js').Arguments} Arguments */
/** @typedef {import('./support.js').Folder} Folder */
/** @typedef {import('./support.js').Settings} Settings */

/**
 * @typedef {object} Row
 * @property {'pwsh' | 'powershell' | 'cmd'} type
 * @property {string} program
 * @property {Record<string, string>} options What makes it the server's default shell.
 * @property {string} nothing Succeeds, and prints nothing.
 * @property {(text: string) => string} echo
 * @property {(text: string) => string} echoError
 * @property {(text: string) => string} print The same as `echo`, without the newline.
 * @property {(count: number) => string} count Prints the numbers from 1.
 * @property {(...commands: string[]) => string} sequence Makes one line of several commands.
 * @property {(name: string, value: string) => string} set Sets an environment variable.
 * @property {(name: string) => string} unset
 * @property {(name: string) => string} get Prints an environment variable that is set.
 * @property {(name: string, file: string) => string} load Sets an environment variable to a file's only line.
 * @property {string} lastExitCode Prints that of the latest program.
 * @property {string} pwd
 * @property {(path: string) => string} cd
 * @property {string} list Prints the names in the directory.
 * @property {(name: string) => string} mkdir
 * @property {(name: string) => string} touch
 * @property {(from: string, to: string) => string} copy
 * @property {(name: string) => string} show Prints a text file.
 * @property {(seconds: number) => string} sleep
 * @property {string} spin Never ends, and starts no process.
 * @property {string} waves Prints "wave" for ever.
 * @property {string} ask Asks "Port of call: ", then prints "bound for ANSWER".
 * @property {(part: string) => string} startJob Leaves a part of actor.py running.
 * @property {string} failingBuiltIn
 * @property {string[]} syntaxErrors
 */

/**
 * A command that runs a part of actor.py.
 * @param {string} part
 */
export const actor = (part) => `python -m actor ${part}`;

/** @param {string} text */
const quoted = (text) => `'${text.replaceAll("'", "''")}'`;

/** @type {Row} */
export const pwsh = {
  type: process.env.SR_TEST_POWERSHELL === 'powershell' ? 'powershell' : 'pwsh',
  program: process.env.SR_TEST_POWERSHELL || 'pwsh',
  options: process.env.SR_TEST_POWERSHELL ? { shell: process.env.SR_TEST_POWERSHELL } : {},
  nothing: '$null = 0',
  echo: (text) => `echo ${quoted(text)}`,
  echoError: (text) => `[Console]::Error.WriteLine(${quoted(text)})`,
  print: (text) => `Write-Host -NoNewline ${quoted(text)}`,
  count: (count) => `1..${count}`,
  sequence: (...commands) => commands.join('; '),
  set: (name, value) => `$env:${name} = ${quoted(value)}`,
  unset: (name) => `Remove-Item env:${name}`,
  get: (name) => `$env:${name}`,
  load: (name, file) => `$env:${name} = Get-Content ${file}`,
  lastExitCode: '$LASTEXITCODE',
  pwd: '$PWD.Path',
  cd: (path) => `Set-Location -LiteralPath ${quoted(path)}`,
  list: 'dir -Name',
  mkdir: (name) => `$null = mkdir ${quoted(name)}`,
  touch: (name) => `$null = New-Item ${quoted(name)}`,
  copy: (from, to) => `Copy-Item ${quoted(from)} ${quoted(to)}`,
  show: (name) => `Get-Content ${quoted(name)}`,
  sleep: (seconds) => `Start-Sleep ${seconds}`,
  spin: 'while ($true) {}',
  waves: 'while ($true) { echo wave; Start-Sleep -Milliseconds 200 }',
  ask: `$port = Read-Host 'Port of call'; "bound for $port"`,
  startJob: (part) => `Start-Process -NoNewWindow python '-m actor ${part}'`,
  failingBuiltIn: 'Get-Item atlantis',
  syntaxErrors: ['echo "open', 'if ($true) {', 'echo a |', '1 +* 2', "@'\ntext"],
};

/** @type {Row} */
export const cmd = {
  type: 'cmd',
  program: 'cmd',
  options: { shell: 'cmd' },
  nothing: 'cd .',
  echo: (text) => `echo ${text}`,
  echoError: (text) => `>&2 echo ${text}`,
  print: (text) => `set /p "unused=${text}" <nul`,
  count: (count) => `for /l %i in (1,1,${count}) do @echo %i`,
  sequence: (...commands) => commands.join('& '),
  set: (name, value) => `set "${name}=${value}"`,
  unset: (name) => `set "${name}="`,
  get: (name) => `echo %${name}%`,
  load: (name, file) => `set /p ${name}=<${file}`,
  lastExitCode: 'echo %errorlevel%',
  pwd: 'cd',
  cd: (path) => `cd /d "${path}"`,
  list: 'dir /b',
  mkdir: (name) => `mkdir "${name}"`,
  touch: (name) => `type nul >"${name}"`,
  copy: (from, to) => `copy "${from}" "${to}"`,
  show: (name) => `type "${name}"`,
  // Wine 8 has no timeout.exe.
  sleep: (seconds) => (underWine ? actor(`sleep ${seconds}`) : `timeout ${seconds} /nobreak >nul`),
  spin: 'for /l %i in (1,0,2) do @set SPUN=%i',
  waves: `for /l %i in (1,0,2) do @echo wave& @${actor('sleep 0.2')}`,
  ask: 'set /p "port=Port of call: "\necho bound for %port%',
  startJob: (part) => `start /b ${actor(part)}`,
  failingBuiltIn: 'cd atlantis',
  syntaxErrors: ['if', 'if 1 is 2 echo no', 'for %f in a do echo no'],
};

export const rows = [pwsh, cmd];

/**
 * Runs `body` with a server of its own, whose default shell is the row's.
 * @param {Row} row
 * @param {Settings} settings
 * @param {(server: Server) => Promise<void>} body
 */
export function withServerFor(row, settings, body) {
  return withServer({ ...settings, options: { ...row.options, ...settings.options } }, body);
}

/** A server's first shell, in a folder that is the case's own. */
export class Shell {
  id = 'shell-1';

  /**
   * @param {Server} server
   * @param {Folder} folder
   */
  constructor(server, folder) {
    this.server = server;
    this.folder = folder;
  }

  /**
   * @param {string} tool
   * @param {Arguments} args
   */
  call(tool, args = {}) {
    return this.server.call(tool, { shellId: this.id, ...args });
  }

  /**
   * @param {string} tool
   * @param {Arguments} args
   */
  refusal(tool, args = {}) {
    return this.server.refusal(tool, { shellId: this.id, ...args });
  }

  /**
   * @param {string} command
   * @param {Arguments} args
   */
  run(command, args = {}) {
    return this.call('execute_shell_command', { command, ...args });
  }

  /**
   * Asserts that a command succeeds with this output.
   * @param {string} command
   * @param {string | RegExp} output
   * @param {Arguments} args
   */
  async prints(command, output, args = {}) {
    return has(await this.run(command, args), { status: 'completed', output, exitCode: 0 });
  }

  /**
   * Starts a command that prints "begun" and runs on.
   * @param {string} command
   * @param {Arguments} args
   */
  async begin(command, args = {}) {
    const result = await this.run(command, { background: true, waitFor: '^begun( \\d+)?$', ...args });
    return has(result, { matched: true, status: 'running' });
  }

  /**
   * @param {string} input
   * @param {Arguments} args
   */
  send(input, args = {}) {
    return this.call('send_input_to_shell', { input, ...args });
  }

  /**
   * Copies a file, within this shell unless `args` names another, and waits for the copy's end.
   * @param {Arguments} args
   */
  async copy(args) {
    const result = await this.server.call('copy_file', { fromShellId: this.id, toShellId: this.id, ...args });
    if (result.status !== 'running') return result;
    return this.call('read_shell_output', { shellId: result.shellId, timeoutSeconds: 45 });
  }

  async interrupt() {
    return has(await this.call('interrupt_shell'), { status: 'interrupted', shellStatus: 'idle' });
  }
}

/** @typedef {(title: string, body: (shell: Shell) => Promise<void>, options?: { skip?: string | false }) => void} It */

/**
 * Defines the cases for one shell. PowerShell is slow to start, so the cases of `it` share a server and a shell.
 * A case that fails may leave those in any state, so the next one gets new ones.
 * @param {Row} row
 * @param {(it: It) => void} define
 * @param {Settings} settings
 */
export function inShell(row, define, settings = {}) {
  describe(row.type, () => {
    /** @type {Server | undefined} */
    let server;
    let cases = 0;

    const dispose = async () => {
      const used = server;
      server = undefined;
      await used?.dispose();
    };
    after(dispose);

    define((title, body, options = {}) =>
      test(`${title} (${row.type})`, options, async () => {
        try {
          server ??= await Server.start({ ...settings, options: { ...row.options, ...settings.options } });
          const shell = new Shell(server, server.workspace.makeFolder(`case-${++cases}`));
          const entered = await server.run(row.nothing, { cwd: shell.folder.path });
          has(entered, { shellId: shell.id, shellType: row.type, status: 'completed', cwd: shell.folder.path });
          await body(shell);
        } catch (error) {
          await dispose().catch(console.error);
          throw error;
        }
      }),
    );
  });
}

/**
 * Defines the same cases for both shells.
 * @param {(row: Row, it: It) => void} define
 * @param {Settings} settings
 */
export function inEachShell(define, settings = {}) {
  for (const row of rows) inShell(row, (it) => define(row, it), settings);
}
