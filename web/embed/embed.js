// Turns each <pre class="glidr"> of a page into a viewer. Nothing more is fetched until one comes into sight.

{
  const OWN_ADDRESS = (document.currentScript ?? document.querySelector('script[src$="embed.js"]'))?.getAttribute(
    "src",
  );
  const MODULE = new URL("embedded.js", new URL(OWN_ADDRESS ?? "", document.baseURI)).href;
  /** In pixels, unless the pattern's script says otherwise. */
  const USUAL = { WIDTH: 640, HEIGHT: 360 };
  const LEAST = { WIDTH: 280, HEIGHT: 160 };

  /**
   * The place is kept from the start, so that the page does not jump. The engine is not there yet to read the script.
   * @param {string} text
   * @param {"WIDTH" | "HEIGHT"} side
   */
  const lengthOf = (text, side) => {
    const given = new RegExp(`\\[\\[(?:[^\\]"]|"[^"]*")*?\\s${side}\\s+(\\d{1,4})\\s`, "i").exec(text)?.[1];
    return `${Math.max(LEAST[side], Number(given ?? USUAL[side]))}px`;
  };

  /**
   * `innerText` would follow the page's styles, and be empty in a spoiler that is closed.
   * @param {HTMLElement} block
   */
  const textOf = (block) => {
    const copy = /** @type {HTMLElement} */ (block.cloneNode(true));
    for (const lineEnd of copy.querySelectorAll("br")) lineEnd.replaceWith("\n");
    for (const line of copy.querySelectorAll("div, p")) line.append("\n");
    return copy.textContent ?? "";
  };

  /** @param {HTMLElement} block */
  const prepare = (block) => {
    const text = textOf(block);
    const frame = document.createElement("div");
    frame.className = "glidr-viewer";
    Object.assign(frame.style, {
      width: lengthOf(text, "WIDTH"),
      maxWidth: "100%",
      height: lengthOf(text, "HEIGHT"),
      margin: "1em 0",
      overflow: "auto",
    });
    block.replaceWith(frame);
    frame.append(block);

    const observer = new IntersectionObserver(async (sightings) => {
      if (!sightings.some(({ isIntersecting }) => isIntersecting)) return;
      observer.disconnect();
      const note = document.createElement("p");
      note.textContent = "Loading glidr…";
      frame.prepend(note);
      try {
        await (await import(MODULE)).embed(frame, text);
        note.remove();
      } catch (error) {
        note.textContent = `glidr cannot show this pattern: ${error instanceof Error ? error.message : error}`;
        frame.style.height = "auto";
      }
    });
    observer.observe(frame);
  };

  const prepareAll = () => {
    for (const block of document.querySelectorAll("pre.glidr:not(.glidr-viewer > *)"))
      prepare(/** @type {HTMLElement} */ (block));
  };

  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", prepareAll);
  else prepareAll();
}
