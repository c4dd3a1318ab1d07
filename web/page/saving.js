// Writing a file, and knowing whether it holds the edits.

import { element, find, make, setText, showDialog } from "./dom.js";
import { notify } from "./notices.js";
import { brief } from "./numbers.js";

/** How long a download's bytes are kept for the browser to fetch. */
const DOWNLOAD_LIFE_MS = 60000;

/**
 * @param {import("./viewer.js").Viewer} viewer
 * @param {{editsFirst: boolean}} [choice] Whether the pattern as edited is offered before the generation shown.
 */
export async function save(viewer, { editsFirst } = { editsFirst: false }) {
  await viewer.send("pause");
  const { generation, start } = viewer.status;
  const wantsStart = find("save-start", HTMLInputElement);
  wantsStart.checked = editsFirst;
  element("save-choice").hidden = generation === start;
  setText(
    "save-start-label",
    `Save generation ${brief(start)}, where it was opened or edited, in place of ${brief(generation)}`,
  );
  const extension = await showDialog("save");
  if (!extension) return;

  const { answer, bytes } = await viewer.session.ask("save", {
    extension,
    part: wantsStart.checked ? "start" : "present",
  });
  const name = `${viewer.about.fileStem}.${answer.extension}`;
  const outcome = await store(name, bytes);
  if (outcome === "cancelled") return;
  const notes = [outcome === "stored" ? `Saved ${name}.` : `Downloading ${name}.`, ...answer.notes];
  if (answer.holds !== null)
    await viewer.send({ saved: { edition: answer.holds, is_confirmed: outcome === "stored" } });
  else if (viewer.status.safety === "unsaved")
    notes.push(`The pattern as you edited it, at generation ${brief(start)}, is still not saved whole.`);
  notify(...notes);
}

/**
 * Only some browsers let a page write a file, and so learn that it is there.
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @returns {Promise<"stored" | "downloaded" | "cancelled">}
 */
async function store(name, bytes) {
  /** @type {((options: {suggestedName: string}) => Promise<FileSystemFileHandle>) | undefined} */
  const chooseFile = Reflect.get(window, "showSaveFilePicker");
  const chosen = await chooseFile?.({ suggestedName: name }).catch((/** @type {Error} */ error) => error);
  if (!chosen || chosen instanceof Error) {
    if (chosen?.name === "AbortError") return "cancelled";
    download(name, bytes);
    return "downloaded";
  }
  const stream = await chosen.createWritable();
  await stream.write(bytes);
  await stream.close();
  return "stored";
}

/**
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
function download(name, bytes) {
  const link = make("a");
  link.href = URL.createObjectURL(new Blob([bytes]));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_LIFE_MS);
}
