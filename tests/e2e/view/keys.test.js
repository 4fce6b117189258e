// What the person does in the view.

import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { eventually, openView } from './fixture.js';

for (const stateless of [false, true]) {
  test(`a question is answered, ${stateless ? 'without' : 'after'} a handshake`, async (t) => {
    const { view, page, run, sees, ending, screenshot } = await openView(t, { stateless });
    await run('read -rp "Name of the release? " name; echo "${#name} characters"');
    await sees('#status', 'Waiting for input');
    await view.locator('#screen').click();
    await page.keyboard.type('Plum tarx');
    await page.keyboard.press('Backspace');
    await page.keyboard.insertText('té');
    await sees('#rows', 'release? Plum tarté');
    const [text, cursor] = [await view.locator('#rows span').last().boundingBox(), await view.locator('#cursor').boundingBox()];
    assert.ok(text && cursor && Math.abs(text.x + text.width - cursor.x) < 1 && text.y === cursor.y);
    await screenshot('question');
    await page.keyboard.press('Enter');
    const { output } = await ending();
    assert.match(output, /10 characters/);
    assert.doesNotMatch(output, /Plum/);
    await sees('#status', 'Idle');
    await page.keyboard.type('x');
    await sees('#hint', 'No command is running');
  });
}

test('a file is edited in vim', async (t) => {
  const { view, page, home, run, sees, ending, screenshot } = await openView(t);
  writeFileSync(join(home, 'jam.py'), 'def jam(plums):\n    """Boil them."""\n    return plums * 2\n');
  await run('vim -u DEFAULTS -c "set number" jam.py');
  await sees('#rows', 'Boil them');
  await view.locator('#screen').click();
  for (const key of ['ArrowDown', 'ArrowDown', 'End', 'Control+a', 'o']) await page.keyboard.press(key);
  await view.locator('#keys').evaluate((field) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', '# one\r\n# two');
    field.dispatchEvent(new ClipboardEvent('paste', { clipboardData }));
  });
  await sees('#rows', '# two');
  await screenshot('vim');
  await page.keyboard.press('Escape');
  await page.keyboard.type(':wq\n');
  assert.equal((await ending()).exitCode, 0);
  assert.equal(readFileSync(join(home, 'jam.py'), 'utf8'), 'def jam(plums):\n    """Boil them."""\n    return plums * 3\n# one\n# two\n');
  await view.locator('#rows', { hasText: 'Boil them' }).waitFor({ state: 'hidden' });
});

test('with the keyboard alone: a tab is chosen, keys are typed, output is read and a command is stopped', async (t) => {
  const { view, page, run, sees, ending } = await openView(t);
  await run('seq 300; cat');
  await sees('#rows', '300');
  await run('echo elsewhere');
  await sees('#rows', 'elsewhere');
  const press = async (/** @type {string[]} */ ...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const hasFocus = (/** @type {string} */ selector) => view.locator(`${selector}:focus`).waitFor();
  await page.getByRole('button', { name: 'Change the theme' }).focus();
  await press('Tab', 'ArrowLeft');
  await sees('#command', 'seq 300; cat');
  await hasFocus('#tab-shell-1');
  await press('Tab', 'Tab', 'Tab', 'Tab', 'Tab');
  await hasFocus('#keys');
  await press('a', 'Tab', 'b', 'Enter');
  await sees('#rows', /(a\s+b\s*){2}/);

  await eventually(async () => {
    await press('Shift+PageUp');
    return view.locator('#scrollback').isVisible();
  });
  await hasFocus('#scrollback');
  await sees('#scrollback', '1\n2\n3\n');
  await press('Escape');
  await hasFocus('#keys');
  await press('Shift+Tab');
  await hasFocus('#stop');
  await press('Enter');
  const { status, notes } = await ending();
  assert.equal(status, 'interrupted');
  assert.match(String(notes), /The user stopped this command/);
  await sees('#rows', '[interrupted]');
});

test('at a hidden prompt no key leaves the page, and the dialog takes the answer', async (t) => {
  const askpass = 'until [ -e ~/go ]; do sleep 0.05; done; echo made-up-pw';
  const { view, page, home, host, run, sees, ending, screenshot } = await openView(t, { askpass });
  await run('read -rsp "Vault password: " p; echo; echo "length ${#p}"');
  await sees('#notice', 'hides what is typed');
  await view.locator('#screen').click();
  await page.keyboard.type('oops\n');
  await sees('#hint', 'Nothing was typed');
  await screenshot('password');
  await view.getByRole('button', { name: 'Answer in a dialog' }).click();
  await sees('#notice', 'A dialog is open');
  writeFileSync(join(home, 'go'), '');
  assert.match((await ending()).output, /length 10/);
  assert.deepEqual(host.viewCalls.filter(({ name }) => name === 'view_keys'), []);
});

test('without a dialog, a hidden prompt names attach', async (t) => {
  const { run, sees } = await openView(t);
  await run('read -rsp "Password: " p');
  await sees('#notice code', /shell-registry attach \d+:shell-1$/);
});
