// Which shell gets a command, and when shells are closed.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { StandIn } from './stand-in.js';

const inBackground = { run_in_background: true };

test('a busy shell is copied, and the copy stays current', async (t) => {
  const claude = await StandIn.start(t);
  await claude.bash('x=first');
  await claude.bash('read');
  assert.match(await claude.bash('echo $x; x=second'), /ran in shell-2[^]*first$/);
  await claude.use('send_input_to_shell', { shellId: 'shell-1', input: '' });
  assert.equal(await claude.bash('echo $x'), 'second');
});

test('parallel calls take turns, and get past one that is slow', async (t) => {
  const claude = await StandIn.start(t);
  await claude.bash('x=kept');
  const answers = await Promise.all([1, 2, 3].map((n) => claude.bash(`echo $x${'!'.repeat(n)}`)));
  assert.deepEqual(
    answers.map((answer) => answer.split('\n').at(-1)),
    ['kept!', 'kept!!', 'kept!!!'],
  );

  const gate = claude.gate();
  const slow = claude.bash(gate.command);
  await gate.reached();
  assert.match(await claude.bash('echo $x; x=lost'), /beside another call[^]*kept$/);
  await gate.open();
  await slow;
  assert.equal(await claude.bash('echo $x'), 'kept');
});

test("a subagent starts from its parent's state, and its end closes its shells", async (t) => {
  const claude = await StandIn.start(t);
  const child = { agentId: 'child' };
  await claude.bash('who=parent');
  assert.equal(await claude.bash('echo $who; who=child', child), 'parent');
  await claude.bash('sleep 600', { ...child, ...inBackground });
  assert.equal(await claude.bash('echo $who', child), 'child');
  assert.equal(await claude.bash('echo $who'), 'parent');

  await claude.raise('turn.complete', child);
  await claude.settle();
  assert.deepEqual(await claude.shellIds(), ['shell-1']);
  assert.deepEqual(claude.wakes, []);
  await claude.raise('session.end', {});
  assert.deepEqual(await claude.shellIds(), []);
});

test('at the limit, a spent shell makes room, and running work is spared', async (t) => {
  const claude = await StandIn.start(t, '--max-shells', '2');
  await claude.bash('x=kept');
  await claude.bash('sleep 600', inBackground);
  assert.match(await claude.bash('true', inBackground), /^Error: Nothing ran[^]*shell-2: "sleep 600"/);
  assert.equal(await claude.bash('echo $x'), 'kept');
  assert.match(await claude.bash('true', { agentId: 'child' }), /^built-in/);

  await claude.use('interrupt_shell', { shellId: 'shell-2' });
  await claude.settle();
  assert.match(await claude.bash('sleep 600', inBackground), /^Still running in shell-3/);
});

test("a shell that is no longer current keeps its jobs past the turn's end", async (t) => {
  const claude = await StandIn.start(t, '--max-shells', '2');
  assert.match(await claude.bash('sleep 600 &'), /left a job running/);
  await claude.bash('exit');
  await claude.bash('true');
  await claude.raise('turn.complete', {});
  await claude.settle();
  assert.deepEqual(await claude.shellIds(), ['shell-1', 'shell-2']);
  assert.match(await claude.bash('sleep 600', inBackground), /To make room, shell-1 was closed/);
});

test("after the server's restart, a shell with an old id is not mistaken for the old one", async (t) => {
  const claude = await StandIn.start(t);
  await claude.bash('true');
  await claude.connection?.end();
  await claude.connect();
  await claude.ask('execute_shell_command', { command: 'who=stranger' });
  assert.match(await claude.bash('echo "<$who>"'), /last shell has gone[^]*<>$/);
});
