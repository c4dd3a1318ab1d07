// Keeping unsaved edits through a reload, where the session ends with the page. Each tab keeps its own.

import { ask } from "./api.js";
import { notifyTrouble } from "./dom.js";
import { OUTLIVES_PAGE } from "./transport.js";

const KEY = `glidr-edits ${location.pathname}`;

/**
 * The edited pattern, unless the address now names another.
 * @returns {{text: string, title: string} | null}
 */
export function keptEdits() {
  if (OUTLIVES_PAGE) return null;
  try {
    const kept = JSON.parse(sessionStorage.getItem(KEY) ?? "null");
    return kept?.hash === location.hash ? { text: kept.text, title: kept.title ?? "Untitled" } : null;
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
      await store(kept !== "saved").catch(() =>
        notifyTrouble("The browser cannot keep these edits through a reload. Save them."),
      );
    }
    isBusy = false;
  }

  viewer.onPaint(keep);
}

/** @param {boolean} hasEdits */
async function store(hasEdits) {
  if (!hasEdits) return sessionStorage.removeItem(KEY);
  const { bytes } = await ask("save", { extension: "mc", part: "start" });
  const { title } = (await ask("about")).answer;
  const text = new TextDecoder().decode(bytes);
  sessionStorage.setItem(KEY, JSON.stringify({ hash: location.hash, text, title }));
}
