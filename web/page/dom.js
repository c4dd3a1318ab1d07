// Elements and text. Users' text only ever becomes a text node.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function find(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`The page has no #${id}.`);
  return found;
}

/** @param {string} id */
export function element(id) {
  return find(id, HTMLElement);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {...(Node | string)} children
 */
export function make(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/**
 * Leaves the page alone if the text is there already.
 * @param {string} id
 * @param {string} text
 */
export function setText(id, text) {
  const target = element(id);
  if (target.textContent !== text) target.textContent = text;
}

/**
 * Whether the event is meant for a field or a dialog.
 * @param {Event} event
 */
export function isTyping({ target }) {
  return (
    target instanceof Element && target.closest("dialog[open], select, input:not([type=range]):not(dialog *)") !== null
  );
}

/**
 * Sizes a canvas to the screen's own pixels, and scales its context to those of CSS.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 * @param {{alpha: boolean}} [settings]
 */
export function contextOf(canvas, width, height, settings = { alpha: true }) {
  const deviceWidth = Math.round(width * devicePixelRatio);
  const deviceHeight = Math.round(height * devicePixelRatio);
  if (canvas.width !== deviceWidth || canvas.height !== deviceHeight) {
    canvas.width = deviceWidth;
    canvas.height = deviceHeight;
  }
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", settings));
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  return context;
}

/** @param {number[]} colour Red, green and blue. */
export function cssColour(colour) {
  return `rgb(${colour.join(" ")})`;
}

/**
 * Resolves to the value of the button that closed it.
 * @param {string} name
 * @returns {Promise<string>}
 */
export function showDialog(name) {
  const dialog = find(`${name}-dialog`, HTMLDialogElement);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true }));
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}
