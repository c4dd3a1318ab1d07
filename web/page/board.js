// Painting the board. The last frame is painted wherever the camera now puts it, so that panning
// and zooming never wait for the session.

import { ageColours, aged } from "./ages.js";
import { AXES } from "./camera.js";
import { paintCounts, paintShapes, sampleAt } from "./closeup.js";
import { contextOf, cssColour, make } from "./dom.js";
import { paintLabels } from "./labels.js";
import { LATTICES } from "./lattice.js";
import { clamp } from "./numbers.js";

/**
 * @typedef {import("./palette.js").Palette} Palette
 * @typedef {import("./camera.js").Camera} Camera
 * @typedef {Omit<import("./protocol.js").Placement, "packed"> & {samples: Uint8Array}} Frame
 * @typedef {{start: number, length: number}} Span Pixels along one axis.
 */

/** Lines fade in from cells of this many pixels. */
const LEAST_LINED_CELL = 5;
const LEAST_CELL_WITH_GRID = 4;
const STRONG_LINE_EVERY = 10n;
/** From cells of so many pixels, hexagons and triangles have their shapes, and neighbour counts can be read. */
const LEAST_SHAPED_CELL = 6;
export const LEAST_COUNTED_CELL = 14;
/** Ages are kept for frames of up to so many cells, and through steps of up to so many generations. */
const MOST_AGED_CELLS = 600_000;
const LONGEST_AGED_STEP = 64n;
/** A rectangle is cut so many pixels beyond the screen, where its outline does not show. */
const OVERSCAN = 4;
/** A frame that the camera has magnified to samples of so many pixels is not painted. */
const LARGEST_SAMPLE = 1e4;
/** The image grows by so many pixels more than it must, since a new size is slow. */
const IMAGE_SLACK = 64;
const OPAQUE = 255;
const BYTES_PER_PIXEL = 4;

const SELECTION_FILL = "#3b82f62a";
const SELECTION_OUTLINE = "#3b82f6";
const OFF_GRID_FILL = "#80808030";
const GRID_OUTLINE = "#808a99";

