// The user's rules and Claude Code's sandbox, in the real Claude Code with the plugin.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';

import { headless, interactive, withPlugin } from './plugin.js';

test('a denied command does not run, through Bash or as typed input', async (t) => {
  const scratch = await withPlugin(t, { permissions: { allow: ['Bash'], deny: ['Bash(touch:*)'] } });
  await scratch.converse(async (model) => {
    assert.match(await model.call('Bash', { command: 'true; touch ran' }), /^Error: .*denied/);

    assert.match(await model.call('Bash', { command: 'sh' }), /^Waiting for input/);
    const type = (/** @type {object} */ input) => model.call('send_input_to_shell', { shellId: 'shell-1', ...input });
    assert.match(await type({ input: 'true; touch ran' }), /^Error: .*denied/);
    assert.match(await type({ keys: ['Type:touch', 'Space', 'Type:ran', 'Enter'] }), /^Error: .*denied/);
    assert.match(await type({ input: 'echo $((6 * 7))' }), /42/);
  }, headless);
  assert.ok(!scratch.has('ran'));
});

test("the server's tools that would pass the rules can't be had, even if they are allowed", async (t) => {
  const prefix = 'mcp__plugin_shell-registry_shells';
  const scratch = await withPlugin(t, { permissions: { allow: [prefix] } });
  await scratch.converse(async (model) => {
    const ours = (await model.tools()).filter(({ name }) => name.startsWith(prefix));
    const names = ours.map(({ name }) => name.slice(prefix.length + 2)).sort();
    assert.deepEqual(names, ['interrupt_shell', 'read_shell_output', 'send_input_to_shell']);

    assert.match(await model.callUnlisted(`${prefix}__execute_shell_command`, { command: 'touch ran' }), /^Error/);
    assert.match(await model.callUnlisted(`${prefix}__write_file`, { path: 'ran', content: '' }), /^Error/);
  }, headless);
  assert.ok(!scratch.has('ran'));
});

test('a Read rule holds after cd, and only the working directories last', async (t) => {
  const permissions = { allow: ['Bash'], deny: ['Read(./sub/private.txt)'], additionalDirectories: ['../extra'] };
  const scratch = await withPlugin(t, { permissions });
  scratch.write('sub/private.txt', 'hidden');
  scratch.write('sub/public.txt', 'shown');
  scratch.write("../extra/it's $(touch ran)/file");
  await scratch.converse(async (model) => {
    await model.call('Bash', { command: 'cd sub' });
    assert.equal(await model.call('Bash', { command: 'cat public.txt; echo " $SHELL_REGISTRY"' }), 'shown 1');
    assert.match(await model.call('Bash', { command: 'cat private.txt' }), /^Error: .*(denied|blocked)/);

    await model.call('Bash', { command: 'go() { cd "$1"/it*; }' });
    await model.call('Bash', { command: 'go ../../extra' });
    assert.equal(await model.call('Bash', { command: 'pwd' }), `${scratch.root}/extra/it's $(touch ran)`);
    assert.match(await model.call('Bash', { command: 'cd /usr' }), /next command starts in/);
    assert.equal(await model.call('Bash', { command: 'pwd' }), scratch.work);
  }, headless);
  assert.ok(!scratch.has('sub/ran'));
});

test('the person is asked once for a command, and once for what is typed', async (t) => {
  const scratch = await withPlugin(t, {});
  const model = await scratch.open(interactive);
  const [id] = await model.start('Bash', { command: 'mkdir sub && cd sub && head -1 >answer' });
  await scratch.see(/Do you want to proceed/);
  assert.ok(!scratch.has('sub'));
  await scratch.press('Enter');
  assert.match(await model.result(id), /^Waiting for input/);
  assert.match(await model.call('read_shell_output', { shellId: 'shell-1' }), /^Waiting for input/);

  const [typing] = await model.start('send_input_to_shell', { shellId: 'shell-1', input: 'ls' });
  await scratch.see(/input: "ls"[^]*Do you want to proceed/);
  await scratch.press('Enter');
  assert.match(await model.result(typing), /^Exit code 0/);
  assert.equal(scratch.read('sub/answer'), 'ls\n');
});

test('with the sandbox on, nothing is written outside it', async (t) => {
  const prefix = 'mcp__plugin_shell-registry_shells';
  const scratch = await withPlugin(t, {
    permissions: { allow: ['Bash', prefix] },
    sandbox: { enabled: true, failIfUnavailable: true, enableWeakerNestedSandbox: true },
  });
  await scratch.converse(async (model) => {
    assert.doesNotMatch(
      (await model.tools()).find(({ name }) => name === 'Bash')?.description ?? '',
      /terminal that lasts/,
    );
    const command = 'touch inside ../outside';
    assert.match(await model.call('Bash', { command }), /Read-only file system/);
    assert.match(await model.callUnlisted(`${prefix}__execute_shell_command`, { command }), /^Error/);
    assert.match(await model.call('send_input_to_shell', { shellId: 'shell-1', input: command }), /^Error: .*sandbox/);
  }, headless);
  assert.ok(scratch.has('inside') && !scratch.has('../outside'));
});

test('an agent that is isolated in a worktree still keeps its git commands there', async (t) => {
  const scratch = await withPlugin(t, { permissions: { allow: ['Bash'] } });
  await scratch.run('git', ['init']);
  await scratch.run('git', [
    '-c',
    'user.name=Sam',
    '-c',
    'user.email=sam@example.com',
    'commit',
    '--allow-empty',
    '-m',
    'Start',
  ]);
  const elsewhere = join(scratch.root, 'elsewhere');
  await scratch.run('git', ['worktree', 'add', elsewhere]);
  const reachOut = { command: `git -C ${scratch.work} branch escaped` };
  const prompt = 'Do the small part.';
  const subagent = scratch.model.subagent(prompt);

  const model = await scratch.open(interactive);
  const [id] = await model.start('Agent', {
    description: 'Part',
    prompt,
    isolation: 'worktree',
    run_in_background: false,
  });
  assert.match(await subagent.call('Bash', reachOut), /^Error: .*isolated/);
  await subagent.finish();
  await model.result(id);
  assert.equal(await model.call('Bash', { command: 'echo $SHELL_REGISTRY' }), '1');

  await model.call('ToolSearch', { query: 'select:EnterWorktree' });
  const entered = model.callUnlisted('EnterWorktree', { path: elsewhere });
  await scratch.see(/Entering worktree[^]*Do you want to proceed/);
  await scratch.press('Enter');
  assert.doesNotMatch(await entered, /^Error/);
  assert.match(await model.call('Bash', reachOut), /^Error: .*isolated/);
});

test("the server's guards hold, since the built-in is then never used", async (t) => {
  const scratch = await withPlugin(t);
  await scratch.setup('--', '--confirm', 'always');
  await scratch.converse(async (model) => {
    assert.match(await model.call('Bash', { command: 'touch ran' }), /^Error: Nothing ran.*lacks --confirm/);
  }, headless);
  assert.ok(!scratch.has('ran'));
});
