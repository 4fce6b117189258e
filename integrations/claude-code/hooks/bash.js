// Runs the model's Bash call in a terminal. Claude Code has already checked it against the user's rules.

import { isConfined } from './confinement.js';
import { followDirectory, leaveMissingDirectory } from './directory.js';
import { bashAnswer } from './report.js';
import { call, hasEnded, maxOutputChars, messageOf } from './server.js';
import { serverGuards } from './server-guards.js';
import { currentShell, isAtLimit, leaseShell, noticeJobs, openShells } from './shells.js';
import { awaitCommand } from './wait.js';
import { watch } from './watch.js';

/** @import { Answer, BashCall, Engine, Hook, Next } from 'claude-code' */
/** @import { Lease } from './shells.js' */

// The limits of Claude Code's own Bash, which its schema states.
const defaultTimeoutMs = 120_000;
const maxTimeoutMs = 600_000;

/** @type {Hook<BashCall, Answer>} */
export async function runBash($, e, next) {
  // Only the model's calls are taken over. A plugin that calls Bash, as this one does for `cd`, means the built-in
  // shell.
  if (next.origin.plugin !== 'engine') return next(e);
  if (await isConfined($)) return runBuiltIn(e, next, "Claude Code's sandbox or an isolated worktree is in use.");

  const cwd = await $.session.cwd();
  if (!(await $.fs.exists(cwd))) {
    return e.agentId ? runBuiltIn(e, next, 'The directory is gone.') : { deny: await leaveMissingDirectory($, cwd) };
  }

  let lease;
  try {
    lease = await leaseShell($, { agentId: e.agentId, command: e.command, cwd, isBackground: !!e.run_in_background });
  } catch (error) {
    return runWithoutShell(e, next, error);
  }
  try {
    return await runInShell($, e, lease, cwd, next.signal);
  } catch (error) {
    const message = messageOf(error);
    if (/nothing ran/i.test(message)) return { deny: message };
    return { deny: `The terminal failed. The command may have run, so check before you repeat it.\n${message}` };
  } finally {
    lease.release();
  }
}

/**
 * @param {Engine} $
 * @param {BashCall} e
 * @param {Lease} lease
 * @param {string} cwd Where Claude Code has judged the command to start.
 * @param {AbortSignal} signal
 */
async function runInShell($, e, { shell, notes }, cwd, signal) {
  const shellId = shell.id;
  const timeoutMs = e.run_in_background ? 0 : await timeoutOf($, e);
  signal.throwIfAborted();
  // After Esc, Claude Code cancels this hook's calls, but not those of a timer.
  const stop = () => $.clock.after(0, () => call($, 'interrupt_shell', { shellId }).catch(() => {}));
  signal.addEventListener('abort', stop);
  let result;
  try {
    const args = { shellId, command: e.command, cwd, background: true, maxOutputChars };
    result = await awaitCommand($, await call($, 'execute_shell_command', args), timeoutMs, signal);
    signal.throwIfAborted();
  } finally {
    signal.removeEventListener('abort', stop);
  }

  noticeJobs(result);
  if (!hasEnded(result)) watch($, shell, result, e.run_in_background ? e.timeout : undefined);
  notes.push(...(await followDirectory($, e.agentId, result)));
  if (result.status === 'running' && !e.run_in_background) notes.push(`The wait ended after ${timeoutMs / 1000} s.`);
  return bashAnswer(e, result, notes);
}

/**
 * No shell could be had, so nothing has run yet and the built-in may take over.
 * @param {BashCall} e
 * @param {Next<BashCall, Answer>} next
 * @param {unknown} error
 * @returns {Promise<Answer>}
 */
async function runWithoutShell(e, next, error) {
  // Refuse rather than use the built-in shell: the command may need the agent's state, which a later try can still
  // have.
  if (isAtLimit(error) && currentShell(e.agentId)) {
    const taken = openShells().map(({ id, command }) => `${id}: ${JSON.stringify(command.slice(0, 80))}`);
    return {
      deny: ['Nothing ran: all shells are taken. Wait, or end a command with interrupt_shell.', ...taken].join('\n'),
    };
  }
  const cause = messageOf(error).split('\n')[0];
  const answer = await runBuiltIn(e, next, cause);
  if (answer.deny !== undefined) return answer;
  const note =
    'No terminal was available, so this ran in the built-in shell, without the variables and functions of earlier ' +
    `commands. The cause: ${cause}`;
  return { ...answer, context: [...(answer.context ?? []), note] };
}

/**
 * Leaves the command to Claude Code's own shell, unless that would take it past a guard of the server's.
 * @param {BashCall} e
 * @param {Next<BashCall, Answer>} next
 * @param {string} cause Why no terminal can be used.
 * @returns {Promise<Answer>}
 */
async function runBuiltIn(e, next, cause) {
  if (serverGuards.length === 0) return next(e);
  return { deny: `Nothing ran. ${cause} The built-in shell is not used, since it lacks ${serverGuards.join(', ')}.` };
}

/**
 * @param {Engine} $
 * @param {BashCall} e
 */
async function timeoutOf($, e) {
  const usual = Number(await $.env.get('BASH_DEFAULT_TIMEOUT_MS')) || defaultTimeoutMs;
  const most = Number(await $.env.get('BASH_MAX_TIMEOUT_MS')) || maxTimeoutMs;
  return Math.min(e.timeout || usual, Math.max(most, usual));
}
