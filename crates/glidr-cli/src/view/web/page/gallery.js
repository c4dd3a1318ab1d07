// The built-in patterns, as cards.

import { ask } from "./api.js";
import { contextOf, css, find, make, part } from "./dom.js";
import { choose, replace } from "./files.js";

const [WIDTH, HEIGHT] = [140, 96];

/**
 * @param {import("./api.js").Exhibit} exhibit
 * @param {string} ink
 */
function thumbnail({ width, cells }, ink) {
  const [canvas, height] = [make("canvas"), cells.length / width];
  const context = contextOf(canvas, WIDTH, HEIGHT);
  const pitch = Math.max(1, Math.floor(Math.min(12, (WIDTH - 16) / width, (HEIGHT - 16) / height)));
  const side = pitch > 3 ? pitch - 1 : pitch;
  context.translate((WIDTH - width * pitch) >> 1, (HEIGHT - height * pitch) >> 1);
  context.fillStyle = ink;
  cells.forEach(
    (state, at) => state && context.fillRect((at % width) * pitch, Math.floor(at / width) * pitch, side, side),
  );
  return canvas;
}

/** @param {import("./viewer.js").Viewer} viewer */
export async function showGallery(viewer) {
  const search = find("search", HTMLInputElement);
  choose("gallery");
  search.select();
  const ink = css(viewer.theme === "dark" ? [153, 246, 228] : [23, 37, 63]);
  const cards = (await ask("gallery"))[0].map((exhibit) => {
    const { name, about, author } = exhibit;
    const card = make(
      "button",
      thumbnail(exhibit, ink),
      name,
      make("small", about.replace(/^an? |, with .*|: a gun.*/g, "")),
    );
    card.title = author ? `Found by ${author}` : "";
    card.addEventListener("click", () => replace(viewer, { open: name }, true));
    return { card, words: `${name} ${about} ${author ?? ""}`.toLowerCase() };
  });
  const filter = () => {
    const wanted = search.value.toLowerCase().split(/\s+/);
    const found = cards.filter(({ words }) => wanted.every((word) => words.includes(word))).map(({ card }) => card);
    part("cards").replaceChildren(...(found.length ? found : ["No pattern matches."]));
  };
  search.oninput = filter;
  filter();
}
