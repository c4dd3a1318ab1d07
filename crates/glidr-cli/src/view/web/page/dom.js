// Elements and text. Users' text only ever becomes a text node.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function find(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`The page has no #${id}.`);
  return element;
}

/** @param {string} id */
export const part = (id) => find(id, HTMLElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {...(Node | string)} children
 */
export function make(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

/**
 * Leaves the page alone if the text is there already.
 * @param {string} id
 * @param {string} text
 */
export function write(id, text) {
  if (part(id).textContent !== text) part(id).textContent = text;
}

/**
 * Sizes a canvas to the screen's own pixels, and scales its context to those of CSS.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 * @param {boolean} [isOpaque]
 */
export function contextOf(canvas, width, height, isOpaque = false) {
  const [across, down] = [width, height].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down) [canvas.width, canvas.height] = [across, down];
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: !isOpaque }));
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  return context;
}

/** @param {number[]} colour */
export const css = (colour) => `rgb(${colour.join(" ")})`;

/**
 * With commas, or as 1.234e15 where it is long.
 * @param {bigint | string} count
 * @returns {string}
 */
export function brief(count) {
  const digits = String(count);
  if (digits.startsWith("-")) return `-${brief(digits.slice(1))}`;
  if (digits.length > 11) return `${digits[0]}.${digits.slice(1, 4)}e${digits.length - 1}`;
  return digits.replace(/\B(?=(\d{3})+$)/g, ",");
}

/** @param {bigint} count */
export function log2(count) {
  const shift = Math.max(0, 4 * count.toString(16).length - 52);
  return Math.log2(Number(count >> BigInt(shift))) + shift;
}

let noticeTimer = 0;

/**
 * Shows a message for a while, or with "" takes it away.
 * @param {string} text
 * @param {boolean} [isTrouble]
 */
export function notify(text, isTrouble = false) {
  const notice = part("notice");
  // A dialog would cover it.
  if (isTrouble) document.querySelectorAll("dialog").forEach((dialog) => dialog.close());
  write("notice", text);
  notice.hidden = !text;
  notice.classList.toggle("trouble", isTrouble);
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (notice.hidden = true), 3000 + 60 * text.length);
}