export class Board {
  /** @type {Frame | null} */
  frame = null;
  /** @type {Frame | null} The live neighbours of each cell in view. */
  counts = null;
  showsAges = true;
  showsCounts = false;
  /** @type {{ages: Frame, timeline: string, generation: bigint} | null} */
  #aged = null;
  /** @type {{frame: Frame, palette: Palette, data: ImageData} | null} A frame with a pixel for each sample. */
  #coloured = null;
  #pixels = new Uint32Array(0);
  /** Only a canvas can be scaled. */
  #image = make("canvas");
  /** @type {ImageData | null} */
  #inImage = null;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
  }

  /**
   * @param {number} zoom
   * @param {import("./protocol.js").About} about
   */
  showsCountsAt(zoom, { hasEightNeighbours }) {
    return this.showsCounts && hasEightNeighbours && 2 ** zoom >= LEAST_COUNTED_CELL;
  }

  /**
   * @param {Frame} frame
   * @param {import("./protocol.js").Status} status It came with the frame.
   * @param {import("./protocol.js").About} about
   */
  show(frame, status, about) {
    this.frame = frame;
    const hasAges = about.stateNames.length === 2 && !status.inverted;
    if (!hasAges || frame.scale > 0 || frame.samples.length > MOST_AGED_CELLS) {
      this.#aged = null;
      return;
    }
    const timeline = `${status.instance} ${status.edition}`;
    const generation = BigInt(status.generation);
    const last = this.#aged?.timeline === timeline ? this.#aged : null;
    const step = last ? generation - last.generation : -1n;
    const before = last && step >= 0n && step <= LONGEST_AGED_STEP ? last.ages : null;
    this.#aged = { ages: aged(frame, before, step > 0n), timeline, generation };
  }

  /**
   * The state of a cell, if the last frame shows single cells.
   * @param {bigint[]} cell
   */
  stateAt([x, y]) {
    if (this.frame?.scale !== 0) return 0;
    return sampleAt(this.frame, Number(x - BigInt(this.frame.x)), Number(y - BigInt(this.frame.y)));
  }

  /**
   * @param {Camera} camera
   * @param {Palette} palette
   * @param {import("./protocol.js").About} about
   * @param {import("./protocol.js").Status} status
   */
  paint(camera, palette, about, status) {
    const { sides, looks } = about;
    const [width, height] = camera.size;
    const context = contextOf(this.canvas, width, height, { alpha: false });
    context.fillStyle = cssColour(palette.states[0]);
    context.fillRect(0, 0, width, height);
    context.save();
    camera.shear(context);

    const pitch = 2 ** camera.zoom;
    const isSquare = camera.lattice === LATTICES.square;
    const ages = this.showsAges && palette.states.length === 2 ? this.#aged?.ages : null;
    const frame = ages ?? this.frame;
    const ownColours = frame?.states ? palette.states : palette.shades;
    const colours = ages ? ageColours(palette) : ownColours;
    if (!isSquare && pitch >= LEAST_SHAPED_CELL && frame?.scale === 0) {
      paintShapes(context, camera, frame, colours, palette.lines);
    } else if (frame?.samples.length) {
      this.#paintSamples(context, camera, frame, this.#colourIn(frame, palette, colours));
    }
    const lineOpacity = lineOpacityAt(pitch, looks);
    if (isSquare && lineOpacity > 0) paintLines(context, camera, palette, lineOpacity);
    if (this.showsCountsAt(camera.zoom, about) && this.frame && this.counts)
      paintCounts(context, camera, this.frame, this.counts, palette);
    if (sides.some(Boolean)) paintGridEdge(context, camera, sides);
    if (status.selection) paintSelection(context, camera, status.selection);
    context.restore();
    if (looks.labels.length > 0 || status.message) paintLabels(context, camera, palette, looks, status);
  }

  /**
   * @param {Frame} frame
   * @param {Palette} palette
   * @param {number[][]} sampleColours They follow from those two.
   */
  #colourIn(frame, palette, sampleColours) {
    if (this.#coloured?.frame === frame && this.#coloured.palette === palette) return this.#coloured.data;
    const { width, height, samples } = frame;

    const colours = packedColours(sampleColours);
    if (this.#pixels.length < samples.length) this.#pixels = new Uint32Array(2 * samples.length);
    const pixels = this.#pixels;
    for (let index = 0; index < samples.length; index++) pixels[index] = colours[samples[index]];

    const bytes = new Uint8ClampedArray(pixels.buffer, 0, BYTES_PER_PIXEL * samples.length);
    this.#coloured = { frame, palette, data: new ImageData(bytes, width, height) };
    return this.#coloured.data;
  }

  /** @param {ImageData} data */
  #updateImage(data) {
    if (this.#inImage === data) return;
    this.#inImage = data;
    const { width, height } = data;
    if (this.#image.width < width) this.#image.width = width + IMAGE_SLACK;
    if (this.#image.height < height) this.#image.height = height + IMAGE_SLACK;
    const context = this.#image.getContext("2d");
    context?.putImageData(data, 0, 0);
    // Smoothing reads one pixel beyond the frame.
    context?.clearRect(width, 0, 1, height + 1);
    context?.clearRect(0, height, width, 1);
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Camera} camera
   * @param {Frame} frame
   * @param {ImageData} data The frame in colour.
   */
  #paintSamples(context, camera, { x, y, width, height, scale }, data) {
    const pitch = 2 ** (camera.zoom + scale);
    if (pitch >= LARGEST_SAMPLE) return;
    const left = camera.pixelOf(BigInt(x), 0);
    const top = camera.pixelOf(BigInt(y), 1);
    const isOnScreen = Math.abs(left) < width + camera.size[0] && Math.abs(top) < height + camera.size[1];
    if (pitch === 1 && context.getTransform().isIdentity && isOnScreen) {
      // The largest frames need no scaling, which saves a copy.
      context.putImageData(data, Math.round(left), Math.round(top));
      return;
    }
    this.#updateImage(data);
    context.imageSmoothingEnabled = pitch * devicePixelRatio < 2;
    context.drawImage(this.#image, 0, 0, width, height, left, top, width * pitch, height * pitch);
  }
}

/**
 * For each value of a sample, the four bytes of its pixel as one number.
 * @param {number[][]} colours
 */
function packedColours(colours) {
  const packed = new Uint32Array(256);
  new Uint8Array(packed.buffer).set(colours.flatMap((colour) => [...colour, OPAQUE]));
  return packed;
}

/**
 * Some columns or rows in pixels, cut to a little more than the screen.
 * @param {Camera} camera
 * @param {number} axis
 * @param {bigint} firstCell
 * @param {bigint} cells
 * @returns {Span}
 */
function spanOnScreen(camera, axis, firstCell, cells) {
  const [first, last] = camera.flatSpans[axis];
  /** @param {bigint} cell */
  const pixelOf = (cell) => clamp(camera.pixelOf(cell, axis), first - OVERSCAN, last + OVERSCAN);
  const start = pixelOf(firstCell);
  return { start, length: Math.max(1, pixelOf(firstCell + cells) - start) };
}

/**
 * A rectangle of cells in flat pixels, cut to a little more than the screen.
 * @param {Camera} camera
 * @param {import("./api.js").Rectangle} rectangle
 */
export function onScreen(camera, rectangle) {
  const [x, y, width, height] = rectangle.map(BigInt);
  const across = spanOnScreen(camera, 0, x, width);
  const down = spanOnScreen(camera, 1, y, height);
  return { left: across.start, top: down.start, width: across.length, height: down.length };
}

/**
 * A pattern with a script has lines only if it asks for them.
 * @param {number} pitch
 * @param {import("./protocol.js").Looks} looks
 */
function lineOpacityAt(pitch, { grid, source }) {
  if (grid) return pitch >= LEAST_CELL_WITH_GRID ? 1 : 0;
  return grid === false || source ? 0 : clamp(pitch / LEAST_LINED_CELL - 1, 0, 1);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Palette} palette
 * @param {number} opacity
 */
function paintLines(context, camera, palette, opacity) {
  const [width, height] = camera.size;
  const pitch = 2 ** camera.zoom;
  const thickness = 1 / devicePixelRatio;
  const corner = camera.squareAt([0, 0]);
  context.fillStyle = cssColour(palette.lines);
  for (const axis of AXES) {
    let cell = corner[axis];
    for (let pixel = camera.pixelOf(cell, axis); pixel < camera.size[axis]; pixel += pitch) {
      const line = Math.round(pixel / thickness) * thickness;
      context.globalAlpha = cell % STRONG_LINE_EVERY === 0n ? opacity : opacity / 2;
      if (axis === 0) context.fillRect(line, 0, thickness, height);
      else context.fillRect(0, line, width, thickness);
      cell++;
    }
  }
  context.globalAlpha = 1;
}

/**
 * Shades all that lies outside a bounded grid, which is centred on the origin.
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {(number | null)[]} sides
 */
function paintGridEdge(context, camera, sides) {
  const [wide, high] = camera.flatSpans.map(([first, last]) => ({
    start: first - OVERSCAN,
    length: last - first + 2 * OVERSCAN,
  }));
  const [across, down] = sides.map((side, axis) => {
    return side ? spanOnScreen(camera, axis, -(BigInt(side) / 2n), BigInt(side)) : [wide, high][axis];
  });
  context.fillStyle = OFF_GRID_FILL;
  context.fillRect(wide.start, high.start, wide.length, down.start - high.start);
  context.fillRect(wide.start, down.start + down.length, wide.length, high.length);
  context.fillRect(wide.start, down.start, across.start - wide.start, down.length);
  context.fillRect(across.start + across.length, down.start, wide.length, down.length);
  context.strokeStyle = GRID_OUTLINE;
  context.strokeRect(across.start - 0.5, down.start - 0.5, across.length + 1, down.length + 1);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {import("./api.js").Rectangle} selection
 */
function paintSelection(context, camera, selection) {
  const { left, top, width, height } = onScreen(camera, selection);
  context.fillStyle = SELECTION_FILL;
  context.strokeStyle = SELECTION_OUTLINE;
  context.fillRect(left, top, width, height);
  context.strokeRect(left, top, width, height);
}
