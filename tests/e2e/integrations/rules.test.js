// The user's rules and Claude Code's sandbox.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { prefix, StandIn } from './stand-in.js';

/** @import { Verdict } from 'claude-code' */

/**
 * @param {StandIn} claude
 * @param {string} name
 * @param {object} input
 * @param {Verdict} verdict Claude Code's own, for that tool.
 */
async function decide(claude, name, input = {}, verdict = { decision: 'ask' }) {
  return (await claude.raise('tool.check', { tool: prefix + name, input }, { beneath: () => verdict })).decision;
}

test("of the server's tools, the model has only those that follow up on a command", async (t) => {
  const claude = await StandIn.start(t);
  const { tools } = (await claude.connection?.request('tools/list', {})) ?? {};
  const [offered, allowed] = /** @type {string[][]} */ ([[], []]);
  for (const { name } of [...tools, { name: 'execute_shell_command_code' }]) {
    const offer = await claude.raise('tool.offer', { tool: prefix + name }, { beneath: () => ({ isOffered: true }) });
    if (offer.isOffered) offered.push(name);
    if ((await decide(claude, name, {}, { decision: 'allow' })) === 'allow') allowed.push(name);
  }
  assert.deepEqual(offered.sort(), ['interrupt_shell', 'read_shell_output', 'send_input_to_shell']);
  assert.deepEqual(allowed.sort(), offered);
});

test('reading and stopping ask nobody, unless a rule says so', async (t) => {
  const claude = await StandIn.start(t);
  assert.equal(await decide(claude, 'read_shell_output'), 'allow');
  assert.equal(await decide(claude, 'interrupt_shell', {}, { decision: 'ask', rule: prefix }), 'ask');
  assert.equal(await decide(claude, 'read_shell_output', {}, { decision: 'deny' }), 'deny');
});

test('typed input is held to the rules for Bash', async (t) => {
  const claude = await StandIn.start(t);
  /** @type {Record<string, Verdict>} */
  const verdicts = {
    'rm x': { decision: 'deny', rule: 'Bash(rm:*)' },
    'git push': { decision: 'ask', rule: 'Bash(git push:*)' },
    ls: { decision: 'allow', rule: 'Bash(ls:*)' },
    y: { decision: 'allow', rule: 'Bash' },
  };
  claude.bashRules = (command) => verdicts[command] ?? assert.fail(command);
  /** @type {(input: object, verdict?: Verdict) => Promise<string>} */
  const type = (input, verdict) => decide(claude, 'send_input_to_shell', input, verdict);

  assert.equal(await type({ input: 'rm x' }, { decision: 'allow' }), 'deny');
  assert.equal(await type({ input: 'git push' }, { decision: 'allow' }), 'ask');
  assert.equal(
    await type({ input: 'gi', includeNewline: false, keys: ['t', 'Space', 'Type:push'] }, { decision: 'allow' }),
    'ask',
  );
  assert.equal(await type({ input: 'ls' }), 'ask');
  assert.equal(await type({ input: 'y' }), 'allow');
  assert.equal(await type({ input: 'y' }, { decision: 'ask', rule: prefix }), 'ask');
  assert.equal(await type({ input: 'the check fails' }, { decision: 'allow' }), 'deny');
});

for (const [how, change] of Object.entries({
  'a setting switches the sandbox on': { settings: { sandbox: { enabled: true } } },
  'the host switches the sandbox on': { hasSandbox: true },
  "the agent is in Claude Code's worktree": { cwd: '/project/.claude/worktrees/one' },
  "the agent is in a worktree of the user's hook": { cwd: '/usr', settings: { hooks: { WorktreeCreate: [] } } },
})) {
  test(`once ${how}, nothing more reaches a terminal`, async (t) => {
    const claude = await StandIn.start(t);
    await claude.bash('read');
    Object.assign(claude, change);
    assert.equal(await claude.bash('touch ran'), 'built-in');
    assert.equal(await decide(claude, 'send_input_to_shell', { input: 'y' }, { decision: 'allow' }), 'deny');
  });
}
