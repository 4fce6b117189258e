// Joins the parts, and decides what the page says in each state.

import { Appearance } from './appearance.js';
import { listenToTabs, showFacts, showHint, showNotice, showTabs } from './chrome.js';
import { byId, setText } from './dom.js';
import { Host, Refusal } from './host.js';
import { KeyQueue, listenForKeys } from './keyboard.js';
import { Poller } from './poller.js';
import { Screen } from './screen.js';
import { Scrollback } from './scrollback.js';

/** @type {unknown} */
let token;
/** @type {Frame | undefined} */
let frame;
/** @typedef {import('./poller.js').Ending | 'unsupported' | 'cancelled'} PageEnding */
/** @type {PageEnding | undefined} */
let ending;
/** Once the person has chosen a shell, the page no longer follows the agent from one to another. */
let chosen = '';
/** Why the latest key or click did nothing. */
let problem = '';

const host = new Host({
  ping() {},
  'ui/resource-teardown': () => poller.stop(),
  'ui/notifications/host-context-changed': (changes) => appearance.merge(changes),
  'ui/notifications/tool-cancelled': () => token || end('cancelled'),
  'ui/notifications/tool-result': (/** @type {import('./host.js').ToolResult} */ result) => {
    token = result._meta?.['shell-registry/token'];
    if (!token || ending === 'unsupported') return end(result.isError ? 'cancelled' : 'unsupported');
    poller.start();
  },
});
const appearance = new Appearance(host);
const screen = new Screen();
const poller = new Poller((args) => host.callTool('view_frame', { token, ...args }), onFrame, end);
const scrollback = new Scrollback(async (shellId, before) => (await act('view_scrollback', { shellId, ...before }))?.content, render);
const keyQueue = new KeyQueue(async (args) => Boolean(await act('view_keys', args)));

const shownShell = () => /** @type {Shell | undefined} */ (frame?.shells.find(({ id }) => id === frame?.shellId));
/** The shown shell, if a command runs there that the page can act on. */
const runningShell = () => (!ending && shownShell()?.commandId ? shownShell() : undefined);

/**
 * Calls one of the page's tools. If that fails, it returns nothing, and the page says why.
 * @param {string} tool @param {object} args
 */
async function act(tool, args) {
  try {
    return { content: await host.callTool(tool, { token, ...args }) };
  } catch (failure) {
    complain(failure instanceof Refusal ? failure.message : 'That did not reach the server.');
    return undefined;
  }
}

/** @param {string} tool */
function actOnCommand(tool) {
  const shell = runningShell();
  complain('');
  if (shell) void act(tool, { shellId: shell.id, commandId: shell.commandId });
}

/** @param {string} text */
function complain(text) {
  problem = text;
  render();
}

/** @param {Frame} next */
function onFrame(next) {
  const before = shownShell();
  frame = next;
  ending = undefined;
  const shell = shownShell();
  if (shell?.id !== before?.id || (shell?.commandId && shell.commandId !== before?.commandId)) problem = '';
  if (before?.hidesInput && !shell?.hidesInput) problem = '';
  if (shell?.hidesInput) keyQueue.clear();
  if (scrollback.shellId !== next.shellId) scrollback.close();
  render();
  screen.draw(next);
}

/** @param {PageEnding} why */
function end(why) {
  ending = why;
  problem = '';
  render();
}

/** @param {string | undefined} shellId */
function choose(shellId) {
  if (!shellId || shellId === chosen || ending) return;
  chosen = shellId;
  poller.start({ shellId });
}

/** A server on stdio runs on its client's machine. Windows has no `attach`. */
const serverIsOnWindows = navigator.userAgent.includes('Windows');

