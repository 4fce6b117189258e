// Two of Claude Code's guards are part of its built-in shell, not of its permission check. Our shells would get past
// them, so they are not used while one of these applies.

/** @import { Engine } from 'claude-code' */

/** @type {string | undefined} */
let firstRoot;

/** @param {Engine} $ */
export async function noteRoot($) {
  firstRoot = await $.session.root();
}

/** @param {Engine} $ */
export async function isConfined($) {
  return (await isSandboxed($)) || isInIsolatedWorktree($);
}

/** @param {Engine} $ */
export async function isSandboxed($) {
  if ((await $.settings.read()).sandbox?.enabled) return true;
  // A host or a variable can switch it on without that setting. If it is off, this starts nothing.
  return $.process.run(['true'], { sandbox: true }).then(
    () => true,
    () => false,
  );
}

/**
 * There, the built-in refuses git commands that reach another checkout. No call tells whether it does, so this goes by
 * the ways into such a worktree. One that the user has simply started Claude Code in is not isolated.
 * @param {Engine} $
 */
async function isInIsolatedWorktree($) {
  const [cwd, root] = await Promise.all([$.session.cwd(), $.session.root()]);
  if ([cwd, root].some((path) => path.includes('/.claude/worktrees/'))) return true;
  const mayBeElsewhere = root !== firstRoot || (await $.settings.read()).hooks?.WorktreeCreate;
  if (!mayBeElsewhere) return false;
  const mainCheckout = (await $.session.repo())?.root ?? firstRoot;
  return [cwd, root].some((path) => !`${path}/`.startsWith(`${mainCheckout}/`));
}
