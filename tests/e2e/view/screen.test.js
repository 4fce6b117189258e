// What the view shows.

import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { eventually, openView } from './fixture.js';

/** @param {import('playwright-core').Locator} locator @param {string} property */
const styleOf = (locator, property) => locator.evaluate((node, name) => getComputedStyle(node).getPropertyValue(name), property);

test('a build scrolls in colour, and all of its output can be scrolled back to', async (t) => {
  const { view, page, home, run, sees, screenshot } = await openView(t, { before: ['echo before the view'] });
  writeFileSync(join(home, 'main.c'), 'int main(void) {\n  int total = 0;\n  return totl;\n}\n');
  writeFileSync(join(home, 'Makefile'), 'all:\n\t@seq -f "CC src/a-file-with-a-long-name-%g.o" 6000\n\tcc -Wall main.c\n');
  await sees('#rows', 'before the view');
  await run('make');
  await sees('#status', 'Idle, exit code 2');
  await sees('#command', 'make');
  const error = view.locator('#rows span', { hasText: /^error:/ });
  assert.equal(await styleOf(error, 'color'), 'rgb(194, 37, 51)');
  assert.ok(await view.locator('#screen').evaluate((box) => box.scrollTop > 0 && box.scrollTop + box.clientHeight >= box.scrollHeight - 1));
  await screenshot('build');

  await view.locator('#screen').click();
  await eventually(async () => {
    await page.mouse.wheel(0, -100_000);
    return view.locator('#scrollback', { hasText: 'Nothing older is kept' }).count();
  });
  const lines = (await view.locator('#scrollback').innerText()).split('\n').filter(Boolean);
  assert.deepEqual(lines.slice(1, 4), ['$ echo before the view', 'before the view', '$ make']);
  assert.deepEqual(lines.slice(4, 6004), Array.from({ length: 6000 }, (_, n) => `CC src/a-file-with-a-long-name-${n + 1}.o`));
  assert.equal(lines.at(-1), '[exit code 2]');
  await view.locator('#scrollback').evaluate((box) => box.scrollTo(0, 0));
  await screenshot('earlier-output');
  await page.keyboard.press('Escape');
  await sees('#rows', 'undeclared');
});

test('two shells have a tab each, and the view follows the agent until the person chooses', async (t) => {
  const { view, call, run, sees, screenshot } = await openView(t);
  await sees('#notice', 'No shell is open');
  await screenshot('no-shells');
  await call('create_shell', { name: 'server' });
  await run('python3 -m http.server --bind 127.0.0.1 8000', { shellId: 'server', background: true, waitFor: 'Serving' });
  await sees('#rows', 'Serving HTTP');
  await run('mkdir site; cd site; curl -sI 127.0.0.1:8000 | head -n 1');
  await sees('#rows', '200 OK');
  await sees('#directory', /\/site$/);
  assert.deepEqual(await view.getByRole('tab').allTextContents(), ['server', 'shell-2']);

  await view.getByRole('tab', { name: 'server' }).click();
  await sees('#status', 'Running');
  await run('curl -so /dev/null 127.0.0.1:8000/missing');
  await sees('#rows', 'GET /missing');
  await sees('#machine', 'bash on this machine');
  await screenshot('two-shells');

  await call('close_shell', { shellId: 'server' });
  await sees('#notice', 'This shell has been closed');
  await sees('#rows', 'GET /missing');
  await sees('[aria-selected=true]', 'server');
  await screenshot('closed');
  await view.getByRole('tab', { name: 'shell-2' }).click();
  await sees('#rows', '200 OK');
  assert.deepEqual(await view.getByRole('tab').allTextContents(), ['shell-2']);
});

