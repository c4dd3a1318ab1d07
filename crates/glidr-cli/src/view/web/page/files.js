// Patterns coming and going: files, text and the clipboard.

import { ask } from "./api.js";
import { find, make, notify, part } from "./dom.js";

/** @typedef {import("./viewer.js").Viewer} Viewer */

const MOST_FILE_BYTES = 256 << 20;

/** For browsers that keep the clipboard to themselves. */
let lastCopied = "";

/**
 * Shows a dialog, and resolves to the value of the button that closed it.
 * @param {string} name
 * @returns {Promise<string>}
 */
export function choose(name) {
  const dialog = find(`${name}-dialog`, HTMLDialogElement);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true }));
}

/**
 * Replaces the pattern, once the user has agreed to lose any edits.
 * @param {Viewer} viewer
 * @param {unknown} command
 * @param {boolean} [plays]
 */
export async function replace(viewer, command, plays = false) {
  if (command instanceof File && command.size > MOST_FILE_BYTES) {
    return notify(`${command.name} is over 256 MiB. Open it with \`glidr view FILE\`.`, true);
  }
  if (viewer.status.unsaved && (await choose("discard")) !== "discard") return;
  if (!(await viewer.send(command))) return;
  document.querySelectorAll("dialog").forEach((dialog) => dialog.close());
  viewer.tool = viewer.status.bounds ? "pan" : "draw";
  if (plays) await viewer.send("play");
  viewer.introduce();
}

/** @param {Viewer} viewer */
export async function save(viewer) {
  await viewer.send("pause");
  const wanted = await choose("save");
  if (!wanted) return;
  const [{ extension, notes }, bytes] = await ask("save", { extension: wanted, selection: false });
  const link = make("a");
  link.href = URL.createObjectURL(new Blob([bytes]));
  link.download = `${viewer.about.title.replace(/(\.\w{2,5})*$/, "")}.${extension}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
  await viewer.send("saved");
  notify(`Saved ${link.download}. ${notes.join(" ")}`);
}

/**
 * The selection, or else the whole pattern.
 * @param {Viewer} viewer
 */
export async function copy(viewer) {
  await viewer.send("pause");
  lastCopied = new TextDecoder().decode((await ask("save", { extension: "rle", selection: true }))[1]);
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
  if (!text.trim()) return notify("There is nothing to paste. Copy some RLE or an apgcode first.");
  if (!viewer.status.bounds && !viewer.status.unsaved && /rule\s*=|^\[M2\]/i.test(text)) {
    return replace(viewer, { open: text });
  }
  const [x, y] = viewer.camera.cellAt(viewer.camera.middle);
  if (!(await viewer.send({ edit: { paste: { text, x, y } } }))) return;
  [viewer.tool, viewer.follows] = ["select", false];
  const { selection } = viewer.status;
  const isTooLarge = selection
    ?.slice(2)
    .some((side, axis) => +side * 2 ** viewer.camera.zoom > viewer.camera.size[axis]);
  if (selection && isTooLarge) viewer.camera.fit(selection, 90);
  viewer.touch();
}

/** @param {Viewer} viewer */
export function connectFiles(viewer) {
  const chooser = find("file", HTMLInputElement);
  chooser.addEventListener("change", () => {
    if (chooser.files?.[0]) replace(viewer, chooser.files[0]);
    chooser.value = "";
  });
  part("open-text").addEventListener("click", () => replace(viewer, { open: find("text", HTMLTextAreaElement).value }));
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    const [file, text] = [event.dataTransfer?.files[0], event.dataTransfer?.getData("text/plain")];
    if (file || text) replace(viewer, file ?? { open: text });
  });
  addEventListener("paste", (event) => {
    if (!isTyping(event)) paste(viewer, event.clipboardData?.getData("text/plain") ?? "");
  });
  addEventListener("beforeunload", (event) => {
    if (viewer.status.unsaved) event.preventDefault();
  });
}

/**
 * Whether the event is meant for a field or a dialog.
 * @param {Event} event
 */
export function isTyping({ target }) {
  return target instanceof Element && target.closest("dialog[open], input:not([type=range]):not(dialog *)") !== null;
}
