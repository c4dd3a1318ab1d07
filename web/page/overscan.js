// How much more than the screen is fetched, so that a camera that moves finds its cells there already.

import { GREATEST_LAG } from "./camera.js";

/** @typedef {import("./api.js").Viewport} Viewport */

/** In pixels. It is enough for a frame that the next will soon replace. */
const MARGIN = 24;
/** A paused pattern is panned over one wide frame, until the screen comes near its edge. */
const PANNING_MARGIN = 160;
const LEAST_PANNING_MARGIN = 64;

export class Overscan {
  #camera;
  /** @type {{zoom: number, viewport: Viewport, leastMargin: number} | null} What was last fetched while paused. */
  #paused = null;

  /** @param {import("./camera.js").Camera} camera */
  constructor(camera) {
    this.#camera = camera;
  }

  /** @param {boolean} follows Whether the camera trails the pattern, on which the frame is centred. */
  whilePlaying(follows) {
    this.#paused = null;
    const lag = follows ? GREATEST_LAG * Math.max(...this.#camera.size) : 0;
    return this.#camera.viewport(MARGIN + lag);
  }

  whilePaused() {
    const camera = this.#camera;
    const { zoom } = camera;
    if (this.#paused?.zoom !== zoom) {
      this.#paused = { zoom, viewport: camera.viewport(MARGIN), leastMargin: MARGIN };
    } else if (!holds(this.#paused.viewport, camera.viewport(this.#paused.leastMargin))) {
      this.#paused = { zoom, viewport: camera.viewport(PANNING_MARGIN), leastMargin: LEAST_PANNING_MARGIN };
    }
    return this.#paused.viewport;
  }
}

/**
 * They have one scale.
 * @param {Viewport} outer
 * @param {Viewport} inner
 */
function holds(outer, inner) {
  const left = Number((BigInt(inner.x) - BigInt(outer.x)) >> BigInt(outer.scale));
  const top = Number((BigInt(inner.y) - BigInt(outer.y)) >> BigInt(outer.scale));
  return left >= 0 && top >= 0 && left + inner.width <= outer.width && top + inner.height <= outer.height;
}