test("it follows the host's theme, variables and display mode", async (t) => {
  const { view, page, run, sees, screenshot } = await openView(t);
  await run(
    'for b in 49 4{0..7} 107; do for f in 39 3{0..7} 9{0..7}; do printf "\\e[$f;${b}m $f "; done; printf "\\e[m\\n"; done\n' +
      'printf "\\e[1mbold \\e[0;2mfaint \\e[0;3mitalic \\e[0;4munder\\e[m \\e[7minverse\\e[m \\e[38;5;208m208 \\e[38;5;244m244 \\e[38;2;1;160;150mrgb\\e[m\\n"\n' +
      'printf "%s\\n" "┌────┐" "│日本│" "│abcd│" "└────┘"',
  );
  await sees('#rows', '│abcd│');
  const word = (/** @type {RegExp} */ hasText) => view.locator('#rows span', { hasText });
  assert.equal(await styleOf(word(/^208 $/), 'color'), 'rgb(255, 135, 0)');
  assert.equal(await styleOf(word(/^244 $/), 'color'), 'rgb(128, 128, 128)');
  assert.equal(await styleOf(word(/^rgb$/), 'color'), 'rgb(1, 160, 150)');
  const [wide, plain] = [await word(/^│$/).last().boundingBox(), await word(/^│abcd│$/).boundingBox()];
  assert.ok(wide && plain && Math.abs(wide.x + wide.width - plain.x - plain.width) < 1);
  assert.equal(await styleOf(view.locator('body'), 'background-color'), 'rgb(255, 255, 255)');
  await screenshot('light');

  const background = (/** @type {string} */ wanted) => eventually(async () => (await styleOf(view.locator('body'), 'background-color')) === wanted);
  await page.getByRole('button', { name: 'Change the theme' }).click();
  await background('rgb(23, 25, 29)');
  await screenshot('dark');
  await page.evaluate('testHost.changeContext({ styles: { variables: { "--color-background-primary": "rgb(1, 2, 3)" } } })');
  await background('rgb(1, 2, 3)');

  const height = (/** @type {number} */ wanted) => eventually(async () => (await view.locator('body').boundingBox())?.height === wanted);
  await height(440);
  await page.evaluate('testHost.changeContext({ containerDimensions: { maxHeight: 300 } })');
  await height(300);
  assert.equal(await page.locator('iframe').evaluate((frame) => frame.clientHeight), 300);
  await view.getByRole('button', { name: 'Full screen' }).click();
  await height(640);
  await view.getByRole('button', { name: 'Leave full screen' }).click();
  await height(300);
});

test('in a narrow window the controls fit, the screen pans, and the terminal keeps its size', async (t) => {
  const { view, page, run, sees, ending, screenshot } = await openView(t, { width: 340 });
  await run('ls -l --color /usr/bin | head -n 12; read -rp "Which of all these programs in /usr/bin do you want to keep? " a; stty size');
  await sees('#status', 'Waiting for input');
  await screenshot('narrow');
  assert.ok(await view.locator('body').evaluate((body) => body.scrollWidth <= body.clientWidth));
  await view.locator('#screen').click();
  await page.keyboard.type('ls');
  await sees('#rows', 'keep? ls');
  await eventually(() => view.locator('#cursor').evaluate((cursor) => cursor.getBoundingClientRect().right <= innerWidth));
  await page.keyboard.press('Enter');
  assert.match((await ending()).output, /^50 200$/m);
});

test('output, names, directories and commands that look like HTML stay text', async (t) => {
  const markup = '<img src=x onerror="document.title=1"><script>document.title=2</script>&amp;';
  const { view, call, run, sees, screenshot } = await openView(t);
  await call('create_shell', { name: '<b>name</b>' });
  await run(`mkdir '<i>dir'; cd '<i>dir'; echo '${markup}'; printf '\\e]8;;javascript:1\\e\\\\link\\e]8;;\\e\\\\\\n'`, { shellId: 'shell-1' });
  await sees('#directory', '<i>dir');
  await sees('#tabs', '<b>name</b>');
  await sees('#command', markup);
  await sees('#rows > div', new RegExp(`^${markup}$`));
  await screenshot('html');
  await view.getByRole('button', { name: 'Earlier output' }).click();
  await sees('#scrollback', `${markup}\nlink`);
  assert.equal(await view.locator('body :is(img, b, i, a), body > * script').count(), 0);
  assert.equal(await view.locator('body').evaluate(() => document.title), 'Terminal');
});
