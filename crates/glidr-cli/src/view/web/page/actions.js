// Everything that has a button or a key. The buttons and the list of shortcuts are made from this table.

import { find, make, notify, part } from "./dom.js";
import { choose, copy, isTyping, paste, replace, save } from "./files.js";
import { showGallery } from "./gallery.js";
import { identify } from "./panel.js";

/**
 * @typedef {object} Action
 * @property {string} label
 * @property {string[]} keys The first is the one that is shown.
 * @property {() => unknown} run
 * @property {() => boolean} [isOn]
 * @property {() => boolean} [isPossible]
 */

/** Pixels that a key pans by, and the milliseconds that a glide takes. */
const [PAN, GLIDE] = [140, 80];

/**
 * @param {import("./viewer.js").Viewer} viewer
 * @returns {Record<string, Action>}
 */
function actionsOf(viewer) {
  /** @type {(label: string, keys: string | string[], run: () => unknown, more?: Partial<Action>) => Action} */
  const action = (label, keys, run, more) => ({ label, keys: [keys].flat(), run, ...more });
  /** @type {(command: unknown) => () => unknown} */
  const send = (command) => () => viewer.send(command);
  /** @type {(label: string, key: string, name: import("./viewer.js").Tool) => Action} */
  const tool = (label, key, name) =>
    action(label, key, () => (viewer.tool = name), { isOn: () => viewer.tool === name });
  const selected = { isPossible: () => viewer.status.selection !== null };
  /** @type {(zoom: number, way?: number[]) => void} */
  const steer = (zoom, way = [0, 0]) => {
    const { middle } = viewer.camera;
    viewer.steer(
      middle.map((at, axis) => at + PAN * way[axis]),
      middle,
      zoom,
      GLIDE,
    );
  };
  /** @type {(dx: number, dy: number) => () => unknown} */
  const arrow = (dx, dy) => () =>
    viewer.status.selection ? viewer.send({ edit: { move: { dx: `${dx}`, dy: `${dy}` } } }) : steer(0, [dx, dy]);
  const follow = () => {
    viewer.follows = !viewer.follows;
    if (viewer.follows) viewer.fit(GLIDE);
  };
  const selectAll = () => {
    viewer.tool = "select";
    return viewer.send("select_all");
  };
  const switchTheme = () => {
    viewer.theme = viewer.theme === "dark" ? "light" : "dark";
    // Every viewer has a port of its own, and only a cookie is shared between ports.
    document.cookie = `glidr-theme=${viewer.theme}; max-age=31536000; samesite=strict`;
  };
  return {
    play: action("Play or pause", "Space", () => viewer.send(viewer.isMoving ? "pause" : "play")),
    step: action("Step", ".", send({ step: 1 })),
    back: action("Step back", ",", send({ step: -1 }), {
      isPossible: () => viewer.status.generation !== viewer.status.start,
    }),
    reset: action("Reset", ["Home", "0"], send("reset")),
    faster: action("Faster", "]", () => viewer.send({ speed: viewer.status.speed + 1 })),
    slower: action("Slower", "[", () => viewer.send({ speed: Math.max(0, viewer.status.speed - 1) })),
    goTo: action("Go to a generation", "G", () => find("generation", HTMLInputElement).focus()),
    nearer: action("Zoom in", ["+", "="], () => steer(1)),
    further: action("Zoom out", ["-", "_"], () => steer(-1)),
    fit: action("Fit the pattern", "F", () => viewer.fit(GLIDE)),
    follow: action("Follow the pattern", "T", follow, { isOn: () => viewer.follows }),
    left: action("Pan, or move the selection", "ArrowLeft", arrow(-1, 0)),
    right: action("", "ArrowRight", arrow(1, 0)),
    up: action("", "ArrowUp", arrow(0, -1)),
    down: action("", "ArrowDown", arrow(0, 1)),
    pan: tool("Pan", "H", "pan"),
    draw: tool("Draw", "D", "draw"),
    erase: tool("Erase", "E", "erase"),
    select: tool("Select", "S", "select"),
    selectAll: action("Select all", "Ctrl+A", selectAll),
    deselect: action("Deselect", "Escape", send({ select: null }), selected),
    copy: action("Copy", "Ctrl+C", () => copy(viewer)),
    cut: action("Cut", "Ctrl+X", () => copy(viewer).then(send({ edit: "delete" })), selected),
    paste: action("Paste RLE or an apgcode", "Ctrl+V", () => paste(viewer)),
    rotate: action("Rotate", "R", send({ edit: "rotate" }), selected),
    flipX: action("Flip left and right", "X", send({ edit: "flip_left_right" }), selected),
    flipY: action("Flip top and bottom", "Y", send({ edit: "flip_top_bottom" }), selected),
    fill: action("Fill at random", "5", send({ edit: "fill" }), selected),
    delete: action("Delete", ["Delete", "Backspace"], send({ edit: "delete" }), selected),
    undo: action("Undo", "Ctrl+Z", send("undo"), { isPossible: () => viewer.status.canUndo }),
    redo: action("Redo", ["Ctrl+Shift+Z", "Ctrl+Y"], send("redo"), { isPossible: () => viewer.status.canRedo }),
    gallery: action("Gallery", "L", () => showGallery(viewer)),
    new: action("New", "N", () => replace(viewer, "new")),
    open: action("Open", "Ctrl+O", () => choose("open")),
    save: action("Save", "Ctrl+S", () => save(viewer)),
    identify: action("Identify", "I", () => identify(viewer)),
    panel: action("Side panel", "P", () => (part("panel").hidden = !part("panel").hidden), {
      isOn: () => !part("panel").hidden,
    }),
    theme: action("Light or dark", "M", switchTheme),
    help: action("Shortcuts", "?", () => choose("help")),
  };
}

