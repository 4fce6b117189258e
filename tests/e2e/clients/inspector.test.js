import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

import { checkTools, inScratch, requireNode, structured } from './support.js';

requireNode(20);

const inspector = fileURLToPath(new URL('node_modules/.bin/mcp-inspector', import.meta.url));

for (const era of ['legacy', 'modern']) {
  test(`mcp-inspector --cli lists the tools and runs a command in the ${era} era`, () =>
    inScratch([], async ({ command, cwd, env }) => {
      /** @param {string[]} args */
      const inspect = async (...args) => {
        const { stdout } = await promisify(execFile)(
          inspector,
          ['--cli', command, '--', '--protocol-era', era, '--format', 'json', ...args],
          { cwd, env: { ...env, MCP_INSPECTOR_SECRET_STORE: 'memory' } },
        );
        return JSON.parse(stdout).result;
      };
      checkTools((await inspect('--method', 'tools/list', '--strict')).tools);
      const args = JSON.stringify({ command: 'echo $((6 * 7))' });
      const result = await inspect('--method', 'tools/call', '--tool-name', 'execute_shell_command', '--tool-args-json', args);
      assert.equal(structured(result).output, '42\n');
    }));
}
