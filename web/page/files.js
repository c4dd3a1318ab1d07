// Opening files and text, in place of the pattern.

import { closeDialogs, element, find, setText, showDialog } from "./dom.js";
import { notify, notifyTrouble } from "./notices.js";
import { isRuleFile, learnRules } from "./rules.js";
import { save } from "./saving.js";

/** @typedef {import("./viewer.js").Viewer} Viewer */

const MOST_FILE_BYTES = 256 << 20;

/** @type {(() => unknown) | null} Opens once more what has failed for lack of a rule's file. */
let tryAgain = null;

/**
 * Replaces the pattern, once the user has agreed to lose any edits. Resolves to whether it has.
 * @param {Viewer} viewer
 * @param {unknown} command A file is opened.
 * @param {{plays?: boolean}} [afterwards] By default it plays if its script says so.
 */
export async function replacePattern(viewer, command, afterwards = {}) {
  tryAgain = null;
  if (!(await mayLoseEdits(viewer))) return false;
  if (!(await viewer.send(command, command instanceof File ? { work: `Opening ${command.name}…` } : {}))) {
    if (viewer.lacksRule) tryAgain = () => replacePattern(viewer, command, afterwards);
    return false;
  }
  closeDialogs();
  viewer.tool = viewer.status.bounds ? "pan" : "draw";
  if (afterwards.plays ?? viewer.startsItself) await viewer.send("play");
  viewer.framing.showNewPattern();
  return true;
}

/**
 * Resolves to whether the pattern may go. It asks until the edits are saved or given up, or the user turns back.
 * @param {Viewer} viewer
 */
async function mayLoseEdits(viewer) {
  while (viewer.status.safety !== "saved") {
    const isDownloaded = viewer.status.safety === "downloaded";
    setText("discard-title", isDownloaded ? "Has the download of your edits arrived?" : "Your edits are not saved");
    setText("discard", isDownloaded ? "Yes, go on" : "Discard them");
    const answer = await showDialog("discard");
    if (answer !== "save") return answer === "discard";
    await save(viewer, { editsFirst: true }).catch(notifyTrouble);
  }
  return true;
}

/**
 * Any number of rules, and at most one pattern.
 * @param {Viewer} viewer
 * @param {File[]} files
 */
async function openFiles(viewer, files) {
  const tooLarge = files.find((file) => file.size > MOST_FILE_BYTES);
  const patterns = files.filter((file) => !isRuleFile(file));
  if (tooLarge) return notifyTrouble(`${tooLarge.name} is over 256 MiB. Open it with \`glidr view FILE\`.`);
  if (patterns.length > 1) return notifyTrouble("Open one pattern at a time, with any .rule files that it needs.");

  const notes = await learnRules(viewer, files.filter(isRuleFile));
  if (patterns.length > 0) return replacePattern(viewer, patterns[0]);
  closeDialogs();
  return tryAgain ? tryAgain() : notify(...notes);
}

/** @param {Viewer} viewer */
export function connectFiles(viewer) {
  const chooser = find("file", HTMLInputElement);
  chooser.addEventListener("change", () => {
    openFiles(viewer, [...(chooser.files ?? [])]);
    chooser.value = "";
  });
  element("open-text").addEventListener("click", () => {
    replacePattern(viewer, { open: find("text", HTMLTextAreaElement).value });
  });

  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    const files = [...(event.dataTransfer?.files ?? [])];
    const text = event.dataTransfer?.getData("text/plain");
    if (files.length > 0) openFiles(viewer, files);
    else if (text) replacePattern(viewer, { open: text });
  });
  addEventListener("beforeunload", (event) => {
    if (viewer.status.safety !== "saved") event.preventDefault();
  });
}
