// This server's column of the README's comparison, through each real client. comparison-built-in.test.js has the others.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';

import { claudeCode, codex, codexNetwork, gemini } from './agents.js';
import { addPrograms, farFile, state } from './comparison.js';
import { Scratch } from './scratch.js';
import { needsSshd } from './sshd.js';

const shellId = 'shell-1';

for (const agent of [claudeCode, codex, gemini]) {
  describe(`shell-registry in ${agent.name}`, () => {
    const withNetwork = [...agent.headless, ...(agent === codex ? codexNetwork : [])];
    const create = async (/** @type {import('node:test').TestContext} */ t) =>
      addPrograms(await Scratch.create(t, agent));

    test('a question is reported at once, and answered', async (t) => {
      const scratch = await create(t);
      await scratch.converse(async (model) => {
        // Only the question can end a wait as long as this.
        const asked = await model.call('execute_shell_command', { command: 'sh ask', timeoutSeconds: 3600 });
        assert.match(asked, /Continue\? \[y\/N\]\s+\[waiting for input/);
        assert.match(await model.call('send_input_to_shell', { shellId, input: 'y' }), /Done\.\s+\[exit 0/);
      });
    });

    test('a REPL keeps its values', async (t) => {
      const scratch = await create(t);
      await scratch.converse(async (model) => {
        const type = (/** @type {string} */ input) => model.call('send_input_to_shell', { shellId, input });
        assert.match(await model.call('execute_shell_command', { command: 'python3 -q' }), />>>\s+\[waiting for input/);
        assert.match(await type('6 * 7'), /^42\n>>>\s+\[waiting for input/m);
        assert.match(await type('_ + 1'), /^43\n>>>\s+\[waiting for input/m);
      });
    });

    test('the directory, a variable and a function last', async (t) => {
      const scratch = await create(t);
      await scratch.converse(async (model) => {
        await model.call('execute_shell_command', { command: state.set });
        assert.match(await model.call('execute_shell_command', { command: state.use }), state.whole);
      });
    });

    test('a far file is edited without quoting, in three calls', needsSshd, async (t) => {
      const scratch = await create(t);
      const far = await farFile(scratch, t);
      await scratch.converse(async (model) => {
        assert.match(await model.call('create_shell', { via: far.ssh }), /Created shell-1/);
        assert.match(await model.call('edit_file', { shellId, ...far.edit }), /Made 1 replacement/);
        assert.match(await model.call('execute_shell_command', { shellId, command: far.check }), /\[exit 7/);
      }, withNetwork);
      far.assertEdited();
    });

    test("a far file is edited by the built-in shells' one command too", needsSshd, async (t) => {
      const scratch = await create(t);
      const far = await farFile(scratch, t);
      await scratch.converse(async (model) => {
        assert.match(await model.call('execute_shell_command', { command: far.inOneCommand }), /\[exit 7/);
      }, withNetwork);
      far.assertEdited();
    });

    test('a slow build runs on, and a second call gets its end', async (t) => {
      const scratch = await create(t);
      await scratch.converse(async (model) => {
        const begun = await model.call('execute_shell_command', { command: 'sh build', timeoutSeconds: 1 });
        assert.match(begun, /compiling\s+\[running/);
        scratch.write('go');
        assert.match(await model.call('read_shell_output', { shellId, timeoutSeconds: 45 }), /link failed\s+\[exit 3/);
      });
    });
  });
}
