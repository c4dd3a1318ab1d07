// Asking what the pattern or the selection is.

import { element, make } from "./dom.js";
import { brief } from "./numbers.js";

/** @typedef {import("./viewer.js").Viewer} Viewer */

/** @type {AbortController | null} Of the last question. */
let question = null;

/** @param {Viewer} viewer */
export async function identify(viewer) {
  forgetIdentity();
  const own = new AbortController();
  question = own;
  element("panel").hidden = false;
  element("identity").replaceChildren(make("p", "Looking…"));
  element("identity").scrollIntoView({ block: "nearest" });
  viewer.requestPaint();
  let reply = null;
  try {
    reply = await viewer.cancellably(
      "Looking at the pattern…",
      (signal) => viewer.session.ask("identify", null, signal),
      own,
    );
  } finally {
    // A later question, or an edit, has taken the place of this one.
    if (question === own) element("identity").replaceChildren();
  }
  if (reply && question === own) showIdentity(reply.answer);
}

/** Takes back the answer, or calls off the question. */
export function forgetIdentity() {
  question?.abort();
  question = null;
  element("identity").replaceChildren();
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
