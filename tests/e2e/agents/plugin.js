import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { join } from 'node:path';

import { claudeCode, integrations, prompt } from './agents.js';
import { Scratch } from './scratch.js';

/**
 * A scratch home in which Claude Code has the plugin, and the arguments to start it with.
 * @param {import('node:test').TestContext} test
 * @param {object} settings The project's.
 */
export async function withPlugin(test, settings = { permissions: { allow: ['Bash'] } }) {
  const scratch = await Scratch.bare(test, claudeCode);
  scratch.write('.claude/settings.local.json', JSON.stringify(settings));
  cpSync(integrations, join(scratch.root, 'market'), { recursive: true });
  await scratch.run('claude', ['plugin', 'marketplace', 'add', join(scratch.root, 'market')]);
  assert.match(await scratch.run('claude', ['plugin', 'install', 'shell-registry@shell-registry']), /installed/);
  return scratch;
}

export const interactive = [prompt, '--permission-mode', 'default'];
export const headless = ['--print', ...interactive];

/** A command that lasts until the test writes the file `go`. */
export const untilGo = 'until [ -e go ]; do sleep 0.05; done';
