// Each button with a `data-action` gets its icon, its label and its work from the table of actions.

import { isPossible, perform } from "./viewing.js";
import { make } from "./dom.js";

/** @typedef {import("./viewer.js").Viewer} Viewer */

const SVG = "http://www.w3.org/2000/svg";

/**
 * @param {Viewer} viewer
 * @param {import("./viewing.js").Actions} actions
 * @param {Document | ShadowRoot} root A shadow root holds the icons itself.
 */
export function connectButtons(viewer, actions, root) {
  for (const button of root.querySelectorAll("button")) {
    const name = button.dataset.action;
    if (name && actions[name]) connectButton(viewer, button, name, actions[name]);
    else if (name) button.hidden = true;
  }
}

/**
 * @param {Viewer} viewer
 * @param {HTMLButtonElement} button
 * @param {string} name
 * @param {import("./viewing.js").Action} action
 */
function connectButton(viewer, button, name, action) {
  if (!button.classList.contains("plain")) button.append(makeIcon());
  showIcon(button, name);
  button.append(make("span", action.label));
  button.ariaLabel = action.label;
  button.title = button.getRootNode() === document ? `${action.label} (${action.keys[0]})` : action.label;

  button.addEventListener("click", (event) => {
    // After a click with the mouse, Space is for playing and not for this button again.
    const isFromMouse = event.detail > 0;
    if (isFromMouse) button.blur();
    perform(viewer, action);
  });

  viewer.onPaint(() => {
    button.disabled = !isPossible(action);
    if (action.isOn) button.ariaPressed = String(action.isOn());
    if (action.icon) showIcon(button, action.icon());
  });
}

function makeIcon() {
  const icon = document.createElementNS(SVG, "svg");
  icon.append(document.createElementNS(SVG, "use"));
  return icon;
}

/**
 * @param {Element} button
 * @param {string} name
 */
function showIcon(button, name) {
  const use = button.querySelector("use");
  const address = `${button.getRootNode() === document ? "icons.svg" : ""}#${name}`;
  if (use && use.getAttribute("href") !== address) use.setAttribute("href", address);
}
