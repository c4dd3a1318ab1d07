// Passing on what is shown: as a link, as a part of another page, or as a comment for its file.

import { writeClipboard } from "./clipboard.js";
import { element, find, setText, showDialog } from "./dom.js";
import { EMPTY_VIEW } from "./framing.js";
import { OUTLIVES_PAGE } from "./transport.js";

/** @typedef {import("./viewer.js").Viewer} Viewer */

/** Chat programs and forums cut a longer link. */
const LONGEST_HANDY_LINK = 8000;
const LONGEST_LINK = 1 << 20;
const DECIMALS = 2;

/** @param {Viewer} viewer */
export async function share(viewer) {
  const { answer, bytes } = await viewer.session.ask("save", { extension: "rle", part: "start" });
  const { source } = viewer.about.looks;
  const cells = new TextDecoder().decode(bytes).replace(/^#C( .*)?\n/gm, "");
  const link = linkTo(viewer, source ? `#C [[ ${source} ]]\n${cells}` : cells);
  if (answer.extension !== "rle" || link.length > LONGEST_LINK)
    throw new Error("This pattern is too large for a link. Save it as a file.");

  const view = `#C [[ ${presentView(viewer)} ]]`;
  const texts = { link, snippet: snippetOf(`#C [[ ${source || presentView(viewer)} ]]\n${cells}`), view };
  for (const [name, text] of Object.entries(texts)) {
    find(name, HTMLTextAreaElement).value = text;
    element(`copy-${name}`).onclick = async () =>
      setText("shared", (await writeClipboard(text)) ? `The ${name} is copied.` : "Select the text, and copy it.");
  }
  const notes = (await writeClipboard(link)) ? ["The link is copied."] : [];
  if (OUTLIVES_PAGE) notes.push("Put it after the address of any glidr viewer.");
  if (link.length > LONGEST_HANDY_LINK) notes.push("It is so long that some programs will cut it.");
  setText("shared", notes.join(" "));
  await showDialog("share");
}

/**
 * @param {Viewer} viewer
 * @param {string} text
 */
function linkTo({ status: { generation, start, playing } }, text) {
  // An exclamation mark at the end would be taken for punctuation.
  const fields = [`pattern=${encodeURIComponent(text).replaceAll("!", "%21")}`];
  if (generation !== start) fields.push(`generation=${generation}`);
  if (!playing) fields.push("paused");
  // The address of `glidr view` holds its secret, which is not for sharing.
  const page = OUTLIVES_PAGE ? "" : location.origin + location.pathname;
  return `${page}#${fields.join("&")}`;
}

/** @param {string} text */
function snippetOf(text) {
  const script = OUTLIVES_PAGE ? "embed.js" : new URL("embed.js", location.href).href;
  const escaped = text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  return `<script src="${script}"></script>\n<pre class="glidr">\n${escaped}</pre>`;
}

/**
 * In LifeViewer's commands.
 * @param {Viewer} viewer
 */
function presentView({ camera, about, status: { pace, playing } }) {
  /** @param {number} value */
  const rounded = (value) => Number(value.toFixed(DECIMALS));
  const [x, y] = camera.offsetFrom(about.home ?? EMPTY_VIEW).map(rounded);
  const zoom = rounded(camera.zoom < 0 ? -(2 ** -camera.zoom) : 2 ** camera.zoom);
  const commands = [`X ${x} Y ${y} ZOOM ${zoom}`];
  if (pace) commands.push(`GPS ${pace.rate} STEP ${pace.step}`);
  if (playing) commands.push("AUTOSTART");
  return commands.join(" ");
}
