// Between cells and pixels, at any zoom.
//
// A pattern can be 2^1000 cells wide, which no float can address. So a point of the plane is two BigInts in units of
// 2^-16 cells, and only its distance from the middle of the screen is ever a float. Points, cells and pixels are all
// arrays of x and y. Hexagons and triangles are placed as squares, in flat pixels, and then sheared by their lattice.

import { LATTICES, stepToCell } from "./lattice.js";
import { clamp, log2 } from "./numbers.js";

/**
 * Where the camera is gliding.
 * @typedef {object} Goal
 * @property {bigint[]} point
 * @property {number[]} offset The point is to end so many pixels from the middle of the screen.
 * @property {number} zoom
 * @property {number} time In so many ms the way that is left shrinks by a factor of e. 0 is at once.
 */

export const AXES = [0, 1];

const FRACTION_BITS = 16;
const NEAREST_ZOOM = 7;
export const FURTHEST_ZOOM = -20000;
/** A fitted pattern takes this share of the screen, unless its cells would be larger than at this zoom. */
const FITTED_SHARE = 0.84;
const NEAREST_FITTED_ZOOM = 4;
/** A followed pattern may shrink by so many levels of zoom before the camera goes nearer. */
const FOLLOW_SLACK = 1.5;
/** In pixels. */
const LARGEST_SPECK = 8;
/** Pixels beyond this are drawn in, to keep them finite. */
const FURTHEST_PIXEL = 1e7;
/** A glide skips all but the last so many screens of its way. */
const LONGEST_GLIDE_SCREENS = 4;
/** A glide ends this many pixels from its goal, where a level of zoom counts as so many pixels. */
const ARRIVAL_PIXELS = 0.5;
const PIXELS_PER_ZOOM_LEVEL = 200;
/** A followed pattern is at most this share of the screen from its middle. */
export const GREATEST_LAG = 1 / 6;
const ROUNDING_SLACK = 1e-9;

/** @param {bigint | string} cells */
function inPointUnits(cells) {
  return BigInt(cells) << BigInt(FRACTION_BITS);
}

/** @param {import("./api.js").Rectangle} rectangle */
function middleOf([x, y, width, height]) {
  return [inPointUnits(x) + inPointUnits(width) / 2n, inPointUnits(y) + inPointUnits(height) / 2n];
}

export class Camera {
  /** The point in the middle of the screen. */
  centre = [0n, 0n];
  /** A cell is 2^zoom pixels wide. */
  zoom = NEAREST_FITTED_ZOOM;
  /** Of the screen, in pixels. */
  size = [1, 1];
  /** @type {Goal | null} */
  goal = null;
  lattice = LATTICES.square;
  /** It goes no further than this by itself. */
  leastFittedZoom = FURTHEST_ZOOM;

  /** The pixel in the middle of the screen. */
  get middle() {
    return this.size.map((side) => side / 2);
  }

  /** For each axis, the first and the last flat pixel that can be on the screen. */
  get flatSpans() {
    const { across, skew, down } = this.lattice;
    const [x, y] = this.middle;
    const reaches = [(x + (Math.abs(skew) * y) / down) / across, y / down];
    return AXES.map((axis) => [this.middle[axis] - reaches[axis], this.middle[axis] + reaches[axis]]);
  }

  /** @param {number[]} pixel Of the screen. */
  toFlat([x, y]) {
    const { across, skew, down } = this.lattice;
    const [middleX, middleY] = this.middle;
    const below = (y - middleY) / down;
    return [middleX + (x - middleX - skew * below) / across, middleY + below];
  }

  /** @param {number[]} flatPixel */
  toScreen([x, y]) {
    const { across, skew, down } = this.lattice;
    const [middleX, middleY] = this.middle;
    return [middleX + across * (x - middleX) + skew * (y - middleY), middleY + down * (y - middleY)];
  }

  /**
   * Makes the context take flat pixels.
   * @param {CanvasRenderingContext2D} context
   */
  shear(context) {
    const { across, skew, down } = this.lattice;
    const [x, y] = this.middle;
    context.transform(across, 0, skew, down, x - across * x - skew * y, y - down * y);
  }

