// The population at each generation that has been shown. What lies between two that are far apart is left open.

import { contextOf, find, setText } from "./dom.js";
import { brief, log2 } from "./numbers.js";

/**
 * @typedef {object} Point
 * @property {bigint} time Generations since the start.
 * @property {bigint} population
 */

const MOST_POINTS = 1200;
/** Beyond this span of generations both axes are logarithmic. */
const LONGEST_LINEAR_SPAN = 1_000_000n;
/** The time between paintings while the pattern plays. */
const REPAINT_MS = 100;
/** A share of a linear axis is exact to so many bits, and a count on a logarithmic one to so many. */
const SHARE_BITS = 20n;
const COUNT_BITS = 8;
/** Pixels above the peak and below a population of 0, so that the line is not cut. */
const TOP_MARGIN = 3;
const BOTTOM_MARGIN = 1;
const AREA_OPACITY = 0.15;
/** Points are joined if they are at most this share of the axis apart. */
const WIDEST_JOIN = 0.03;
const DOT_SIDE = 3;

/** @param {bigint} span Generations. */
export function isLogarithmic(span) {
  return span > LONGEST_LINEAR_SPAN;
}

/**
 * The place of a count on an axis, from 0 to 1.
 * @param {bigint} count
 * @param {bigint} most
 * @param {boolean} logarithmic
 */
export function shareOf(count, most, logarithmic) {
  if (most === 0n) return 0;
  if (logarithmic) return log2(count + 1n) / log2(most + 1n);
  return Number((count << SHARE_BITS) / most) / Number(1n << SHARE_BITS);
}

/**
 * The count at a place on an axis: the inverse of `shareOf`.
 * @param {number} share
 * @param {bigint} most
 * @param {boolean} logarithmic
 */
export function countAt(share, most, logarithmic) {
  if (!logarithmic) return BigInt(Math.round(share * Number(most)));
  if (share === 1) return most;
  const power = share * log2(most + 1n);
  const shift = Math.max(0, Math.floor(power) - COUNT_BITS);
  return BigInt(Math.floor(2 ** (power - shift)) - 1) << BigInt(shift);
}

class Series {
  /** @type {Point[]} In the order of their times. */
  points = [];

  get span() {
    return this.points[this.points.length - 1].time;
  }

  get peak() {
    let peak = 0n;
    for (const { population } of this.points) {
      if (population > peak) peak = population;
    }
    return peak;
  }

  /** @param {Point} point */
  add(point) {
    const before = this.points.findLastIndex(({ time }) => time <= point.time);
    if (this.points[before]?.time === point.time) return;
    this.points.splice(before + 1, 0, point);
    if (this.points.length > MOST_POINTS) this.#thin();
  }

  /** Divides the axis into half as many slots as there may be points, and keeps the first and the highest. */
  #thin() {
    const { span, peak } = this;
    const highest = this.points.findIndex(({ population }) => population === peak);
    const slots = this.points.map(({ time }) => {
      return Math.floor((shareOf(time, span, isLogarithmic(span)) * MOST_POINTS) / 2);
    });
    this.points = this.points.filter((_, index) => slots[index] !== slots[index - 1] || index === highest);
  }
}

/** @param {import("./viewer.js").Viewer} viewer */
export function connectGraph(viewer) {
  const canvas = find("graph", HTMLCanvasElement);
  let series = new Series();
  let timeline = "";
  let paintedAt = -Infinity;

  viewer.onPaint(() => {
    const { status } = viewer;
    if (timeline !== `${status.instance} ${status.edition}`) {
      series = new Series();
      timeline = `${status.instance} ${status.edition}`;
    }
    const start = BigInt(status.start);
    const present = BigInt(status.generation) - start;
    series.add({ time: present, population: BigInt(status.population) });

    if (status.playing && performance.now() < paintedAt + REPAINT_MS) return;
    paintedAt = performance.now();
    paint(canvas, series, present);
    label(series, start);
  });
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Series} series
 * @param {bigint} present Generations since the start.
 */
function paint(canvas, { points, span, peak }, present) {
  const width = canvas.clientWidth;
  const height = canvas.clientHeight;
  const logarithmic = isLogarithmic(span);
  const plotHeight = height - TOP_MARGIN - BOTTOM_MARGIN;
  /** @param {bigint} time */
  const xOf = (time) => shareOf(time, span, logarithmic) * width;
  /** @param {bigint} population */
  const yOf = (population) => height - BOTTOM_MARGIN - shareOf(population, peak, logarithmic) * plotHeight;

  const context = contextOf(canvas, width, height);
  const colour = getComputedStyle(canvas).color;
  context.clearRect(0, 0, width, height);
  context.strokeStyle = colour;
  context.fillStyle = colour;

  for (const stretch of stretchesOf(points, (time) => xOf(time) / width)) {
    const left = xOf(stretch[0].time);
    if (stretch.length === 1) {
      context.fillRect(Math.min(left, width - DOT_SIDE), yOf(stretch[0].population) - DOT_SIDE / 2, DOT_SIDE, DOT_SIDE);
      continue;
    }
    context.beginPath();
    for (const { time, population } of stretch) context.lineTo(xOf(time), yOf(population));
    context.stroke();

    context.lineTo(xOf(stretch[stretch.length - 1].time), height);
    context.lineTo(left, height);
    context.globalAlpha = AREA_OPACITY;
    context.fill();
    context.globalAlpha = 1;
  }

  if (present < span) context.fillRect(xOf(present), 0, 1, height);
}

/**
 * @param {Series} series
 * @param {bigint} start The first generation.
 */
function label({ span, peak }, start) {
  const scale = isLogarithmic(span) ? ", logarithmic" : "";
  setText("peak", `highest seen ${brief(peak)}${scale}`);
  setText("graph-from", `gen ${brief(start)}`);
  setText("graph-to", brief(start + span));
}

/**
 * The runs of points that have no gap.
 * @param {Point[]} points
 * @param {(time: bigint) => number} placeOf From 0 to 1.
 */
function stretchesOf(points, placeOf) {
  const stretches = [[points[0]]];
  for (let index = 1; index < points.length; index++) {
    const before = points[index - 1].time;
    const { time } = points[index];
    const isNear = time - before === 1n || placeOf(time) - placeOf(before) <= WIDEST_JOIN;
    if (isNear) stretches[stretches.length - 1].push(points[index]);
    else stretches.push([points[index]]);
  }
  return stretches;
}
