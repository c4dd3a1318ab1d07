// Copying and pasting.

import { isTyping } from "./dom.js";
import { replacePattern } from "./files.js";
import { notify } from "./notices.js";

/** @typedef {import("./viewer.js").Viewer} Viewer */

const USUAL_RULE = "B3/S23";
const PASTE_GLIDE_MS = 90;
/** The header of RLE or of macrocell. */
const NAMES_A_RULE = /rule\s*=|^\[M2\]/i;

/** For browsers that keep the clipboard to themselves. */
let lastCopied = "";

/**
 * Resolves to whether it has worked.
 * @param {string} text
 */
export async function writeClipboard(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // A page that comes by plain http has only the older way.
    /** @param {ClipboardEvent} event */
    const supply = (event) => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", supply);
    const isCopied = document.execCommand("copy");
    document.removeEventListener("copy", supply);
    return isCopied;
  }
}

/**
 * The selection, or else the whole pattern.
 * @param {Viewer} viewer
 */
export async function copy(viewer) {
  await viewer.send("pause");
  const { bytes } = await viewer.session.ask("save", { extension: "rle", part: "selection" });
  lastCopied = new TextDecoder().decode(bytes);
  if (await writeClipboard(lastCopied)) notify("Copied.");
  else notify("Copied, but only for the Paste button here: the browser keeps the clipboard closed.");
}

/**
 * @param {Viewer} viewer
 * @param {string} [text] By default the clipboard's.
 */
export async function paste(viewer, text) {
  text ??= (await navigator.clipboard?.readText().catch(() => null)) ?? lastCopied;
  // A board with a rule or a grid of its own keeps them.
  const isBoardBlank = !viewer.status.bounds && viewer.status.safety === "saved" && viewer.about.rule === USUAL_RULE;
  if (text.trim() === "") {
    notify("There is nothing to paste. Copy some RLE or an apgcode first.");
  } else if (isBoardBlank && NAMES_A_RULE.test(text)) {
    await replacePattern(viewer, { open: text });
  } else {
    await pasteInMiddle(viewer, text);
  }
}

/**
 * @param {Viewer} viewer
 * @param {string} text
 */
async function pasteInMiddle(viewer, text) {
  const { camera } = viewer;
  const [x, y] = camera.cellAt(camera.middle);
  if (!(await viewer.send({ edit: { paste: { text, x, y } } }))) return;
  viewer.tool = "select";
  viewer.framing.follows = false;
  const { selection } = viewer.status;
  if (selection && isLargerThanScreen(camera, selection)) camera.fit(selection, PASTE_GLIDE_MS);
  viewer.requestPaint();
}

/**
 * @param {import("./camera.js").Camera} camera
 * @param {import("./api.js").Rectangle} rectangle
 */
function isLargerThanScreen(camera, [, , ...sides]) {
  return sides.some((side, axis) => Number(side) * 2 ** camera.zoom > camera.size[axis]);
}

/** @param {Viewer} viewer */
export function connectClipboard(viewer) {
  addEventListener("paste", (event) => {
    if (!isTyping(event)) paste(viewer, event.clipboardData?.getData("text/plain") ?? "");
  });
}
