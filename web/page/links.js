// Links such as index.html#pattern=acorn&rule=HighLife&generation=100&paused&compact. What comes in one is only ever
// handed to the session as text.

import { ask } from "./api.js";
import { find, notify, showDialog } from "./dom.js";
import { replacePattern } from "./files.js";
import { OUTLIVES_PAGE } from "./transport.js";

/** @typedef {import("./viewer.js").Viewer} Viewer */

/** Chat programs and forums cut a longer link. */
const LONGEST_HANDY_LINK = 8000;
const LONGEST_LINK = 1 << 20;

/** The fields of the page's address. */
export function readLink() {
  // A plus sign is part of a rule such as B3/S23:T20+1,20, and not a space.
  return new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B"));
}

/** @param {Viewer} viewer */
export async function openLink(viewer) {
  const link = readLink();
  const pattern = link.get("pattern");
  const generation = link.get("generation");
  if (pattern === null) return;
  // A reload would otherwise replace what the program has by the link's pattern again.
  if (OUTLIVES_PAGE) history.replaceState(null, "", link.has("compact") ? "#compact" : location.pathname);
  if (!(await replacePattern(viewer, { open_link: { pattern, rule: link.get("rule") || null } }))) return;
  const { edition } = viewer.status;
  if (generation && (await viewer.send({ go_to: generation }))) await viewer.arrival();
  const hasTurnedAway = viewer.status.edition !== edition;
  if (hasTurnedAway) return;
  if (!link.has("paused")) await viewer.send("play");
  viewer.showNewPattern();
}

/** @param {Viewer} viewer */
export async function share(viewer) {
  const { generation, start, playing } = viewer.status;
  const { answer, bytes } = await ask("save", { extension: "rle", part: "start" });
  const withoutComments = new TextDecoder().decode(bytes).replace(/^#C .*\n/gm, "");
  // An exclamation mark at the end would be taken for punctuation.
  const fields = [`pattern=${encodeURIComponent(withoutComments).replaceAll("!", "%21")}`];
  if (generation !== start) fields.push(`generation=${generation}`);
  if (!playing) fields.push("paused");
  // The address of `glidr view` holds its secret, which is not for sharing.
  const page = OUTLIVES_PAGE ? "" : location.origin + location.pathname;
  const link = `${page}#${fields.join("&")}`;
  if (answer.extension !== "rle" || link.length > LONGEST_LINK)
    throw new Error("This pattern is too large for a link. Save it as a file.");

  try {
    await navigator.clipboard.writeText(link);
  } catch {
    find("link", HTMLTextAreaElement).value = link;
    await showDialog("link");
    return;
  }
  const notes = ["The link is copied."];
  if (OUTLIVES_PAGE) notes.push("Put it after the address of any glidr viewer.");
  if (link.length > LONGEST_HANDY_LINK) notes.push("It is so long that some programs will cut it.");
  notify(notes.join(" "));
}

/** @param {Viewer} viewer */
export function connectLinks(viewer) {
  const fullPage = find("full-page", HTMLAnchorElement);
  fullPage.href = location.href.replace(/([#&])compact(=[^&]*)?(&|$)/, "$1");
  addEventListener("hashchange", () => openLink(viewer));
}
