// However a shell or the server ends, nothing of it is left.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';

import { underWine } from './platform.js';
import { actor, cmd, rows, withServerFor } from './shells.js';
import { eventually, has, idIn, mentions, watch } from './support.js';

/** @typedef {import('./support.js').Server} Server */

/** @param {Server} server */
const serverFolders = (server) => server.temp.list().filter((name) => name.startsWith('shell-registry'));

for (const row of rows) {
  /**
   * Gives shell-1 a job and a running program, each with a child, and watches all five processes.
   * @param {Server} server
   */
  const populate = async (server) => {
    has(await server.run(row.startJob('family job')), { shellId: 'shell-1', status: 'completed' });
    has(await server.run(actor('family program'), { background: true }), { shellId: 'shell-1', status: 'running' });
    const [{ pid }] = await server.shells();
    return watch(pid, ...(await server.workspace.ids('job')), ...(await server.workspace.ids('program')));
  };

  /**
   * @param {string} title
   * @param {(server: Server) => Promise<void>} body
   */
  const it = (title, body) => test(`${title} (${row.type})`, () => withServerFor(row, {}, body));

  /**
   * @param {string} title
   * @param {(server: Server) => Promise<void>} end
   */
  const leavesNothing = (title, end) =>
    it(title, async (server) => {
      const busy = await populate(server);
      const idle = watch((await server.call('create_shell')).pid);
      assert.notDeepEqual(serverFolders(server), []);
      await end(server);
      await busy.ended();
      await idle.ended();
      await eventually("the server's folder has gone", () => serverFolders(server).length === 0);
    });

  describe(row.type, () => {
    it("Closing a shell ends its processes, and no other shell's", async (server) => {
      const closed = await populate(server);
      const { shellId, pid } = await server.call('create_shell');
      const other = watch(pid);
      has(await server.call('close_shell', { shellId: 'shell-1' }), { shellId: 'shell-1' });
      await closed.ended();
      other.assertRunning();
      has(await server.run(row.echo('afloat'), { shellId }), { output: 'afloat\n' });
      mentions(await server.refusal('close_shell', { shellId: 'shell-1' }), 'shell-1', 'not found');
    });

    it('Closing a shell ends a program that ignores Ctrl-C', async (server) => {
      const begun = has(await server.run(actor('stubborn'), { waitFor: 'begun \\d+' }), { matched: true });
      const program = watch(idIn(begun));
      await server.call('close_shell', { shellId: 'shell-1' });
      await program.ended();
    });

    // Wine's start /b lets Ctrl-C through, and Windows' does not.
    if (row !== cmd || underWine) {
      it("Closing a shell lets an earlier command's job save", async (server) => {
        has(await server.run(row.startJob('saver')), { status: 'completed' });
        await eventually('the job is ready', () => server.workspace.has('ready'));
        await server.call('close_shell', { shellId: 'shell-1' });
        assert.deepEqual(server.workspace.list(), ['saved']);
      });
    }

    leavesNothing('Nothing is left after the end of input', async (server) => {
      assert.equal(await server.closeInput(), 0);
    });

    leavesNothing('Nothing is left after the server is killed', (server) => server.kill());
  });
}
