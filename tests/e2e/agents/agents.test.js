import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { claudeCode, codex, gemini } from './agents.js';
import { lastWord } from './model.js';
import { eventually, Scratch } from './scratch.js';

for (const agent of [claudeCode, codex, gemini]) {
  test(`${agent.name} runs a command, its model gets the brief text, and nothing is left`, async (t) => {
    const command = 'sleep 600 >/dev/null 2>&1 & ls "$TMPDIR" >~/seen; echo "answer \\"$((6 * 7))\\""';
    const scratch = await Scratch.create(t, agent, { command });
    assert.match(await scratch.setup(), /already in/);

    assert.ok((await scratch.client(agent.headless)).includes(lastWord));
    // In JSON, the quotes would be escaped.
    assert.match(scratch.model.result ?? '', /^answer "42"$/m);
    assert.doesNotMatch(scratch.model.result ?? '', /exitCode/);
    // The server's files were where the next check looks for them.
    assert.match(readFileSync(join(scratch.home, 'seen'), 'utf8'), /shell-registry/);
    await scratch.checkNothingIsLeft();

    assert.match(await scratch.setup('--remove'), /removed from/);
    assert.doesNotMatch(readFileSync(join(scratch.home, agent.file), 'utf8'), /--brief/);
  });

  test(`${agent.name} runs nothing that needs approval when nobody can give it`, async (t) => {
    const scratch = await Scratch.create(t, agent, { command: 'touch ran' }, ['--confirm', 'always']);
    await scratch.client(agent.headless);
    assert.match(scratch.model.result ?? '', /approv/i);
    assert.ok(!existsSync(join(scratch.work, 'ran')));
  });
}

test('claude-code is woken by a task', async (t) => {
  const input = { command: 'until [ -e go ]; do sleep 0.1; done; echo "woken $((6 * 7))"', timeoutSeconds: 600 };
  const scratch = await Scratch.create(t, claudeCode, input, ['--max-wait', '1']);
  const modelHasOutput = () => JSON.stringify(scratch.model.requests).includes('woken 42');
  await scratch.open();
  await scratch.see(new RegExp(lastWord));
  assert.ok(scratch.model.result && !modelHasOutput(), 'The turn should have ended while the command runs.');

  writeFileSync(join(scratch.work, 'go'), '');
  await eventually(modelHasOutput, () => scratch.screen());
  await scratch.hangUp();
  await scratch.checkNothingIsLeft();
});

for (const { agent, approves, keys } of [
  { agent: claudeCode, approves: true, keys: ['Down', 'Enter'] },
  { agent: claudeCode, approves: false, keys: ['Down', 'Right', 'Enter'] },
  { agent: codex, approves: true, keys: ['Enter'] },
  { agent: codex, approves: false, keys: ['F6'] },
]) {
  test(`${agent.name} asks for approval, and the person ${approves ? 'gives' : 'declines'} it`, async (t) => {
    const scratch = await Scratch.create(t, agent, { command: 'touch ran' }, ['--confirm', 'always']);
    const hasRun = () => existsSync(join(scratch.work, 'ran'));
    await scratch.open();
    await scratch.see(/touch ran\s+Run this command\?/);
    assert.ok(!hasRun());

    for (const key of keys) await scratch.press(key);
    await scratch.see(new RegExp(lastWord));
    assert.match(scratch.model.result ?? '', approves ? /exit 0/ : /declined/);
    assert.equal(hasRun(), approves);
    await scratch.hangUp();
    await scratch.checkNothingIsLeft();
  });
}
