// What the model gets for a Bash call.

import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readFileSync, rmdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { harmlessExit } from '../../../integrations/claude-code/hooks/exit-codes.js';
import { serverGuards } from '../../../integrations/claude-code/hooks/server-guards.js';
import { prefix, StandIn } from './stand-in.js';

test('state lasts, and a failure is an error', async (t) => {
  const claude = await StandIn.start(t);
  assert.equal(await claude.bash('x=6; f() { echo $((x * 7)); }'), '');
  assert.equal(await claude.bash('f; echo $GIT_EDITOR'), '42\ntrue');
  assert.equal(await claude.bash('echo no; (exit 3)'), 'Error: Exit code 3\n\nno');
  assert.equal(await claude.bash('echo a | grep b'), 'Exit code 1: nothing matched');
  assert.match(await claude.bash('grep b absent'), /^Error: Exit code 2/);
  assert.deepEqual(claude.builtIn, []);
});

test('exit code 1 is harmless only where it is the answer of the last program', () => {
  for (const command of ['LC_ALL=C grep "a|b; c" f\n', 'cd sub && rg x', 'make; git diff --quiet', '[ -e x ]'])
    assert.ok(harmlessExit(command, ''), command);
  for (const command of ['grep x f | sort', 'echo "; grep"', 'grep x f; false', 'grepple', 'git push', ''])
    assert.ok(!harmlessExit(command, ''), command);
  assert.ok(!harmlessExit('make && grep x f', 'make: no rule'));
});

test('a prompt says how to answer, and its answer lasts', async (t) => {
  const claude = await StandIn.start(t);
  const asked = await claude.bash('mkdir sub; cd sub; read -p "Name? " name');
  assert.match(asked, /^Waiting for input in shell-1\n[^]*\n\nName\? $/);
  assert.ok(asked.includes(`${prefix}send_input_to_shell {"shellId":"shell-1","input":"…"}`));
  assert.match(await claude.use('send_input_to_shell', { shellId: 'shell-1', input: 'Sam' }), /^Exit code 0/);
  assert.equal(await claude.bash('echo $name; basename "$PWD"'), 'Sam\nsub');
  await claude.settle();
  assert.deepEqual(claude.wakes, []);
});

test("the server's notes reach the model, but not its advice on tools that are hidden", async (t) => {
  const claude = await StandIn.start(t);
  const secret = await claude.bash('export API_TOKEN=f00dfeed12345678; /bin/echo $API_TOKEN');
  assert.match(secret, /is a placeholder[^]*\n\n\[redacted API_TOKEN\]$/);

  const long = await claude.bash('seq 100000');
  assert.match(long, /fromLine[^]*kept in shell-1[^]*omitted[^]*100000$/);
  assert.ok(long.length < 30_000);

  const exited = await claude.bash('x=kept; exit 4');
  assert.match(exited, /^Error: Exit code 4\n\[The shell has ended/);
  assert.doesNotMatch(exited, /create_shell|close_shell/);
  assert.match(await claude.bash('echo $x'), /ran in shell-2[^]*kept$/);
});

test('a directory lasts only where Claude Code follows, and its name stays text', async (t) => {
  const claude = await StandIn.start(t);
  const odd = join(claude.root, "it's $(touch ran)\n`touch ran`");
  mkdirSync(odd);
  assert.equal(await claude.bash('cd it*'), '');
  assert.equal(claude.cwd, odd);
  assert.ok(!existsSync(join(claude.root, 'ran')));

  assert.match(await claude.bash('cd ..', { agentId: 'child' }), /next command starts in/);
  assert.equal(claude.cwd, odd);

  rmdirSync(odd);
  assert.match(await claude.bash('true'), /^Error: Nothing ran: .* is gone/);
  assert.match(await claude.bash('cd /usr'), /next command starts in/);
  assert.equal(await claude.bash('pwd'), claude.root);
});

test('Esc stops the command, and keeps the state', async (t) => {
  const claude = await StandIn.start(t);
  const [gate, escape] = [claude.gate(), new AbortController()];
  const running = claude.bash(`x=kept; ${gate.command}`, { signal: escape.signal });
  await gate.reached();
  escape.abort();
  await running;
  await claude.settle();
  assert.equal((await claude.ask('read_shell_output', { shellId: 'shell-1' })).status, 'interrupted');
  assert.equal(await claude.bash('echo $x'), 'kept');
  assert.deepEqual(claude.wakes, []);
});

test('a command whose server dies is not repeated, and the next goes to the built-in', async (t) => {
  const claude = await StandIn.start(t);
  const gate = claude.gate();
  const running = claude.bash(`echo once >>count; ${gate.command}`);
  await gate.reached();
  await claude.connection?.end('SIGKILL');
  assert.match(await running, /^Error: .*may have run/);
  assert.match(await claude.bash('next'), /^built-in\nNo terminal was available/);
  assert.deepEqual(claude.builtIn, ['next']);
  assert.equal(readFileSync(join(claude.root, 'count'), 'utf8'), 'once\n');
});

test("a command that the server's own rules refuse does not go to the built-in", async (t) => {
  const claude = await StandIn.start(t, '--deny', 'touch');
  assert.match(await claude.bash('touch ran'), /^Error: Nothing ran/);
  assert.deepEqual(claude.builtIn, []);
});

test('no command goes to the built-in while the server has guards that it lacks', async (t) => {
  const claude = await StandIn.start(t, '--confirm', 'always');
  serverGuards.push('--confirm');
  t.after(() => serverGuards.pop());
  assert.match(await claude.bash('touch ran'), /^Error: Nothing ran.*approval.*lacks --confirm/);
  await claude.connection?.end('SIGKILL');
  assert.match(await claude.bash('touch ran'), /^Error: Nothing ran.*not connected/);
  claude.hasSandbox = true;
  assert.match(await claude.bash('touch ran'), /^Error: Nothing ran.*sandbox/);
  assert.deepEqual(claude.builtIn, []);
});

test('the pane shows the end of the screen', async (t) => {
  const claude = await StandIn.start(t);
  const draw = async () => {
    await claude.raise('command.run', { command: 'terminal' });
    const e = { component: 'Pane', requestId: 'terminal', props: { scroll: { bodyRows: 4 } } };
    return (await claude.raise('ui.render', e)).children?.slice(1);
  };
  assert.equal(await draw(), undefined);
  await claude.bash('read\nseq 3; read');
  await claude.ask('send_input_to_shell', { shellId: 'shell-1', input: '' });
  assert.deepEqual(await draw(), ['shell-1, waiting-for-input: read seq 3; read', '2', '3']);
});
