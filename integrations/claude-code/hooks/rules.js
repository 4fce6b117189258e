// Keeps the server's own tools from being a way around the user's rules and Claude Code's guards.

import { isConfined } from './confinement.js';
import { followUpNamed } from './follow-up.js';

/** @import { Check, Hook, Verdict } from 'claude-code' */

/** @type {Hook<{ tool: string }, { isOffered: boolean }>} */
export async function offerServerTool(_$, e, next) {
  return followUpNamed(e.tool) ? next(e) : { isOffered: false };
}

/** @type {Hook<Check, Verdict>} */
export async function checkServerTool($, e, next) {
  if (next.origin.plugin === $.plugin.name) return next(e);
  const name = followUpNamed(e.tool);
  if (!name) return { decision: 'deny', reason: 'Use Bash, which runs in these shells.' };

  const verdict = await next(e);
  // Without a rule or a hook behind it, this is only the question that any MCP tool gets.
  const isStockQuestion = verdict.decision === 'ask' && !verdict.rule && !verdict.hook && !verdict.plugin && !e.ceiling;
  // Reading or stopping a command needs no more approval than starting it had.
  if (name !== 'send_input_to_shell') return isStockQuestion ? { decision: 'allow' } : verdict;
  if (verdict.decision === 'deny') return verdict;
  if (await isConfined($)) return { decision: 'deny', reason: 'That command runs outside your sandbox or worktree.' };

  // The program may be a shell, so what is typed is held to the rules for a command.
  const command = typedText(e.input) || ':';
  const { decision, reason, rule = '' } = await $.tool.check({ tool: 'Bash', input: { command } });
  if (decision === 'deny' || (decision === 'ask' && rule)) return { decision, reason };
  // Skip the question only if all of Bash is allowed. A narrower rule allows one command, and says nothing of what the
  // same words mean to another program.
  const isAllBashAllowed = decision === 'allow' && /^Bash(\(\*\))?$/.test(rule);
  return isStockQuestion && isAllBashAllowed ? { decision: 'allow' } : verdict;
}

/** @param {Check['input']} input */
function typedText({ input, includeNewline, keys }) {
  const pressed = [keys ?? []]
    .flat()
    .map(String)
    .map((key) => {
      if (/^type:/i.test(key)) return key.slice('type:'.length);
      if (/^space$/i.test(key)) return ' ';
      return key.length === 1 ? key : '\n';
    });
  return [input ?? '', String(includeNewline) === 'false' ? '' : '\n', ...pressed].join('').trim();
}
