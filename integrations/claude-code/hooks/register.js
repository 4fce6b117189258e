// The plugin's entry: which module answers which of Claude Code's events.

import { runBash } from './bash.js';
import { noteRoot } from './confinement.js';
import { describeBash, describeServer } from './descriptions.js';
import { followUp } from './follow-up.js';
import { holdExit, releaseExit } from './headless.js';
import { drawPane, offerPane, openPane, stopPane } from './pane.js';
import { checkServerTool, offerServerTool } from './rules.js';
import { closeShells, closeSpentShells } from './shells.js';

/** @import { On } from 'claude-code' */

const serverTools = /^mcp__plugin_shell-registry_shells__/;

/** @param {On} on */
export function register(on) {
  // Claude Code skips a hook that fails, and then runs the call itself. A command must never run a second time.
  on('tool.run', { tool: 'Bash' }, runBash).catch((_$, e, next) =>
    next.called ? next(e) : { deny: `The terminal failed, and the command may have run: ${next.error.message}` },
  );
  on('tool.run', { tool: serverTools }, followUp).catch((_$, e, next) =>
    next.called ? next(e) : { deny: next.error.message?.replace(/^Error: /, '') ?? 'The terminal did not answer.' },
  );
  on('tool.check', { tool: serverTools }, checkServerTool).catch(() => ({
    decision: 'deny',
    reason: "The user's rules could not be checked.",
  }));
  on('tool.offer', { tool: serverTools }, offerServerTool);
  on('tool.describe', { tool: 'Bash' }, describeBash);
  on('prompt.attachment', { type: 'mcp_instructions_delta' }, describeServer);

  on('command.run', { command: 'terminal' }, openPane);
  on('ui.render', { component: 'Pane', requestId: 'terminal' }, drawPane);
  on('ui.close', { id: 'terminal' }, stopPane);

  on('session.start', async ($, e, next) => {
    await noteRoot($);
    await offerPane($);
    return next(e);
  });
  on('turn.start', ($, e, next) => {
    if (!e.agentId) releaseExit($);
    return next(e);
  });
  on('turn.complete', async ($, e, next) => {
    const { agentId } = e;
    // A program may take seconds to save, which the next turn needn't wait for.
    $.clock.after(0, () => (agentId ? closeShells($, (shell) => shell.agentId === agentId) : closeSpentShells($)));
    if (!agentId) await holdExit($);
    return next(e);
  });
  on('session.end', async ($, e, next) => {
    releaseExit($);
    await closeShells($, () => true);
    return next(e);
  });
}
