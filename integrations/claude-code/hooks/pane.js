// The pane that `/terminal` opens: a shell's screen as it is now.

import { openShells } from './shells.js';
import { peek } from './wait.js';

/** @import { Engine, Hook, PaneEvent, Timer } from 'claude-code' */
/** @import { Shell } from './shells.js' */

const refreshMs = 500;

/** The shell that the person has chosen. Without one, the pane follows the latest command. @type {Shell | undefined} */
let chosen;
/** @type {{ title: string, screen: string } | undefined} */
let view;
/** @type {Timer | undefined} */
let timer;
let isRefreshing = false;

/** @param {Engine} $ */
export function offerPane($) {
  return $.command.register({
    name: 'terminal',
    description: "Show the terminal of Claude's commands",
    immediate: true,
  });
}

/** @type {Hook<object, object>} */
export async function openPane($) {
  await $.ui.open({ id: 'terminal', title: 'Terminal' });
  timer ??= $.clock.every(refreshMs, () => refresh($));
  await refresh($);
  return {};
}

/** @type {Hook<object, object>} */
export async function stopPane(_$, e, next) {
  timer?.cancel();
  timer = undefined;
  return next(e);
}

/** @type {Hook<PaneEvent, unknown>} */
export async function drawPane($, e) {
  const { Box, Button, Text } = $.ui.resolve(e);
  if (!view) return Text({ dimColor: true, children: 'No shell is open.' });

  const tabs = openShells()
    .sort((a, b) => a.id.localeCompare(b.id, 'en', { numeric: true }))
    .map((shell) =>
      Button({
        label: shell.id,
        variant: shell === chosen ? 'primary' : 'secondary',
        onPress: () => {
          chosen = shell === chosen ? undefined : shell;
          $.ui.invalidate('ui.render');
        },
      }),
    );
  const rows = view.screen.split('\n').slice(-Math.max(e.props.scroll.bodyRows - 2, 1));
  return Box({
    flexDirection: 'column',
    children: [
      Box({ gap: 1, children: tabs }),
      Text({ bold: true, wrap: 'truncate', children: view.title }),
      ...rows.map((row) => Text({ mono: true, wrap: 'truncate', children: row || ' ' })),
    ],
  });
}

/** @param {Engine} $ */
async function refresh($) {
  if (isRefreshing) return;
  isRefreshing = true;
  const shells = openShells();
  const shell = shells.find((shell) => shell === chosen) ?? shells.at(-1);
  const result = shell && (await peek($, { shellId: shell.id }, { screen: true }).catch(() => undefined));
  isRefreshing = false;
  // Claude Code refuses to draw a text with control characters.
  const command = shell?.command.slice(0, 200).replace(/\p{Cc}+/gu, ' ');
  view = result && { title: `${result.shellId}, ${result.status}: ${command}`, screen: result.screen ?? '' };
  $.ui.invalidate('ui.render');
}
