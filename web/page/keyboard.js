// The keys of the actions, and the list of them.

import { isPossible, perform } from "./actions.js";
import { element, isTyping, make } from "./dom.js";

/**
 * @param {import("./viewer.js").Viewer} viewer
 * @param {import("./actions.js").Actions} actions
 */
export function connectKeyboard(viewer, actions) {
  const all = Object.values(actions);
  listShortcuts(all);
  addEventListener("keydown", (event) => {
    const key = nameOfKey(event);
    const worksInField = key === "Ctrl+S" && !document.querySelector("dialog[open]");
    if ((isTyping(event) && !worksInField) || isForControl(event, key) || isForBrowser(event, key)) return;
    const action = all.find(({ keys }) => keys.includes(key));
    if (!action || !isPossible(action)) return;
    event.preventDefault();
    perform(viewer, action);
  });
}

/** @param {import("./actions.js").Action[]} actions */
function listShortcuts(actions) {
  for (const { label, keys } of actions) {
    if (!label) continue;
    const key = keys[0] === "ArrowLeft" ? "Arrows" : keys[0];
    element("shortcuts").append(make("div", make("dt", label), make("dd", key)));
  }
}

/**
 * As the table of actions writes it. A Mac's Command key counts as Ctrl.
 * @param {KeyboardEvent} event
 */
function nameOfKey({ key, ctrlKey, metaKey, shiftKey }) {
  let name = key;
  if (key === " ") name = "Space";
  else if (key.length === 1) name = key.toUpperCase();
  if (!ctrlKey && !metaKey) return name;
  return shiftKey ? `Ctrl+Shift+${name}` : `Ctrl+${name}`;
}

/**
 * Whether the button or slider that has the focus needs the key.
 * @param {KeyboardEvent} event
 * @param {string} key
 */
function isForControl({ target }, key) {
  if (target instanceof HTMLButtonElement) return key === "Space";
  return target instanceof HTMLInputElement && /^(Arrow|Home)/.test(key);
}

/**
 * @param {KeyboardEvent} event
 * @param {string} key
 */
function isForBrowser(event, key) {
  const copiesText = key === "Ctrl+C" && String(getSelection()) !== "";
  // Pasting has an event of its own, which needs no permission.
  return event.altKey || copiesText || key === "Ctrl+V";
}
