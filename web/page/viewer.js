// What the page knows, and the loop that keeps it in step with the session.
//
// The session holds the pattern, and never speaks first. At each animation frame the page asks for the samples of its
// viewport, unless it has them and nothing moves, and paints if anything has changed. Every answer carries the status.

import { ask, unpack } from "./api.js";
import { Board } from "./board.js";
import { Camera, GREATEST_LAG } from "./camera.js";
import { clearTrouble, notify, notifyTrouble, setText, showDialog } from "./dom.js";
import { LATTICES } from "./lattice.js";

/**
 * @typedef {import("./api.js").Rectangle} Rectangle
 * @typedef {import("./protocol.js").Status} Status
 * @typedef {"pan" | "draw" | "erase" | "select"} Tool
 */

/** The time between requests while nothing is going on, and after one has failed. */
const IDLE_POLL_MS = 1000;
const RETRY_MS = 2000;
/** Pixels beyond the screen that are fetched, for when the camera moves. */
const MARGIN = 24;
/** With a second request under way, the session draws while the page paints. */
const MOST_FRAME_REQUESTS = 2;

const FOLLOW_GLIDE_MS = 250;
/** Values for the zoom down to which the camera follows the pattern. */
const NEVER = Infinity;
const WHILE_CELLS_ARE_LEGIBLE = Math.log2(5);
const ALWAYS = -Infinity;

/** What an empty plane shows. */
const EMPTY_VIEW = ["-20", "-20", "40", "40"];
/** A pattern would be lost in a grid that is wider than so many times itself and so many cells. */
const MOST_GRID_RATIO = 8;
const MOST_GRID_SURPLUS = 200;

export class Viewer {
  camera = new Camera();
  board = new Board();
  /** @type {Tool} */
  tool = "pan";
  /** The state that is drawn. */
  pen = 1;

  #followsDownToZoom = NEVER;
  /** Whether the user has chosen the zoom, which following then keeps. */
  #holdsZoom = false;
  /** @type {(() => void)[]} */
  #waitingForArrival = [];
  /** @type {(() => void)[]} */
  #paintListeners = [];
  #needsPaint = true;

  #frameRequests = 0;
  /** The last request for a frame, and the last one that was answered. Viewports are compared as JSON. */
  #requested = { viewport: "", time: 0 };
  #received = { viewport: "", time: 0, revision: -1 };

  /** Commands go one at a time, in order. */
  #lastCommand = Promise.resolve(true);
  #commandsDone = 0;

