// The fields and sliders.

import { brief, css, find, log2, make, part, write } from "./dom.js";
import { isLong, shareOf } from "./graph.js";

/** @typedef {import("./viewer.js").Viewer} Viewer */

/**
 * A field that shows a value until the user types in it, and then sends a command.
 * @param {Viewer} viewer
 * @param {string} id
 * @param {(isFocused: boolean) => string} value
 * @param {(typed: string) => unknown} command
 */
function connectField(viewer, id, value, command) {
  const field = find(id, HTMLInputElement);
  const submit = async () => {
    if (field.value.trim() && !(await viewer.send(command(field.value)))) return;
    field.blur();
  };
  part(`${id}-form`).addEventListener("submit", (event) => (event.preventDefault(), submit()));
  // A choice from the list is no typing.
  field.addEventListener("input", (event) => {
    if (!(event instanceof InputEvent) || event.inputType === "insertReplacementText") submit();
  });
  field.addEventListener("focus", () => {
    [field.placeholder, field.value] = [value(false), value(true)];
    field.select();
  });
  field.addEventListener("keydown", (event) => event.key === "Escape" && field.blur());
  field.addEventListener("blur", () => viewer.touch());
  viewer.watchers.push(() => {
    if (document.activeElement !== field && field.value !== value(false)) field.value = value(false);
  });
}

/** @param {Viewer} viewer */
function connectTimeline(viewer) {
  const slider = find("timeline", HTMLInputElement);
  const span = () => BigInt(viewer.status.furthest) - BigInt(viewer.status.start);
  slider.addEventListener("input", () => {
    const [share, all] = [slider.valueAsNumber / Number(slider.max), span()];
    const power = share * log2(all + 1n);
    const shift = Math.max(0, Math.floor(power) - 8);
    const far = share === 1 ? all : BigInt(Math.floor(2 ** (power - shift)) - 1) << BigInt(shift);
    viewer.send({ go_to: BigInt(viewer.status.start) + (isLong(all) ? far : BigInt(Math.round(share * Number(all)))) });
  });
  viewer.watchers.push(() => {
    const { generation, start, target, playing } = viewer.status;
    const isTravelling = target !== null && !playing;
    write("busy", isTravelling ? `· going to ${brief(target)}` : isLong(span()) ? "(logarithmic)" : "");
    if (slider.matches(":active") || isTravelling) return;
    slider.max = `${span() < 1000n ? span() : 1000}`;
    slider.valueAsNumber = shareOf(BigInt(generation) - BigInt(start), span(), isLong(span())) * Number(slider.max);
    slider.ariaValueText = `generation ${brief(generation)}`;
  });
}

/** @param {Viewer} viewer */
export function connectControls(viewer) {
  const [speed, pen] = [find("speed", HTMLInputElement), find("pen", HTMLInputElement)];
  const generation = (/** @type {boolean} */ isFocused) => (isFocused ? String : brief)(viewer.status.generation);
  connectField(viewer, "generation", generation, (typed) => ({ go_to: typed }));
  connectField(
    viewer,
    "rule",
    () => viewer.about.rule,
    (typed) => ({ edit: { rule: typed } }),
  );
  // A list offers only what matches the field, so a click empties it.
  part("rule").addEventListener("click", () => {
    const field = find("rule", HTMLInputElement);
    if (field.selectionStart === 0 && field.selectionEnd === field.value.length) field.value = "";
  });
  part("rules").append(...viewer.about.rules.map((name) => make("option", name)));
  connectTimeline(viewer);
  speed.max = `${viewer.about.speeds.length - 1}`;
  speed.addEventListener("input", () => viewer.send({ speed: speed.valueAsNumber }));
  pen.addEventListener("input", () => viewer.touch());

  viewer.watchers.push(() => {
    const { status, about, palette } = viewer;
    write("population", brief(status.population));
    write("population-label", status.inverted ? "Dead cells (inverted)" : "Population");
    write("speed-name", about.speeds[status.speed]);
    speed.ariaValueText = about.speeds[status.speed];
    if (!speed.matches(":active")) speed.valueAsNumber = status.speed;
    pen.hidden = palette.states.length === 2;
    pen.max = `${palette.states.length - 1}`;
    pen.style.borderBottomColor = css(palette.states[pen.valueAsNumber] ?? palette.states[1]);
    part("selection").hidden = !status.selection;
    part("hint").hidden = status.bounds !== null || status.selection !== null;
  });
}
