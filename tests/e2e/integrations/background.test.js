// Commands that outlive their call.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { StandIn } from './stand-in.js';

const inBackground = { run_in_background: true };

test('a timeout ends the wait, and the end wakes the model once', async (t) => {
  const claude = await StandIn.start(t);
  const gate = claude.gate();
  const left = await claude.bash(`${gate.command}; echo $((6 * 7)); (exit 2)`, { timeout: 1 });
  assert.match(left, /^Still running in shell-1\n\[The wait ended/);
  await gate.reached();
  await gate.open();
  await claude.settle();

  assert.equal(claude.wakes.length, 1);
  assert.match(claude.wakes[0].text, /Exit code 2\n.*read_shell_output \{"shellId":"shell-1","commandId":1\}$/);
  assert.equal(await claude.use('read_shell_output', { shellId: 'shell-1', commandId: 1 }), 'Exit code 2\n\n42');
});

test('background work has the state, wakes the model when it asks, and its shell is closed', async (t) => {
  const claude = await StandIn.start(t);
  const gate = claude.gate();
  await claude.bash('x=kept');
  assert.match(await claude.bash(`${gate.command}; read -p "$x? " x`, inBackground), /^Still running in shell-2/);
  await gate.reached();
  await gate.open();
  await claude.until(() => claude.wakes.length > 0);
  assert.match(claude.wakes[0].text, /Waiting for input in shell-2/);
  assert.doesNotMatch(claude.wakes[0].text, /kept/);

  assert.match(await claude.use('read_shell_output', { shellId: 'shell-2' }), /kept\? $/);
  await claude.use('send_input_to_shell', { shellId: 'shell-2', input: 'changed' });
  await claude.settle();
  assert.equal(claude.wakes.length, 1);
  assert.equal(await claude.bash('echo $x'), 'kept');

  await claude.raise('turn.complete', {});
  await claude.settle();
  assert.deepEqual(await claude.shellIds(), ['shell-1']);
});

test('a command that the model stops wakes nobody', async (t) => {
  const claude = await StandIn.start(t);
  await claude.bash('sleep 600', inBackground);
  assert.match(await claude.use('interrupt_shell', { shellId: 'shell-1' }), /^Stopped/);
  await claude.settle();
  assert.deepEqual(claude.wakes, []);
});

test("a subagent's command wakes that subagent", async (t) => {
  const claude = await StandIn.start(t);
  const gate = claude.gate();
  assert.match(await claude.bash(gate.command, { ...inBackground, agentId: 'child' }), /Your final answer stops it/);
  await gate.reached();
  await gate.open();
  await claude.settle();
  assert.deepEqual(
    claude.wakes.map(({ agentId }) => agentId),
    ['child'],
  );
});

test('the model hears of work that is lost with the server, but not of work that /clear has ended', async (t) => {
  const claude = await StandIn.start(t);
  await claude.bash('sleep 600', inBackground);
  await claude.raise('session.end', {});
  await claude.settle();
  assert.equal(claude.wakes.length, 0);

  await claude.bash('sleep 601', inBackground);
  await claude.connection?.end('SIGKILL');
  await claude.settle();
  assert.match(claude.wakes[0].text, /sleep 601.*was lost/);
});

test('a headless run is held for a command at work, and not for one that waits for the model', async (t) => {
  const claude = await StandIn.start(t);
  claude.surfaces = [];
  await claude.bash('read');
  await claude.raise('turn.complete', {});
  assert.equal(claude.calls.length, 0);

  await claude.bash('sleep 600', inBackground);
  await claude.raise('turn.complete', {});
  assert.equal(claude.calls[0].run_in_background, true);
  await claude.raise('turn.start', {});
  await claude.until(() => claude.calls.length > 1);
  assert.deepEqual(claude.calls[1], { tool: 'TaskStop', task_id: 'task' });
});
