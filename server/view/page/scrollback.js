// Earlier output, as clean text. It stands in for the screen while it is open, and holds still: new output
// does not move what the person is reading.

import { byId, element, isAtBottom } from './dom.js';

/** A browser slows down with much more. */
const maxCharacters = 4_000_000;

/** @param {ScrollbackPage['passages'][number]} passage */
function linesOf({ command, followsGap, text, ending }) {
  const lines = [];
  if (command) lines.push(element('div', command.join('\n'), 'b'));
  if (followsGap) lines.push(element('div', '[Some output was not kept here.]', 'f'));
  if (text) lines.push(element('div', text));
  if (ending) lines.push(element('div', `[${ending}]`, 'f'));
  return lines;
}

export class Scrollback {
  #pane = byId('scrollback');
  /** @type {{shellId: string, start?: Mark, characters: number, loading: boolean} | undefined} */
  #reading;
  #read;
  #onToggle;

  /**
   * @param {(shellId: string, before?: Mark) => Promise<ScrollbackPage | undefined>} read
   * @param {() => void} onToggle
   */
  constructor(read, onToggle) {
    this.#read = read;
    this.#onToggle = onToggle;
    this.#pane.addEventListener('scroll', () => this.#readOn());
    this.#pane.addEventListener('wheel', ({ deltaY }) => deltaY > 0 && isAtBottom(this.#pane) && this.close(), { passive: true });
    this.#pane.addEventListener('keydown', (event) => {
      if (event.key !== 'Escape') return;
      event.preventDefault();
      this.close();
    });
  }

  /** The shell whose output is shown, or about to be. */
  get shellId() {
    return this.#reading?.shellId;
  }

  get isOpen() {
    return !this.#pane.hidden;
  }

  /** @param {string} shellId @param {number} fromBottom How far up to start, in pixels. */
  async open(shellId, fromBottom) {
    if (this.#reading) return;
    const reading = (this.#reading = { shellId, characters: 0, loading: true });
    const page = await this.#read(shellId);
    if (reading !== this.#reading) return;
    if (!page) return this.close();
    this.#show(true);
    this.#prepend(page, fromBottom + this.#pane.clientHeight);
  }

  close() {
    this.#reading = undefined;
    this.#pane.replaceChildren();
    if (this.isOpen) this.#show(false);
  }

  /** @param {boolean} open */
  #show(open) {
    const hadFocus = document.hasFocus() && (open || document.activeElement === this.#pane);
    this.#pane.hidden = !open;
    byId('screen').hidden = open;
    if (hadFocus) (open ? this.#pane : byId('keys')).focus({ preventScroll: true });
    this.#onToggle();
  }

  async #readOn() {
    const reading = this.#reading;
    if (!reading?.start || reading.loading || this.#pane.scrollTop > 2 * this.#pane.clientHeight) return;
    reading.loading = true;
    const page = await this.#read(reading.shellId, reading.start);
    reading.loading = false;
    if (page && reading === this.#reading) this.#prepend(page, this.#pane.scrollHeight - this.#pane.scrollTop);
  }

  /** @param {ScrollbackPage} page @param {number} below How much is to stay below the top edge, in pixels. */
  #prepend({ passages, start }, below) {
    const reading = this.#reading;
    if (!reading) return;
    const lines = passages.flatMap(linesOf);
    for (const line of lines) reading.characters += line.textContent?.length ?? 0;
    const isFull = reading.characters >= maxCharacters;
    if (!start) lines.unshift(element('div', '[Nothing older is kept.]', 'f'));
    else if (isFull) lines.unshift(element('div', '[The view goes no further back. The agent can read the rest.]', 'f'));
    Object.assign(reading, { start: isFull ? undefined : start, loading: false });
    this.#pane.prepend(...lines);
    this.#pane.scrollTop = this.#pane.scrollHeight - below;
    void this.#readOn();
  }
}
