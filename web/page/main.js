// Starts the page.

import { actionsOf } from "./actions.js";
import { ask } from "./api.js";
import { connectButtons } from "./buttons.js";
import { connectControls } from "./controls.js";
import { element } from "./dom.js";
import { connectFiles } from "./files.js";
import { connectGraph } from "./graph.js";
import { connectKeyboard } from "./keyboard.js";
import { connectLinks, openLink, readLink } from "./links.js";
import { connectPanel } from "./panel.js";
import { connectPen } from "./pen.js";
import { connectPointer } from "./pointer.js";
import { keepEdits, keptEdits } from "./reload.js";
import { preferredTheme, showTheme } from "./theme.js";
import { Viewer } from "./viewer.js";

/** In a narrower window the side panel starts hidden. */
const LEAST_WIDTH_WITH_PANEL = 900;

const theme = preferredTheme();
showTheme(theme);
const link = readLink();
document.body.classList.toggle("compact", link.has("compact"));
element("panel").hidden = innerWidth < LEAST_WIDTH_WITH_PANEL || link.has("compact");

const edits = keptEdits();
const greeting = await ask("command", link.has("pattern") || edits ? "pause" : "greet");
const about = await ask("about");
export const viewer = new Viewer(greeting.answer.status, about.answer, theme);
viewer.onPaint(() => showTheme(viewer.theme));

const actions = actionsOf(viewer);
connectButtons(viewer, actions);
connectKeyboard(viewer, actions);
connectControls(viewer);
connectFiles(viewer);
connectGraph(viewer);
connectLinks(viewer);
connectPanel(viewer);
connectPen(viewer);
connectPointer(viewer);

if (edits) await viewer.send({ restore: edits });
else openLink(viewer);
keepEdits(viewer);
viewer.showNewPattern();
viewer.start();
