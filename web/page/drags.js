// What a drag on the board does with each tool but Pan.

import { onScreen } from "./board.js";
import { AXES } from "./camera.js";
import { LATTICES } from "./lattice.js";

/**
 * @typedef {import("./viewer.js").Viewer} Viewer
 * @typedef {(pixel: number[], hasEnded?: boolean) => void} Drag It is called with each place that the pointer reaches.
 */

/** A pointer that jumps so many cells at once draws no line. */
const LONGEST_LINE = 1e4;

/**
 * @param {Viewer} viewer
 * @param {number[]} start A pixel.
 * @returns {Drag}
 */
export function startDrag(viewer, start) {
  const anchor = viewer.camera.cellAt(start);
  if (viewer.tool !== "select") return startDrawing(viewer, anchor);
  return isOnSelection(viewer, start) ? startMoving(viewer, anchor) : startSelecting(viewer, anchor);
}

/**
 * Whether a drag from this pixel would move the selection.
 * @param {Viewer} viewer
 * @param {number[]} pixel
 */
export function isOnSelection({ tool, status, camera }, pixel) {
  if (tool !== "select" || !status.selection) return false;
  const [x, y] = camera.toFlat(pixel);
  const { left, top, width, height } = onScreen(camera, status.selection);
  return x >= left && x <= left + width && y >= top && y <= top + height;
}

/**
 * Makes a function that sends commands until `nextCommand` gives null. Each command is made only once the last one is
 * done, so a slow edit never falls behind the pointer.
 * @param {Viewer} viewer
 * @param {() => unknown} nextCommand
 */
function pacedSender(viewer, nextCommand) {
  let isSending = false;
  return async () => {
    if (isSending) return;
    isSending = true;
    for (let command = nextCommand(); command !== null; command = nextCommand()) await viewer.send(command);
    isSending = false;
  };
}

/**
 * @param {Viewer} viewer
 * @param {bigint[]} anchor The cell where the stroke begins, from which its other cells count.
 * @returns {Drag}
 */
function startDrawing(viewer, anchor) {
  if (viewer.camera.zoom < 0) return () => viewer.messenger.tell("Zoom in to draw single cells.");
  let state = viewer.tool === "erase" ? 0 : viewer.pen;
  // A click on the pen's own state erases it, but a drag from there draws on.
  let mayBeClick = state !== 0 && viewer.board.stateAt(anchor) === state;
  let last = [0, 0];
  let unsent = [last];
  let continues = false;

  const flush = pacedSender(viewer, () => {
    if (unsent.length === 0) return null;
    const draw = { ...fromTopLeft(anchor, unsent), state, continues };
    unsent = [];
    continues = true;
    return { edit: { draw } };
  });

  return (pixel, hasEnded) => {
    const next = viewer.camera.cellAt(pixel).map((cell, axis) => Number(cell - anchor[axis]));
    unsent.push(...line(last, next));
    last = next;
    if (unsent.length > 1) mayBeClick = false;
    if (mayBeClick && hasEnded) state = 0;
    if (!mayBeClick || hasEnded) flush();
  };
}

/**
 * The cells on the way, without the first.
 * @param {number[]} from
 * @param {number[]} to
 */
function line(from, to) {
  const steps = Math.max(Math.abs(to[0] - from[0]), Math.abs(to[1] - from[1]));
  if (steps >= LONGEST_LINE) return [];
  const cells = [];
  for (let step = 1; step <= steps; step++) {
    cells.push(AXES.map((axis) => Math.round(from[axis] + ((to[axis] - from[axis]) * step) / steps)));
  }
  return cells;
}

/**
 * The same cells, counted from the corner of their bounds as the session wants them.
 * @param {bigint[]} anchor
 * @param {number[][]} cells Counted from the anchor.
 */
function fromTopLeft(anchor, cells) {
  const [left, top] = AXES.map((axis) => cells.reduce((least, cell) => Math.min(least, cell[axis]), Infinity));
  return {
    x: anchor[0] + BigInt(left),
    y: anchor[1] + BigInt(top),
    cells: cells.map(([x, y]) => [x - left, y - top]),
  };
}

/**
 * @param {Viewer} viewer
 * @param {bigint[]} anchor
 */
function startMoving(viewer, anchor) {
  let moves = 0;
  /** @param {bigint[]} cell Triangles can only move to others that point the same way. */
  const columnOf = ([x, y]) =>
    viewer.camera.lattice === LATTICES.triangular ? x - ((x + y - anchor[0] - anchor[1]) & 1n) : x;
  return followCells(viewer, anchor, (from, to) => {
    return { edit: { move: { dx: columnOf(to) - columnOf(from), dy: to[1] - from[1], continues: moves++ > 0 } } };
  });
}

/**
 * @param {Viewer} viewer
 * @param {bigint[]} anchor
 * @returns {Drag}
 */
function startSelecting(viewer, anchor) {
  let corner = anchor;
  // A click that stays in its cell selects nothing.
  viewer.send("pause").then(() => viewer.send({ select: isSameCell(corner, anchor) ? null : [anchor, corner] }));
  const drag = followCells(viewer, anchor, (_, to) => ({ select: [anchor, to] }));
  return (pixel) => {
    corner = viewer.camera.cellAt(pixel);
    drag(pixel);
  };
}

/**
 * A drag that sends a command whenever the pointer has reached another cell.
 * @param {Viewer} viewer
 * @param {bigint[]} anchor
 * @param {(from: bigint[], to: bigint[]) => unknown} commandFor
 * @returns {Drag}
 */
function followCells(viewer, anchor, commandFor) {
  let sent = anchor;
  let reached = anchor;
  const flush = pacedSender(viewer, () => {
    if (isSameCell(sent, reached)) return null;
    const command = commandFor(sent, reached);
    sent = reached;
    return command;
  });
  return (pixel) => {
    reached = viewer.camera.cellAt(pixel);
    flush();
  };
}

/**
 * @param {bigint[]} first
 * @param {bigint[]} second
 */
function isSameCell(first, second) {
  return first[0] === second[0] && first[1] === second[1];
}
