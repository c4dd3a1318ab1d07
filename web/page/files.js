// Patterns coming and going: files, text and the clipboard.

import { ask } from "./api.js";
import { closeDialogs, element, find, isTyping, notify, notifyTrouble, showDialog } from "./dom.js";
import { save } from "./saving.js";

/** @typedef {import("./viewer.js").Viewer} Viewer */

const MOST_FILE_BYTES = 256 << 20;
const PASTE_GLIDE_MS = 90;
/** The header of RLE or of macrocell. */
const NAMES_A_RULE = /rule\s*=|^\[M2\]/i;

/** For browsers that keep the clipboard to themselves. */
let lastCopied = "";

/**
 * Replaces the pattern, once the user has agreed to lose any edits. Resolves to whether it has.
 * @param {Viewer} viewer
 * @param {unknown} command A file is opened.
 * @param {{plays: boolean}} [afterwards]
 */
export async function replacePattern(viewer, command, { plays } = { plays: false }) {
  if (command instanceof File && command.size > MOST_FILE_BYTES) {
    notifyTrouble(`${command.name} is over 256 MiB. Open it with \`glidr view FILE\`.`);
    return false;
  }
  if (!(await mayLoseEdits(viewer)) || !(await viewer.send(command))) return false;
  closeDialogs();
  viewer.tool = viewer.status.bounds ? "pan" : "draw";
  if (plays) await viewer.send("play");
  viewer.showNewPattern();
  return true;
}

/**
 * Resolves to whether the pattern may go. It asks until the edits are saved or given up, or the user turns back.
 * @param {Viewer} viewer
 */
async function mayLoseEdits(viewer) {
  while (viewer.status.safety === "unsaved") {
    const answer = await showDialog("discard");
    if (answer !== "save") return answer === "discard";
    await save(viewer, { editsFirst: true }).catch(notifyTrouble);
  }
  return true;
}

/**
 * The selection, or else the whole pattern.
 * @param {Viewer} viewer
 */
export async function copy(viewer) {
  await viewer.send("pause");
  const { bytes } = await ask("save", { extension: "rle", part: "selection" });
  lastCopied = new TextDecoder().decode(bytes);
  await navigator.clipboard.writeText(lastCopied).then(
    () => notify("Copied."),
    () => notify("Copied, but only for the Paste button here: the browser keeps the clipboard closed."),
  );
}

/**
 * @param {Viewer} viewer
 * @param {string} [text] By default the clipboard's.
 */
export async function paste(viewer, text) {
  text ??= await navigator.clipboard.readText().catch(() => lastCopied);
  const isBoardBlank = !viewer.status.bounds && viewer.status.safety === "saved";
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
  viewer.follows = false;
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
export function connectFiles(viewer) {
  const chooser = find("file", HTMLInputElement);
  chooser.addEventListener("change", () => {
    const file = chooser.files?.[0];
    if (file) replacePattern(viewer, file);
    chooser.value = "";
  });
  element("open-text").addEventListener("click", () => {
    replacePattern(viewer, { open: find("text", HTMLTextAreaElement).value });
  });

  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    const file = event.dataTransfer?.files[0];
    const text = event.dataTransfer?.getData("text/plain");
    if (file) replacePattern(viewer, file);
    else if (text) replacePattern(viewer, { open: text });
  });

  addEventListener("paste", (event) => {
    if (!isTyping(event)) paste(viewer, event.clipboardData?.getData("text/plain") ?? "");
  });
  addEventListener("beforeunload", (event) => {
    if (viewer.status.safety === "unsaved") event.preventDefault();
  });
}