  /**
   * The flat pixel at which a column or a row begins.
   * @param {bigint} cell
   * @param {number} axis
   */
  pixelOf(cell, axis) {
    const fromMiddle = this.#toPixels(inPointUnits(cell) - this.centre[axis]);
    return clamp(fromMiddle + this.size[axis] / 2, -FURTHEST_PIXEL, FURTHEST_PIXEL);
  }

  /** @param {number[]} flatPixel */
  squareAt(flatPixel) {
    return this.#pointAt(flatPixel).map((coordinate) => coordinate >> BigInt(FRACTION_BITS));
  }

  /** @param {number[]} pixel Of the screen. */
  cellAt(pixel) {
    const flat = this.toFlat(pixel);
    const square = this.squareAt(flat);
    const within = this.#pointAt(flat).map((at, axis) => Number(at - inPointUnits(square[axis])) / 2 ** FRACTION_BITS);
    const step = stepToCell(this.lattice, within, Number((square[0] + square[1]) & 1n));
    return AXES.map((axis) => square[axis] + BigInt(step[axis]));
  }

  /**
   * Whether some of a rectangle is on the screen, and is more than a speck there.
   * @param {import("./api.js").Rectangle} rectangle
   */
  shows(rectangle) {
    const [x, y, width, height] = rectangle.map(BigInt);
    const starts = [this.pixelOf(x, 0), this.pixelOf(y, 1)];
    const ends = [this.pixelOf(x + width, 0), this.pixelOf(y + height, 1)];
    const isInView = this.flatSpans.every(([first, last], axis) => ends[axis] > first && starts[axis] < last);
    return isInView && AXES.some((axis) => ends[axis] - starts[axis] > LARGEST_SPECK);
  }

  /**
   * The samples that cover the screen and a margin, each at least a pixel wide.
   * @param {number} margin In pixels.
   * @returns {import("./api.js").Viewport}
   */
  viewport(margin) {
    const scale = Math.max(0, Math.ceil(-this.zoom - ROUNDING_SLACK));
    const pixelsPerSample = 2 ** (this.zoom + scale);
    const spans = this.flatSpans;
    const [x, y] = this.squareAt(spans.map(([first]) => first - margin)).map(String);
    const [width, height] = spans.map(([first, last]) => Math.ceil((last - first + 2 * margin) / pixelsPerSample) + 1);
    return { x, y, scale, width, height };
  }

