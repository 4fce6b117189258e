// The manifests repeat what the executable knows, so these tests keep the two alike.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';

import { server } from './connection.js';

const home = mkdtempSync(join(tmpdir(), 'shell-registry-manifests-'));
after(() => rmSync(home, { recursive: true }));

const run = (/** @type {string[]} */ ...args) =>
  execFileSync(server, args, { env: { HOME: home }, encoding: 'utf8', stdio: 'pipe' });
const read = (/** @type {string} */ path) =>
  JSON.parse(readFileSync(new URL(`../../../integrations/${path}`, import.meta.url), 'utf8'));

const claudeCode = read('claude-code/.claude-plugin/plugin.json');
const codex = read('codex/.codex-plugin/plugin.json');
const gemini = read('gemini/gemini-extension.json');

test("each manifest has the executable's version", () => {
  const version = run('--version').trim().split(' ')[1];
  assert.deepEqual([claudeCode.version, codex.version, gemini.version], [version, version, version]);
});

test("Codex's plugin has the lists that setup writes", () => {
  const printed = run('setup', 'codex', '--print');
  for (const key of ['env_vars', 'omit_tools_from']) {
    const list = RegExp(`^${key} = \\[(.*?)\\]`, 'ms').exec(printed)?.[1] ?? assert.fail(`No ${key} in:\n${printed}`);
    const names = [...list.matchAll(/\w+/g)].map(([name]) => name);
    assert.deepEqual(codex.mcpServers['shell-registry'][key].sort(), names.sort());
  }
});

test("Gemini's extension has the variables that setup writes", () => {
  const pairs = [...run('setup', 'gemini', '--print').matchAll(/"(\w+)": "(\$\w+)"/g)].map((match) => match.slice(1));
  assert.deepEqual(gemini.mcpServers['shell-registry'].env, Object.fromEntries(pairs));
});
