// The server's question under `--confirm always`, in each real client.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { claudeCode, codex, gemini } from './agents.js';
import { Scratch } from './scratch.js';

const touch = { command: 'touch ran' };

for (const agent of [claudeCode, codex, gemini]) {
  test(`${agent.name} runs nothing that needs approval when nobody can give it`, async (t) => {
    const scratch = await Scratch.create(t, agent, ['--confirm', 'always']);
    await scratch.converse(async (model) => assert.match(await model.call('execute_shell_command', touch), /approv/i));
    assert.ok(!scratch.has('ran'));
  });
}

for (const { agent, approves, keys } of [
  { agent: claudeCode, approves: true, keys: ['Down', 'Enter'] },
  { agent: claudeCode, approves: false, keys: ['Down', 'Right', 'Enter'] },
  { agent: codex, approves: true, keys: ['Enter'] },
  { agent: codex, approves: false, keys: ['F6'] },
]) {
  test(`${agent.name} asks for approval, and the person ${approves ? 'gives' : 'declines'} it`, async (t) => {
    const scratch = await Scratch.create(t, agent, ['--confirm', 'always']);
    const model = await scratch.open();
    await agent.awaitServer?.(model);
    const [id] = await model.start('execute_shell_command', touch);
    await scratch.see(/touch ran\s+Run this command\?/);
    assert.ok(!scratch.has('ran'));

    for (const key of keys) await scratch.press(key);
    assert.match(await model.result(id), approves ? /exit 0/ : /declined/);
    assert.equal(scratch.has('ran'), approves);
    await model.finish();
    await scratch.hangUp();
    await scratch.checkNothingIsLeft();
  });
}
