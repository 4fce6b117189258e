// The model's ordinary Bash calls, in the real Claude Code with the plugin.

import assert from 'node:assert/strict';
import { rmdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { lastWord } from './apis.js';
import { eventually } from './eventually.js';
import { headless, interactive, untilGo, withPlugin } from './plugin.js';

for (const name of ['claude-opus-5-6', 'claude-haiku-4-5']) {
  test(`${name} is told how Bash works now`, async (t) => {
    const scratch = await withPlugin(t);
    scratch.environment.ANTHROPIC_MODEL = name;
    await scratch.converse(async (model) => {
      const description = (await model.tools()).find((tool) => tool.name === 'Bash')?.description ?? '';
      assert.match(description, /terminal that lasts/);
      assert.doesNotMatch(description, /does not persist|at that limit it is stopped/);
      assert.doesNotMatch(await model.heard(), /execute_shell_command/);
    }, headless);
  });
}

test('state lasts, and nothing is left', async (t) => {
  const scratch = await withPlugin(t);
  await scratch.converse(async (model) => {
    await model.call('Bash', { command: 'x=6; times7() { echo $(($1 * 7)); }; sleep 600 & mkdir sub; cd sub' });
    assert.equal(await model.call('Bash', { command: 'times7 $x; basename "$PWD"' }), '42\nsub');
    assert.equal(await model.call('Bash', { command: 'echo no; (exit 3)' }), 'Error: Exit code 3\n\nno');
    assert.equal(await model.call('Bash', { command: 'echo a | grep b' }), 'Exit code 1: nothing matched');

    rmdirSync(join(scratch.work, 'sub'));
    assert.match(await model.call('Bash', { command: 'touch ran' }), /Nothing ran: .* is gone/);
    assert.equal(await model.call('Bash', { command: 'echo $x; pwd' }), `6\n${scratch.work}`);
  }, headless);
  await scratch.checkNothingIsLeft();
});

test('a prompt comes back at once, and is answered', async (t) => {
  const scratch = await withPlugin(t);
  await scratch.converse(async (model) => {
    const asked = await model.call('Bash', { command: 'read -p "Name? " name; echo "Hello, $name"' });
    assert.match(asked, /^Waiting for input in shell-1\n[^]*send_input_to_shell \{"shellId":"shell-1"[^]*Name\?/);
    assert.match(
      await model.call('send_input_to_shell', { shellId: 'shell-1', input: 'Sam' }),
      /^Exit code 0[^]*Hello, Sam$/,
    );
    assert.equal(await model.call('Bash', { command: 'echo $name' }), 'Sam');
  }, headless);
});

test('parallel calls and long output reach the model', async (t) => {
  const scratch = await withPlugin(t);
  await scratch.converse(async (model) => {
    const words = Array.from({ length: 10 }, (_, n) => `word${n}`);
    const ids = await model.start('Bash', ...words.map((word) => ({ command: `echo ${word}` })));
    assert.deepEqual(await Promise.all(ids.map((id) => model.result(id))), words);

    assert.match(await model.call('Bash', { command: 'seq 100000' }), /kept in shell-1[^]*omitted[^]*100000$/);
    assert.match(await model.call('read_shell_output', { shellId: 'shell-1', grep: '^54321$' }), /54321:54321/);
    const failing = 'sleep 0.1; seq 50000; echo "main.c:1:2: error: no"; seq 50000; false';
    assert.match(await model.call('Bash', { command: failing }), /^Error: Exit code 1[^]*error: no/);
  }, headless);
});

for (const [how, input] of Object.entries({
  'a timeout': { timeout: 200 },
  'the background': { run_in_background: true },
})) {
  test(`a command that is left running by ${how} wakes the model, headless too`, async (t) => {
    const scratch = await withPlugin(t);
    await scratch.converse(async (model) => {
      const started = await model.call('Bash', { command: `${untilGo}; echo "woken $((6 * 7))"`, ...input });
      assert.match(started, /^Still running in shell-1/);
      await model.finish();
      await eventually(
        () => scratch.processes().some((line) => /^sleep \d\d+/.test(line)),
        () => 'Nothing holds the exit.',
      );

      scratch.write('go');
      assert.match(await model.heard(), /plugin sent a message.*Exit code 0/);
      assert.match(await model.call('read_shell_output', { shellId: 'shell-1' }), /woken 42/);
      // A turn that the plugin has started uses the terminal like any other.
      assert.equal(await model.call('Bash', { command: 'echo $SHELL_REGISTRY' }), '1');
    }, headless);
    await scratch.checkNothingIsLeft();
  });
}

test('a headless run gives up on a background command after its timeout', async (t) => {
  const scratch = await withPlugin(t);
  const input = { command: untilGo, run_in_background: true, timeout: 1000 };
  await scratch.converse(async (model) => assert.match(await model.call('Bash', input), /^Still running/), headless);
  await scratch.checkNothingIsLeft();
});

test('a background command that asks wakes an idle session', async (t) => {
  const scratch = await withPlugin(t);
  const model = await scratch.open(interactive);
  await model.call('Bash', {
    command: `${untilGo}; read -p "Sure? " answer; echo "got $answer"`,
    run_in_background: true,
  });
  await model.finish();
  await scratch.see(new RegExp(lastWord));

  scratch.write('go');
  assert.match(await model.heard(), /Waiting for input in shell-1/);
  assert.match(await model.call('send_input_to_shell', { shellId: 'shell-1', input: 'yes' }), /got yes/);
});

test('a subagent has a shell of its own, which ends with it', async (t) => {
  const scratch = await withPlugin(t);
  const subagent = scratch.model.subagent('Do the small part.');
  await scratch.converse(async (model) => {
    await model.call('Bash', { command: 'who=parent; mkdir sub' });
    const [id] = await model.start('Agent', {
      description: 'Part',
      prompt: 'Do the small part.',
      run_in_background: false,
    });
    assert.match(await subagent.call('Bash', { command: 'echo $who; who=child; sleep 601 & cd sub' }), /^parent$/m);
    assert.equal(await subagent.call('Bash', { command: 'echo $who' }), 'child');

    await subagent.call('Bash', { command: untilGo, run_in_background: true });
    scratch.write('go');
    await eventually(
      async () => (await subagent.call('Bash', { command: 'true' })) && /: Exit code 0/.test(await subagent.heard()),
      () => 'The subagent was not told of the end.',
    );
    await subagent.finish();
    await model.result(id);

    assert.equal(await model.call('Bash', { command: 'echo $who; pwd' }), `parent\n${scratch.work}`);
    await eventually(
      () => !scratch.processes().includes('sleep 601 '),
      () => "The subagent's job still runs.",
    );
  }, headless);
});

test('a server that is killed under a command runs nothing twice, and work goes on', async (t) => {
  const scratch = await withPlugin(t);
  await scratch.converse(async (model) => {
    const [id] = await model.start('Bash', { command: `echo once >>count; ${untilGo}` });
    await eventually(
      () => scratch.has('count'),
      () => 'The command did not start.',
    );
    scratch.killServer();
    assert.match(await model.result(id), /^Error: .*may have run/);
    assert.match(await model.call('Bash', { command: 'wc -l <count' }), /^1$/m);
  }, headless);
  await scratch.checkNothingIsLeft();
});

test('Esc stops the command and keeps the shell, and /clear closes it', async (t) => {
  const scratch = await withPlugin(t);
  const runs = (/** @type {string} */ line) => scratch.processes().includes(`${line} `);
  const model = await scratch.open(interactive);
  await model.call('Bash', { command: 'x=kept; sleep 601 &' });
  await model.start('Bash', { command: 'sleep 602' });
  await eventually(
    () => runs('sleep 602'),
    () => scratch.screen(),
  );
  await scratch.press('Escape');
  await eventually(
    () => !runs('sleep 602'),
    () => scratch.screen(),
  );

  await scratch.enter('Go on.');
  assert.match(await model.call('Bash', { command: 'echo $x' }), /kept$/);
  await model.finish();
  await scratch.see(new RegExp(lastWord));
  assert.ok(runs('sleep 601'));
  await scratch.enter('/clear');
  await eventually(
    () => !runs('sleep 601'),
    () => scratch.screen(),
  );

  await scratch.enter('Start anew.');
  assert.equal(await model.call('Bash', { command: 'echo "[$x] $SHELL_REGISTRY"' }), '[] 1');
  await scratch.hangUp();
  await scratch.checkNothingIsLeft();
});

test('the pane shows a command while it runs', async (t) => {
  const scratch = await withPlugin(t);
  const model = await scratch.open(interactive);
  const [id] = await model.start('Bash', {
    command: `echo "first $((6 * 7))"; ${untilGo}; echo "then $((7 * 7))"; read`,
  });
  await scratch.see(/echo "first/);
  await scratch.enter('/terminal');
  await scratch.see(/shell-1, running[^]*first 42/);
  scratch.write('go');
  await scratch.see(/shell-1, waiting-for-input[^]*then 49/);
  // Showing the output in the pane has not marked it as read, so the model still gets all of it.
  assert.match(await model.result(id), /first 42\nthen 49/);
});
