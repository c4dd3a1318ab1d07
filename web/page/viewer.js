// What the page knows, and the loop that keeps it in step with the session.
//
// The session holds the pattern, and never speaks first. At each animation frame the page asks for the samples of its
// viewport, unless it has them and nothing moves, and paints if anything has changed. Every answer carries the status.

import { unpack } from "./api.js";
import { Board } from "./board.js";
import { Camera } from "./camera.js";
import { Framing } from "./framing.js";
import { LATTICES } from "./lattice.js";
import { Overscan } from "./overscan.js";
import { paletteOf } from "./palette.js";

/**
 * @typedef {import("./protocol.js").Status} Status
 * @typedef {"pan" | "draw" | "erase" | "select"} Tool
 *
 * @typedef {object} Messenger How the viewer speaks to its user.
 * @property {(...notes: string[]) => void} tell With none, it takes back what it has said.
 * @property {(trouble: unknown) => void} tellTrouble
 * @property {() => void} clearTrouble
 * @property {(sentence: string) => void} askForRule
 * @property {(question: string) => Promise<boolean>} confirm
 * @property {(work: string, cancel: () => void) => () => void} announce It returns what ends the announcement.
 *
 * @typedef {object} Surroundings
 * @property {import("./api.js").Session} session
 * @property {HTMLCanvasElement} canvas
 * @property {Messenger} messenger
 * @property {import("./theme.js").Theme} theme
 * @property {boolean} isFramed Whether it is a part of another page, whose scrolling it must leave alone.
 *
 * @typedef {object} Sending
 * @property {unknown} [withConsent] It is sent instead, if the session has a question and the user agrees.
 * @property {string} [work] Words for a command that may be long, which the user can then cancel.
 */

/** The time between requests while nothing is going on, and after one has failed. */
const IDLE_POLL_MS = 1000;
const RETRY_MS = 2000;
/** One frame is being drawn, one is on its way, and one waits to be painted. */
const MOST_FRAME_REQUESTS = 3;

export class Viewer {
  camera = new Camera();
  framing = new Framing(this);
  /** @type {Tool} */
  tool = "pan";
  /** The state that is drawn. */
  pen = 1;
  /** Whether the last command failed for lack of a rule's file. */
  lacksRule = false;

  #animationFrame = 0;
  #isOutOfTouch = false;
  /** @type {{about: object, theme: string, palette: import("./palette.js").Palette} | null} */
  #colours = null;

  /** @type {(() => void)[]} */
  #waitingForArrival = [];
  /** @type {(() => void)[]} */
  #paintListeners = [];
  #needsPaint = true;

  #overscan = new Overscan(this.camera);
  #hasUnpaintedFrame = false;
  #frameRequests = 0;
  /** The last request for a frame, and the last one that was answered. Viewports are compared as JSON. */
  #requested = { viewport: "", time: 0 };
  #received = { viewport: "", time: 0, revision: -1 };

  /** Commands go one at a time, in order. */
  #lastCommand = Promise.resolve(true);
  #commandsDone = 0;

  /**
   * @param {Surroundings} surroundings
   * @param {unknown} firstCommand
   */
  static async open(surroundings, firstCommand) {
    const { answer } = await surroundings.session.ask("command", firstCommand);
    if (answer.missingRule) throw new Error(answer.missingRule);
    return new Viewer(surroundings, answer.status, (await surroundings.session.ask("about")).answer);
  }

  /**
   * @param {Surroundings} surroundings
   * @param {Status} status
   * @param {import("./protocol.js").About} about
   */
  constructor({ session, canvas, messenger, theme, isFramed }, status, about) {
    this.session = session;
    this.board = new Board(canvas);
    this.messenger = messenger;
    this.theme = theme;
    this.isFramed = isFramed;
    this.status = status;
    this.about = about;
    this.camera.lattice = LATTICES[about.lattice];
    this.measure();
    new ResizeObserver(() => this.measure()).observe(canvas);
  }

