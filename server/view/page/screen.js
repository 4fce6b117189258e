// Draws the rows of a frame. The server has done the emulation.

import { cssColours } from './colours.js';
import { byId, element, isAtBottom } from './dom.js';

/** @param {Run} run */
function spanOf([text, cells, foreground, background, effects]) {
  const span = element('span', text, [...effects].join(' '));
  const [ink, paper] = cssColours(foreground, background);
  const isReversed = effects.includes('r');
  span.style.width = `${cells}ch`;
  span.style.color = isReversed ? paper : ink;
  // A letter may reach past its cell, where the next run's background would cover it.
  if (isReversed || background !== null) span.style.background = isReversed ? ink : paper;
  return span;
}

export class Screen {
  #scroller = byId('screen');
  #rows = byId('rows');
  #cursor = byId('cursor');
  /** Which shell and which of its two screens is shown. */
  #scene = '';
  #cursorPlace = '';
  /** Whether it keeps to the end of the output, as it does until the person scrolls up. */
  #follows = true;
  #fullScreen = false;

  constructor() {
    this.#scroller.addEventListener('scroll', () => {
      if (this.#scroller.clientHeight > 0) this.#follows = isAtBottom(this.#scroller);
    });
    new ResizeObserver(() => this.#keepToEnd()).observe(this.#scroller);
  }

  /** @param {Frame} frame */
  draw({ shellId, rows, cursor, fullScreen = false }) {
    while (this.#rows.children.length > rows.length) this.#rows.lastChild?.remove();
    rows.forEach((runs, index) => {
      const row = this.#rows.children[index] ?? this.#rows.appendChild(element('div'));
      if (runs) row.replaceChildren(...runs.map(spanOf));
    });
    this.#cursor.hidden = !cursor;
    const [column, row] = cursor ?? [0, Math.max(rows.length - 1, 0)];
    byId('grid').style.cssText = `--x: ${column}; --y: ${row}`;

    const scene = `${shellId} ${fullScreen}`;
    if (scene !== this.#scene) {
      this.#scroller.scrollTo(0, 0);
      this.#follows = true;
      this.#cursorPlace = '';
    }
    this.#scene = scene;
    this.#fullScreen = fullScreen;
    this.#keepToEnd();
    // The terminal is larger than the page, and is not resized under the agent. So the page pans to the cursor.
    const place = String(cursor);
    if (cursor && place !== this.#cursorPlace && (fullScreen || document.activeElement?.id === 'keys')) this.#revealCursor();
    this.#cursorPlace = place;
  }

  /** Goes back to where the output is. */
  follow() {
    this.#follows = true;
    this.#keepToEnd();
  }

  #keepToEnd() {
    if (this.#follows && !this.#fullScreen) this.#scroller.scrollTop = this.#scroller.scrollHeight;
  }

  /** Scrolls the cursor into view by hand, since scrollIntoView would scroll the chat as well. */
  #revealCursor() {
    const margin = 24;
    const { offsetLeft, offsetTop } = this.#cursor;
    const box = this.#scroller;
    const clamp = (/** @type {number} */ now, /** @type {number} */ at, /** @type {number} */ room) =>
      at + 2 * margin < room ? 0 : Math.min(Math.max(now, at + 2 * margin - room), at);
    box.scrollTo(clamp(box.scrollLeft, offsetLeft, box.clientWidth), clamp(box.scrollTop, offsetTop, box.clientHeight));
  }
}
