import assert from 'node:assert/strict';
import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';

import { launch, nodePath, underWine, windowsPath } from './platform.js';
import { executable, Folder, mentions } from './support.js';

/** A scratch profile. Its PATH has only the folder `bin`, so that none of the machine's own clients can be run. */
class Profile {
  root = Folder.scratch();
  home = this.root.makeFolder('Zoë 潮');
  temp = this.root.makeFolder('temp');

  /**
   * @param {string[]} args
   * @param {{ env?: Record<string, string>, input?: string, keepsPath?: boolean }} settings
   */
  async run(args, { env, input = '', keepsPath = false } = {}) {
    const variables = {
      USERPROFILE: this.home.path,
      APPDATA: this.home.pathOf('Roaming'),
      LOCALAPPDATA: this.home.pathOf('Local'),
      ...(keepsPath ? {} : { PATH: this.root.pathOf('bin') }),
    };
    // Wine gives its own values to these, whatever it is started with. Its cmd.exe can set them afterwards.
    const sets = Object.entries(variables).map(([name], index) => `set "${name}=%PROFILE_${index}%"\r\n`);
    this.root.write('profile.cmd', `@echo off\r\n${sets.join('')}"%PROFILE_SERVER%" %*\r\n`);
    const values = Object.fromEntries(Object.values(variables).map((value, index) => [`PROFILE_${index}`, value]));
    const place = { cwd: this.root.path, temp: this.temp.path };
    const child = underWine
      ? launch('cmd', ['/d', '/c', 'profile.cmd', ...args], { ...place, env: { ...values, PROFILE_SERVER: server(), ...env } })
      : launch(executable(), args, { ...place, env: { ...variables, ...env } });
    child.stdin.end(input);
    const [output, errors, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
    return { status, output, errors };
  }

  /**
   * @param {string[]} args
   * @param {Parameters<Profile['run']>[1]} [settings]
   */
  async succeeds(args, settings) {
    const { status, output, errors } = await this.run(args, settings);
    assert.equal(status, 0, output + errors);
    return output;
  }

  /** @param {string} name */
  json(name) {
    return JSON.parse(this.home.read(name).toString());
  }
}

const server = () => windowsPath(executable());

/**
 * @param {string} name
 * @param {(profile: Profile) => Promise<void>} body
 */
function inProfile(name, body) {
  test(name, { timeout: 120_000 }, async () => {
    const profile = new Profile();
    try {
      await body(profile);
    } finally {
      await profile.root.remove();
    }
  });
}

const desktopFile = 'Claude\\claude_desktop_config.json';

inProfile("setup writes each client's file where Windows has it, and --remove undoes that", async (profile) => {
  const places = [
    ['claude-code', '.claude.json', 'mcpServers'],
    ['claude-desktop', `Roaming\\${desktopFile}`, 'mcpServers'],
    ['cursor', '.cursor\\mcp.json', 'mcpServers'],
    ['gemini', '.gemini\\settings.json', 'mcpServers'],
    ['opencode', '.config\\opencode\\opencode.json', 'mcp'],
    ['vscode', '.copilot\\mcp-config.json', 'mcpServers'],
  ];
  const clients = places.map(([client]) => client);
  const workspace = profile.root.makeFolder('new tides').path;
  const output = await profile.succeeds(['setup', ...clients, '--', '--workspace', workspace]);
  for (const [client, file, table] of places) {
    mentions(output, `${client}: added to ${profile.home.pathOf(file)}`);
    const { command, args = [] } = profile.json(file)[table]['shell-registry'];
    const words = [command, args].flat();
    assert.deepEqual([words[0], words.at(-1)], [server(), workspace]);
  }
  assert.equal((await profile.succeeds(['setup', ...clients])).match(/already in/g)?.length, clients.length);
  assert.equal((await profile.succeeds(['setup'])).match(/ set up /g)?.length, clients.length);

  await profile.succeeds(['setup', ...clients, '--remove']);
  for (const [, file, table] of places) assert.equal(profile.json(file)[table]?.['shell-registry'], undefined);
});

inProfile("Codex's file keeps its line ends, and has the path as TOML spells it", async (profile) => {
  profile.home.write('.codex\\config.toml', '# Mine\r\nmodel = "tide"\r\n');
  mentions(await profile.succeeds(['setup', 'codex']), "can't enter Codex's sandbox");
  const written = profile.home.read('.codex\\config.toml').toString();
  mentions(written, '# Mine\r\nmodel = "tide"\r\n', `command = ${JSON.stringify(server())}\r\n`, '"HTTP_PROXY"');
  assert.doesNotMatch(written, /[^\r]\n|http_proxy/);
});

inProfile("Claude Desktop's package gets the entry in its own folder", async (profile) => {
  const folder = profile.home.makeFolder('Local\\Packages\\Claude_pzs8sxrjxfjjc');
  await profile.succeeds(['setup', 'claude-desktop']);
  assert.ok(folder.has(`LocalCache\\Roaming\\${desktopFile}`));
  assert.ok(!profile.home.has(`Roaming\\${desktopFile}`));
});

inProfile("setup does not run a client's .cmd file, but reports the failure of its .exe", async (profile) => {
  profile.root.write('bin\\gemini.cmd', '@echo ran>ran.txt\r\n');
  await profile.succeeds(['setup', 'gemini']);
  assert.ok(!profile.root.has('ran.txt'));
  assert.equal(profile.json('.gemini\\settings.json').mcpServers['shell-registry'].command, server());

  // A copy of the server stands in for claude.exe: it refuses Claude Code's arguments, and names the first.
  profile.root.write('bin\\claude.exe', profile.root.read(server()));
  const { status, errors } = await profile.run(['setup', 'claude-code']);
  assert.equal(status, 1);
  mentions(errors, `${profile.root.pathOf('bin\\claude.exe')} failed: `, '"mcp"');
});

inProfile("setup updates an entry for npm's shim, but not one for the user's own script", async (profile) => {
  profile.home.write('.cursor\\mcp.json', JSON.stringify({ mcpServers: { 'shell-registry': { command: 'shell-registry' } } }));
  profile.root.write('bin\\shell-registry.cmd', '@ssh box shell-registry %*\r\n');
  mentions((await profile.run(['setup', 'cursor'])).errors, 'runs another program');

  profile.root.write('bin\\shell-registry.cmd', '@node "%dp0%\\node_modules\\shell-registry\\bin\\start" %*\r\n');
  mentions(await profile.succeeds(['setup', 'cursor']), 'updated in');
});

// Under Wine, root may write to any file.
if (!underWine || process.getuid?.() !== 0) {
  inProfile('setup leaves a read-only file alone', async (profile) => {
    profile.home.write('.cursor\\mcp.json', '{}');
    chmodSync(nodePath(profile.home.pathOf('.cursor\\mcp.json')), 0o444);
    assert.equal((await profile.run(['setup', 'cursor'])).status, 1);
    assert.deepEqual(profile.json('.cursor\\mcp.json'), {});
  });
}

inProfile('What Windows lacks is refused by name, before anything is done', async (profile) => {
  const options = ['--sandbox', '--isolate', '--session a', '--allow-host npm', '--allow-write C:\\', '--askpass cmd'];
  const commands = ['list', 'attach shell-1', 'stop a', 'setup codex --replace', 'setup cursor -- --sandbox', 'doctor --isolate'];
  for (const line of [...options, ...commands]) {
    const words = line.split(' ');
    const { status, output, errors } = await profile.run(words);
    assert.ok(status !== 0 && output === '', `${line} gave ${status}: ${output}`);
    assert.match(errors, new RegExp(`${words.find((word) => /^--\w/.test(word)) ?? words[0]} .*not available on Windows`));
  }
  mentions((await profile.run([], { env: { shell_registry_sandbox: '1' } })).errors, '--sandbox');
  mentions((await profile.run([], { env: { shell_registry_sanbox: '1' } })).errors, 'stands for no option');
  assert.deepEqual(profile.home.list(), []);
  assert.doesNotMatch(await profile.succeeds(['--help']), /--sandbox|--session|attach/);
});

/**
 * The replies to these calls of tools, from a server whose input ends after them.
 * @param {Profile} profile
 * @param {object[]} calls
 * @param {Parameters<Profile['run']>[1]} settings
 */
async function repliesTo(profile, calls, settings = {}) {
  const hello = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'tides', version: '1' } };
  const requests = [{ method: 'initialize', params: hello }, ...calls.map((params) => ({ method: 'tools/call', params }))];
  const input = requests.map((request, id) => `${JSON.stringify({ jsonrpc: '2.0', id, ...request })}\n`).join('');
  const output = await profile.succeeds(['--no-rc', '--startup-timeout', '60'], { ...settings, input, keepsPath: true });
  assert.doesNotMatch(output, /\r/);
  const replies = output.trimEnd().split('\n').map((line) => JSON.parse(line));
  return replies.sort((one, other) => one.id - other.id).map((reply) => reply.result);
}

