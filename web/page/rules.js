// Rules that the user gives as files. The static site has no folder for them, so the browser remembers them.

import { OUTLIVES_PAGE } from "./transport.js";

/** @typedef {import("./viewer.js").Viewer} Viewer */

const KEY_START = "glidr-rule ";

/** @param {File} file */
export function isRuleFile(file) {
  return /\.rule$/i.test(file.name);
}

/**
 * Resolves to what the user may like to hear of it.
 * @param {Viewer} viewer
 * @param {File[]} files
 */
export async function learnRules(viewer, files) {
  const notes = [files.length === 1 ? `${files[0].name} can now be used.` : `${files.length} rules can now be used.`];
  for (const file of files) {
    if (!(await viewer.send(file)) || OUTLIVES_PAGE) continue;
    try {
      // Each byte as a character, since only the session knows how to read them.
      const bytes = new Uint8Array(await file.arrayBuffer());
      localStorage.setItem(KEY_START + file.name, Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
    } catch {
      notes.push(`The browser has no room to remember ${file.name}.`);
    }
  }
  return notes;
}

/** @param {Viewer} viewer */
export async function recallRules(viewer) {
  for (const [key, text] of remembered()) {
    const bytes = Uint8Array.from(text, (character) => character.charCodeAt(0));
    await viewer.send(new File([bytes], key.slice(KEY_START.length)));
  }
}

/** @returns {[string, string][]} */
function remembered() {
  try {
    return OUTLIVES_PAGE ? [] : Object.entries(localStorage).filter(([key]) => key.startsWith(KEY_START));
  } catch {
    // A page in a frame may have no storage.
    return [];
  }
}
