// The fields and sliders.

import { element, find, make, setText } from "./dom.js";
import { countAt, isLogarithmic, shareOf } from "./graph.js";
import { brief } from "./numbers.js";

/** @typedef {import("./viewer.js").Viewer} Viewer */

const MOST_TIMELINE_STEPS = 1000n;
/** With its share of the commas. */
const DIGIT_PIXELS = 12;
/** They are offered before the rules that have a name. */
const OTHER_GRIDS = {
  "B3/S23:T100,100": "Life on a torus",
  "B3/S23:P40,40": "Life between walls",
  "B2/S34H": "Hexagons",
  "R1,C2,S3-5,B4,NL": "Triangles",
};

/** In the field of the generation. */
let digitsThatFit = 0;

/** @param {Viewer} viewer */
export function connectControls(viewer) {
  new ResizeObserver(([{ contentRect }]) => {
    digitsThatFit = Math.floor(contentRect.width / DIGIT_PIXELS);
    viewer.requestPaint();
  }).observe(element("generation"));
  connectField(viewer, "generation", {
    shown: () => brief(viewer.status.generation, digitsThatFit),
    editable: () => viewer.status.generation,
    send: (typed) => viewer.send({ go_to: typed }),
  });
  connectRule(viewer);
  connectTimeline(viewer);
  connectSpeed(viewer);
  // After the mouse has moved a slider, the keys are for the pattern again.
  for (const slider of ["timeline", "speed"].map(element))
    slider.addEventListener("pointerup", () => setTimeout(() => slider.blur()));
  viewer.onPaint(() => showStatus(viewer.status));
}

/**
 * A field that shows a value until the user types in it, and then sends a command.
 * @param {Viewer} viewer
 * @param {string} id
 * @param {{shown: () => string, editable: () => string, send: (typed: string) => Promise<boolean>}} behaviour
 */
function connectField(viewer, id, { shown, editable, send }) {
  const field = find(id, HTMLInputElement);

  async function submit() {
    const isEmpty = field.value.trim() === "";
    if (isEmpty || (await send(field.value))) field.blur();
  }

  element(`${id}-form`).addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
  field.addEventListener("input", (event) => {
    const isChoiceFromList = !(event instanceof InputEvent) || event.inputType === "insertReplacementText";
    if (isChoiceFromList) submit();
  });
  field.addEventListener("focus", () => {
    field.placeholder = shown();
    field.value = editable();
    field.select();
  });
  field.addEventListener("keydown", (event) => {
    if (event.key === "Escape") field.blur();
  });
  field.addEventListener("blur", () => viewer.requestPaint());
  viewer.onPaint(() => {
    if (document.activeElement !== field && field.value !== shown()) field.value = shown();
  });
}

/** @param {Viewer} viewer */
function connectRule(viewer) {
  const field = find("rule", HTMLInputElement);
  const rule = () => viewer.about.rule;
  connectField(viewer, "rule", {
    shown: rule,
    editable: rule,
    send: (typed) => viewer.send({ edit: { rule: typed } }, { withConsent: { edit: { rule_anyway: typed } } }),
  });
  element("rules").append(...Object.entries(OTHER_GRIDS).map(([value, label]) => new Option(label, value)));
  element("rules").append(...viewer.about.rules.map((name) => make("option", name)));
  // A list offers only what matches the field, so a click empties it.
  field.addEventListener("click", () => {
    const isAllSelected = field.selectionStart === 0 && field.selectionEnd === field.value.length;
    if (isAllSelected) field.value = "";
  });
}

/** @param {Viewer} viewer */
function connectTimeline(viewer) {
  const slider = find("timeline", HTMLInputElement);
  const span = () => BigInt(viewer.status.furthest) - BigInt(viewer.status.start);

  slider.addEventListener("input", () => {
    const share = slider.valueAsNumber / Number(slider.max);
    viewer.send({ go_to: BigInt(viewer.status.start) + countAt(share, span(), isLogarithmic(span())) });
  });

  viewer.onPaint(() => {
    const { generation, start, target, playing } = viewer.status;
    if (target !== null && !playing) {
      setText("busy", `· going to ${brief(target)}`);
      return;
    }
    setText("busy", isLogarithmic(span()) ? "(logarithmic)" : "");
    if (slider.matches(":active")) return;
    const steps = Number(span() < MOST_TIMELINE_STEPS ? span() : MOST_TIMELINE_STEPS);
    slider.max = String(steps);
    slider.valueAsNumber = steps * shareOf(BigInt(generation) - BigInt(start), span(), isLogarithmic(span()));
    slider.ariaValueText = `generation ${brief(generation)}`;
  });
}

/** @param {Viewer} viewer */
function connectSpeed(viewer) {
  const slider = find("speed", HTMLInputElement);
  slider.max = String(viewer.about.speeds - 1);
  slider.addEventListener("input", () => viewer.send({ speed: slider.valueAsNumber }));
  viewer.onPaint(() => {
    const label = viewer.status.speedLabel;
    setText("speed-name", label);
    slider.ariaValueText = label;
    if (!slider.matches(":active")) slider.valueAsNumber = viewer.status.speed;
  });
}

/** @param {import("./protocol.js").Status} status */
function showStatus(status) {
  setText("population", brief(status.population, digitsThatFit));
  setText("population-label", status.inverted ? "Dead cells (inverted)" : "Population");
  element("selection").hidden = status.selection === null;
  element("hint").hidden = status.bounds !== null || status.selection !== null;
}
