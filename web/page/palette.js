// The colours of the board: the rule's in the page's theme, and over them those of the pattern's script.

import { make } from "./dom.js";

/**
 * @typedef {number[]} Colour Red, green and blue.
 *
 * @typedef {object} Palette
 * @property {Colour[]} states
 * @property {Colour[]} shades For a pixel that covers many cells, by how many are alive.
 * @property {Colour} lines
 * @property {Colour} newborn
 * @property {Colour} trail Where a cell has just died.
 * @property {Colour} text
 */

const OF_THEME = {
  light: { newborn: [13, 160, 170], trail: [247, 214, 176], text: [23, 37, 63] },
  dark: { newborn: [255, 255, 255], trail: [38, 62, 112], text: [230, 233, 239] },
};
/** How far the faintest shade, and a line, are from the background. */
const FAINTEST_SHADE = 0.35;
const LINE_SHADE = 0.25;
const MIDDLE_GREY = 128;

/**
 * @param {import("./protocol.js").About} about
 * @param {import("./theme.js").Theme} pageTheme
 * @returns {Palette}
 */
export function paletteOf({ palettes, looks }, pageTheme) {
  /** @param {string | number} part */
  const given = (part) => resolve(looks.colours[part]);
  const ownBackground = given("BACKGROUND") ?? given(0);
  const theme = ownBackground ? themeOn(ownBackground) : pageTheme;
  const usual = { ...palettes[theme], ...OF_THEME[theme] };
  if (Object.keys(looks.colours).length === 0) return usual;

  const states = usual.states.map((colour, state) => given(state) ?? colour);
  states[0] = ownBackground ?? states[0];
  if (states.length === 2) states[1] = given(1) ?? given("ALIVERAMP") ?? given("ALIVE") ?? states[1];
  const [background, alive] = states;
  /** @param {number} index */
  const shareOf = (index) => (index === 0 ? 0 : FAINTEST_SHADE + ((1 - FAINTEST_SHADE) * index) / usual.shades.length);
  return {
    states,
    shades: usual.shades.map((_, index) => blend(background, alive, shareOf(index))),
    lines: given("GRID") ?? blend(background, usual.text, LINE_SHADE),
    newborn: given(1) ?? given("ALIVE") ?? alive,
    trail: given("DEAD") ?? background,
    text: given("TEXT") ?? usual.text,
  };
}

/** @param {Colour} background */
function themeOn([red, green, blue]) {
  return (2 * red + 5 * green + blue) / 8 < MIDDLE_GREY ? "dark" : "light";
}

/**
 * @param {string | undefined} name A colour of CSS, or else anything.
 * @returns {Colour | undefined}
 */
function resolve(name) {
  if (!name || !CSS.supports("color", name)) return undefined;
  const context = /** @type {CanvasRenderingContext2D} */ (make("canvas").getContext("2d"));
  context.fillStyle = name;
  // A context gives an opaque colour back as #rrggbb.
  return /^#(..)(..)(..)$/
    .exec(context.fillStyle)
    ?.slice(1)
    .map((digits) => parseInt(digits, 16));
}

/**
 * @param {Colour} from
 * @param {Colour} to
 * @param {number} share
 */
export function blend(from, to, share) {
  return from.map((channel, index) => Math.round(channel + share * (to[index] - channel)));
}
