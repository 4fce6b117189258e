// `claude -p` exits after the model's answer, unless a background command of the built-in shell still runs. So while
// our commands are at work, a background `sleep` there stands in for them, and Claude Code's own rules for such a wait
// apply.

import { awaitedWork } from './watch.js';

/** @import { Engine, Timer } from 'claude-code' */

/** Claude Code's limit for a background command. */
const maxStandInMs = 7_200_000;
/** The stand-in is stopped this long before it would end, since its end would wake the model. */
const marginMs = 60_000;

/** @type {{ taskId: Promise<string | undefined>, timer: Timer } | undefined} */
let standIn;

/**
 * Call this when a turn ends.
 * @param {Engine} $
 */
export async function holdExit($) {
  if ((await $.session.surfaces()).length > 0) return;
  const wantedMs = Math.max(0, ...awaitedWork().map(({ awaitedUntil }) => awaitedUntil - Date.now()));
  if (wantedMs === 0 || standIn) return;

  const timeout = Math.min(wantedMs + marginMs, maxStandInMs);
  const command = `sleep ${Math.floor(timeout / 1000)}`;
  const taskId = $.tool
    .call({ tool: 'Bash', command, description: 'Wait for the terminals', run_in_background: true, timeout })
    .then(
      ({ result }) => result?.backgroundTaskId,
      () => undefined,
    );
  standIn = { taskId, timer: $.clock.after(timeout - marginMs, () => releaseExit($)) };
  await taskId;
}

/** @param {Engine} $ */
export function releaseExit($) {
  if (!standIn) return;
  const { taskId, timer } = standIn;
  standIn = undefined;
  timer.cancel();
  $.clock.after(0, async () => {
    const task_id = await taskId;
    // The task is gone already if the session is ending.
    if (task_id) await $.tool.call({ tool: 'TaskStop', task_id }).catch(() => {});
  });
}
