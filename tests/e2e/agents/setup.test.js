// Each real client after a plain `setup`.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { claudeCode, codex, codexNetwork, gemini } from './agents.js';
import { lastWord } from './apis.js';
import { Scratch } from './scratch.js';
import { addSshAgent } from './ssh-agent.js';

for (const agent of [claudeCode, codex, gemini]) {
  test(`${agent.name} runs a command, its model gets the brief text, and nothing is left`, async (t) => {
    const scratch = await Scratch.create(t, agent);
    assert.match(await scratch.setup(), /already in/);

    await scratch.converse(async (model) => {
      const command = 'sleep 600 >/dev/null 2>&1 & echo "answer \\"$((6 * 7))\\""';
      const result = await model.call('execute_shell_command', { command });
      // This shows that the result is plain text: in JSON, the quotes would be escaped.
      assert.match(result, /^answer "42"$/m);
      assert.doesNotMatch(result, /exitCode/);
      // The next check looks for leftover files. This shows that it looks in the right place.
      assert.notDeepEqual(scratch.serverFiles(), []);
    });
    await scratch.checkNothingIsLeft();

    assert.match(await scratch.setup('--remove'), /removed from/);
    assert.doesNotMatch(readFileSync(join(scratch.home, agent.file), 'utf8'), /--brief/);
  });

  test(`${agent.name} lists the tools in full in its first request`, async (t) => {
    const scratch = await Scratch.create(t, agent);
    await scratch.converse(async (model) => {
      const tools = await model.tools();
      for (const name of ['execute_shell_command', 'send_input_to_shell', 'read_shell_output', 'interrupt_shell']) {
        const tool = tools.find((tool) => tool.name.endsWith(name));
        assert.ok(tool?.description && tool.schema.properties.shellId, `${name} is not listed in full.`);
      }
    });
  });

  test(`${agent.name} lets a command reach the ssh agent`, async (t) => {
    const scratch = await Scratch.create(t, agent);
    const key = await addSshAgent(scratch, t);
    await scratch.converse(
      async (model) => assert.match(await model.call('execute_shell_command', { command: 'ssh-add -l' }), RegExp(key)),
      [...agent.headless, ...(agent === codex ? codexNetwork : [])],
    );
  });
}

test('claude-code is woken by a task', async (t) => {
  const scratch = await Scratch.create(t, claudeCode, ['--max-wait', '1']);
  const model = await scratch.open();
  await claudeCode.awaitServer?.(model);
  const command = 'until [ -e go ]; do sleep 0.1; done; echo "woken $((6 * 7))"';
  assert.doesNotMatch(await model.call('execute_shell_command', { command, timeoutSeconds: 600 }), /woken 42/);
  await model.finish();
  await scratch.see(new RegExp(lastWord));

  scratch.write('go');
  assert.match(await model.heard(), /woken 42/);
  await scratch.hangUp();
  await scratch.checkNothingIsLeft();
});
