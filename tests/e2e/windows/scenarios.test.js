// The scenarios of guides/registry.md, under the same numbers and titles, in PowerShell and in the Command Prompt.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';

import { actor, cmd, rows, withServerFor } from './shells.js';
import { eventually, has, mentions, onTerminal, Server } from './support.js';

const background = { background: true };

/**
 * One field of each listed shell.
 * @param {Record<string, any>[]} shells
 * @param {string} field
 */
const column = (shells, field) => shells.map((shell) => shell[field]);

for (const row of rows) {
  /**
   * @param {string} title
   * @param {Record<string, string | number>} options
   * @param {(server: Server) => Promise<void>} body
   */
  const scenario = (title, options, body) =>
    test(`Scenario ${title} (${row.type})`, () => withServerFor(row, { options }, body));

  describe(row.type, () => {
    scenario('1.1: The workspace, before any shell exists', {}, async (server) => {
      const cwd = server.workspace.path;
      assert.match(cwd, /^[A-Z]:\\/);
      has(await server.call('get_workspace_context'), { cwd, workspaceFolders: [cwd], shells: [], maxShells: 8 });
      assert.deepEqual(await server.shells(), []);

      const project = { name: 'tide-tables', version: '0.4.2' };
      server.root.write('package.json', JSON.stringify(project));
      has(await server.run(row.copy('..\\package.json', 'package.json')), { exitCode: 0 });
      const { projects } = await server.call('get_workspace_context');
      assert.equal(projects.length, 1);
      has(projects[0], project);
    });

    scenario('1.2: The first command opens a shell', {}, async (server) => {
      const cwd = server.workspace.path;
      const result = await server.run(row.echo('high water'));
      has(result, { shellId: 'shell-1', shellType: row.type, status: 'completed', exitCode: 0 });
      has(result, { output: 'high water\n', cwdBefore: cwd, cwd });
      mentions(result.text, 'Completed', 'shell-1', row.type, 'high water', cwd);

      const aliased = await server.call('execute_shell_command_code', { command: actor('terminals') });
      has(aliased, { shellId: 'shell-1', output: onTerminal() });
    });

    scenario('1.3: The context shows the new shell', {}, async (server) => {
      has(await server.run('dir'), { exitCode: 0 });
      const { shells } = await server.call('get_workspace_context');
      assert.equal(shells.length, 1);
      has(shells[0], { shellId: 'shell-1', name: 'shell-1', status: 'idle', command: undefined });
    });

    scenario('2.1: Only create_shell gives a name', {}, async (server) => {
      const unknown = await server.refusal('execute_shell_command', { command: row.pwd, shellId: 'harbour' });
      mentions(unknown, 'harbour', 'not found');
      const created = await server.call('create_shell', { name: 'harbour', env: ['TIDE=neap tide'] });
      has(created, { shellId: 'shell-1', name: 'harbour', status: 'idle' });
      has(await server.run(row.get('TIDE'), { shellId: 'harbour' }), { shellId: 'shell-1', output: 'neap tide\n' });
      mentions(await server.refusal('create_shell', { name: 'harbour' }), 'harbour');
    });

    scenario('2.2: A command can name its directory', {}, async (server) => {
      const name = "low $water's mark";
      const cwd = server.workspace.pathOf(name);
      has(await server.run(row.mkdir(name)), { exitCode: 0 });
      has(await server.run(row.pwd, { cwd: name }), { output: `${cwd}\n`, cwdBefore: server.workspace.path, cwd });

      const missing = await server.refusal('execute_shell_command', { command: row.touch('trace'), cwd: 'atlantis' });
      mentions(missing, 'atlantis');
      has(await server.run(row.list), { output: '', cwd });
    });

    scenario('2.3: Eight commands run side by side', {}, async (server) => {
      for (let number = 1; number <= 8; ++number) {
        has(await server.run(row.sleep(600), background), { shellId: `shell-${number}` });
      }
      mentions(await server.refusal('execute_shell_command', { command: row.pwd }), 'Maximum number of shells');
    });

    scenario('3.1: A background command returns at once', {}, async (server) => {
      const started = has(await server.run(row.waves, background), { status: 'running', shellStatus: 'busy' });
      mentions(started.text, 'Background Command Started', 'shell-1', 'list_active_shells');
      const read = await server.call('read_shell_output', { shellId: 'shell-1', waitFor: 'wave' });
      has(read, { matched: true, status: 'running' });
    });

    scenario(
      '3.2: An interactive command gets time, and its question is seen',
      { timeout: 0.3, 'on-timeout': 'interrupt', 'interactive-timeout': 8 },
      async (server) => {
        const shellId = 'shell-1';
        const interactive = { interactive: true };
        const slow = await server.run(row.sequence(row.sleep(2), row.echo('in time')), interactive);
        has(slow, { status: 'completed', output: 'in time\n' });

        const asked = await server.run(row.ask, interactive);
        has(asked, { status: 'waiting-for-input', shellStatus: 'waiting-for-input' });
        mentions(asked.text, 'waiting for input', 'send_input_to_shell', 'Port of call:');
        // Nobody answers for longer than either time limit.
        has(await server.call('read_shell_output', { shellId, timeoutSeconds: 8.2 }), { status: 'waiting-for-input' });
        const answered = await server.call('send_input_to_shell', { shellId, input: 'Leith' });
        has(answered, { status: 'completed', output: /bound for Leith/ });

        has(await server.run(row.sleep(600), interactive), { status: 'running', shellStatus: 'busy' });
      },
    );

    scenario('3.3: The default timeout ends the wait, and not the command', { timeout: 3 }, async (server) => {
      const patient = { timeoutSeconds: 30 };
      has(await server.run(row.set('DEPTH', '12'), patient), { exitCode: 0 });
      const result = await server.run(row.sequence(row.echo('ebb'), row.sleep(20), row.touch('flood')));
      has(result, { status: 'running', shellStatus: 'busy', exitCode: undefined, output: /ebb/, text: /Timed out/ });
      has(await server.call('interrupt_shell', { shellId: 'shell-1' }), { status: 'interrupted', shellStatus: 'idle' });
      has(await server.run(row.sequence(row.get('DEPTH'), row.list), patient), { shellId: 'shell-1', output: '12\n' });
    });

    scenario('4.1: A shell is busy, then idle by itself', {}, async (server) => {
      const shellId = 'shell-1';
      const command = row.sequence(actor('until go'), row.echo('landed'));
      has(await server.run(command, background), { shellId, status: 'running' });
      has((await server.call('get_workspace_context')).shells[0], { status: 'busy', command });

      has(await server.run(row.touch('go')), { shellId: 'shell-2', exitCode: 0 });
      await eventually('both are idle', async () => column(await server.shells(), 'status').join() === 'idle,idle');
      const read = () => server.call('read_shell_output', { shellId });
      has(await read(), { status: 'completed', exitCode: 0, output: 'landed\n' });
      has(await read(), { status: 'completed', output: '' });
    });

    scenario('4.2: The directory is tracked', {}, async (server) => {
      const cwd = server.workspace.pathOf('pier\\end');
      has(await server.run(row.sequence(row.mkdir('pier\\end'), 'cd pier\\end')), { cwd });
      has(await server.run(row.pwd, { shellId: 'shell-1' }), { output: `${cwd}\n`, cwdBefore: cwd });
      assert.deepEqual(column((await server.call('get_workspace_context')).shells, 'cwd'), [cwd]);
    });

    scenario('4.3: Only abandoned shells are cleaned up', { 'idle-timeout': 2 }, async (server) => {
      has(await server.call('create_shell'), { shellId: 'shell-1' });
      has(await server.run(row.sleep(600), background), { shellId: 'shell-2' });
      has(await server.run(row.startJob('sleep 600')), { shellId: 'shell-3', status: 'completed' });
      has(await server.call('create_shell'), { shellId: 'shell-4' });

      // shell-4 is in use while the idle time passes. Listing doesn't count as using.
      const use = async () => has(await server.run(actor('sleep 1.2'), { shellId: 'shell-4' }), { exitCode: 0 });
      await use();
      await eventually('shell-1 is cleaned up', async () => {
        await use();
        return !column(await server.shells(), 'shellId').includes('shell-1');
      });
      assert.deepEqual(column(await server.shells(), 'shellId'), ['shell-2', 'shell-3', 'shell-4']);
      const gone = await server.refusal('execute_shell_command', { command: row.pwd, shellId: 'shell-1' });
      mentions(gone, 'not found', server.workspace.path);
    });

    scenario('5.1: An unknown shell', {}, async (server) => {
      has(await server.run('dir'), { exitCode: 0 });
      const unknown = await server.refusal('execute_shell_command', { command: 'dir', shellId: 'shell-99' });
      mentions(unknown, 'shell-99', 'not found', 'Available shells', 'shell-1');
      assert.deepEqual(column(await server.shells(), 'shellId'), ['shell-1']);
    });

    scenario('5.2: A program that is no shell', {}, async (server) => {
      const reason = await server.refusal('create_shell', { shell: 'C:\\Windows\\System32\\find.exe' });
      mentions(reason, 'shell integration');
      assert.match(reason, /pwsh|PowerShell/);
      assert.deepEqual(await server.shells(), []);
      has(await server.run('echo afloat'), { output: 'afloat\n' });
    });

    scenario('5.3: One shell too many', { 'max-shells': 3 }, async (server) => {
      for (const shellId of ['shell-1', 'shell-2', 'shell-3']) has(await server.call('create_shell'), { shellId });
      mentions(await server.refusal('create_shell'), 'Maximum number of shells', 'close_shell');
      assert.equal(has(await server.call('list_active_shells'), { maxShells: 3 }).shells.length, 3);
      has(await server.call('close_shell', { shellId: 'shell-2' }), { shellId: 'shell-2' });
      has(await server.call('create_shell'), { shellId: 'shell-4' });
    });

    scenario('6.1: The context shows every state', {}, async (server) => {
      has(await server.call('create_shell'), { shellId: 'shell-1' });
      has(await server.run(row.sleep(600), background), { shellId: 'shell-2' });
      has(await server.run(row.ask), { shellId: 'shell-3', status: 'waiting-for-input' });
      const { shellId, pid } = has(await server.call('create_shell'), { shellId: 'shell-4' });
      // In cmd, `exit 9` would end only the command.
      const ending = row === cmd ? actor(`terminate ${pid} 9`) : 'exit 9';
      has(await server.run(ending, { shellId }), { status: 'crashed', exitCode: 9 });

      const { shells } = await server.call('get_workspace_context');
      assert.deepEqual(column(shells, 'status'), ['idle', 'busy', 'waiting-for-input', 'crashed']);
      mentions(await server.refusal('execute_shell_command', { command: 'dir', shellId }), 'crashed');
    });

    scenario('6.2: Shells share no variables', {}, async (server) => {
      has(await server.run(row.set('CARGO', 'salt')), { shellId: 'shell-1' });
      has(await server.call('create_shell'), { shellId: 'shell-2' });
      has(await server.run(actor('variable CARGO'), { shellId: 'shell-2' }), { output: 'none\n' });
      has(await server.run(actor('variable CARGO'), { shellId: 'shell-1' }), { output: 'salt\n' });
    });

    scenario('6.3: A restarted server starts clean', {}, async (server) => {
      has(await server.run(row.set('CARGO', 'salt')), { shellId: 'shell-1', exitCode: 0 });
      assert.equal(await server.closeInput(), 0);

      const restarted = await Server.start({ options: row.options }, server.root);
      try {
        assert.deepEqual(await restarted.shells(), []);
        has(await restarted.run(actor('variable CARGO')), { shellId: 'shell-1', output: 'none\n' });
      } finally {
        await restarted.dispose();
      }
    });
  });
}