  get palette() {
    const { about, theme } = this;
    if (this.#colours?.about !== about || this.#colours.theme !== theme)
      this.#colours = { about, theme, palette: paletteOf(about, theme) };
    return this.#colours.palette;
  }

  /** Whether the pattern's script asks to play at once, and the user does not mind motion. */
  get startsItself() {
    return this.about.looks.autostart && !matchMedia("(prefers-reduced-motion)").matches;
  }

  get isMoving() {
    return this.status.playing || this.status.target !== null;
  }

  /** Starts the loop. */
  start() {
    this.stop();
    let last = performance.now();
    /** @param {number} now */
    const tick = (now) => {
      this.#animationFrame = requestAnimationFrame(tick);
      if (this.camera.goal) this.requestPaint();
      this.camera.glide(Math.max(1, now - last));
      last = now;
      if (this.#frameRequests < MOST_FRAME_REQUESTS) this.#refreshFrame(now);
      if (this.#needsPaint) this.#paint();
    };
    this.#animationFrame = requestAnimationFrame(tick);
  }

  stop() {
    cancelAnimationFrame(this.#animationFrame);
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
   * @param {Sending} [sending]
   */
  send(command, sending = {}) {
    this.#lastCommand = this.#lastCommand.then(() => this.#carryOut(command, sending));
    return this.#lastCommand;
  }

  /**
   * Does what may be long, and lets the user cancel it. Resolves to null if they have.
   * @template T
   * @param {string} work In words.
   * @param {(signal: AbortSignal) => Promise<T>} perform
   * @param {AbortController} [controller]
   */
  async cancellably(work, perform, controller = new AbortController()) {
    const endAnnouncement = this.messenger.announce(work, () => controller.abort());
    try {
      return await perform(controller.signal);
    } catch (error) {
      if (controller.signal.aborted) return null;
      throw error;
    } finally {
      endAnnouncement();
    }
  }

  /** Resolves once the pattern is on its way to no generation. */
  async arrival() {
    if (this.status.target !== null) await new Promise((resolve) => this.#waitingForArrival.push(() => resolve(null)));
  }

  measure() {
    const { clientWidth, clientHeight } = this.board.canvas;
    this.camera.size = [Math.max(1, clientWidth), Math.max(1, clientHeight)];
    this.requestPaint();
  }

  #paint() {
    this.#needsPaint = false;
    this.#hasUnpaintedFrame = false;
    for (const listener of this.#paintListeners) listener();
    this.board.paint(this.camera, this.palette, this.about, this.status);
  }

  /**
   * @param {unknown} command
   * @param {Sending} sending
   * @returns {Promise<boolean>}
   */
  async #carryOut(command, { withConsent, work }) {
    const { messenger, session } = this;
    /** @param {AbortSignal} [signal] */
    const ask = (signal) => session.ask(command instanceof File ? "open" : "command", command, signal);
    this.lacksRule = false;
    try {
      const reply = await (work ? this.cancellably(work, ask) : ask());
      if (!reply) return false;
      const { question, missingRule, status, notes } = reply.answer;
      this.#commandsDone++;
      messenger.clearTrouble();
      if (question) return (await messenger.confirm(question)) && this.#carryOut(withConsent, {});
      if (missingRule) {
        this.lacksRule = true;
        messenger.askForRule(missingRule);
        return false;
      }
      // What was said about another pattern is no longer true.
      if (notes.length > 0 || status.edition !== this.status.edition) messenger.tell(...notes);
      await this.#updateStatus(status);
      return true;
    } catch (error) {
      messenger.tellTrouble(error);
      return false;
    }
  }

  /** @param {Status} status */
  async #updateStatus(status) {
    if (status.edition !== this.about.edition || status.instance !== this.about.instance) {
      this.about = (await this.session.ask("about")).answer;
      this.camera.lattice = LATTICES[this.about.lattice];
      this.requestPaint();
    }
    const hasRestarted = status.instance !== this.status.instance;
    const isOutdated = !hasRestarted && status.revision < this.status.revision;
    if (isOutdated) return;
    if (status.trouble && status.trouble !== this.status.trouble) this.messenger.tellTrouble(status.trouble);
    if (JSON.stringify(status) !== JSON.stringify(this.status)) this.requestPaint();
    if (hasRestarted) this.#greetNewProgram(this.status.safety !== "saved");
    this.status = status;
    if (status.target === null) for (const resolve of this.#waitingForArrival.splice(0)) resolve();
    this.framing.keepUp();
  }

  /** @param {boolean} hadEdits */
  async #greetNewProgram(hadEdits) {
    this.#received = { viewport: "", time: 0, revision: -1 };
    await this.send("greet");
    this.framing.showNewPattern();
    const rescue = hadEdits ? " Unless the last one was killed, it has put your edits in a file, and said which." : "";
    this.messenger.tellTrouble(
      `glidr view was started again, with ${this.about.title} in place of the last pattern.${rescue}`,
    );
  }

  /** @param {number} now */
  async #refreshFrame(now) {
    // A followed pattern may have gone far, so the session centres the frame on it.
    const follows = this.framing.follows && this.isMoving && !this.about.sides.some(Boolean);
    const viewport = {
      ...(this.isMoving ? this.#overscan.whilePlaying(follows) : this.#overscan.whilePaused()),
      follows,
      counts: this.board.showsCountsAt(this.camera.zoom, this.about),
    };
    const key = JSON.stringify(viewport);
    const hasViewport = key === this.#received.viewport && key === this.#requested.viewport;
    const isUpToDate = hasViewport && this.#received.revision === this.status.revision && !this.isMoving;
    const isOnItsWay = !hasViewport && key === this.#requested.viewport && this.#frameRequests > 0;
    if (isOnItsWay && !this.isMoving) return;
    if (isUpToDate && now < this.#requested.time + IDLE_POLL_MS) return;

    this.#requested = { viewport: key, time: now };
    this.#frameRequests++;
    try {
      await this.#fetchFrame(viewport, hasViewport ? this.#received.revision : null);
    } catch (error) {
      this.#isOutOfTouch = true;
      this.messenger.tellTrouble(error);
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
    const { answer, bytes } = await this.session.ask("frame", { ...viewport, known });
    if (this.#isOutOfTouch) this.messenger.clearTrouble();
    this.#isOutOfTouch = false;

    // Two frames that come between two paintings are shown one after the other.
    if (answer.frame && this.isMoving && this.#hasUnpaintedFrame) await new Promise(requestAnimationFrame);

    // The answer to a later request may have overtaken this one.
    if (request.time < this.#received.time) return;
    this.#received = { ...request, revision: answer.status.revision };
    if (answer.frame) {
      const { packed, width, height, counted } = answer.frame;
      const samples = packed ? unpack(bytes, width * height) : bytes;
      this.board.show({ ...answer.frame, samples }, answer.status, this.about);
      this.board.counts = counted
        ? {
            ...viewport,
            x: counted[0],
            y: counted[1],
            states: true,
            samples: bytes.slice(-viewport.width * viewport.height),
          }
        : null;
      this.#hasUnpaintedFrame = true;
      this.requestPaint();
    }
    // So may the answer to a command, whose status is then the newer.
    if (commandsBefore === this.#commandsDone) await this.#updateStatus(answer.status);
  }
}
