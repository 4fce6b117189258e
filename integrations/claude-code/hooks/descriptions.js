// Corrects what Claude Code and the server tell the model about their tools.

import { isSandboxed } from './confinement.js';
import { toolPrefix } from './report.js';

/** @import { Hook } from 'claude-code' */

/** The built-in's statements that don't hold in a terminal. Their wording depends on the model. */
const untrue = [
  /Shell state (\(env vars, functions\) )?does not persist[.;] /,
  / With (it|`run_in_background`)[^.]* how long the command may run in the background[^.]*\./,
];

const terminal = `# The terminal
Commands run in a terminal that lasts. Where this differs from the above, this holds.
- Variables, functions and an activated environment carry over to your next command.
- A command that asks for input returns at once. Answer it with ${toolPrefix}send_input_to_shell, which also \
drives a REPL or a full-screen program.
- \`timeout\` ends the wait, not the command. You are told when a command that is left running ends or asks, as with \
\`run_in_background\`. Meanwhile your other commands run in a copy of its shell.
- Long output is cut but kept. Page or search it with ${toolPrefix}read_shell_output.
- A secret in output appears as [redacted NAME]. That turns back into its value in Bash, but not in Write or Edit.
In an isolated worktree or under the sandbox there is no terminal, and variables and functions don't carry over.`;

/** @type {Hook<{ description: string }, { description: string }>} */
export async function describeBash($, e, next) {
  const described = await next(e);
  if (await isSandboxed($)) return described;
  const corrected = untrue.reduce((text, statement) => text.replace(statement, ''), described.description);
  return { ...described, description: `${corrected}\n\n${terminal}` };
}

/**
 * Replaces the start of the server's instructions, which recommends a tool that the model doesn't have here.
 * @type {Hook<{ text: string }, { text: string | null }>}
 */
export async function describeServer(_$, e, next) {
  const { text } = await next(e);
  const advice = /(## plugin:shell-registry:shells\n)Persistent shells.*?what to call next\./s;
  return { text: text && text.replace(advice, '$1These tools read, answer and stop the commands that Bash starts.') };
}
