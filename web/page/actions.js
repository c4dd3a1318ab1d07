// Everything that has a button or a key. The buttons and the list of shortcuts are made from this table.

import { copy, paste } from "./clipboard.js";
import { element, showDialog } from "./dom.js";
import { replacePattern } from "./files.js";
import { showGallery } from "./gallery.js";
import { identify } from "./identify.js";
import { save } from "./saving.js";
import { share } from "./share.js";
import { switchTheme } from "./theme.js";
import { viewingActions } from "./viewing.js";

/**
 * @typedef {import("./viewer.js").Viewer} Viewer
 * @typedef {import("./viewing.js").Actions} Actions
 */

/**
 * In the order of the list of shortcuts.
 * @param {Viewer} viewer
 * @returns {Actions}
 */
export function actionsOf(viewer) {
  if (viewer.isFramed) return viewingActions(viewer);
  return {
    ...viewingActions(viewer),
    ...toolActions(viewer),
    ...editActions(viewer),
    ...pageActions(viewer),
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

  const goBack = () => viewer.send({ edit: "predecessor" }, { work: "Looking for a predecessor…" });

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
