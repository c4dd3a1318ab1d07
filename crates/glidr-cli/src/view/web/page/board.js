// Painting the board. The last frame is painted wherever the camera now puts it, so that panning
// and zooming never wait for the server.

import { contextOf, css, find, make } from "./dom.js";

/** @typedef {import("./api.js").Palette} Palette */

/** Lines fade in from cells of this many pixels. */
const LINED = 5;

export class Board {
  canvas = find("board", HTMLCanvasElement);
  #image = make("canvas");
  #pixels = new Uint32Array(0);
  /** @type {(import("./api.js").Viewport & {samples: Uint8Array}) | null} */
  frame = null;
  /** @type {{frame: Board["frame"], palette: Palette} | null} */
  #coloured = null;

  /**
   * The state of a cell, if the last frame shows single cells.
   * @param {bigint[]} cell
   */
  stateAt([x, y]) {
    if (this.frame?.scale !== 0) return 0;
    const { width, samples } = this.frame;
    const [column, row] = [Number(x - BigInt(this.frame.x)), Number(y - BigInt(this.frame.y))];
    return column >= 0 && column < width ? (samples[row * width + column] ?? 0) : 0;
  }

  /**
   * @param {import("./camera.js").Camera} camera
   * @param {Palette} palette
   * @param {(number | null)[]} sides Of the grid.
   * @param {import("./api.js").Rectangle | null} selection
   */
  paint(camera, palette, sides, selection) {
    const [width, height] = camera.size;
    const context = contextOf(this.canvas, width, height, true);
    context.fillStyle = css(palette.states[0]);
    context.fillRect(0, 0, width, height);
    if (this.frame?.samples.length) this.#paintCells(context, camera, this.frame, palette);
    if (2 ** camera.zoom > LINED) paintLines(context, camera, palette);
    if (sides.some(Boolean)) paintEdge(context, camera, sides);
    if (selection) {
      const [x, y, across, down] = onScreen(camera, selection.map(BigInt));
      context.fillStyle = "#3b82f62a";
      context.strokeStyle = "#3b82f6";
      context.fillRect(x, y, across, down);
      context.strokeRect(x, y, across, down);
    }
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {import("./camera.js").Camera} camera
   * @param {NonNullable<Board["frame"]>} frame
   * @param {Palette} palette
   */
  #paintCells(context, camera, frame, palette) {
    const { width, height, samples, scale } = frame;
    if (this.#coloured?.frame !== frame || this.#coloured.palette !== palette) {
      const table = new Uint32Array(256);
      new Uint8Array(table.buffer).set((scale ? palette.shades : palette.states).flatMap((rgb) => [...rgb, 255]));
      if (this.#pixels.length < samples.length) this.#pixels = new Uint32Array(samples.length * 2);
      const pixels = this.#pixels;
      for (let at = 0; at < samples.length; at++) pixels[at] = table[samples[at]];
      // It only grows, since a new size clears it.
      if (this.#image.width < width) this.#image.width = width + 64;
      if (this.#image.height < height) this.#image.height = height + 64;
      const image = new ImageData(new Uint8ClampedArray(pixels.buffer, 0, 4 * samples.length), width, height);
      const store = this.#image.getContext("2d");
      store?.clearRect(0, 0, width + 1, height + 1);
      store?.putImageData(image, 0, 0);
      this.#coloured = { frame, palette };
    }
    const pitch = 2 ** (camera.zoom + scale);
    const [x, y] = [frame.x, frame.y].map((cell, axis) => camera.pixelOf(BigInt(cell), axis));
    context.imageSmoothingEnabled = pitch * devicePixelRatio < 2;
    if (pitch < 1e4) context.drawImage(this.#image, 0, 0, width, height, x, y, width * pitch, height * pitch);
  }
}

/**
 * x, y, width and height in pixels, cut to a little more than the screen.
 * @param {import("./camera.js").Camera} camera
 * @param {bigint[]} rectangle
 */
export function onScreen(camera, [x, y, width, height]) {
  const [left, top, right, bottom] = [x, y, x + width, y + height].map((cell, index) =>
    Math.max(-4, Math.min(camera.size[index % 2] + 4, camera.pixelOf(cell, index % 2))),
  );
  return [left, top, Math.max(1, right - left), Math.max(1, bottom - top)];
}

/**
 * Every tenth line is stronger.
 * @param {CanvasRenderingContext2D} context
 * @param {import("./camera.js").Camera} camera
 * @param {Palette} palette
 */
function paintLines(context, camera, palette) {
  const [pitch, thin] = [2 ** camera.zoom, 1 / devicePixelRatio];
  context.fillStyle = css(palette.lines);
  camera.cellAt([0, 0]).forEach((first, axis) => {
    for (let cell = first, at = camera.pixelOf(first, axis); at < camera.size[axis]; cell++, at += pitch) {
      const line = Math.round(at / thin) * thin;
      context.globalAlpha = Math.min(1, (pitch - LINED) / LINED) * (cell % 10n ? 0.5 : 1);
      if (axis) context.fillRect(0, line, camera.size[0], thin);
      else context.fillRect(line, 0, thin, camera.size[1]);
    }
  });
  context.globalAlpha = 1;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {import("./camera.js").Camera} camera
 * @param {(number | null)[]} sides
 */
function paintEdge(context, camera, sides) {
  const [width, height] = camera.size;
  const lengths = sides.map((side) => BigInt(side ?? 1));
  const box = onScreen(camera, [...lengths.map((length) => -(length / 2n)), ...lengths]);
  const [x, y, across, down] = box.map((at, index) => (sides[index % 2] ? at : [-4, -4, width + 8, height + 8][index]));
  context.fillStyle = "#80808030";
  context.fillRect(0, 0, width, y);
  context.fillRect(0, y + down, width, height);
  context.fillRect(0, y, x, down);
  context.fillRect(x + across, y, width, down);
  context.strokeStyle = "#808a99";
  context.strokeRect(x - 0.5, y - 0.5, across + 1, down + 1);
}
