// The mouse, the pen and fingers on the board.

import { onScreen } from "./board.js";
import { brief, find, notify, write } from "./dom.js";

/**
 * @typedef {import("./viewer.js").Viewer} Viewer
 * @typedef {(pixel: number[]) => void} Drag
 */

/** A finger that is to be one of two must draw nothing, so a touch waits this many ms for another. */
const SECOND_FINGER = 90;

/**
 * Sends what `next` gives, one command at a time, so that a slow edit never falls behind the pointer.
 * @param {Viewer} viewer
 * @param {() => unknown} next
 */
function paced(viewer, next) {
  let isBusy = false;
  return async () => {
    if (isBusy) return;
    isBusy = true;
    for (let command; (command = next());) await viewer.send(command);
    isBusy = false;
  };
}

/**
 * @param {Viewer} viewer
 * @param {number[]} start
 * @returns {Drag}
 */
function drawing(viewer, start) {
  if (viewer.camera.zoom < 0) return () => notify("Zoom in to draw single cells.");
  const pen = Math.max(1, Math.min(viewer.palette.states.length - 1, Math.round(+find("pen", HTMLInputElement).value)));
  const anchor = viewer.camera.cellAt(start);
  const state = viewer.tool === "erase" || viewer.board.stateAt(anchor) === pen ? 0 : pen;
  let [last, waiting, continues] = [[0, 0], [[0, 0]], false];
  const flush = paced(viewer, () => {
    if (!waiting.length) return null;
    const [left, top] = [0, 1].map((axis) => waiting.reduce((least, cell) => Math.min(least, cell[axis]), Infinity));
    const cells = waiting.map(([x, y]) => [x - left, y - top]);
    const draw = { x: anchor[0] + BigInt(left), y: anchor[1] + BigInt(top), cells, state, continues };
    [waiting, continues] = [[], true];
    return { edit: { draw } };
  });
  return (pixel) => {
    const next = viewer.camera.cellAt(pixel).map((cell, axis) => Number(cell - anchor[axis]));
    const steps = Math.max(...next.map((cell, axis) => Math.abs(cell - last[axis])));
    for (let step = 1; step <= steps && steps < 1e4; step++) {
      waiting.push(last.map((from, axis) => Math.round(from + ((next[axis] - from) * step) / steps)));
    }
    last = next;
    flush();
  };
}

/**
 * @param {Viewer} viewer
 * @param {number[]} pixel
 */
function isOnSelection({ tool, status, camera }, [x, y]) {
  if (tool !== "select" || !status.selection) return false;
  const [left, top, width, height] = onScreen(camera, status.selection.map(BigInt));
  return x >= left && x <= left + width && y >= top && y <= top + height;
}

/**
 * Moves the selection if the drag starts on it, and otherwise makes a new one.
 * @param {Viewer} viewer
 * @param {number[]} start
 * @returns {Drag}
 */
function selecting(viewer, start) {
  const [anchor, isMove] = [viewer.camera.cellAt(start), isOnSelection(viewer, start)];
  let [sent, now] = [anchor, anchor];
  if (!isMove)
    viewer.send("pause").then(() => viewer.send({ select: `${now}` === `${anchor}` ? null : [anchor, now] }));
  const flush = paced(viewer, () => {
    const [dx, dy] = [now[0] - sent[0], now[1] - sent[1]];
    sent = now;
    return (dx || dy) && (isMove ? { edit: { move: { dx, dy } } } : { select: [anchor, now] });
  });
  return (pixel) => {
    now = viewer.camera.cellAt(pixel);
    flush();
  };
}

/** @param {number[][]} pixels */
const middleOf = (pixels) => [0, 1].map((axis) => pixels.reduce((sum, pixel) => sum + pixel[axis], 0) / pixels.length);

/** @param {number[][]} pixels */
const spreadOf = ([a, b]) => (b ? Math.max(1, Math.hypot(a[0] - b[0], a[1] - b[1])) : 1);

/** @param {Viewer} viewer */
export function connectPointer(viewer) {
  const canvas = viewer.board.canvas;
  /** @type {Map<number, number[]>} */
  const pointers = new Map();
  /** @type {Drag | null} Without one, a drag moves the camera. */
  let drag = null;
  /** @type {(() => void) | null} */
  let begin = null;
  /** @type {number[] | null} */
  let hover = null;
  /** @param {MouseEvent} event */
  const pixelOf = (event) => [event.offsetX, event.offsetY];

  canvas.addEventListener("pointerdown", (event) => {
    const start = pixelOf(event);
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, start);
    drag = begin = null;
    if (pointers.size > 1 || event.button !== 0 || viewer.tool === "pan") return;
    viewer.follows = false;
    begin = () => {
      begin = null;
      drag = (viewer.tool === "select" ? selecting : drawing)(viewer, start);
      drag(pointers.get(event.pointerId) ?? start);
    };
    if (event.pointerType === "touch") setTimeout(() => begin?.(), SECOND_FINGER);
    else begin();
  });
  canvas.addEventListener("pointermove", (event) => {
    hover = pixelOf(event);
    showPlace();
    if (!pointers.has(event.pointerId)) return;
    const before = [...pointers.values()];
    const after = [...pointers.set(event.pointerId, hover).values()];
    if (drag) drag(hover);
    else if (!begin) viewer.steer(middleOf(before), middleOf(after), Math.log2(spreadOf(after) / spreadOf(before)), 0);
  });
  canvas.addEventListener("lostpointercapture", (event) => {
    begin?.();
    pointers.delete(event.pointerId);
  });
  canvas.addEventListener("pointerleave", () => {
    hover = null;
    showPlace();
  });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  /** @param {WheelEvent} event */
  const turn = (event) => {
    event.preventDefault();
    // A pinch on a touchpad comes as small turns with Ctrl held.
    const pixels = event.deltaY * (event.deltaMode ? 33 : 1) * (event.ctrlKey ? 4 : 1);
    viewer.steer(pixelOf(event), pixelOf(event), Math.max(-1, Math.min(1, -pixels / 240)), 60);
  };
  canvas.addEventListener("wheel", turn, { passive: false });

  function showPlace() {
    const { zoom } = viewer.camera;
    const far = zoom > -20 ? brief(String(Math.round(2 ** -zoom))) : `2^${Math.round(-zoom)}`;
    const scale = zoom > -0.5 ? `${Math.round(2 ** zoom)} px a cell` : `${far} cells a px`;
    write("place", hover ? `${scale} · ${viewer.camera.cellAt(hover).map(brief).join(" ; ")}` : scale);
    canvas.dataset.tool = hover && isOnSelection(viewer, hover) ? "move" : viewer.tool;
  }
  viewer.watchers.push(showPlace);
}
