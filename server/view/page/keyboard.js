// Turns what the person types into the names of keys. The server knows which bytes each stands for.

import { byId } from './dom.js';

/** @typedef {{keys: string[]} | {paste: string}} Typing */

const namedKey = /^(Enter|Tab|Escape|Backspace|Delete|Insert|Arrow\w+|Home|End|Page(Up|Down)|F([1-9]|1[0-2]))$/;
/** The characters that mean something with Ctrl. Ctrl+V is left to paste, and Ctrl+- to zoom. */
const controlCharacter = /^[a-uw-z@[\]\\^_ /]$/i;

/**
 * The key's name for the server. Nothing if the key makes text, or is left to the browser.
 * @param {KeyboardEvent} event
 */
function keyName(event) {
  const { key, ctrlKey, altKey, shiftKey } = event;
  if (event.metaKey || event.isComposing || event.getModifierState('AltGraph')) return undefined;
  const modifiers = (ctrlKey ? 'Ctrl+' : '') + (altKey ? 'Alt+' : '');
  if (namedKey.test(key)) return key === 'Insert' && shiftKey ? undefined : modifiers + (shiftKey ? 'Shift+' : '') + key;
  if (ctrlKey) return controlCharacter.test(key) && !(shiftKey && /[a-z]/i.test(key)) ? modifiers + key.replace(' ', 'Space') : undefined;
  // On a Mac, Option makes characters such as @ and [.
  return altKey && /^[a-z0-9.]$/i.test(key) && !navigator.userAgent.includes('Mac') ? modifiers + (shiftKey ? 'Shift+' : '') + key : undefined;
}

/**
 * @param {object} terminal
 * @param {() => boolean} terminal.takesKeys
 * @param {(typing: Typing) => void} terminal.type
 * @param {(pages: number) => void} terminal.scroll
 */
export function listenForKeys({ takesKeys, type, scroll }) {
  // A text field, and not the screen itself, has the focus: dead keys, input methods and paste need one.
  const field = /** @type {HTMLTextAreaElement} */ (byId('keys'));
  byId('screen').addEventListener('click', () => getSelection()?.isCollapsed && field.focus({ preventScroll: true }));

  field.addEventListener('keydown', (event) => {
    const name = keyName(event);
    // Leave Shift+Tab to the browser, so that a person without a mouse can always move the focus away.
    if (!name || name === 'Shift+Tab' || (name === 'Tab' && !takesKeys())) return;
    const pan = { 'Alt+ArrowLeft': [-1, 0], 'Alt+ArrowRight': [1, 0], 'Alt+ArrowUp': [0, -1], 'Alt+ArrowDown': [0, 1] }[name];
    event.preventDefault();
    const screen = byId('screen');
    if (pan) screen.scrollBy((pan[0] * screen.clientWidth) / 2, (pan[1] * screen.clientHeight) / 2);
    else if (name.startsWith('Shift+Page') || (name.startsWith('Page') && !takesKeys())) scroll(name.endsWith('Up') ? -1 : 1);
    else type({ keys: [name] });
  });

  const takeText = () => {
    if (field.value) type({ keys: [`Type:${field.value.replaceAll('\n', '\r')}`] });
    field.value = '';
  };
  field.addEventListener('input', (event) => !(/** @type {InputEvent} */ (event).isComposing) && takeText());
  field.addEventListener('compositionend', takeText);
  field.addEventListener('paste', (event) => {
    event.preventDefault();
    const paste = event.clipboardData?.getData('text/plain');
    if (paste) type({ paste });
  });
}

/** Sends one call at a time, since a host need not keep the order of several. */
export class KeyQueue {
  static maxWaiting = 10_000;
  /** @type {({shellId: string, commandId: number} & Typing)[]} */
  #waiting = [];
  #sending = false;
  #send;

  /** @param {(args: object) => Promise<boolean>} send False if nothing was typed. */
  constructor(send) {
    this.#send = send;
  }

  /** @param {Shell} shell @param {Typing} typing */
  async add({ id, commandId }, typing) {
    const last = this.#waiting.at(-1);
    if (last?.shellId === id && last.commandId === commandId && 'keys' in last && 'keys' in typing) {
      if (last.keys.length < KeyQueue.maxWaiting) last.keys.push(...typing.keys);
    } else if (this.#waiting.length < KeyQueue.maxWaiting) {
      this.#waiting.push({ shellId: id, commandId, ...typing });
    }
    if (this.#sending) return;
    this.#sending = true;
    for (let next; (next = this.#waiting.shift()); ) {
      // Drop the keys that follow refused ones, since they may be the rest of a password.
      if (!(await this.#send(next))) this.clear();
    }
    this.#sending = false;
  }

  clear() {
    this.#waiting = [];
  }
}