/** @returns {import('./chrome.js').Notice | undefined} */
function notice() {
  const resume = (/** @type {string} */ label) => ({ label, run: () => poller.start({ resume: true, shellId: frame?.shellId || undefined }) });
  if (ending === 'replaced') return { text: 'A newer view has taken over from this one.', action: resume('Show it here') };
  if (ending === 'silent') return { text: 'The server does not answer. It may have gone.', action: resume('Try again') };
  if (ending === 'gone') return { text: 'The server of this view has gone. Ask the agent to show the terminal again.' };
  if (ending === 'cancelled') return { text: 'The terminal was not opened.' };
  if (ending && serverIsOnWindows) return { text: 'This app does not let the view reach its server.' };
  if (ending) return { text: 'This app does not let the view reach its server. To watch a shell, run this in a terminal:', code: 'shell-registry attach SHELL' };
  if (!frame) return { text: 'Connecting\u2026' };
  if (!frame.shellId) return { text: 'No shell is open. One appears here when the agent runs a command.' };
  if (!shownShell()) return { text: 'This shell has been closed.' };
  if (!shownShell()?.hidesInput) return undefined;
  const why = 'This prompt hides what is typed, but keys would pass through this app.';
  if (!frame.dialog && !frame.attach) return { text: `${why} Stop the command, and run it in your own terminal.` };
  if (!frame.dialog) return { text: `${why} Type it after running this in a terminal:`, code: frame.attach };
  if (frame.dialog === 'open') return { text: 'A dialog is open for this prompt. It may be behind this window.' };
  return { text: why, action: { label: 'Answer in a dialog', run: () => actOnCommand('view_ask') } };
}

function hint() {
  if (ending || !frame?.shellId) return '';
  if (scrollback.isOpen) return 'This holds still while you read. Escape goes back to the live screen.';
  if (!runningShell() || shownShell()?.hidesInput) return 'Scroll up, or press Shift+PageUp, for earlier output.';
  if (document.activeElement !== byId('keys')) return 'Click the screen, or Tab to it, to type into this command.';
  return 'Your keys go to this command. Shift+Tab leaves, and Alt+arrows pan.';
}

function render() {
  document.body.className = ending ? 'stale' : '';
  byId('panel').hidden = !frame?.shellId;
  if (frame) showTabs(frame);
  showFacts(shownShell());
  byId('stop').ariaDisabled = String(!runningShell());
  setText(byId('earlier'), scrollback.isOpen ? 'Live screen' : 'Earlier output');
  showNotice(notice());
  showHint(problem || hint(), Boolean(problem));
  appearance.fit(Boolean(frame?.shellId));
}

/** Scrolling up past the top of the screen goes on in the earlier output. @param {number} pixels */
function scrollUpFromTop(pixels) {
  const box = byId('screen');
  if (!frame) return;
  choose(frame.shellId);
  void scrollback.open(frame.shellId, box.scrollHeight - box.scrollTop - box.clientHeight + pixels);
}

listenToTabs(choose);
listenForKeys({
  takesKeys: () => Boolean(runningShell()) && !shownShell()?.hidesInput,
  type(typing) {
    const shell = runningShell();
    if (!shell) return complain(ending ? '' : 'No command is running, so your keys were dropped.');
    if (shell.hidesInput) return complain('Nothing was typed: a password is not taken here.');
    complain('');
    screen.follow();
    void keyQueue.add(shell, typing);
  },
  scroll(pages) {
    const box = byId('screen');
    if (pages < 0 && box.scrollTop === 0) scrollUpFromTop(box.clientHeight);
    else box.scrollBy(0, pages * box.clientHeight);
  },
});
// Keys must not go to another shell than the one that the person was looking at.
byId('keys').addEventListener('focus', () => choose(frame?.shellId));
for (const event of ['focus', 'blur']) byId('keys').addEventListener(event, () => showHint(problem || hint(), Boolean(problem)));
byId('screen').addEventListener('wheel', ({ deltaY }) => {
  // Without the focus, the person is only scrolling the chat past the view, so the earlier output stays closed.
  const isInUse = document.hasFocus();
  if (isInUse && deltaY < 0 && byId('screen').scrollTop === 0) scrollUpFromTop(-deltaY);
}, { passive: true });
byId('earlier').addEventListener('click', () => (scrollback.isOpen ? scrollback.close() : scrollUpFromTop(0)));
byId('stop').addEventListener('click', () => actOnCommand('view_stop'));

const { hostContext, hostCapabilities } = await host.request('ui/initialize', {
  appInfo: { name: 'shell-registry', version: '1' },
  appCapabilities: { availableDisplayModes: ['inline', 'fullscreen', 'pip'] },
  protocolVersion: '2026-01-26',
});
if (!hostCapabilities?.serverTools) ending = 'unsupported';
host.notify('ui/notifications/initialized');
appearance.merge(hostContext ?? {});
render();