/** @param {KeyboardEvent} event */
function keyOf({ key, ctrlKey, metaKey, shiftKey }) {
  const name = key === " " ? "Space" : key.length === 1 ? key.toUpperCase() : key;
  return ctrlKey || metaKey ? `Ctrl+${shiftKey ? "Shift+" : ""}${name}` : name;
}

/** @param {string} name */
function iconOf(name) {
  const [icon, use] = ["svg", "use"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  use.setAttribute("href", `icons.svg#${name}`);
  icon.append(use);
  return icon;
}

/** @param {import("./viewer.js").Viewer} viewer */
export function connectActions(viewer) {
  const actions = actionsOf(viewer);
  /** @param {Action} action */
  const perform = async (action) => {
    try {
      const outcome = action.run();
      viewer.touch();
      await outcome;
    } catch (error) {
      notify(/** @type {Error} */ (error).message, true);
    }
  };

  for (const button of document.querySelectorAll("button")) {
    const name = button.dataset.action;
    if (!name) continue;
    const action = actions[name];
    button.append(...(button.classList.contains("plain") ? [] : [iconOf(name)]), make("span", action.label));
    [button.ariaLabel, button.title] = [action.label, `${action.label} (${action.keys[0]})`];
    button.addEventListener("click", (event) => {
      // After a click, Space is for playing and not for this button again.
      if (event.detail) button.blur();
      perform(action);
    });
    viewer.watchers.push(() => {
      button.disabled = action.isPossible?.() === false;
      if (action.isOn) button.ariaPressed = `${action.isOn()}`;
      const [use, icon] = [
        button.querySelector("use"),
        `icons.svg#${name === "play" && viewer.isMoving ? "pause" : name}`,
      ];
      if (use?.getAttribute("href") !== icon) use?.setAttribute("href", icon);
    });
  }

  const listed = Object.values(actions).filter(({ label }) => label);
  part("shortcuts").append(
    ...listed.map(({ label, keys }) =>
      make("div", make("dt", label), make("dd", keys[0].replace("ArrowLeft", "Arrows"))),
    ),
  );

  addEventListener("keydown", (event) => {
    const key = keyOf(event);
    const action = Object.values(actions).find(({ keys }) => keys.includes(key));
    const isTheControls =
      (key === "Space" && event.target instanceof HTMLButtonElement) ||
      (/^(Arrow|Home)/.test(key) && event.target instanceof HTMLInputElement);
    // Pasting has an event of its own, which needs no permission.
    const isTheBrowsers = key === "Ctrl+V" || (key === "Ctrl+C" && `${getSelection()}`) || event.altKey;
    if (!action || isTyping(event) || isTheControls || isTheBrowsers || action.isPossible?.() === false) return;
    event.preventDefault();
    perform(action);
  });
}
