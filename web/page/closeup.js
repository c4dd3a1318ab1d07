// What is painted cell by cell, and so only from near: hexagons, triangles and neighbour counts.

import { cssColour } from "./dom.js";

/**
 * @typedef {import("./camera.js").Camera} Camera
 * @typedef {import("./board.js").Frame} Frame
 */

/** Smaller shapes have no outline. */
const LEAST_OUTLINED_CELL = 14;
const NO_COUNT = 255;
const DIGIT_HEIGHT = 0.55;
const DEAD_DIGIT_COLOUR = "#7d8798";

/**
 * @param {Frame} frame
 * @param {number} column
 * @param {number} row
 * @param {number} [outside] The value outside the frame.
 */
export function sampleAt({ width, samples }, column, row, outside = 0) {
  return column < 0 || column >= width ? outside : (samples[row * width + column] ?? outside);
}

/**
 * @param {Camera} camera
 * @param {Frame} frame
 * @param {(inFrame: number[], corner: number[], parity: number) => void} visit The corner is a flat pixel.
 */
function forEachCellInView(camera, frame, visit) {
  const pitch = 2 ** camera.zoom;
  const spans = camera.flatSpans;
  const first = camera.squareAt(spans.map(([start]) => start - pitch));
  const [left, top] = first.map((cell, axis) => camera.pixelOf(cell, axis));
  const firstColumn = Number(first[0] - BigInt(frame.x));
  const firstRow = Number(first[1] - BigInt(frame.y));
  const firstParity = Number((first[0] + first[1]) & 1n);
  for (let y = 0; top + (y - 1) * pitch < spans[1][1]; y++) {
    for (let x = 0; left + (x - 1) * pitch < spans[0][1]; x++) {
      visit([firstColumn + x, firstRow + y], [left + x * pitch, top + y * pitch], (firstParity + x + y) & 1);
    }
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Frame} frame
 * @param {number[][]} colours For each value of a sample.
 * @param {number[]} lineColour
 */
export function paintShapes(context, camera, frame, colours, lineColour) {
  const pitch = 2 ** camera.zoom;
  const hasOutlines = pitch >= LEAST_OUTLINED_CELL;
  const styles = colours.map(cssColour);
  context.strokeStyle = cssColour(lineColour);
  forEachCellInView(camera, frame, ([column, row], [left, top], parity) => {
    const value = sampleAt(frame, column, row);
    if (value === 0 && !hasOutlines) return;
    context.beginPath();
    for (const [x, y] of camera.lattice.outlines[parity]) context.lineTo(left + x * pitch, top + y * pitch);
    context.closePath();
    if (value !== 0) {
      context.fillStyle = styles[value];
      context.fill();
    }
    if (hasOutlines) context.stroke();
  });
}

/**
 * Writes in each cell how many of its eight neighbours are alive, unless it is like all of empty space.
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Frame} frame
 * @param {Frame} counts
 * @param {import("./palette.js").Palette} palette
 */
export function paintCounts(context, camera, frame, counts, palette) {
  const pitch = 2 ** camera.zoom;
  const dx = Number(BigInt(counts.x) - BigInt(frame.x));
  const dy = Number(BigInt(counts.y) - BigInt(frame.y));
  context.font = `${Math.round(DIGIT_HEIGHT * pitch)}px system-ui, sans-serif`;
  context.textAlign = "center";
  context.textBaseline = "middle";
  forEachCellInView(camera, counts, ([column, row], [left, top]) => {
    const count = sampleAt(counts, column, row, NO_COUNT);
    if (count === NO_COUNT) return;
    context.fillStyle = sampleAt(frame, column + dx, row + dy) ? cssColour(palette.states[0]) : DEAD_DIGIT_COLOUR;
    context.fillText(String(count), left + pitch / 2, top + pitch / 2);
  });
}
