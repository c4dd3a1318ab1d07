// Everything that has a button or a key. The buttons and the list of shortcuts are made from this table.

import { LEAST_COUNTED_CELL } from "./board.js";
import { element, notify, notifyTrouble, showDialog } from "./dom.js";
import { copy, paste, replacePattern } from "./files.js";
import { showGallery } from "./gallery.js";
import { share } from "./links.js";
import { identify } from "./panel.js";
import { save } from "./saving.js";
import { switchTheme } from "./theme.js";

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
 * In the order of the list of shortcuts.
 * @param {Viewer} viewer
 * @returns {Actions}
 */
export function actionsOf(viewer) {
  return {
    ...timeActions(viewer),
    ...cameraActions(viewer),
    ...toolActions(viewer),
    ...editActions(viewer),
    ...pageActions(viewer),
  };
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
    notifyTrouble(error);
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
    if (bounds && !viewer.camera.shows(bounds)) viewer.fit(GLIDE_MS);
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
    viewer.steer(middle, middle, levels, GLIDE_MS);
  }

  /**
   * @param {number} dx
   * @param {number} dy
   */
  function panOrMove(dx, dy) {
    if (viewer.status.selection) return viewer.send({ edit: { move: { dx: String(dx), dy: String(dy) } } });
    const [x, y] = viewer.camera.middle;
    return viewer.steer([x + PAN_PIXELS * dx, y + PAN_PIXELS * dy], [x, y], 0, GLIDE_MS);
  }

  const { board, camera } = viewer;

  function toggleCounts() {
    board.showsCounts = !board.showsCounts;
    const levelsTooFar = Math.ceil(Math.log2(LEAST_COUNTED_CELL)) - camera.zoom;
    if (board.showsCounts && levelsTooFar > 0) zoomIn(levelsTooFar);
  }

  return {
    nearer: { label: "Zoom in", keys: ["+", "="], run: () => zoomIn(1) },
    further: { label: "Zoom out", keys: ["-", "_"], run: () => zoomIn(-1) },
    fit: { label: "Fit the pattern", keys: ["F"], run: () => viewer.fit(GLIDE_MS) },
    follow: {
      label: "Follow the pattern",
      keys: ["T"],
      run: () => (viewer.follows = !viewer.follows),
      isOn: () => viewer.follows,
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

/**
 * @param {Viewer} viewer
 * @returns {Actions}
 */
function toolActions(viewer) {
  /** @param {import("./viewer.js").Tool} tool */
  const choosing = (tool) => ({ run: () => (viewer.tool = tool), isOn: () => viewer.tool === tool });

  return {
    pan: { label: "Pan", keys: ["H"], ...choosing("pan") },
    draw: { label: "Draw", keys: ["D"], ...choosing("draw") },
    erase: { label: "Erase", keys: ["E"], ...choosing("erase") },
    select: { label: "Select", keys: ["S"], ...choosing("select") },
  };
}

/**
 * @param {Viewer} viewer
 * @returns {Actions}
 */
function editActions(viewer) {
  const hasSelection = () => viewer.status.selection !== null;
  /** @param {string} edit */
  const editingSelection = (edit) => ({ run: () => viewer.send({ edit }), isPossible: hasSelection });

  function selectAll() {
    viewer.tool = "select";
    return viewer.send("select_all");
  }

  async function goBack() {
    notify("Looking for a predecessor…");
    if (await viewer.send({ edit: "predecessor" }))
      notify("These cells become the selection, if nothing is in their way.");
  }

  async function cut() {
    await copy(viewer);
    await viewer.send({ edit: "delete" });
  }

  return {
    selectAll: { label: "Select all", keys: ["Ctrl+A"], run: selectAll },
    deselect: {
      label: "Deselect",
      keys: ["Escape"],
      run: () => viewer.send({ select: null }),
      isPossible: hasSelection,
    },
    copy: { label: "Copy", keys: ["Ctrl+C"], run: () => copy(viewer) },
    cut: { label: "Cut", keys: ["Ctrl+X"], run: cut, isPossible: hasSelection },
    paste: { label: "Paste RLE or an apgcode", keys: ["Ctrl+V"], run: () => paste(viewer) },
    rotate: { label: "Rotate", keys: ["R"], ...editingSelection("rotate") },
    flipX: { label: "Flip left and right", keys: ["X"], ...editingSelection("flip_left_right") },
    flipY: { label: "Flip top and bottom", keys: ["Y"], ...editingSelection("flip_top_bottom") },
    fill: { label: "Fill at random", keys: ["5"], ...editingSelection("fill") },
    predecessor: { label: "Find a predecessor", keys: ["B"], run: goBack, isPossible: hasSelection },
    delete: { label: "Delete", keys: ["Delete", "Backspace"], ...editingSelection("delete") },
    undo: { label: "Undo", keys: ["Ctrl+Z"], run: () => viewer.send("undo"), isPossible: () => viewer.status.canUndo },
    redo: {
      label: "Redo",
      keys: ["Ctrl+Shift+Z", "Ctrl+Y"],
      run: () => viewer.send("redo"),
      isPossible: () => viewer.status.canRedo,
    },
  };
}

/**
 * @param {Viewer} viewer
 * @returns {Actions}
 */
function pageActions(viewer) {
  const panel = element("panel");

  return {
    gallery: { label: "Gallery", keys: ["L"], run: () => showGallery(viewer) },
    new: { label: "New", keys: ["N"], run: () => replacePattern(viewer, "new") },
    open: { label: "Open", keys: ["Ctrl+O"], run: () => showDialog("open") },
    save: { label: "Save", keys: ["Ctrl+S"], run: () => save(viewer) },
    share: { label: "Share", keys: ["K"], run: () => share(viewer) },
    identify: { label: "Identify", keys: ["I"], run: () => identify(viewer) },
    panel: { label: "Side panel", keys: ["P"], run: () => (panel.hidden = !panel.hidden), isOn: () => !panel.hidden },
    theme: { label: "Light or dark", keys: ["M"], run: () => switchTheme(viewer) },
    help: { label: "Shortcuts", keys: ["?"], run: () => showDialog("help") },
  };
}
