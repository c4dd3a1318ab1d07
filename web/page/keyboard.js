// The keys of the actions, and the list of them.

import { isPossible, perform } from "./viewing.js";
import { element, isTyping, make } from "./dom.js";

/**
 * @param {import("./viewer.js").Viewer} viewer
 * @param {import("./viewing.js").Actions} actions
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

/** @param {import("./viewing.js").Action[]} actions */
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
function nameOfKey(event) {
  const { key, ctrlKey, metaKey, shiftKey } = event;
  if (isThirdLevel(event)) return key;
  let name = key;
  if (key === " ") name = "Space";
  else if (key.length === 1) name = key.toUpperCase();
  if (!ctrlKey && !metaKey) return name;
  return shiftKey ? `Ctrl+Shift+${name}` : `Ctrl+${name}`;
}

/**
 * Whether AltGr or a Mac's Option key has only served to type a symbol. Windows reports AltGr as Ctrl and Alt.
 * @param {KeyboardEvent} event
 */
function isThirdLevel(event) {
  return (event.altKey || event.getModifierState("AltGraph")) && /^[^\p{L}\p{N}\s]$/u.test(event.key);
}

/**
 * Whether the button or slider that has the focus needs the key.
 * @param {KeyboardEvent} event
 * @param {string} key
 */
function isForControl({ target }, key) {
  if (target instanceof HTMLButtonElement || (target instanceof HTMLElement && target.localName === "summary"))
    return key === "Space";
  return target instanceof HTMLInputElement && /^(Arrow|Home)/.test(key);
}

/**
 * @param {KeyboardEvent} event
 * @param {string} key
 */
function isForBrowser(event, key) {
  const copiesText = key === "Ctrl+C" && String(getSelection()) !== "";
  // Pasting has an event of its own, which needs no permission.
  return (event.altKey && !isThirdLevel(event)) || copiesText || key === "Ctrl+V";
}
