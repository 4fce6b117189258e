// A terminal's colours as CSS.

/**
 * The 16 named colours, where a program has set the background. The theme's own are chosen to be read on the
 * page, and a program that pairs two of them expects a usual terminal's.
 */
const usualColours = [
  0x000000, 0xc93434, 0x1fa34a, 0xd4b423, 0x2a5fcf, 0xb240b8, 0x19a5b5, 0xdcdcdc,
  0x707070, 0xff6159, 0x4fdc72, 0xfaf05a, 0x6ba0ff, 0xee7bf0, 0x55e0ec, 0xffffff,
];

/** @param {number | string} colour Red, green and blue. */
function partsOf(colour) {
  if (typeof colour === 'number' && colour >= 16) {
    // xterm's cube of 6 x 6 x 6 colours, and then its 24 greys.
    const level = (/** @type {number} */ step) => (step === 0 ? 0 : 55 + 40 * step);
    return [36, 6, 1].map((size) => (colour < 232 ? level(Math.floor((colour - 16) / size) % 6) : 8 + 10 * (colour - 232)));
  }
  const value = typeof colour === 'string' ? parseInt(colour.slice(1), 16) : usualColours[colour];
  return [16, 8, 0].map((shift) => (value >> shift) & 255);
}

/** @param {number | string} colour */
const exactly = (colour) => `rgb(${partsOf(colour).join(' ')})`;

/** @param {Colour} foreground @param {Colour} background @returns {[ink: string, paper: string]} */
export function cssColours(foreground, background) {
  if (background === null) {
    if (foreground === null) return ['var(--text)', 'var(--back)'];
    return [typeof foreground === 'number' && foreground < 16 ? `var(--ansi-${foreground})` : exactly(foreground), 'var(--back)'];
  }
  const [red, green, blue] = partsOf(background);
  const readable = 0.3 * red + 0.59 * green + 0.11 * blue > 125 ? 0 : 15;
  return [exactly(foreground ?? readable), exactly(background)];
}
