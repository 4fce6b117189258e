// The parts around the screen: the tabs, the shell's facts, the notice and the hint.

import { byId, element, setText } from './dom.js';

/** @param {(shellId: string) => void} choose */
export function listenToTabs(choose) {
  const list = byId('tabs');
  list.addEventListener('click', ({ target }) => {
    if (target instanceof HTMLElement && target.dataset.shell) choose(target.dataset.shell);
  });
  list.addEventListener('keydown', (event) => {
    const tabs = [...list.querySelectorAll('button')];
    const at = tabs.findIndex((tab) => tab === event.target);
    const to = { ArrowLeft: at - 1, ArrowRight: (at + 1) % tabs.length, Home: 0, End: -1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    tabs.at(to)?.focus();
    tabs.at(to)?.click();
  });
}

/** @param {Frame} frame */
export function showTabs({ shells, shellId }) {
  /** @type {{id: string, name: string, status: string}[]} */
  const wanted = [...shells];
  if (shellId && !shells.some(({ id }) => id === shellId)) wanted.push({ id: shellId, name: '', status: 'closed' });
  // The buttons are kept, since one of them may have the focus.
  const list = byId('tabs');
  for (const tab of list.querySelectorAll('button')) if (!wanted.some(({ id }) => id === tab.dataset.shell)) tab.remove();
  for (const { id, name, status } of wanted) {
    const tab = document.getElementById(`tab-${id}`) ?? list.appendChild(Object.assign(element('button'), { id: `tab-${id}`, role: 'tab' }));
    if (status !== 'closed' || !tab.textContent) setText(tab, name || id);
    Object.assign(tab.dataset, { shell: id, status });
    tab.title = `${id}: ${status.replaceAll('-', ' ')}`;
    tab.tabIndex = id === shellId ? 0 : -1;
    tab.ariaSelected = String(id === shellId);
  }
  byId('panel').setAttribute('aria-labelledby', `tab-${shellId}`);
}

/** @param {Shell | undefined} shell Nothing if it has been closed. */
export function showFacts(shell) {
  const failed = shell?.status === 'idle' && Boolean(shell.exitCode);
  const words = { idle: 'Idle', busy: 'Running', 'waiting-for-input': 'Waiting for input', crashed: 'Ended' };
  const code = shell?.exitCode ? `, exit code ${shell.exitCode}` : '';
  setText(byId('status'), shell ? words[shell.status] + code : 'Closed');
  byId('status').dataset.status = failed ? 'failed' : (shell?.status ?? 'closed');
  setText(byId('machine'), shell ? `${shell.type} on ${shell.machine ?? 'this machine'}` : '');
  setText(byId('directory'), shell?.directory ?? '');
  byId('directory').title = shell?.directory ?? '';
  setText(byId('command'), shell?.command ?? '');
}

/** @typedef {{text: string, code?: string, action?: {label: string, run: () => void}}} Notice */

/** @param {Notice | undefined} notice */
export function showNotice(notice) {
  const button = byId('notice-action');
  if (document.activeElement === button && !notice?.action) byId('keys').focus({ preventScroll: true });
  byId('notice').hidden = !notice;
  setText(byId('notice-text'), notice?.text ?? '');
  setText(byId('notice-code'), notice?.code ?? '');
  button.hidden = !notice?.action;
  setText(button, notice?.action?.label ?? '');
  button.onclick = notice?.action?.run ?? null;
}

/** @param {string} text @param {boolean} isProblem */
export function showHint(text, isProblem) {
  setText(byId('hint'), text);
  byId('hint').className = isProblem ? 'problem' : '';
}