  /**
   * @param {Status} status
   * @param {import("./protocol.js").About} about
   * @param {import("./theme.js").Theme} theme
   */
  constructor(status, about, theme) {
    this.status = status;
    this.about = about;
    this.theme = theme;
    this.camera.lattice = LATTICES[about.lattice];
    this.#measure();
    new ResizeObserver(() => this.#measure()).observe(this.board.canvas);
  }

  get palette() {
    return this.about.palettes[this.theme];
  }

  get isMoving() {
    return this.status.playing || this.status.target !== null;
  }

  get follows() {
    return this.#followsDownToZoom !== NEVER;
  }

  set follows(follows) {
    this.#followsDownToZoom = follows ? ALWAYS : NEVER;
    this.#followPattern();
  }

  /** Starts the loop, which never ends. */
  start() {
    let last = performance.now();
    /** @param {number} now */
    const tick = (now) => {
      requestAnimationFrame(tick);
      if (this.camera.goal) this.requestPaint();
      this.camera.glide(Math.max(1, now - last));
      last = now;
      if (this.#frameRequests < MOST_FRAME_REQUESTS) this.#refreshFrame(now);
      if (this.#needsPaint) this.#paint();
    };
    requestAnimationFrame(tick);
  }

  /** @param {() => void} listener It is called before each painting. */
  onPaint(listener) {
    this.#paintListeners.push(listener);
  }

  requestPaint() {
    this.#needsPaint = true;
  }

  /**
   * Resolves to whether it worked. A failure has been shown.
   * @param {unknown} command A file is opened.
   * @param {unknown} [withConsent] It is sent instead, if the session has a question and the user agrees.
   */
  send(command, withConsent) {
    this.#lastCommand = this.#lastCommand.then(() => this.#carryOut(command, withConsent));
    return this.#lastCommand;
  }

  /** Resolves once the pattern is on its way to no generation. */
  async arrival() {
    if (this.status.target !== null) await new Promise((resolve) => this.#waitingForArrival.push(() => resolve(null)));
  }

  /** Fits a new pattern. If it plays on the plane, it is kept in view for as long as its cells stay easy to see. */
  showNewPattern() {
    this.fit(0);
    const isBounded = this.about.sides.some(Boolean);
    this.#followsDownToZoom = this.status.playing && !isBounded ? WHILE_CELLS_ARE_LEGIBLE : NEVER;
  }

  /** @param {number} time Of the glide, in ms. */
  fit(time) {
    this.#holdsZoom = false;
    this.camera.fit(rectangleToFit(this.status.bounds, this.about.sides), time);
    this.requestPaint();
  }

  /**
   * Moves the camera at the user's wish, which ends following, unless it only zooms and the user had asked to follow.
   * @type {Camera["move"]}
   */
  steer(from, to, zoomBy, time) {
    if (zoomBy !== 0) this.#holdsZoom = true;
    if (zoomBy !== 0 && this.#followsDownToZoom === ALWAYS) {
      this.camera.move(this.camera.middle, this.camera.middle, zoomBy, time);
    } else {
      this.follows = false;
      this.camera.move(from, to, zoomBy, time);
    }
    this.requestPaint();
  }

  #measure() {
    const { clientWidth, clientHeight } = this.board.canvas;
    this.camera.size = [Math.max(1, clientWidth), Math.max(1, clientHeight)];
    this.requestPaint();
  }

  #paint() {
    this.#needsPaint = false;
    for (const listener of this.#paintListeners) listener();
    this.board.paint(this.camera, this.palette, this.about, this.status);
  }

  /**
   * @param {unknown} command
   * @param {unknown} [withConsent]
   * @returns {Promise<boolean>}
   */
  async #carryOut(command, withConsent) {
    try {
      const { answer } = await ask(command instanceof File ? "open" : "command", command);
      this.#commandsDone++;
      clearTrouble();
      if (answer.question) {
        setText("question", answer.question);
        return (await showDialog("consent")) === "agree" && this.#carryOut(withConsent);
      }
      await this.#updateStatus(answer.status);
      if (answer.notes.length > 0) notify(answer.notes.join(" "));
      return true;
    } catch (error) {
      notifyTrouble(error);
      return false;
    }
  }

  /** @param {Status} status */
  async #updateStatus(status) {
    if (status.edition !== this.about.edition || status.instance !== this.about.instance) {
      this.about = (await ask("about")).answer;
      this.camera.lattice = LATTICES[this.about.lattice];
      this.requestPaint();
    }
    const hasRestarted = status.instance !== this.status.instance;
    const isOutdated = !hasRestarted && status.revision < this.status.revision;
    if (isOutdated) return;
    if (status.trouble && status.trouble !== this.status.trouble) notifyTrouble(status.trouble);
    if (JSON.stringify(status) !== JSON.stringify(this.status)) this.requestPaint();
    this.status = status;
    if (hasRestarted) this.#greetNewProgram();
    if (status.target === null) for (const resolve of this.#waitingForArrival.splice(0)) resolve();
    this.#followPattern();
  }

  async #greetNewProgram() {
    this.#received = { viewport: "", time: 0, revision: -1 };
    await this.send("greet");
    this.showNewPattern();
  }

  #followPattern() {
    if (this.camera.zoom < this.#followsDownToZoom) this.#followsDownToZoom = NEVER;
    if (this.follows && this.status.bounds) this.camera.follow(this.status.bounds, FOLLOW_GLIDE_MS, this.#holdsZoom);
  }

  /** @param {number} now */
  async #refreshFrame(now) {
    // A followed pattern may have gone far, so the session centres the frame on it.
    const follows = this.follows && this.isMoving;
    const viewport = {
      ...this.camera.viewport(MARGIN + (follows ? GREATEST_LAG * Math.max(...this.camera.size) : 0)),
      follows,
    };
    const key = JSON.stringify(viewport);
    const hasViewport = key === this.#received.viewport && key === this.#requested.viewport;
    const isUpToDate = hasViewport && this.#received.revision === this.status.revision && !this.isMoving;
    if (isUpToDate && now < this.#requested.time + IDLE_POLL_MS) return;

    this.#requested = { viewport: key, time: now };
    this.#frameRequests++;
    try {
      await this.#fetchFrame(viewport, hasViewport ? this.#received.revision : null);
    } catch (error) {
      notifyTrouble(error);
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
    } finally {
      this.#frameRequests--;
    }
  }

  /**
   * @param {import("./api.js").Viewport} viewport
   * @param {number | null} known The revision of which the page has this very viewport.
   */
  async #fetchFrame(viewport, known) {
    const request = this.#requested;
    const commandsBefore = this.#commandsDone;
    const { answer, bytes } = await ask("frame", { ...viewport, known });

    // The answer to a later request may have overtaken this one.
    if (request.time < this.#received.time) return;
    this.#received = { ...request, revision: answer.status.revision };
    if (answer.frame) {
      const { packed, width, height } = answer.frame;
      const samples = packed ? unpack(bytes, width * height) : bytes;
      this.board.show({ ...answer.frame, samples }, answer.status, this.about);
      this.requestPaint();
    }
    // So may the answer to a command, whose status is then the newer.
    if (commandsBefore === this.#commandsDone) await this.#updateStatus(answer.status);
  }
}

/**
 * A bounded grid, unless the pattern would be lost in it, or else the pattern.
 * @param {Rectangle | null} bounds
 * @param {(number | null)[]} sides Of the grid.
 * @returns {Rectangle}
 */
function rectangleToFit(bounds, [width, height]) {
  if (!width || !height) return bounds ?? EMPTY_VIEW;
  const grid = [-(width >> 1), -(height >> 1), width, height].map(String);
  if (!bounds) return grid;
  const [, , ...patternSides] = bounds.map(Number);
  const widestGrid = MOST_GRID_RATIO * Math.max(...patternSides) + MOST_GRID_SURPLUS;
  return Math.max(width, height) > widestGrid ? bounds : grid;
}
