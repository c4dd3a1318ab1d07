// The side panel: what the file says about its pattern, and what glidr finds.

import { ask } from "./api.js";
import { brief, make, part, write } from "./dom.js";

/** @param {string[][]} pairs */
const listOf = (pairs) => make("dl", ...pairs.flatMap(([term, text]) => [make("dt", term), make("dd", text)]));

/** @param {import("./viewer.js").Viewer} viewer */
export async function identify(viewer) {
  const [place, edition] = [part("identity"), viewer.status.edition];
  part("panel").hidden = false;
  place.replaceChildren(make("p", "Looking…"));
  viewer.touch();
  const [{ selection, name, verdict, facts, census }] = await ask("identify");
  if (viewer.status.edition !== edition) return;
  const objects = census
    .sort((a, b) => b.count - a.count)
    .map((object) => [`${brief(`${object.count}`)} ×`, object.name]);
  const subject = make("strong", name ?? (selection ? "The selection" : "This pattern"));
  const isWhole = census.length === 1 && census[0].name === name;
  place.replaceChildren(make("p", subject, `: ${verdict}.`), listOf(isWhole ? facts : [...facts, ...objects]));
}

/** @param {import("./viewer.js").Viewer} viewer */
export function connectPanel(viewer) {
  let edition = -1;
  viewer.watchers.push(() => {
    const { about, status } = viewer;
    const title = `${about.title}${status.unsaved ? " (edited)" : ""}`;
    if (document.title !== `${title} – glidr`) document.title = `${title} – glidr`;
    write("title", title);
    if (edition === about.edition) return;
    edition = about.edition;
    write("author", about.author ? `by ${about.author}` : "");
    write("comments", about.comments);
    part("identity").replaceChildren();
  });
}
