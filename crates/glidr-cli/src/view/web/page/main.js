// Starts the page.

import { connectActions } from "./actions.js";
import { ask } from "./api.js";
import { connectControls } from "./controls.js";
import { part } from "./dom.js";
import { connectFiles } from "./files.js";
import { connectGraph } from "./graph.js";
import { connectPanel } from "./panel.js";
import { connectPointer } from "./pointer.js";
import { Viewer } from "./viewer.js";

const chosen = /glidr-theme=(\w+)/.exec(document.cookie)?.[1];
const theme = (chosen ? chosen === "dark" : matchMedia("(prefers-color-scheme: dark)").matches) ? "dark" : "light";
document.documentElement.dataset.theme = theme;
part("panel").hidden = innerWidth < 900;

const [[about], [{ status }]] = await Promise.all([ask("about"), ask("command", "greet")]);
export const viewer = new Viewer(status, about);
viewer.theme = theme;
viewer.watchers.push(() => {
  const { dataset } = document.documentElement;
  if (dataset.theme !== viewer.theme) dataset.theme = viewer.theme;
});
for (const connect of [connectActions, connectControls, connectFiles, connectGraph, connectPanel, connectPointer]) {
  connect(viewer);
}
viewer.introduce();
viewer.start();
