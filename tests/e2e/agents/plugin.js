import assert from 'node:assert/strict';

import { claudeCode, prompt } from './agents.js';
import { Scratch } from './scratch.js';

/**
 * A scratch home in which Claude Code has the plugin.
 * @param {import('node:test').TestContext} test
 * @param {object} settings The project's.
 */
export async function withPlugin(test, settings = { permissions: { allow: ['Bash'] } }) {
  const scratch = await Scratch.bare(test, claudeCode);
  assert.match(await scratch.setup('--replace'), /is installed/);
  // `setup` would refuse some of these settings, but a user can add them afterwards.
  scratch.write('.claude/settings.local.json', JSON.stringify(settings));
  return scratch;
}

export const interactive = [prompt, '--permission-mode', 'default'];
export const headless = ['--print', ...interactive];

/** A command that lasts until the test writes the file `go`. */
export const untilGo = 'until [ -e go ]; do sleep 0.05; done';
