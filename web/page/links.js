// Links such as index.html#pattern=acorn&rule=HighLife&generation=100&paused&compact. What comes in one is only ever
// handed to the session as text.

import { find } from "./dom.js";
import { replacePattern } from "./files.js";
import { notifyTrouble } from "./notices.js";
import { OUTLIVES_PAGE } from "./transport.js";

/**
 * @typedef {import("./viewer.js").Viewer} Viewer
 *
 * @typedef {object} Link
 * @property {string | null} pattern
 * @property {string | null} rule
 * @property {string | null} generation
 * @property {boolean} paused
 * @property {boolean} compact
 * @property {string | null} mistake
 */

const FIELDS = ["pattern", "rule", "generation", "paused", "compact"];
const YES = /^(|1|true|yes)$/i;
const NO = /^(0|false|no)$/i;

/**
 * The fields of the page's address.
 * @returns {Link}
 */
export function readLink() {
  // A plus sign may be part of a rule such as B3/S23:T20+1,20, so the session decides what it is.
  const fields = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B"));
  /** @param {string} name */
  const isOn = (name) => fields.has(name) && YES.test(fields.get(name) ?? "");
  return {
    pattern: fields.get("pattern"),
    rule: fields.get("rule") || null,
    generation: fields.get("generation") || null,
    paused: isOn("paused"),
    compact: isOn("compact"),
    mistake: mistakeIn(fields),
  };
}

/** @param {URLSearchParams} fields */
function mistakeIn(fields) {
  for (const [name, value] of fields) {
    if (!FIELDS.includes(name)) return `This link has a field "${name}". The fields are ${FIELDS.join(", ")}.`;
    if (fields.getAll(name).length > 1) return `This link has ${name} twice.`;
    const isSwitch = name === "paused" || name === "compact";
    if (isSwitch && !YES.test(value) && !NO.test(value))
      return `In a link, ${name} is true or false, and not "${value}".`;
  }
  return fields.get("rule") && !fields.has("pattern") ? "This link has a rule, but no pattern." : null;
}

/**
 * Resolves to whether the viewer shows what the link names.
 * @param {Viewer} viewer
 */
export async function openLink(viewer) {
  const { pattern, rule, generation, paused, compact, mistake } = readLink();
  if (mistake) {
    notifyTrouble(mistake);
    return false;
  }
  if (pattern === null && generation === null) return true;
  // A reload would otherwise replace what the program has by the link's pattern again.
  if (OUTLIVES_PAGE) history.replaceState(null, "", compact ? "#compact" : location.pathname);
  if (pattern !== null && !(await replacePattern(viewer, { open_link: { pattern, rule } }, { plays: false })))
    return false;
  goOn(viewer, generation, paused);
  return true;
}

/**
 * @param {Viewer} viewer
 * @param {string | null} generation
 * @param {boolean} paused
 */
async function goOn(viewer, generation, paused) {
  const { edition } = viewer.status;
  if (generation && !(await viewer.send({ go_to: generation }))) return;
  const goal = viewer.status.target ?? viewer.status.generation;
  await viewer.arrival();
  const hasTurnedAway = viewer.status.edition !== edition || viewer.status.generation !== goal;
  if (hasTurnedAway) return;
  if (!paused) await viewer.send("play");
  viewer.framing.showNewPattern();
}

/** @param {Viewer} viewer */
export function connectLinks(viewer) {
  const fullPage = find("full-page", HTMLAnchorElement);
  fullPage.href = location.href.replace(/([#&])compact(=[^&]*)?(&|$)/, "$1");
  addEventListener("hashchange", async ({ oldURL }) => {
    // The address must go on naming what is shown, or a reload would show something else.
    if (!(await openLink(viewer))) history.replaceState(null, "", oldURL);
  });
}
