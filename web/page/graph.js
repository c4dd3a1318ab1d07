// The population at each generation that has been shown. Only generations that follow each other are joined.

import { contextOf, find, setText } from "./dom.js";
import { brief, log2 } from "./numbers.js";

/**
 * @typedef {object} Run Generations since the start that have all been seen, and their least and greatest population.
 * @property {bigint} first
 * @property {bigint} last
 * @property {bigint} least
 * @property {bigint} most
 */

const MOST_RUNS = 1200;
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
/** Dots keep so many pixels apart, so that they cannot pass for a line. */
const DOT_SPACING = 9;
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
  /** @type {Run[]} In the order of their times. */
  runs = [];
  span = 0n;
  peak = 0n;

  /**
   * @param {bigint} time
   * @param {bigint} population
   */
  add(time, population) {
    const before = this.runs.findLastIndex(({ first }) => first <= time);
    if (before >= 0 && time <= this.runs[before].last) return;
    this.runs.splice(before + 1, 0, { first: time, last: time, least: population, most: population });
    if (time > this.span) this.span = time;
    if (population > this.peak) this.peak = population;
    if (this.runs.length > MOST_RUNS) this.#thin();
  }

  /** Divides the axis into half as many slots as there may be runs, and keeps the first run of each, as far as it goes. */
  #thin() {
    /** @param {Run} run */
    const slotOf = ({ first }) => Math.floor((shareOf(first, this.span, isLogarithmic(this.span)) * MOST_RUNS) / 2);
    const kept = [this.runs[0]];
    for (const run of this.runs.slice(1)) {
      const previous = kept[kept.length - 1];
      if (slotOf(run) !== slotOf(previous)) {
        kept.push(run);
      } else if (run.first === previous.last + 1n) {
        previous.last = run.last;
        if (run.least < previous.least) previous.least = run.least;
        if (run.most > previous.most) previous.most = run.most;
      }
    }
    this.runs = kept;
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
    for (const [generation, population] of [...status.recent, [status.generation, status.population]]) {
      series.add(BigInt(generation) - start, BigInt(population));
    }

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
function paint(canvas, { runs, span, peak }, present) {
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

  let lastDot = -Infinity;
  for (const stretch of stretchesOf(runs)) {
    const left = xOf(stretch[0].first);
    const right = xOf(stretch[stretch.length - 1].last);
    if (right - left < DOT_SIDE) {
      if (left < lastDot + DOT_SPACING) continue;
      lastDot = left;
      context.fillRect(Math.min(left, width - DOT_SIDE), yOf(stretch[0].most) - DOT_SIDE / 2, DOT_SIDE, DOT_SIDE);
      continue;
    }
    context.beginPath();
    for (const { first, last, least, most } of stretch) {
      context.lineTo(xOf(first), yOf(least));
      context.lineTo(xOf(last), yOf(most));
    }
    context.stroke();

    context.lineTo(right, height);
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
 * The series of runs that have no gap.
 * @param {Run[]} runs
 */
function stretchesOf(runs) {
  const stretches = [[runs[0]]];
  for (let index = 1; index < runs.length; index++) {
    if (runs[index].first === runs[index - 1].last + 1n) stretches[stretches.length - 1].push(runs[index]);
    else stretches.push([runs[index]]);
  }
  return stretches;
}
