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
  // A host or a variable can switch the sandbox on without that setting, so ask for a sandboxed process. If the sandbox
  // is off, the request fails and starts nothing.
  return $.process.run(['true'], { sandbox: true }).then(
    () => true,
    () => false,
  );
}

/**
 * In an isolated worktree, the built-in shell refuses git commands that reach another checkout. No call tells whether
 * that guard is on, so this looks for the signs of each way into such a worktree. A worktree in which the user has
 * simply started Claude Code is not isolated.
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
