// Wakes the model when a command that has outlived its call ends or asks.

import { lostText, wakeText } from './report.js';
import { hasEnded } from './server.js';
import { noticeJobs } from './shells.js';
import { maxWaitSeconds, peek } from './wait.js';

/** @import { Engine } from 'claude-code' */
/** @import { Result } from './server.js' */
/** @import { Shell } from './shells.js' */

/**
 * @typedef {object} Watch
 * @property {Shell} shell
 * @property {string} command
 * @property {Result} told The latest that the model knows.
 * @property {number} questions How often a question has woken the model since it last typed.
 * @property {number} awaitedUntil When a headless run stops waiting for it.
 */

/**
 * How often one command's questions may wake the model. A dev server that listens for keys seems to ask anew whenever
 * it has printed.
 */
const maxQuestions = 3;
/** How long Claude Code lets its own background commands run by default. */
const defaultPatienceMs = 600_000;

/** At most one for each shell's running command. @type {Set<Watch>} */
const watches = new Set();
/**
 * The model's own calls about commands that are in flight. Their results may tell it what a watch was about to.
 * @type {Set<Promise<unknown>>}
 */
const visits = new Set();

/**
 * @param {Engine} $
 * @param {Shell} shell
 * @param {Result} told
 * @param {number} patienceMs
 */
export function watch($, shell, told, patienceMs = defaultPatienceMs) {
  const watched = { shell, command: shell.command, told, questions: 0, awaitedUntil: Date.now() + patienceMs };
  watches.add(watched);
  shell.users += 1;
  // Follow from a timer, since a timer's calls can go on after the hook that has set it has returned.
  $.clock.after(0, async () => {
    try {
      await follow($, watched);
    } catch {
      await wake($, watched, lostText(watched.command));
    } finally {
      watches.delete(watched);
      shell.users -= 1;
    }
  });
}

/**
 * Keeps the watches from repeating what a call of the model's own tells it.
 * @param {Promise<Result>} calling
 * @param {boolean} hasTyped
 */
export async function visit(calling, hasTyped) {
  const noted = calling.then((result) => {
    for (const watched of watches) {
      if (watched.told.shellId !== result.shellId || watched.told.commandId !== result.commandId) continue;
      watched.told = result;
      if (hasTyped) watched.questions = 0;
    }
    return result;
  });
  visits.add(noted);
  return noted.finally(() => visits.delete(noted));
}

/** The main agent's commands that are at work, as far as the model knows. */
export function awaitedWork() {
  return [...watches].filter(({ shell, told }) => !shell.agentId && told.status === 'running');
}

/**
 * Follows the command until it ends, and wakes the model at its end and at each new question.
 * @param {Engine} $
 * @param {Watch} watched
 */
async function follow($, watched) {
  // Wait only briefly in a headless run, which can't exit until the call in flight has returned.
  const timeoutSeconds = (await $.session.surfaces()).length > 0 ? maxWaitSeconds : 1;
  while (!hasEnded(watched.told)) {
    let result = await peek($, watched.told, { timeoutSeconds });
    if (visits.size > 0 && isNews(watched, result)) {
      await Promise.allSettled(visits);
      result = await peek($, watched.told, {});
    }
    noticeJobs(result);
    if (!isNews(watched, result)) continue;
    watched.questions += 1;
    const { told } = watched;
    await wake($, watched, wakeText(watched.command, result));
    // The wake may have been queued for long, and the model may have learned something newer meanwhile.
    if (watched.told === told) watched.told = result;
  }
}

/**
 * @param {Watch} watched
 * @param {Result} result
 */
function isNews({ told, questions }, result) {
  if (hasEnded(told) || result.status === 'running') return false;
  return hasEnded(result) || (result.prompt !== told.prompt && questions < maxQuestions);
}

/**
 * @param {Engine} $
 * @param {Watch} watched
 * @param {string} text
 */
async function wake($, { shell }, text) {
  // The plugin has closed the shell because its conversation is over, as after /clear, so nobody is left to wake.
  if (shell.isClosed) return;
  const { agentId } = shell;
  const waking = agentId
    ? $.session.append({ agentId, message: { type: 'user', content: [{ type: 'text', text }] } })
    : $.prompt.submit({ text, wait: false });
  await waking.catch((error) => $.ui.log(`The model could not be woken: ${error}`));
}
