import assert from 'node:assert/strict';
import { setTimeout as delay } from 'node:timers/promises';

export const limitMs = 90_000;

/**
 * @param {() => unknown} holds
 * @param {() => string | Promise<string>} explain
 */
export async function eventually(holds, explain) {
  const deadline = Date.now() + limitMs;
  while (!(await holds())) {
    if (Date.now() > deadline) assert.fail(await explain());
    await delay(50);
  }
}
