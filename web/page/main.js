// Starts the page.

import { actionsOf } from "./actions.js";
import { Session } from "./api.js";
import { connectButtons } from "./buttons.js";
import { connectClipboard } from "./clipboard.js";
import { connectControls } from "./controls.js";
import { element, find } from "./dom.js";
import { connectFiles } from "./files.js";
import { connectGraph } from "./graph.js";
import { connectKeyboard } from "./keyboard.js";
import { connectLinks, openLink, readLink } from "./links.js";
import { messenger } from "./notices.js";
import { connectPanel } from "./panel.js";
import { connectPen } from "./pen.js";
import { connectPointer } from "./pointer.js";
import { keepEdits, keptEdits } from "./reload.js";
import { recallRules } from "./rules.js";
import { preferredTheme, showTheme } from "./theme.js";
import { OUTLIVES_PAGE } from "./transport.js";
import { Viewer } from "./viewer.js";

/** In a narrower window the side panel starts hidden. */
const LEAST_WIDTH_WITH_PANEL = 900;

const theme = preferredTheme();
showTheme(theme);
const link = readLink();
document.body.classList.toggle("compact", link.compact);
element("panel").hidden = innerWidth < LEAST_WIDTH_WITH_PANEL || link.compact;

const edits = link.compact ? null : keptEdits();
const namesPattern = link.pattern !== null || link.mistake !== null;
// If the link fails, the site's first pattern must not pass for the one that it names.
const greeting = namesPattern && !OUTLIVES_PAGE ? "new" : "pause";
const canvas = find("board", HTMLCanvasElement);
const surroundings = { session: new Session(), canvas, messenger, theme, isFramed: link.compact };
export const viewer = await Viewer.open(surroundings, namesPattern || link.paused || edits ? greeting : "greet");
viewer.onPaint(() => showTheme(viewer.theme));

const actions = actionsOf(viewer);
connectButtons(viewer, actions, document);
connectKeyboard(viewer, actions);
connectControls(viewer);
connectLinks(viewer);
connectPanel(viewer);
connectPointer(viewer);
if (!link.compact) {
  connectClipboard(viewer);
  connectFiles(viewer);
  connectGraph(viewer);
  connectPen(viewer);
}

await recallRules(viewer);
if (edits) await viewer.send({ restore: edits });
if (!link.compact) keepEdits(viewer);
element("loading").hidden = true;
viewer.framing.showNewPattern();
viewer.start();
if (edits?.hash !== location.hash) {
  openLink(viewer).then(
    (isOpen) => edits && !isOpen && history.replaceState(null, "", edits.hash || location.pathname),
  );
}
