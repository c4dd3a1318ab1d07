// What the page knows, and the loop that keeps it in step with the server.

import { ask } from "./api.js";
import { Board } from "./board.js";
import { Camera } from "./camera.js";
import { notify } from "./dom.js";

/** @typedef {"pan" | "draw" | "erase" | "select"} Tool */

/** Milliseconds between looks at the server while nothing is going on. */
const IDLE_LOOK = 1000;
/** Pixels beyond the screen that are fetched while the camera moves. */
const MARGIN = 24;
/** With a second request under way, the server draws while the page paints. */
const MOST_FETCHING = 2;
const LEGIBLE = Math.log2(5);

export class Viewer {
  camera = new Camera();
  board = new Board();
  /** @type {Tool} */
  tool = "pan";
  /** @type {"light" | "dark"} */
  theme = "light";
  /** The camera follows the pattern until the zoom is below this. */
  #followsDownTo = Infinity;
  /** @type {(() => void)[]} Called before each painting. */
  watchers = [];
  #isStale = true;
  #fetching = 0;
  /** The last request for a frame, and the last one answered. */
  #asked = { viewport: "", time: 0 };
  #shown = { viewport: "", revision: -1, time: 0 };
  /** Commands go one at a time, in order. */
  #queue = Promise.resolve(true);
  #commandsDone = 0;

  /**
   * @param {import("./api.js").Status} status
   * @param {import("./api.js").About} about
   */
  constructor(status, about) {
    this.status = status;
    this.about = about;
    const canvas = this.board.canvas;
    const measure = () => {
      this.camera.size = [Math.max(1, canvas.clientWidth), Math.max(1, canvas.clientHeight)];
      this.touch();
    };
    measure();
    new ResizeObserver(measure).observe(canvas);
  }

  get palette() {
    return this.about.palettes[this.theme];
  }

  get follows() {
    return this.#followsDownTo < Infinity;
  }

  set follows(always) {
    this.#followsDownTo = always ? -Infinity : Infinity;
  }

  /** Shows a new pattern, and keeps it in view for as long as its cells stay easy to see. */
  introduce() {
    this.fit(0);
    this.#followsDownTo = this.about.sides.some(Boolean) || !this.status.playing ? Infinity : LEGIBLE;
  }

  get isMoving() {
    return this.status.playing || this.status.target !== null;
  }

  /** Asks for a new painting. */
  touch() {
    this.#isStale = true;
  }

  /**
   * Resolves to whether it worked. A failure has been shown.
   * @param {unknown} command A file is opened.
   */
  send(command) {
    const carryOut = async () => {
      const [{ notes, status }] = await ask(command instanceof File ? "open" : "command", command);
      this.#commandsDone++;
      await this.#take(status);
      if (notes.length) notify(notes.join(" "));
      return true;
    };
    this.#queue = this.#queue.then(carryOut).catch((error) => (notify(error.message, true), false));
    return this.#queue;
  }

  /** @param {number} time Of the glide, in ms. */
  fit(time) {
    const [width, height] = this.about.sides;
    const grid = width && height ? [-(width >> 1), -(height >> 1), width, height].map(String) : null;
    const { bounds } = this.status;
    const isLost = bounds && Math.max(Number(width), Number(height)) > 200 + 8 * Math.max(+bounds[2], +bounds[3]);
    this.camera.fit((isLost ? null : grid) ?? bounds ?? ["-20", "-20", "40", "40"], time);
    this.touch();
  }

  /** @type {Camera["move"]} */
  steer(...how) {
    this.follows = false;
    this.camera.move(...how);
    this.touch();
  }

  /** @param {import("./api.js").Status} status */
  async #take(status) {
    if (status.edition !== this.about.edition) [this.about] = await ask("about");
    if (status.revision < this.status.revision) return;
    if (status.trouble && status.trouble !== this.status.trouble) notify(status.trouble, true);
    if (JSON.stringify(status) !== JSON.stringify(this.status)) this.touch();
    if (this.camera.zoom < this.#followsDownTo) this.follows = false;
    if (this.follows && status.bounds) this.camera.fit(status.bounds, 250, true);
    this.status = status;
  }

  /** @param {number} now */
  async #fetchFrame(now) {
    const viewport = this.camera.viewport(MARGIN);
    const [key, shown, commandsDone] = [JSON.stringify(viewport), this.#shown, this.#commandsDone];
    const isSame = key === shown.viewport && key === this.#asked.viewport;
    if (isSame && shown.revision === this.status.revision && !this.isMoving && now < this.#asked.time + IDLE_LOOK)
      return;
    this.#asked = { viewport: key, time: now };
    this.#fetching++;
    try {
      const [{ status, frame }, samples] = await ask("frame", { ...viewport, known: isSame ? shown.revision : null });
      // The answer to a command or to a later request may have overtaken this one.
      if (now < this.#shown.time) return;
      this.#shown = { viewport: key, revision: status.revision, time: now };
      if (frame) this.board.frame = { ...frame, samples };
      if (frame) this.touch();
      if (commandsDone === this.#commandsDone) await this.#take(status);
    } catch (error) {
      notify(/** @type {Error} */ (error).message, true);
      await new Promise((resume) => setTimeout(resume, 2 * IDLE_LOOK));
    } finally {
      this.#fetching--;
    }
  }

  start() {
    let last = performance.now();
    /** @param {number} now */
    const tick = (now) => {
      requestAnimationFrame(tick);
      if (this.camera.goal) this.touch();
      this.camera.glide(Math.max(1, now - last));
      last = now;
      if (this.#fetching < MOST_FETCHING) this.#fetchFrame(now);
      if (!this.#isStale) return;
      this.#isStale = false;
      this.watchers.forEach((watcher) => watcher());
      this.board.paint(this.camera, this.palette, this.about.sides, this.status.selection);
    };
    requestAnimationFrame(tick);
  }
}
