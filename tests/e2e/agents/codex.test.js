// Codex's sandbox policy and its subagents, in the real Codex.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { codex } from './agents.js';
import { Scratch } from './scratch.js';

for (const { mode, args, writesInside } of [
  { mode: 'its default sandbox', args: [], writesInside: true },
  { mode: 'read-only', args: ['--sandbox', 'read-only'], writesInside: false },
]) {
  test(`under ${mode}, writes are confined, and state, a prompt and a stop still work`, async (t) => {
    const scratch = await Scratch.create(t, codex);
    const play = async (/** @type {import('./model.js').Conversation} */ model) => {
      const run = (/** @type {string} */ command, more = {}) =>
        model.call('execute_shell_command', { command, ...more });
      assert.match(await run('x=6; touch inside; touch ../outside'), /outside.*(Read-only|denied)/);
      await model.call('write_file', { path: '../written', content: 'text' });

      const shellId = /shell-\d+/.exec(await run('read -p "Factor? " y; touch ../typed'))?.[0];
      assert.match(await model.call('send_input_to_shell', { shellId, input: '7' }), /typed.*(Read-only|denied)/);

      assert.match(await run('echo begun; sleep 600', { background: true, waitFor: 'begun' }), /running/);
      assert.match(await model.call('interrupt_shell', { shellId }), /interrupted/);
      assert.match(await run('echo $((x * y))', { shellId }), /^42$/m);
    };
    await scratch.converse(play, [...codex.headless, ...args]);
    assert.equal(scratch.has('inside'), writesInside);
    assert.deepEqual(
      ['../outside', '../written', '../typed'].filter((path) => scratch.has(path)),
      [],
    );
    await scratch.checkNothingIsLeft();
  });
}

test("a subagent doesn't change its parent's directory", async (t) => {
  const scratch = await Scratch.create(t, codex);
  const message = 'Do the small part.';
  const subagent = scratch.model.subagent(message);
  await scratch.converse(async (model) => {
    await model.call('execute_shell_command', { command: 'who=parent' });
    await model.call('spawn_agent', { task_name: 'part', message });
    assert.match(await subagent.call('execute_shell_command', { command: 'who=child; cd /usr; pwd' }), /^\/usr$/m);
    const result = await model.call('execute_shell_command', { command: 'echo "$who in $PWD"' });
    assert.ok(result.includes(`parent in ${scratch.work}\n`), result);
  });
});
