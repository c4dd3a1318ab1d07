// The palette of states to draw, in a rule that has several.

import { cssColour, element, make } from "./dom.js";

/** @param {import("./viewer.js").Viewer} viewer */
export function connectPen(viewer) {
  const palette = element("pen");
  let shown = "";

  /** @param {number} state */
  function makeButton(state) {
    const swatch = make("i");
    swatch.style.background = cssColour(viewer.palette.states[state]);
    const button = make("button", swatch, viewer.about.stateNames[state]);
    button.addEventListener("click", (event) => {
      if (event.detail > 0) button.blur();
      viewer.pen = state;
      viewer.requestPaint();
    });
    return button;
  }

  viewer.onPaint(() => {
    const { stateNames, rule } = viewer.about;
    if (viewer.pen >= stateNames.length) viewer.pen = 1;
    palette.hidden = stateNames.length === 2 || viewer.tool !== "draw";
    if (palette.hidden) return;
    if (shown !== `${rule} ${viewer.theme}`) {
      shown = `${rule} ${viewer.theme}`;
      palette.replaceChildren(...stateNames.slice(1).map((_, index) => makeButton(index + 1)));
    }
    for (const [index, button] of [...palette.children].entries())
      button.ariaPressed = String(index + 1 === viewer.pen);
  });
}
