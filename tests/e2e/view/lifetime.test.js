// Several views, hidden ones, and those whose server has gone.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { eventually, openView } from './fixture.js';

test('a newer view takes over, and the older one can take it back', async (t) => {
  const { view, page, run, sees } = await openView(t, { before: ['echo first'] });
  await page.setViewportSize({ width: 900, height: 1100 });
  await sees('#rows', 'first');
  await page.getByRole('button', { name: 'Show the terminal' }).click();
  await sees('#notice', 'A newer view has taken over');
  const newer = page.frameLocator('iframe >> nth=1');
  await run('echo second');
  await newer.locator('#rows', { hasText: 'second' }).waitFor();
  await view.getByRole('button', { name: 'Show it here' }).click();
  await sees('#rows', 'second');
  await newer.locator('#notice', { hasText: 'A newer view' }).waitFor();
});

test('a view that has scrolled away asks for no frames, and catches up when it is back', async (t) => {
  const { view, page, host, run, sees } = await openView(t, { before: ['echo first'] });
  await sees('#rows', 'first');
  await page.evaluate('document.body.style.height = "5000px"; scrollTo(0, 4000)');
  // Observers are told in the order in which they were made, so the page's own has been told by then.
  await view.locator('html').evaluate(
    (root) => new Promise((resolve) => new IntersectionObserver((entries) => entries.at(-1)?.isIntersecting || resolve(true)).observe(root)),
  );
  await page.evaluate('testHost.bridges[0].request({ method: "ping" })');
  await run('echo settled');
  const calls = host.viewCalls.length;
  await run('for n in 1 2 3 4 5; do echo "tick $n"; sleep 0.2; done');
  assert.equal(host.viewCalls.length, calls);
  await page.evaluate('scrollTo(0, 0)');
  await sees('#rows', 'tick 5');
});

test('a server that has gone is said to have, and the last screen stays', async (t) => {
  const { view, host, run, sees, screenshot } = await openView(t);
  await run('echo last words; sleep 600', { background: true });
  await sees('#rows', 'last words');
  process.kill(host.serverPid, 'SIGKILL');
  await sees('#notice', 'The server does not answer');
  await sees('#rows', 'last words');
  await eventually(() => view.getByRole('button', { name: 'Stop' }).isDisabled());
  await screenshot('gone');
});

test('after a failure of the host, the view can be had back', async (t) => {
  const { view, page, host, sees } = await openView(t, { before: ['echo first'] });
  await sees('#rows', 'first');
  await page.route(`${host.url}app`, (route) => route.abort());
  await view.getByRole('tab').click();
  await sees('#notice', 'The server does not answer');
  await page.unrouteAll();
  await view.getByRole('button', { name: 'Try again' }).click();
  await view.locator('#notice').waitFor({ state: 'hidden' });
});

test("a reopened chat's view does not show the shells of a later server", async (t) => {
  const { page, sees } = await openView(t, { before: ['echo private'] });
  await sees('#rows', 'private');
  await page.evaluate('testHost.mount({ content: [], _meta: { "shell-registry/token": "of an earlier server" } })');
  const old = page.frameLocator('iframe >> nth=1');
  await old.locator('#notice', { hasText: 'The server of this view has gone' }).waitFor();
  assert.equal(await old.locator('#rows').textContent(), '');
});