inProfile("A command that must run in Codex's sandbox is refused, and so is askUser", async (profile) => {
  const _meta = { 'codex/sandbox-state': { permissionProfile: { type: 'managed' } } };
  const [greeting, command, question] = await repliesTo(profile, [
    { name: 'execute_shell_command', arguments: { command: 'echo ran >ran.txt' }, _meta },
    { name: 'send_input_to_shell', arguments: { shellId: 'shell-1', askUser: true } },
  ]);
  mentions(greeting.instructions, 'PowerShell');
  assert.ok(command.isError && question.isError && !profile.root.has('ran.txt'));
  assert.match(command.content[0].text, /sandbox.*Windows/);
  assert.match(question.content[0].text, /askUser is not available.*Windows/);
});

inProfile('Folders in a variable are split at semicolons, and a flood of calls is answered in full', async (profile) => {
  const folders = ['high water', 'low'].map((name) => profile.root.makeFolder(name).path);
  const calls = [...Array(2000).fill({ name: 'list_active_shells' }), { name: 'get_workspace_context' }];
  const replies = await repliesTo(profile, calls, { env: { SHELL_REGISTRY_WORKSPACE: folders.join(';') } });
  assert.equal(replies.length, calls.length + 1);
  assert.deepEqual(replies.at(-1).structuredContent.workspaceFolders, folders);
});

for (const shell of ['pwsh', 'cmd']) {
  inProfile(`doctor passes with ${shell}, and finds an entry whose executable has gone`, async (profile) => {
    const command = profile.root.pathOf('gone\\shell-registry.exe');
    profile.home.write('.cursor\\mcp.json', JSON.stringify({ mcpServers: { 'shell-registry': { command } } }));
    const args = ['doctor', '--no-rc', '--shell', shell, '--startup-timeout', '60'];
    const { status, output } = await profile.run(args, { keepsPath: true });
    for (const check of ['shell', 'command', 'timeout', 'prompt', 'cleanup']) assert.match(output, new RegExp(`^ok +${check} `, 'm'));
    assert.match(output, /^warn +sandbox .*not available on Windows/m);
    mentions(output, `cursor: its executable ${command} is gone`);
    assert.equal(status, 1);
  });
}
