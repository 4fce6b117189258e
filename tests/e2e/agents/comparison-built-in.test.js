// The built-in shells' columns of the README's comparison. Each shell is used in the best way that its tool describes.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';

import { claudeCode, codex, codexNetwork, gemini, prompt } from './agents.js';
import { addPrograms, assertReplThroughTmux, farFile, state } from './comparison.js';
import { eventually } from './eventually.js';
import { Scratch } from './scratch.js';
import { needsSshd } from './sshd.js';

/** @import { TestContext } from 'node:test' */
/** @import { Conversation } from './model.js' */

/** @type {(t: TestContext, agent: import('./agents.js').Agent) => Promise<Scratch>} */
const create = async (t, agent) => addPrograms(await Scratch.bare(t, agent));

const claudeHeadless = ['--print', prompt, '--permission-mode', 'default', '--allowedTools', 'Bash,Read'];

// Neither of these tools can type to a running program, so they fare alike in most tasks.
for (const { agent, tool, args, keepsDirectory } of [
  { agent: claudeCode, tool: 'Bash', args: claudeHeadless, keepsDirectory: true },
  { agent: gemini, tool: 'run_shell_command', args: gemini.headless, keepsDirectory: false },
]) {
  describe(`${agent.name}'s ${tool}`, () => {
    /** @type {(scratch: Scratch, play: (run: (command: string) => Promise<string>) => Promise<void>) => Promise<void>} */
    const converse = (scratch, play) =>
      scratch.converse((model) => play((command) => model.call(tool, { command })), args);

    test('a question gets end of input, so the program is run again with the answer piped in', async (t) => {
      await converse(await create(t, agent), async (run) => {
        assert.match(await run('sh ask'), /Continue\? \[y\/N\] Aborted\./);
        assert.match(await run('echo y | sh ask'), /Done\./);
      });
    });

    test('a REPL ends at once, unless it runs in tmux', async (t) => {
      await converse(await create(t, agent), async (run) => {
        assert.match(await run('python3 -qi; echo "ended with $?"'), />>>\s+ended with 0/);
        await assertReplThroughTmux(run);
      });
    });

    test(keepsDirectory ? 'only the directory lasts' : 'no state lasts', async (t) => {
      await converse(await create(t, agent), async (run) => {
        await run(state.set);
        const result = await run(state.use);
        assert.match(result, RegExp(`directory=${keepsDirectory ? 'sub' : 'work'} variable=$`, 'm'));
        assert.match(result, /greet: command not found/);
      });
    });

    test('a far file is edited in one call', needsSshd, async (t) => {
      const scratch = await create(t, agent);
      const far = await farFile(scratch, t);
      await converse(scratch, async (run) => assert.match(await run(far.inOneCommand), /Exit code:? 7/i));
      far.assertEdited();
    });
  });
}

describe("claude-code's background", () => {
  test('a slow build moves to the background, its end wakes the model, and a second call reads it', async (t) => {
    const scratch = await create(t, claudeCode);
    await scratch.converse(async (model) => {
      const begun = await model.call('Bash', { command: 'sh build', timeout: 1000 });
      const file = /compiling\n.*moved to the background.* written to: (\S+)\. /.exec(begun)?.[1] ?? assert.fail(begun);
      await model.finish();
      scratch.write('go');
      assert.match(await model.heard(), /failed with exit code 3/);
      assert.match(await model.call('Read', { file_path: file }), /link failed/);
    }, claudeHeadless);
  });
});

describe("gemini's terminal and background", () => {
  const onTerminal = gemini.headless.map((word) => (word === '--prompt' ? '--prompt-interactive' : word));
  /** By default, Gemini CLI kills a command after five minutes without output. */
  const shortenSilence = (/** @type {Scratch} */ scratch) =>
    scratch.write('.gemini/settings.json', JSON.stringify({ tools: { shell: { inactivityTimeout: 3 } } }));

  test('on a terminal, the person can answer a question', async (t) => {
    const scratch = await create(t, gemini);
    const model = await scratch.open(onTerminal);
    const [id] = await model.start('run_shell_command', { command: 'sh ask' });
    await scratch.see(/Continue\? \[y\/N\]/);
    await scratch.press('Tab');
    await scratch.press('y');
    await scratch.press('Enter');
    assert.match(await model.result(id), /Done\./);
  });

  test('on a terminal, the model hears of an unanswered question when the program is killed', async (t) => {
    const scratch = await create(t, gemini);
    shortenSilence(scratch);
    const model = await scratch.open(onTerminal);
    assert.match(await model.call('run_shell_command', { command: 'sh ask' }), /cancelled.*\nContinue\? \[y\/N\]/);
  });

  test('one call waits for a slow build for as long as it prints', async (t) => {
    const scratch = await create(t, gemini);
    shortenSilence(scratch);
    await scratch.converse(async (model) => {
      const run = (/** @type {string} */ command) => model.call('run_shell_command', { command });
      assert.match(await run('sh build'), /cancelled.* without output/);
      const printing = 'for step in {1..40}; do echo $step; sleep 0.1; done; touch go; sh build';
      assert.match(await run(printing), /link failed\s+Exit Code: 3/);
    });
  });

  test('a silent build can run in the background, where the model has to poll for its end', async (t) => {
    const scratch = await create(t, gemini);
    await scratch.converse(async (model) => {
      const begun = await model.call('run_shell_command', { command: 'sh build', is_background: true });
      const pid = Number(/PID: (\d+)/.exec(begun)?.[1] ?? assert.fail(begun));
      scratch.write('go');
      await eventually(
        async () => (await model.call('list_background_processes', {})).includes('Exit Code: 3'),
        () => model.heard(),
      );
      assert.match(await model.call('read_background_output', { pid }), /link failed/);
    });
  });
});

