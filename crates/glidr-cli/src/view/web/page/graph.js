// The population at each generation that has been shown.

import { brief, contextOf, find, log2, write } from "./dom.js";

const MOST_POINTS = 1200;
/** Beyond this span of generations both axes are logarithmic. */
const LONGEST_LINEAR = 1_000_000n;
/** Milliseconds between paintings while the pattern plays. */
const REPAINT = 100;

/**
 * The place of a count on an axis, from 0 to 1.
 * @param {bigint} count
 * @param {bigint} most
 * @param {boolean} isLogarithmic
 */
export function shareOf(count, most, isLogarithmic) {
  if (!most) return 0;
  return isLogarithmic ? log2(count + 1n) / log2(most + 1n) : Number((count << 20n) / most) / 2 ** 20;
}

/** @param {bigint} span */
export const isLong = (span) => span > LONGEST_LINEAR;

/** @param {import("./viewer.js").Viewer} viewer */
export function connectGraph(viewer) {
  const canvas = find("graph", HTMLCanvasElement);
  /** @type {bigint[][]} Generations since the start, rising, with their populations. */
  let points = [];
  let [edition, paintedAt] = [-1, -Infinity];

  /**
   * @param {bigint} time
   * @param {bigint} population
   */
  function record(time, population) {
    const before = points.findLastIndex(([then]) => then <= time);
    if (points[before]?.[0] !== time) points.splice(before + 1, 0, [time, population]);
    if (points.length <= MOST_POINTS) return;
    const span = points[points.length - 1][0];
    const slots = points.map(([then]) => Math.floor((shareOf(then, span, isLong(span)) * MOST_POINTS) / 2));
    points = points.filter((_, at) => slots[at] !== slots[at - 1]);
  }

  /** @param {bigint} now */
  function paint(now) {
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    const [span, peak] = [
      points[points.length - 1][0],
      points.reduce((most, [, count]) => (count > most ? count : most), 0n),
    ];
    const [context, long] = [contextOf(canvas, width, height), isLong(span)];
    context.clearRect(0, 0, width, height);
    context.strokeStyle = context.fillStyle = getComputedStyle(canvas).color;
    context.beginPath();
    for (const [time, count] of points) {
      context.lineTo(shareOf(time, span, long) * width, height - 1 - shareOf(count, peak, long) * (height - 4));
    }
    context.stroke();
    context.lineTo(width, height);
    context.lineTo(0, height);
    context.globalAlpha = 0.15;
    context.fill();
    context.globalAlpha = 1;
    if (now < span) context.fillRect(shareOf(now, span, long) * width, 0, 1, height);
    write("peak", `peak seen ${brief(peak)}${long ? ", logarithmic" : ""}`);
    write("graph-from", `gen ${brief(viewer.status.start)}`);
    write("graph-to", brief(span + BigInt(viewer.status.start)));
  }

  viewer.watchers.push(() => {
    const { status } = viewer;
    if (status.edition !== edition) [points, edition] = [[], status.edition];
    const now = BigInt(status.generation) - BigInt(status.start);
    record(now, BigInt(status.population));
    if (status.playing && performance.now() < paintedAt + REPAINT) return;
    paintedAt = performance.now();
    paint(now);
  });
}
