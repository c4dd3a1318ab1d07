// The actions that only look at a pattern, and change nothing in it. An embedded viewer has no others.

import { LEAST_COUNTED_CELL } from "./board.js";
import { FURTHEST_ZOOM } from "./camera.js";
import { element } from "./dom.js";

/**
 * @typedef {import("./viewer.js").Viewer} Viewer
 *
 * @typedef {object} Action
 * @property {string} label Without one, it is left out of the list of shortcuts.
 * @property {string[]} keys The first is the one that is shown.
 * @property {() => unknown} run
 * @property {() => boolean} [isOn]
 * @property {() => boolean} [isPossible]
 * @property {() => string} [icon] By default the icon has the action's name.
 *
 * @typedef {Record<string, Action>} Actions
 */

const PAN_PIXELS = 140;
const GLIDE_MS = 80;

/**
 * @param {Viewer} viewer
 * @returns {Actions}
 */
export function viewingActions(viewer) {
  return { ...timeActions(viewer), ...cameraActions(viewer) };
}

/** @param {Action} action */
export function isPossible(action) {
  return action.isPossible?.() ?? true;
}

/**
 * @param {Viewer} viewer
 * @param {Action} action
 */
export async function perform(viewer, action) {
  try {
    const outcome = action.run();
    viewer.requestPaint();
    await outcome;
  } catch (error) {
    viewer.messenger.tellTrouble(error);
  }
}

/**
 * @param {Viewer} viewer
 * @returns {Actions}
 */
function timeActions(viewer) {
  async function reset() {
    await viewer.send("reset");
    await viewer.arrival();
    const { bounds } = viewer.status;
    if (!viewer.framing.joinTour() && bounds && !viewer.camera.shows(bounds)) viewer.framing.fit(GLIDE_MS);
  }

  return {
    play: {
      label: "Play or pause",
      keys: ["Space"],
      run: () => viewer.send(viewer.isMoving ? "pause" : "play"),
      icon: () => (viewer.isMoving ? "pause" : "play"),
    },
    step: { label: "Step", keys: ["."], run: () => viewer.send({ step: 1 }) },
    back: {
      label: "Step back",
      keys: [","],
      run: () => viewer.send({ step: -1 }),
      isPossible: () => viewer.status.generation !== viewer.status.start,
    },
    reset: { label: "Reset", keys: ["Home", "0"], run: reset },
    faster: { label: "Faster", keys: ["]"], run: () => viewer.send({ speed: viewer.status.speed + 1 }) },
    slower: { label: "Slower", keys: ["["], run: () => viewer.send({ speed: Math.max(0, viewer.status.speed - 1) }) },
    goTo: { label: "Go to a generation", keys: ["G"], run: () => element("generation").focus() },
  };
}

/**
 * @param {Viewer} viewer
 * @returns {Actions}
 */
function cameraActions(viewer) {
  /** @param {number} levels */
  function zoomIn(levels) {
    const { middle } = viewer.camera;
    viewer.framing.steer(middle, middle, levels, GLIDE_MS);
  }

  /**
   * @param {number} dx
   * @param {number} dy
   */
  function panOrMove(dx, dy) {
    if (viewer.status.selection && !viewer.isFramed)
      return viewer.send({ edit: { move: { dx: String(dx), dy: String(dy) } } });
    const [x, y] = viewer.camera.middle;
    return viewer.framing.steer([x + PAN_PIXELS * dx, y + PAN_PIXELS * dy], [x, y], 0, GLIDE_MS);
  }

  const { board, camera } = viewer;

  function toggleCounts() {
    board.showsCounts = !board.showsCounts;
    camera.leastFittedZoom = board.showsCounts ? Math.ceil(Math.log2(LEAST_COUNTED_CELL)) : FURTHEST_ZOOM;
    if (camera.zoom < camera.leastFittedZoom) zoomIn(camera.leastFittedZoom - camera.zoom);
  }

  return {
    nearer: { label: "Zoom in", keys: ["+", "="], run: () => zoomIn(1) },
    further: { label: "Zoom out", keys: ["-", "_"], run: () => zoomIn(-1) },
    fit: { label: "Fit the pattern", keys: ["F"], run: () => viewer.framing.fit(GLIDE_MS) },
    follow: {
      label: "Follow the pattern",
      keys: ["T"],
      run: () => (viewer.framing.follows = !viewer.framing.follows),
      isOn: () => viewer.framing.follows,
    },
    ages: {
      label: "Colours by age",
      keys: ["A"],
      run: () => (board.showsAges = !board.showsAges),
      isOn: () => board.showsAges,
    },
    counts: {
      label: "Neighbour counts",
      keys: ["C"],
      run: toggleCounts,
      isOn: () => board.showsCounts,
      isPossible: () => viewer.about.hasEightNeighbours,
    },
    left: { label: "Pan, or move the selection", keys: ["ArrowLeft"], run: () => panOrMove(-1, 0) },
    right: { label: "", keys: ["ArrowRight"], run: () => panOrMove(1, 0) },
    up: { label: "", keys: ["ArrowUp"], run: () => panOrMove(0, -1) },
    down: { label: "", keys: ["ArrowDown"], run: () => panOrMove(0, 1) },
  };
}
