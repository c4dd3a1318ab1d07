// The built-in patterns, as cards under headings.

import { contextOf, cssColour, element, find, make, showDialog } from "./dom.js";
import { replacePattern } from "./files.js";

/**
 * @typedef {import("./protocol.js").GalleryEntry} GalleryEntry
 * @typedef {import("./viewer.js").Viewer} Viewer
 */

/** A thumbnail's measures, in pixels. */
const WIDTH = 140;
const HEIGHT = 96;
const MARGIN = 8;
const LARGEST_CELL = 12;
const LEAST_CELL_WITH_GAP = 4;

const CELL_COLOURS = { light: [23, 37, 63], dark: [153, 246, 228] };
/** Under each heading. */
const CARDS_AT_FIRST = 10;

/** @param {Viewer} viewer */
export async function showGallery(viewer) {
  const search = find("search", HTMLInputElement);
  showDialog("gallery");
  search.select();
  const { answer: entries } = await viewer.session.ask("gallery");
  search.oninput = () => showMatches(viewer, entries, search.value);
  showMatches(viewer, entries, search.value);
}

/**
 * @param {Viewer} viewer
 * @param {GalleryEntry[]} entries
 * @param {string} query
 */
function showMatches(viewer, entries, query) {
  const matches = entries.filter((entry) => isMatch(entry, query));
  const headings = new Set(matches.map(({ heading }) => heading));
  const sections = [...headings].map((title) =>
    makeSection(
      viewer,
      title,
      matches.filter(({ heading }) => heading === title),
    ),
  );
  element("cards").replaceChildren(...(sections.length > 0 ? sections : ["No pattern matches."]));
}

/** @param {string} text */
function wordsOf(text) {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

/**
 * Each word of the query must begin one of the entry's.
 * @param {GalleryEntry} entry
 * @param {string} query
 */
function isMatch({ name, aliases, about, author }, query) {
  const words = wordsOf([name, ...aliases, about, `${about}s`, author ?? ""].join(" "));
  return wordsOf(query).every((typed) => words.some((word) => word.startsWith(typed)));
}

/**
 * @param {Viewer} viewer
 * @param {string} heading
 * @param {GalleryEntry[]} entries
 */
function makeSection(viewer, heading, entries) {
  /** @param {GalleryEntry[]} some */
  const cardsOf = (some) => some.map((entry) => makeCard(viewer, entry));
  const cards = make("div", ...cardsOf(entries.slice(0, CARDS_AT_FIRST)));
  const title = make("h3", heading);
  if (entries.length > CARDS_AT_FIRST) {
    const more = make("button", `Show all ${entries.length}`);
    more.className = "plain";
    more.addEventListener("click", () => {
      cards.append(...cardsOf(entries.slice(CARDS_AT_FIRST)));
      more.remove();
    });
    title.append(more);
  }
  return make("section", title, cards);
}

/**
 * @param {Viewer} viewer
 * @param {GalleryEntry} entry
 */
function makeCard(viewer, entry) {
  const { name, about, author } = entry;
  const button = make("button", makeThumbnail(entry, CELL_COLOURS[viewer.theme]), name, make("small", about));
  button.title = author ? `Found by ${author}` : "";
  button.addEventListener("click", () => replacePattern(viewer, { pick: name }, { plays: true }));
  return button;
}

/**
 * @param {GalleryEntry} entry
 * @param {number[]} colour
 */
function makeThumbnail({ width, cells }, colour) {
  const height = cells.length / width;
  const fitting = Math.min(LARGEST_CELL, (WIDTH - 2 * MARGIN) / width, (HEIGHT - 2 * MARGIN) / height);
  const pitch = Math.max(1, Math.floor(fitting));
  const side = pitch >= LEAST_CELL_WITH_GAP ? pitch - 1 : pitch;

  const canvas = make("canvas");
  const context = contextOf(canvas, WIDTH, HEIGHT);
  context.translate(Math.floor((WIDTH - width * pitch) / 2), Math.floor((HEIGHT - height * pitch) / 2));
  context.fillStyle = cssColour(colour);
  for (let row = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      if (cells[row * width + column] !== 0) context.fillRect(column * pitch, row * pitch, side, side);
    }
  }
  return canvas;
}
