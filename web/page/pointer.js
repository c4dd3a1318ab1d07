// The mouse, the pen and fingers on the board.

import { AXES } from "./camera.js";
import { setText } from "./dom.js";
import { isOnSelection, startDrag } from "./drags.js";
import { brief, clamp } from "./numbers.js";

/** @typedef {import("./viewer.js").Viewer} Viewer */

const MAIN_BUTTON = 0;
const MIDDLE_BUTTON = 1;
/** A finger that is to be one of two must draw nothing, so a touch waits this long for another. */
const SECOND_FINGER_MS = 90;

const WHEEL_GLIDE_MS = 60;
const WHEEL_PIXELS_PER_LINE = 33;
const WHEEL_PIXELS_PER_ZOOM_LEVEL = 240;
/** A pinch on a touchpad comes as small turns of the wheel with Ctrl held. */
const PINCH_GAIN = 4;

/** From this zoom outwards, the scale is written as a power of two. */
const POWER_NOTATION_ZOOM = -20;

/** @param {Viewer} viewer */
export function connectPointer(viewer) {
  const { canvas } = viewer.board;
  if (!viewer.isFramed) connectHover(viewer);
  connectGestures(viewer);
  canvas.addEventListener("wheel", (event) => turnWheel(viewer, event), { passive: false });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  // On Linux the middle button would paste as well as pan.
  for (const type of /** @type {const} */ (["mouseup", "auxclick"])) {
    canvas.addEventListener(type, (event) => event.button === MIDDLE_BUTTON && event.preventDefault());
  }
}

/** @param {MouseEvent} event */
function pixelOf(event) {
  return [event.offsetX, event.offsetY];
}

/** A field or selected text would otherwise get the keys, such as Ctrl+C. */
function takeKeys() {
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  getSelection()?.removeAllRanges();
}

/**
 * One pointer uses the tool. Two, or any other button, move the camera.
 * @param {Viewer} viewer
 */
function connectGestures(viewer) {
  const { canvas } = viewer.board;
  /** @type {Map<number, number[]>} The pixel of each pointer that is down. */
  const pointers = new Map();
  /** @type {import("./drags.js").Drag | null} */
  let drag = null;
  /** @type {{pointerId: number, start: number[]} | null} A drag that waits to see whether a second finger comes. */
  let pending = null;

  function beginPendingDrag() {
    if (!pending) return;
    const { pointerId, start } = pending;
    pending = null;
    drag = startDrag(viewer, start);
    drag(pointers.get(pointerId) ?? start);
  }

  canvas.addEventListener("pointerdown", (event) => {
    if (!viewer.isFramed) takeKeys();
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, pixelOf(event));
    drag = null;
    pending = null;
    const movesCamera = pointers.size > 1 || event.button !== MAIN_BUTTON || viewer.tool === "pan";
    if (movesCamera) return;
    viewer.framing.follows = false;
    pending = { pointerId: event.pointerId, start: pixelOf(event) };
    if (event.pointerType === "touch") setTimeout(beginPendingDrag, SECOND_FINGER_MS);
    else beginPendingDrag();
  });

  canvas.addEventListener("pointermove", (event) => {
    if (!pointers.has(event.pointerId)) return;
    const before = [...pointers.values()];
    pointers.set(event.pointerId, pixelOf(event));
    const scrollsPage = viewer.isFramed && event.pointerType === "touch" && pointers.size === 1;
    if (drag) drag(pixelOf(event));
    else if (!pending && !scrollsPage) panAndPinch(viewer, before, [...pointers.values()]);
  });

  canvas.addEventListener("lostpointercapture", (event) => {
    beginPendingDrag();
    const last = pointers.get(event.pointerId);
    if (last) drag?.(last, true);
    drag = null;
    pointers.delete(event.pointerId);
  });
}

/**
 * @param {Viewer} viewer
 * @param {number[][]} before The pixel of each pointer.
 * @param {number[][]} after
 */
function panAndPinch(viewer, before, after) {
  const zoomBy = Math.log2(spreadOf(after) / spreadOf(before));
  viewer.framing.steer(middleOf(before), middleOf(after), zoomBy, 0);
}

/** @param {number[][]} pixels */
function middleOf(pixels) {
  return AXES.map((axis) => pixels.reduce((sum, pixel) => sum + pixel[axis], 0) / pixels.length);
}

/**
 * The distance between the first two, and at least 1.
 * @param {number[][]} pixels
 */
function spreadOf([first, second]) {
  if (!second) return 1;
  return Math.max(1, Math.hypot(first[0] - second[0], first[1] - second[1]));
}

/**
 * @param {Viewer} viewer
 * @param {WheelEvent} event
 */
function turnWheel(viewer, event) {
  // Within another page, the wheel is for scrolling that.
  if (viewer.isFramed && !event.ctrlKey) return;
  event.preventDefault();
  let pixels = event.deltaY;
  if (event.deltaMode !== WheelEvent.DOM_DELTA_PIXEL) pixels *= WHEEL_PIXELS_PER_LINE;
  if (event.ctrlKey) pixels *= PINCH_GAIN;
  const zoomBy = clamp(-pixels / WHEEL_PIXELS_PER_ZOOM_LEVEL, -1, 1);
  viewer.framing.steer(pixelOf(event), pixelOf(event), zoomBy, WHEEL_GLIDE_MS);
}

/**
 * Shows the scale and the cell under the pointer, and gives the pointer the tool's shape.
 * @param {Viewer} viewer
 */
function connectHover(viewer) {
  const { canvas } = viewer.board;
  /** @type {number[] | null} */
  let hover = null;

  function show() {
    const parts = [describeZoom(viewer.camera.zoom)];
    if (hover) parts.push(viewer.camera.cellAt(hover).map(brief).join(" ; "));
    setText("place", parts.join(" · "));
    canvas.dataset.tool = hover && isOnSelection(viewer, hover) ? "move" : viewer.tool;
  }

  canvas.addEventListener("pointermove", (event) => {
    hover = pixelOf(event);
    show();
  });
  canvas.addEventListener("pointerleave", () => {
    hover = null;
    show();
  });
  viewer.onPaint(show);
}

/** @param {number} zoom */
function describeZoom(zoom) {
  if (zoom > -0.5) return `${Math.round(2 ** zoom)} px a cell`;
  if (zoom > POWER_NOTATION_ZOOM) return `${brief(Math.round(2 ** -zoom))} cells a px`;
  return `2^${Math.round(-zoom)} cells a px`;
}
