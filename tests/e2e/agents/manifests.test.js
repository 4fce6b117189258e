// The Codex plugin and the Gemini extension, installed offline by the real clients.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';

import { codex, codexNetwork, gemini, integrations, prompt } from './agents.js';
import { Scratch } from './scratch.js';
import { addSshAgent } from './ssh-agent.js';

const approval =
  'plugins.shell-registry@shell-registry.mcp_servers.shell-registry.default_tools_approval_mode="approve"';

for (const { agent, install, args } of [
  {
    agent: codex,
    install: [
      ['plugin', 'marketplace', 'add', integrations],
      ['plugin', 'add', 'shell-registry@shell-registry'],
    ],
    args: ['exec', '--skip-git-repo-check', '--config', approval, ...codexNetwork, prompt],
  },
  {
    agent: gemini,
    install: [['extensions', 'install', join(integrations, 'gemini'), '--consent']],
    args: gemini.headless,
  },
]) {
  test(`${agent.name} installs its manifest, and runs a command in the project with the ssh agent`, async (t) => {
    const scratch = await Scratch.bare(t, agent);
    const key = await addSshAgent(scratch, t);
    for (const step of install) await scratch.run(agent.program, step);
    await scratch.converse(async (model) => {
      const result = await model.call('execute_shell_command', { command: 'echo "in \\"$PWD\\""; ssh-add -l' });
      // Claude Code's plugin, which Codex could also find in this folder, would answer in JSON.
      assert.ok(result.includes(`in "${scratch.work}"\n`) && result.includes(key), result);
    }, args);
    await scratch.checkNothingIsLeft();
  });
}
