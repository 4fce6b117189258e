// The host's theme, and the page's size.

import { byId } from './dom.js';

/** The page keeps one height while it has a shell to show, so that the chat around it does not jump. */
const inlineHeight = 440;
const noticeHeight = 110;

export class Appearance {
  /** @type {import('./host.js').HostContext} */
  #context = {};
  #hasShell = false;
  #toldHeight = 0;
  #host;

  /** @param {import('./host.js').Host} host */
  constructor(host) {
    this.#host = host;
    byId('expand').addEventListener('click', async () => {
      const wanted = this.#context.displayMode === 'fullscreen' ? 'inline' : 'fullscreen';
      this.merge({ displayMode: (await host.request('ui/request-display-mode', { mode: wanted })).mode });
    });
  }

  /** @param {import('./host.js').HostContext} changes */
  merge(changes) {
    const { theme, styles, displayMode, availableDisplayModes } = Object.assign(this.#context, changes);
    const root = document.documentElement;
    root.dataset.theme = theme ?? (matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light');
    root.removeAttribute('style');
    for (const [name, value] of Object.entries(styles?.variables ?? {})) {
      if (name.startsWith('--') && value) root.style.setProperty(name, value);
    }
    byId('expand').hidden = !availableDisplayModes?.includes('fullscreen');
    byId('expand').textContent = displayMode === 'fullscreen' ? 'Leave full screen' : 'Full screen';
    this.fit(this.#hasShell);
  }

  /** @param {boolean} hasShell */
  fit(hasShell) {
    this.#hasShell = hasShell;
    const { displayMode = 'inline', containerDimensions: room = {} } = this.#context;
    const fills = displayMode !== 'inline' || room.height !== undefined;
    const height = Math.min(hasShell ? inlineHeight : noticeHeight, room.maxHeight ?? Infinity);
    // Set the document's height too, since Claude has sized the frame by that and not by the notification.
    document.documentElement.style.height = fills ? '100%' : `${height}px`;
    if (!fills && height !== this.#toldHeight) this.#host.notify('ui/notifications/size-changed', { height });
    this.#toldHeight = fills ? 0 : height;
  }
}
