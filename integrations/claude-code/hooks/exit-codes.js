// For some programs, such as grep, exit code 1 only means "no". Shown as an error, it sends a model looking for a
// fault.

/** @type {[RegExp, string][]} */
const meanings = [
  [/^(git grep|[ef]?grep|rg|pgrep)$/, 'nothing matched'],
  [/^(git diff|diff|cmp)$/, 'there are differences'],
  [/^(test|\[\[?)$/, 'the condition is false'],
];

/**
 * What exit code 1 means for this command. Nothing if it may be a failure.
 * @param {string} command
 * @param {string} output
 */
export function harmlessExit(command, output) {
  const bare = command.replace(/\\.|'[^']*'|"(?:\\.|[^"\\])*"/gs, '_').trim();
  const statement = bare.split(/[;\n]/).findLast((part) => part.trim()) ?? '';
  // In `make && grep x`, the code may be make's, which would then have said why.
  if (statement.includes('&&') && output) return undefined;
  const last = statement.split(/&&|\|&?/).at(-1) ?? '';
  const program = /^\s*(?:\w+=\S*\s+)*(git \S+|\S+)/.exec(last)?.[1] ?? '';
  return meanings.find(([pattern]) => pattern.test(program))?.[1];
}
