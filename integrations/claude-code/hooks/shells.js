// Which shell gets a command, and when a shell is closed. Each agent has a current shell, which holds its state.

import { keepNews } from './notes.js';
import { call, messageOf } from './server.js';

/** @import { Engine } from 'claude-code' */
/** @import { Listed, Result } from './server.js' */

/**
 * @typedef {object} Shell
 * @property {string} id
 * @property {number} pid Tells it from a shell with the same id in a restarted server.
 * @property {string | undefined} agentId None for the main agent.
 * @property {number} users The calls and watches that need it to stay open.
 * @property {boolean} hasJobs Whether a command has left an `&` job, which closing it would end.
 * @property {string} command The latest.
 * @property {string} startedIn That command's directory.
 * @property {boolean} [isClosed] By the plugin, as opposed to being lost with the server.
 */
/** @typedef {{ shell: Shell, notes: string[], release: () => void }} Lease */

/** How long a call waits for a parallel call to leave the current shell, before it takes a copy. */
const queueMs = 1000;

/** The least recently used comes first. @type {Set<Shell>} */
const shells = new Set();
/** @type {Map<string | undefined, Shell>} */
const current = new Map();
/**
 * For each agent whose current shell is in use, a promise that the call there ends.
 * @type {Map<string | undefined, Promise<void>>}
 */
const turns = new Map();

export const openShells = () => [...shells];

/** @param {string | undefined} agentId */
export const currentShell = (agentId) => current.get(agentId);

/** @param {unknown} error */
export const isAtLimit = (error) => messageOf(error).startsWith('Maximum number of shells');

/**
 * A shell that is ready for a command. No command has been sent if this throws.
 * @param {Engine} $
 * @param {{ agentId?: string, command: string, cwd: string, isBackground: boolean }} request
 * @returns {Promise<Lease>}
 */
export async function leaseShell($, { agentId, command, cwd, isBackground }) {
  const endTurn = isBackground ? undefined : await takeTurn($, agentId);
  try {
    const hadShell = current.has(agentId);
    const listed = await listShells($);
    const own = current.get(agentId);
    const notes = hadShell && !own ? ['The last shell has gone, with its variables and functions.'] : [];
    const isReady = endTurn && own && listed.find(({ shellId }) => shellId === own.id)?.status === 'idle';
    const shell = isReady ? own : await openShell($, agentId, cwd, notes);
    if (endTurn) current.set(agentId, shell);
    if (endTurn && own && !isReady)
      notes.push(`This ran in ${shell.id}, which has ${own.id}'s state but not its jobs.`);
    if (!endTurn && !isBackground) notes.push('This ran beside another call, so what it changed in its shell is lost.');

    shell.command = command;
    shell.startedIn = cwd;
    shell.users += 1;
    shells.delete(shell);
    shells.add(shell);
    const release = () => {
      shell.users -= 1;
      endTurn?.();
    };
    return { shell, notes, release };
  } catch (error) {
    endTurn?.();
    throw error;
  }
}

/** @param {Result} result */
export function noticeJobs({ shellId, notes = [] }) {
  const shell = openShells().find(({ id }) => id === shellId);
  if (shell && notes.some((note) => /^It left .*jobs? running/.test(note))) shell.hasJobs = true;
}

/**
 * Closes the shells whose work is done. Call this only when a turn ends, since until then the model may read their
 * output.
 * @param {Engine} $
 */
export function closeSpentShells($) {
  return closeShells($, (shell) => isSpent(shell) && !shell.hasJobs);
}

/**
 * @param {Engine} $
 * @param {(shell: Shell) => boolean} isChosen
 */
export async function closeShells($, isChosen) {
  const chosen = openShells().filter(isChosen);
  if (chosen.length === 0) return;
  for (const shell of chosen) {
    shell.isClosed = true;
    forget(shell);
  }
  // A server that is down has no shells left to close.
  const { shells: listed } = await call($, 'list_active_shells', {}).catch(() => ({ shells: [] }));
  const closing = chosen.filter((shell) => isListed(shell, listed));
  await Promise.allSettled(closing.map(({ id }) => call($, 'close_shell', { shellId: id })));
}

/**
 * Waits for the agent's current shell, and returns the function that gives it up. Returns nothing if another call keeps
 * the shell for too long.
 * @param {Engine} $
 * @param {string | undefined} agentId
 */
async function takeTurn($, agentId) {
  if (turns.has(agentId)) {
    const tooLong = $.clock.sleep(queueMs).then(
      () => true,
      () => true,
    );
    while (turns.has(agentId)) if (await Promise.race([turns.get(agentId), tooLong])) return undefined;
  }
  let end = () => {};
  turns.set(agentId, new Promise((resolve) => (end = resolve)));
  return () => {
    turns.delete(agentId);
    end();
  };
}

/**
 * Lists the server's shells, and forgets those that it no longer has.
 * @param {Engine} $
 */
async function listShells($) {
  // Judge only the shells that are known now. One that a parallel call opens meanwhile may be missing from the answer.
  const known = openShells();
  const { shells: listed, notes } = await call($, 'list_active_shells', {});
  keepNews(notes);
  known.filter((shell) => !isListed(shell, listed)).forEach(forget);
  return listed;
}

/**
 * Opens a copy of the agent's current shell. A subagent's first shell is a copy of the main agent's.
 * @param {Engine} $
 * @param {string | undefined} agentId
 * @param {string} cwd
 * @param {string[]} notes Gets what the model should know about it.
 * @returns {Promise<Shell>}
 */
async function openShell($, agentId, cwd, notes) {
  const from = (current.get(agentId) ?? current.get(undefined))?.id;
  try {
    // Models expect of Bash that git opens no editor, as in `git rebase --continue`.
    const opened = await call($, 'create_shell', { from, cwd, env: from ? [] : ['GIT_EDITOR=true'] });
    notes.push(...(opened.notes ?? []));
    return { id: opened.shellId, pid: opened.pid, agentId, users: 0, hasJobs: false, command: '', startedIn: cwd };
  } catch (error) {
    const spent = openShells().filter(isSpent);
    const oldest = spent.find((shell) => !shell.hasJobs) ?? spent[0];
    if (!isAtLimit(error) || !oldest) throw error;
    if (oldest.hasJobs) notes.push(`To make room, ${oldest.id} was closed, with any jobs that still ran in it.`);
    await closeShells($, (shell) => shell === oldest);
    return openShell($, agentId, cwd, notes);
  }
}

/** @param {Shell} shell */
function isSpent(shell) {
  return shell.users === 0 && current.get(shell.agentId) !== shell;
}

/**
 * @param {Shell} shell
 * @param {Listed[]} listed
 */
function isListed(shell, listed) {
  return listed.some(({ shellId, pid }) => shellId === shell.id && pid === shell.pid);
}

/** @param {Shell} shell */
function forget(shell) {
  shells.delete(shell);
  if (current.get(shell.agentId) === shell) current.delete(shell.agentId);
}
