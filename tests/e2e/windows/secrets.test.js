import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';

import { actor, inEachShell } from './shells.js';
import { has } from './support.js';

/** A value that only its variable's name gives away. */
const makeSecret = () => `x7Q${randomBytes(12).toString('hex')}`;

const inherited = makeSecret();
const placeholder = '[redacted HARBOUR_TOKEN]';

inEachShell(
  (row, it) => {
    it("A secret from the server's environment is replaced", async (shell) => {
      const result = await shell.prints(row.get('HARBOUR_TOKEN'), `${placeholder}\n`);
      assert.ok(!JSON.stringify(result).includes(inherited));
      await shell.prints(actor('variable HARBOUR_TOKEN'), `${placeholder}\n`);
      await shell.prints(actor('variable HARBOUR_TOKEN'), /^\[redacted HARBOUR_TOKEN\]\r?\n$/, { tty: false });
    });

    it('A secret in the text of a command is replaced', async (shell) => {
      const command = `${row.set('PILOT_PASSWORD', makeSecret())}\n${row.get('PILOT_PASSWORD')}`;
      await shell.prints(command, '[redacted PILOT_PASSWORD]\n');
    });

    it('A secret that a command has read into a variable is replaced', async (shell) => {
      shell.folder.write('value', `${makeSecret()}\r\n`);
      const command = `${row.load('CARGO_SECRET', 'value')}\n${row.get('CARGO_SECRET')}`;
      await shell.prints(command, '[redacted CARGO_SECRET]\n');
    });

    it('A secret that crosses the right margin is replaced', async (shell) => {
      for (const column of [180, 190, 199]) {
        const before = '.'.repeat(column);
        shell.folder.write('text', `${before}${inherited} end\n`);
        await shell.prints(actor('show text'), `${before}${placeholder} end\n`);
      }
    });

    it('A placeholder turns back in a command and in a file', async (shell) => {
      shell.folder.write('old.env', `HARBOUR_TOKEN=${inherited}\r\n`);
      const { content } = await shell.call('read_file', { path: 'old.env' });
      assert.equal(content, `HARBOUR_TOKEN=${placeholder}\r\n`);
      has(await shell.call('write_file', { path: 'new.env', content }), { created: true });
      assert.deepEqual(shell.folder.read('new.env'), shell.folder.read('old.env'));

      await shell.prints(row.touch(placeholder), '');
      assert.ok(shell.folder.has(inherited), `The folder has only ${shell.folder.list()}.`);
    });
  },
  { env: { HARBOUR_TOKEN: inherited } },
);
