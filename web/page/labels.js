// The words that a pattern's script puts on the board. They are only ever painted.

import { cssColour } from "./dom.js";

/** A label is shown within so many levels of its own zoom, and fades over the last. */
const ZOOM_RANGE = 2.5;
const LINE_HEIGHT = 1.2;
/** The rim round the letters, as a share of their size. */
const RIM = 0.25;
const MESSAGE_SIZE = 18;
/** From the top of the board, in pixels. */
const MESSAGE_HEIGHT = 40;

/**
 * @param {CanvasRenderingContext2D} context It takes pixels of the screen.
 * @param {import("./camera.js").Camera} camera
 * @param {import("./palette.js").Palette} palette
 * @param {import("./protocol.js").Looks} looks
 * @param {import("./protocol.js").Status} status
 */
export function paintLabels(context, camera, palette, { labels, corner }, { generation, start, message }) {
  const time = Number(BigInt(generation) - BigInt(start));
  context.textAlign = "center";
  context.textBaseline = "middle";
  context.lineJoin = "round";
  context.strokeStyle = cssColour(palette.states[0]);

  for (const { text, place, zoom, size, isFixedSize, colour, times, velocity } of labels) {
    const opacity = Math.min(1, ZOOM_RANGE - Math.abs(camera.zoom - zoom));
    if (opacity <= 0 || (times && (time < times[0] || time > times[1]))) continue;
    const age = time - (times?.[0] ?? 0);
    const flat = corner.map(
      (cell, axis) =>
        camera.pixelOf(BigInt(cell), axis) + (place[axis] + 0.5 + age * velocity[axis]) * 2 ** camera.zoom,
    );
    context.globalAlpha = opacity;
    context.fillStyle = cssColour(palette.text);
    // A context passes over what is no colour.
    if (colour) context.fillStyle = colour;
    write(context, text, camera.toScreen(flat), isFixedSize ? size : size * 2 ** (camera.zoom - zoom));
  }

  context.globalAlpha = 1;
  context.fillStyle = cssColour(palette.text);
  if (message) write(context, message, [camera.middle[0], MESSAGE_HEIGHT], MESSAGE_SIZE);
  context.lineWidth = 1;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {string} text
 * @param {number[]} middle
 * @param {number} size
 */
function write(context, text, [x, y], size) {
  const lines = text.split("\n");
  context.font = `${size}px system-ui, sans-serif`;
  context.lineWidth = RIM * size;
  for (const [index, line] of lines.entries()) {
    const height = y + (index - (lines.length - 1) / 2) * LINE_HEIGHT * size;
    context.strokeText(line, x, height);
    context.fillText(line, x, height);
  }
}
