// The side panel: what the file says about its pattern, and what glidr finds.

import { ask } from "./api.js";
import { element, make, setText } from "./dom.js";
import { brief } from "./numbers.js";

/** @typedef {import("./viewer.js").Viewer} Viewer */

/** @param {Viewer} viewer */
export function connectPanel(viewer) {
  /** @type {import("./protocol.js").About | null} */
  let shown = null;
  viewer.onPaint(() => {
    const { about, status } = viewer;
    showTitle(status.safety === "unsaved" ? `${about.title} (edited)` : about.title);
    if (about === shown) return;
    shown = about;
    setText("warnings", about.warnings.join(" "));
    element("doubt").hidden = about.warnings.length === 0;
    setText("author", about.author ? `by ${about.author}` : "");
    setText("comments", about.comments);
    element("identity").replaceChildren();
  });
}

/** @param {string} title */
function showTitle(title) {
  const windowTitle = `${title} – glidr`;
  if (document.title !== windowTitle) document.title = windowTitle;
  setText("title", title);
}

/** @param {Viewer} viewer */
export async function identify(viewer) {
  const { edition } = viewer.status;
  element("panel").hidden = false;
  element("identity").replaceChildren(make("p", "Looking…"));
  element("identity").scrollIntoView({ block: "nearest" });
  viewer.requestPaint();
  const { answer } = await ask("identify");
  if (viewer.status.edition === edition) showIdentity(answer);
}

/** @param {import("./protocol.js").IdentifyAnswer} identity */
function showIdentity({ selection, name, verdict, facts, census }) {
  const subject = name ?? (selection ? "The selection" : "This pattern");
  const list = make("dl");
  for (const [label, value] of facts) list.append(make("dt", label), make("dd", value));

  const isOneNamedObject = census.length === 1 && census[0].name === name;
  if (!isOneNamedObject) {
    for (const object of census.toSorted((first, second) => second.count - first.count)) {
      list.append(make("dt", `${brief(object.count)} ×`), make("dd", object.name));
    }
  }
  element("identity").replaceChildren(make("p", make("strong", subject), `: ${verdict}.`), list);
  element("identity").scrollIntoView({ block: "nearest" });
}