  /**
   * Takes the cells that were at the pixel `from` to the pixel `to`, and zooms about them.
   * @param {number[]} from
   * @param {number[]} to
   * @param {number} zoomBy
   * @param {number} time Of the glide, in ms.
   */
  move(from, to, zoomBy, time) {
    // Quick turns of the wheel add up.
    const zoomBefore = time > 0 ? this.#goalZoom : this.zoom;
    this.#headFor({
      point: this.#pointAt(this.toFlat(from)),
      offset: this.toFlat(to).map((pixel, axis) => pixel - this.size[axis] / 2),
      zoom: clamp(zoomBefore + zoomBy, FURTHEST_ZOOM, NEAREST_ZOOM),
      time,
    });
  }

  /**
   * @param {import("./api.js").Rectangle} rectangle
   * @param {number} time Of the glide, in ms.
   */
  fit(rectangle, time) {
    this.#headFor({ point: middleOf(rectangle), offset: [0, 0], zoom: this.#fittingZoom(rectangle), time });
  }

  /**
   * @param {import("./api.js").Rectangle} home The view counts from its middle.
   * @param {import("./protocol.js").View} view
   * @param {number} time Of the glide, in ms.
   */
  look(home, { x, y, zoom, fitted }, time) {
    const point = [x, y].map((cells, axis) => middleOf(home)[axis] + BigInt(Math.round(cells * 2 ** FRACTION_BITS)));
    const wholeZoom = clamp(zoom + fitted * this.#fittingZoom(home), FURTHEST_ZOOM, NEAREST_ZOOM);
    this.#headFor({ point, offset: [0, 0], zoom: wholeZoom, time });
  }

  /**
   * How many cells the middle of the screen lies from that of a rectangle.
   * @param {import("./api.js").Rectangle} home
   */
  offsetFrom(home) {
    return AXES.map((axis) => Number(this.centre[axis] - middleOf(home)[axis]) / 2 ** FRACTION_BITS);
  }

  /**
   * Like `fit`, but keeps the zoom for as long as it will do, and never falls far behind.
   * @param {import("./api.js").Rectangle} rectangle
   * @param {number} time
   * @param {boolean} holdsZoom Whether any zoom will do.
   */
  follow(rectangle, time, holdsZoom) {
    const fitting = this.#fittingZoom(rectangle);
    const current = this.#goalZoom;
    const willDo = holdsZoom || (current < fitting && current > fitting - FOLLOW_SLACK);
    const point = middleOf(rectangle);
    this.centre = AXES.map((axis) => {
      const spare = this.size[axis] - 2 ** (log2(BigInt(rectangle[2 + axis])) + this.zoom);
      const slack = clamp(spare / 2, 1, GREATEST_LAG * this.size[axis]);
      const lag = this.#toPixels(point[axis] - this.centre[axis]);
      return Math.abs(lag) <= slack ? this.centre[axis] : point[axis] - this.#toDistance(Math.sign(lag) * slack);
    });
    this.#headFor({ point, offset: [0, 0], zoom: willDo ? current : fitting, time });
  }

  /**
   * The way is measured in pixels, so the goal stays in sight through any change of zoom.
   * @param {number} elapsed In ms.
   */
  glide(elapsed) {
    if (!this.goal) return;
    const { point, offset, zoom, time } = this.goal;
    const gaps = AXES.map((axis) => this.#toPixels(point[axis] - this.centre[axis]) - offset[axis]);
    const zoomGap = this.zoom - zoom;
    const distance = Math.max(...gaps.map(Math.abs), PIXELS_PER_ZOOM_LEVEL * Math.abs(zoomGap));
    const shareLeft = distance < ARRIVAL_PIXELS ? 0 : Math.exp(-elapsed / time);
    const longestGap = LONGEST_GLIDE_SCREENS * Math.max(...this.size);

    this.zoom = zoom + zoomGap * shareLeft;
    this.centre = AXES.map((axis) => {
      const gapLeft = clamp(gaps[axis], -longestGap, longestGap) * shareLeft;
      return point[axis] - this.#toDistance(offset[axis] + gapLeft);
    });
    if (shareLeft === 0) this.goal = null;
  }

  get #goalZoom() {
    return this.goal ? this.goal.zoom : this.zoom;
  }

  /** The low bits of a distance, which no pixel can show. */
  get #hiddenBits() {
    return Math.max(0, Math.floor(-this.zoom));
  }

  /** @param {bigint} distance */
  #toPixels(distance) {
    const hidden = this.#hiddenBits;
    return Number(distance >> BigInt(hidden)) * 2 ** (this.zoom + hidden - FRACTION_BITS);
  }

  /** @param {number} pixels */
  #toDistance(pixels) {
    const hidden = this.#hiddenBits;
    return BigInt(Math.round(pixels * 2 ** (FRACTION_BITS - this.zoom - hidden))) << BigInt(hidden);
  }

  /** @param {number[]} pixel A flat one. */
  #pointAt(pixel) {
    return AXES.map((axis) => this.centre[axis] + this.#toDistance(pixel[axis] - this.size[axis] / 2));
  }

  /** @param {import("./api.js").Rectangle} rectangle */
  #fittingZoom([, , ...sides]) {
    const { across, skew, down } = this.lattice;
    const [width, height] = sides.map(BigInt);
    const slantedWidth = skew === 0 ? width : width + height / 2n;
    const logSides = [log2(slantedWidth) + Math.log2(across), log2(height) + Math.log2(down)];
    const zooms = AXES.map((axis) => Math.log2(FITTED_SHARE * this.size[axis]) - logSides[axis]);
    return clamp(Math.min(...zooms), this.leastFittedZoom, NEAREST_FITTED_ZOOM);
  }

  /** @param {Goal} goal */
  #headFor(goal) {
    this.goal = goal;
    if (goal.time === 0 || matchMedia("(prefers-reduced-motion)").matches) this.glide(Infinity);
  }
}
