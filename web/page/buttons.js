// Each button with a `data-action` gets its icon, its label and its work from the table of actions.

import { isPossible, perform } from "./actions.js";
import { make } from "./dom.js";

/** @typedef {import("./viewer.js").Viewer} Viewer */

const SVG = "http://www.w3.org/2000/svg";

/**
 * @param {Viewer} viewer
 * @param {import("./actions.js").Actions} actions
 */
export function connectButtons(viewer, actions) {
  for (const button of document.querySelectorAll("button")) {
    const name = button.dataset.action;
    if (name) connectButton(viewer, button, name, actions[name]);
  }
}

/**
 * @param {Viewer} viewer
 * @param {HTMLButtonElement} button
 * @param {string} name
 * @param {import("./actions.js").Action} action
 */
function connectButton(viewer, button, name, action) {
  if (!button.classList.contains("plain")) button.append(makeIcon(name));
  button.append(make("span", action.label));
  button.ariaLabel = action.label;
  button.title = `${action.label} (${action.keys[0]})`;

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

/** @param {string} name */
function makeIcon(name) {
  const icon = document.createElementNS(SVG, "svg");
  icon.append(document.createElementNS(SVG, "use"));
  showIcon(icon, name);
  return icon;
}

/**
 * @param {Element} holder An icon, or a button with one.
 * @param {string} name
 */
function showIcon(holder, name) {
  const use = holder.querySelector("use");
  const address = `icons.svg#${name}`;
  if (use && use.getAttribute("href") !== address) use.setAttribute("href", address);
}
