// What is painted cell by cell, and so only from near: hexagons, triangles and neighbour counts.

import { cssColour } from "./dom.js";

/**
 * @typedef {import("./camera.js").Camera} Camera
 * @typedef {import("./board.js").Frame} Frame
 */

/** Smaller shapes have no outline. */
const LEAST_OUTLINED_CELL = 14;
const DIGIT_HEIGHT = 0.55;
const DEAD_DIGIT_COLOUR = "#7d8798";

/**
 * 0 outside the frame.
 * @param {Frame} frame
 * @param {number} column
 * @param {number} row
 */
export function sampleAt({ width, samples }, column, row) {
  return column < 0 || column >= width ? 0 : (samples[row * width + column] ?? 0);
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
 * @param {import("./protocol.js").PagePalette} palette
 * @param {boolean} isInverted
 */
export function paintCounts(context, camera, frame, palette, isInverted) {
  const NEIGHBOURS = 8;
  const pitch = 2 ** camera.zoom;
  context.font = `${Math.round(DIGIT_HEIGHT * pitch)}px system-ui, sans-serif`;
  context.textAlign = "center";
  context.textBaseline = "middle";
  forEachCellInView(camera, frame, ([column, row], [left, top]) => {
    const own = sampleAt(frame, column, row);
    let count = -own;
    for (let dy = -1; dy <= 1; dy++) {
      for (let dx = -1; dx <= 1; dx++) count += sampleAt(frame, column + dx, row + dy);
    }
    if (count === 0 && own === 0) return;
    context.fillStyle = own ? cssColour(palette.states[0]) : DEAD_DIGIT_COLOUR;
    context.fillText(String(isInverted ? NEIGHBOURS - count : count), left + pitch / 2, top + pitch / 2);
  });
}
