// Claude Code judges a command's relative paths from the directory that it believes the shell to be in. So every
// command starts there, and a `cd` lasts only by being repeated in the built-in shell, which also decides whether the
// user's working directories allow it.

import { hasEnded } from './server.js';
import { currentShell } from './shells.js';

/** @import { Engine } from 'claude-code' */
/** @import { Result } from './server.js' */

/**
 * Returns a note if the next command won't start in the directory in which this one ended.
 * @param {Engine} $
 * @param {string | undefined} agentId
 * @param {Result} result
 */
export async function followDirectory($, agentId, result) {
  const shell = currentShell(agentId);
  if (!hasEnded(result) || shell?.id !== result.shellId || shell.startedIn === result.cwd) return [];
  // Don't follow if the session has moved since the command began, as it does into a worktree.
  if (shell.startedIn !== (await $.session.cwd())) return [];
  // A subagent's directory is fixed, and a `cd` that is made for it would move its parent.
  const hasMoved = !agentId && (await enter($, result.cwd));
  if (hasMoved) return [];
  return [`The next command starts in ${JSON.stringify(await $.session.cwd())} again.`];
}

/**
 * Returns the refusal of a command whose directory has been removed.
 * @param {Engine} $
 * @param {string} directory
 */
export async function leaveMissingDirectory($, directory) {
  await enter($, await $.session.root());
  const [gone, now] = [directory, await $.session.cwd()].map((path) => JSON.stringify(path));
  return `Nothing ran: the directory ${gone} is gone. The next command starts in ${now}.`;
}

/**
 * @param {Engine} $
 * @param {string} directory
 */
async function enter($, directory) {
  const command = `builtin cd -- '${directory.replaceAll("'", String.raw`'\''`)}'`;
  const answer = await $.tool.call({ tool: 'Bash', command }).catch(() => undefined);
  // Outside the working directories, the built-in goes back to the project and says so on stderr.
  return answer?.result?.stderr === '';
}
