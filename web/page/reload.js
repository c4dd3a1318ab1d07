// Keeping unsaved edits through a reload, where the session ends with the page. Each tab keeps its own.

import { notifyTrouble } from "./notices.js";
import { OUTLIVES_PAGE } from "./transport.js";

const KEY = `glidr-edits ${location.pathname}`;

/**
 * The edited pattern, and the link that the page had then.
 * @returns {{text: string, title: string, hash: string} | null}
 */
export function keptEdits() {
  if (OUTLIVES_PAGE) return null;
  try {
    return JSON.parse(sessionStorage.getItem(KEY) ?? "null");
  } catch {
    // A page in a frame may have no storage.
    return null;
  }
}

/** @param {import("./viewer.js").Viewer} viewer */
export function keepEdits(viewer) {
  if (OUTLIVES_PAGE) return;
  const stateOf = () => (viewer.status.safety === "saved" ? "saved" : viewer.status.edition);
  let kept = stateOf();
  let isBusy = false;

  async function keep() {
    if (isBusy) return;
    isBusy = true;
    while (kept !== stateOf()) {
      kept = stateOf();
      await store(viewer, kept !== "saved").catch(() =>
        notifyTrouble("The browser cannot keep these edits through a reload. Save them."),
      );
    }
    isBusy = false;
  }

  viewer.onPaint(keep);
}

/**
 * @param {import("./viewer.js").Viewer} viewer
 * @param {boolean} hasEdits
 */
async function store({ session }, hasEdits) {
  if (!hasEdits) return sessionStorage.removeItem(KEY);
  const { bytes } = await session.ask("save", { extension: "mc", part: "start" });
  const { title } = (await session.ask("about")).answer;
  const text = new TextDecoder().decode(bytes);
  sessionStorage.setItem(KEY, JSON.stringify({ hash: location.hash, text, title }));
}
