// The side panel: what the file says about its pattern, and what its rule does.

import { cssColour, element, find, make, setText } from "./dom.js";
import { forgetIdentity } from "./identify.js";

/** @typedef {import("./viewer.js").Viewer} Viewer */

const MARKS = { saved: "", downloaded: " (edited, and downloaded)", unsaved: " (edited)" };
/** A new grid has so many cells more than the pattern on each side, and a side that is a multiple of that. */
const GRID_MARGIN = 20n;

/** @param {Viewer} viewer */
export function connectPanel(viewer) {
  const world = find("world", HTMLSelectElement);
  world.addEventListener("change", () => changeGrid(viewer, world));
  let shown = viewer.about;
  showAbout(shown);
  viewer.onPaint(() => {
    const { about, status } = viewer;
    showTitle(about.title + MARKS[status.safety]);
    showAgeKey(viewer);
    if (about === shown) return;
    shown = about;
    showAbout(about);
    forgetIdentity();
  });
}

/** @param {import("./protocol.js").About} about */
function showAbout(about) {
  element("warnings").replaceChildren(...about.warnings.map((warning) => make("p", warning)));
  element("doubt").hidden = about.warnings.length === 0;
  setText("author", about.author ? `by ${about.author}` : "");
  setText("comments", about.comments);
  setText("rule-title", about.plainRule === "B3/S23" ? "What is Life?" : "What is this rule?");
  element("rule-words").replaceChildren(...about.ruleInWords.map((sentence) => make("p", sentence)));
  find("world", HTMLSelectElement).value = about.grid ?? "";
}

/** @param {string} title */
function showTitle(title) {
  const windowTitle = `${title} – glidr`;
  if (document.title !== windowTitle) document.title = windowTitle;
  setText("title", title);
}

/** @param {Viewer} viewer */
function showAgeKey({ board, palette: { states, newborn, trail } }) {
  const key = element("age-key");
  key.hidden = !board.showsAges || states.length > 2;
  for (const [name, colour] of Object.entries({ newborn, old: states[1], trail }))
    key.style.setProperty(`--${name}`, cssColour(colour));
}

/**
 * @param {Viewer} viewer
 * @param {HTMLSelectElement} world
 */
async function changeGrid(viewer, world) {
  const { plainRule, sides, home } = viewer.about;
  /** @param {number} axis */
  const roomySide = (axis) => (BigInt(home?.[2 + axis] ?? 0) / GRID_MARGIN + 3n) * GRID_MARGIN;
  const [width, height] = sides.map((side, axis) => side ?? roomySide(axis));
  const twist = world.value === "K" ? "*" : "";
  const rule = world.value ? `${plainRule}:${world.value}${width}${twist},${height}` : plainRule;
  if (await viewer.send({ edit: { rule } }, { withConsent: { edit: { rule_anyway: rule } } })) viewer.framing.fit(0);
  else showAbout(viewer.about);
}
