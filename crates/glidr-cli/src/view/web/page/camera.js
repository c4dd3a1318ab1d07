// Between cells and pixels, at any zoom. A point is two BigInts in 2^-16 cells, and only its
// distance from the middle of the screen is ever a float.

import { log2 } from "./dom.js";

const FINE = 16;
const NEAREST = 7;
const NEAREST_FIT = 4;
const FURTHEST = -20000;
const AXES = [0, 1];

/** @param {bigint | string} cell */
export const pointOf = (cell) => BigInt(cell) << BigInt(FINE);

export class Camera {
  centre = [0n, 0n];
  /** A cell is 2^zoom pixels wide. */
  zoom = 4;
  size = [1, 1];
  /**
   * Where it is gliding: `point` is to end `at` so many pixels from the middle, in about `time` ms.
   * @type {{point: bigint[], at: number[], zoom: number, time: number} | null}
   */
  goal = null;

  /** Bits that no pixel can show. */
  get #coarse() {
    return Math.max(0, Math.floor(-this.zoom));
  }

  /** @param {bigint} distance */
  #toPixels(distance) {
    return Number(distance >> BigInt(this.#coarse)) * 2 ** (this.zoom + this.#coarse - FINE);
  }

  /** @param {number} pixels */
  #toDistance(pixels) {
    return BigInt(Math.round(pixels * 2 ** (FINE - this.zoom - this.#coarse))) << BigInt(this.#coarse);
  }

  /**
   * The pixel at which a column or a row begins. Far ones are drawn in, to keep them finite.
   * @param {bigint} cell
   * @param {number} axis
   */
  pixelOf(cell, axis) {
    return Math.max(-1e7, Math.min(1e7, this.#toPixels(pointOf(cell) - this.centre[axis]) + this.size[axis] / 2));
  }

  /** @param {number[]} pixel */
  #pointAt(pixel) {
    return AXES.map((axis) => this.centre[axis] + this.#toDistance(pixel[axis] - this.size[axis] / 2));
  }

  /** @param {number[]} pixel */
  cellAt(pixel) {
    return this.#pointAt(pixel).map((point) => point >> BigInt(FINE));
  }

  get middle() {
    return this.size.map((side) => side / 2);
  }

  /**
   * The samples that cover the screen and a margin, each at least a pixel wide.
   * @param {number} margin In pixels.
   * @returns {import("./api.js").Viewport}
   */
  viewport(margin) {
    const scale = Math.max(0, Math.ceil(-this.zoom - 1e-9));
    const [x, y] = this.cellAt([-margin, -margin]).map(String);
    const [width, height] = this.size.map((side) => Math.ceil((side + 2 * margin) / 2 ** (this.zoom + scale)) + 1);
    return { x, y, scale, width, height };
  }

  /**
   * Takes the cells that were at `from` to `to`, and zooms about them.
   * @param {number[]} from
   * @param {number[]} to
   * @param {number} zoomBy
   * @param {number} time 0 is at once.
   */
  move(from, to, zoomBy, time) {
    const zoom = Math.max(FURTHEST, Math.min(NEAREST, (time && this.goal ? this.goal : this).zoom + zoomBy));
    this.#head({ point: this.#pointAt(from), at: AXES.map((axis) => to[axis] - this.size[axis] / 2), zoom, time });
  }

  /**
   * @param {import("./api.js").Rectangle} rectangle
   * @param {number} time
   * @param {boolean} [isSteady] Keeps the zoom for as long as it will do.
   */
  fit(rectangle, time, isSteady = false) {
    const point = AXES.map((axis) => pointOf(rectangle[axis]) + pointOf(rectangle[axis + 2]) / 2n);
    const zooms = AXES.map((axis) => Math.log2(0.84 * this.size[axis]) - log2(BigInt(rectangle[axis + 2])));
    const [best, now] = [Math.max(FURTHEST, Math.min(NEAREST_FIT, ...zooms)), (this.goal ?? this).zoom];
    this.#head({ point, at: [0, 0], zoom: isSteady && now < best && now > best - 1.5 ? now : best, time });
  }

  /** @param {NonNullable<Camera["goal"]>} goal */
  #head(goal) {
    this.goal = goal;
    if (!goal.time || matchMedia("(prefers-reduced-motion)").matches) this.glide(Infinity);
  }

  /**
   * The way is measured in pixels, so the goal stays in sight through any change of zoom.
   * @param {number} elapsed In ms.
   */
  glide(elapsed) {
    if (!this.goal) return;
    const { point, at, zoom, time } = this.goal;
    const limit = 4 * Math.max(...this.size);
    const gaps = AXES.map((axis) => this.#toPixels(point[axis] - this.centre[axis]) - at[axis]);
    const isThere = Math.max(...gaps.map(Math.abs), 200 * Math.abs(this.zoom - zoom)) < 0.5;
    const left = isThere ? 0 : Math.exp(-elapsed / time);
    this.zoom = zoom + (this.zoom - zoom) * left;
    this.centre = AXES.map(
      (axis) => point[axis] - this.#toDistance(at[axis] + Math.max(-limit, Math.min(limit, gaps[axis])) * left),
    );
    if (left === 0) this.goal = null;
  }
}
