// A real server in a scratch home, its host, and a browser tab that shows the view.

import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after } from 'node:test';

import { chromium } from 'playwright-core';

import { startHost } from './host.js';

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium' });
after(() => browser.close());

/**
 * @param {import('node:test').TestContext} t
 * @param {{options?: string[], askpass?: string, stateless?: boolean, width?: number, before?: string[]}} setting
 *   `askpass` is the dialog's shell script, and `before` has commands that run before the view is opened.
 */
export async function openView(t, { options = [], askpass, stateless, width = 900, before = [] } = {}) {
  const home = mkdtempSync(join(tmpdir(), 'view-'));
  if (askpass) writeFileSync(join(home, 'askpass'), `#!/bin/sh\n${askpass}\n`, { mode: 0o755 });
  const args = ['--no-rc', '--shell', 'bash', ...options, ...(askpass ? ['--askpass', '~/askpass'] : [])];
  const env = { HOME: home, PATH: '/usr/bin:/bin', LANG: 'C.UTF-8' };
  const host = await startHost({ command: String(process.env.SERVER), args, cwd: home, env }, { stateless });
  const page = await browser.newPage({ viewport: { width, height: 640 } });
  page.setDefaultTimeout(30_000);
  /** Script errors, and whatever the content security policy has refused. @type {string[]} */
  const errors = [];
  page.on('pageerror', (error) => errors.push(String(error)));
  page.on('console', (message) => /Content Security Policy/.test(message.text()) && errors.push(message.text()));
  t.after(async () => {
    await page.close();
    await host.close();
    rmSync(home, { recursive: true });
    assert.deepEqual(errors, []);
  });

  /** As the model. @param {string} name @param {Record<string, unknown>} toolArgs @returns {Promise<any>} */
  async function call(name, toolArgs = {}) {
    const result = await host.callAs('model', { name, arguments: toolArgs });
    assert.ok(!result.isError, JSON.stringify(result));
    return result.structuredContent ?? result;
  }
  /** @param {string} command @param {object} more */
  const run = (command, more = {}) => call('execute_shell_command', { command, ...more });
  for (const command of before) await run(command);
  await page.goto(host.url);
  const view = page.frameLocator('iframe >> nth=0');

  return {
    home,
    host,
    page,
    view,
    call,
    run,
    /** Waits until that part of the view has the text. @param {string} selector @param {string | RegExp} hasText */
    sees: (selector, hasText) => view.locator(selector).filter({ hasText }).first().waitFor(),
    /** Waits for the end of the first shell's command, and gives the model's result. */
    async ending() {
      await eventually(async () => (await call('list_active_shells')).shells[0].status === 'idle');
      return call('read_shell_output', { shellId: 'shell-1' });
    },
    /** @param {string} name */
    async screenshot(name) {
      if (!process.env.SCREENSHOTS) return;
      mkdirSync(process.env.SCREENSHOTS, { recursive: true });
      await page.locator('iframe').first().screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
    },
  };
}

/** @param {() => unknown} holds */
export async function eventually(holds) {
  for (const deadline = Date.now() + 30_000; !(await holds()); await new Promise((resolve) => setTimeout(resolve, 20)))
    assert.ok(Date.now() < deadline, `It never held: ${holds}`);
}
