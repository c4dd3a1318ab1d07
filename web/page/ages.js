// Colours by age: a cell is bright when it is born, and leaves a trail that fades when it dies. Both count the
// generations that were shown.
//
//     0            1 .. TRAIL            OLD .. NEWBORN
//     long dead    dead, ever fresher    alive, ever younger

import { blend } from "./palette.js";

/** @typedef {import("./board.js").Frame} Frame */

const TRAIL = 30;
const OLD = 128;
const NEWBORN = OLD + 6;
/** Trails are kept for so many cells round the live ones. */
const MARGIN = 20;

/** For a dead cell and for a live one: its next age, by its last. */
const AGEING = new Uint8Array(512);
/** The same within one generation. */
const STAYING = new Uint8Array(512);
for (let age = 0; age < 256; age++) {
  AGEING[age] = age >= OLD ? TRAIL : Math.max(0, age - 1);
  AGEING[256 + age] = age >= OLD ? Math.max(OLD, age - 1) : NEWBORN;
  STAYING[age] = age >= OLD ? 0 : age;
  STAYING[256 + age] = Math.max(OLD, age);
}

/**
 * The ages of the cells of a frame of two states.
 * @param {Frame} frame
 * @param {Frame | null} before The last ages, if they lead up to it.
 * @param {boolean} hasAdvanced
 * @returns {Frame}
 */
export function aged(frame, before, hasAdvanced) {
  const left = BigInt(frame.x) - BigInt(MARGIN);
  const top = BigInt(frame.y) - BigInt(MARGIN);
  const width = frame.width + 2 * MARGIN;
  const height = frame.height + 2 * MARGIN;
  const ages = new Uint8Array(width * height);
  if (before) copyOverlap(before, ages, width, [BigInt(before.x) - left, BigInt(before.y) - top].map(Number));

  const table = before && hasAdvanced ? AGEING : STAYING;
  const states = new Uint8Array(width);
  for (let y = 0; y < height; y++) {
    const row = y - MARGIN;
    if (row >= 0 && row < frame.height)
      states.set(frame.samples.subarray(row * frame.width, (row + 1) * frame.width), MARGIN);
    else states.fill(0);
    for (let x = 0, index = y * width; x < width; x++, index++)
      ages[index] = table[((states[x] & 1) << 8) | ages[index]];
  }
  return { x: String(left), y: String(top), scale: 0, width, height, states: true, samples: ages };
}

/**
 * @param {Frame} from
 * @param {Uint8Array} to
 * @param {number} width Of `to`.
 * @param {number[]} corner Where `from` lies in it.
 */
function copyOverlap(from, to, width, [left, top]) {
  const first = Math.max(0, left);
  const length = Math.min(width, left + from.width) - first;
  if (length <= 0) return;
  for (let y = Math.max(0, top); y < Math.min(to.length / width, top + from.height); y++) {
    const start = (y - top) * from.width + first - left;
    to.set(from.samples.subarray(start, start + length), y * width + first);
  }
}

/**
 * The colour of each age.
 * @param {import("./palette.js").Palette} palette
 */
export function ageColours({ states: [dead, alive], newborn, trail }) {
  return Array.from({ length: NEWBORN + 1 }, (_, age) => {
    if (age >= OLD) return blend(alive, newborn, (age - OLD) / (NEWBORN - OLD));
    return blend(dead, trail, Math.min(1, age / TRAIL));
  });
}