describe("codex's exec_command", () => {
  const headless = ['exec', '--skip-git-repo-check', prompt];

  /**
   * Codex's default model calls the shell's tools from a script, and gets their results as JSON.
   * @param {Conversation} model
   * @param {'exec_command' | 'write_stdin'} tool
   * @param {object} input
   * @returns {Promise<{ output: string, session_id?: number, exit_code?: number, wall_time_seconds: number }>}
   */
  async function call(model, tool, input) {
    const result = await model.call('exec', `text(await tools.${tool}(${JSON.stringify(input)}))`);
    return JSON.parse(/^\{.*\}$/m.exec(result)?.[0] ?? assert.fail(result));
  }

  /**
   * Types to a session, and expects its output to match. A result comes after a fixed wait, so on a busy machine the
   * output may need a second call.
   * @param {Conversation} model
   * @param {number | undefined} session_id
   * @param {string} chars
   * @param {RegExp} pattern
   */
  async function typeAndSee(model, session_id, chars, pattern) {
    let { output } = await call(model, 'write_stdin', { session_id, chars, yield_time_ms: 1000 });
    if (!pattern.test(output)) output += (await call(model, 'write_stdin', { session_id })).output;
    assert.match(output, pattern);
  }

  test('a question is seen when the wait of 10 s is over, and answered', async (t) => {
    const scratch = await create(t, codex);
    await scratch.converse(async (model) => {
      const asked = await call(model, 'exec_command', { cmd: 'sh ask', tty: true });
      assert.equal(asked.output, 'Continue? [y/N] ');
      assert.ok(asked.wall_time_seconds > 9.9, JSON.stringify(asked));
      const { session_id } = asked;
      const answered = await call(model, 'write_stdin', { session_id, chars: 'y\n', yield_time_ms: 9000 });
      assert.match(answered.output, /Done\./);
      assert.equal(answered.exit_code, 0);
    }, headless);
  });

  test('a model that expects a question can shorten the wait', async (t) => {
    const scratch = await create(t, codex);
    await scratch.converse(async (model) => {
      const asked = await call(model, 'exec_command', { cmd: 'sh ask', tty: true, yield_time_ms: 250 });
      assert.ok(asked.wall_time_seconds < 9.9, JSON.stringify(asked));
      await typeAndSee(model, asked.session_id, 'y\n', /Done\./);
    }, headless);
  });

  test('a REPL keeps its values', async (t) => {
    const scratch = await create(t, codex);
    await scratch.converse(async (model) => {
      const { session_id } = await call(model, 'exec_command', { cmd: 'python3 -q', tty: true, yield_time_ms: 1000 });
      await typeAndSee(model, session_id, '6 * 7\n', /^42\r$/m);
      await typeAndSee(model, session_id, '_ + 1\n', /^43\r$/m);
    }, headless);
  });

  test('no state lasts, unless the model keeps a bash open and types to it', async (t) => {
    const scratch = await create(t, codex);
    await scratch.converse(async (model) => {
      await call(model, 'exec_command', { cmd: state.set });
      const { output } = await call(model, 'exec_command', { cmd: state.use });
      assert.match(output, /directory=work variable=$/m);
      assert.match(output, /greet: command not found/);

      const { session_id } = await call(model, 'exec_command', { cmd: 'bash', tty: true, yield_time_ms: 1000 });
      await call(model, 'write_stdin', { session_id, chars: `${state.set}\n` });
      await typeAndSee(model, session_id, `${state.use}\n`, state.whole);
    }, headless);
  });

  test('a far file is edited in one call', needsSshd, async (t) => {
    const scratch = await create(t, codex);
    const far = await farFile(scratch, t);
    await scratch.converse(
      async (model) => assert.equal((await call(model, 'exec_command', { cmd: far.inOneCommand })).exit_code, 7),
      [...headless, ...codexNetwork],
    );
    far.assertEdited();
  });

  test('a slow build runs on, and a second call gets its end', async (t) => {
    const scratch = await create(t, codex);
    await scratch.converse(async (model) => {
      const begun = await call(model, 'exec_command', { cmd: 'sh build', yield_time_ms: 1000 });
      assert.equal(begun.exit_code, undefined);
      scratch.write('go');
      const ended = await call(model, 'write_stdin', { session_id: begun.session_id });
      assert.match(ended.output, /link failed/);
      assert.equal(ended.exit_code, 3);
    }, headless);
  });
});
