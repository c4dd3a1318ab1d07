// What the camera does by itself: fitting the pattern, following it, or going where its script says.

/**
 * @typedef {import("./api.js").Rectangle} Rectangle
 * @typedef {(number | null)[]} Sides Of the grid, where they are finite.
 */

/** What an empty plane shows. */
export const EMPTY_VIEW = ["-20", "-20", "40", "40"];
/** A pattern would be lost in a grid that is wider than so many times itself and so many cells. */
const MOST_GRID_RATIO = 8;
const MOST_GRID_SURPLUS = 200;

const FOLLOW_GLIDE_MS = 250;
const TOUR_GLIDE_MS = 50;
/** Values for the zoom down to which the camera follows the pattern. */
const NEVER = Infinity;
const WHILE_CELLS_ARE_LEGIBLE = Math.log2(5);
const ALWAYS = -Infinity;

export class Framing {
  #viewer;
  /** Whether the camera goes where the pattern's script says, which it does until the user moves it. */
  #isOnTour = false;
  #followsDownToZoom = NEVER;
  /** Whether the user has chosen the zoom, which following then keeps. */
  #holdsZoom = false;

  /** @param {import("./viewer.js").Viewer} viewer */
  constructor(viewer) {
    this.#viewer = viewer;
  }

  get follows() {
    return this.#followsDownToZoom !== NEVER;
  }

  set follows(follows) {
    this.#isOnTour = false;
    this.#followsDownToZoom = follows ? ALWAYS : NEVER;
    this.keepUp();
  }

  /** Fits a new pattern, or shows it as its script says. If it plays on the plane, it is kept in view for as long as its cells stay easy to see. */
  showNewPattern() {
    this.fit(0);
    const isBounded = this.#viewer.about.sides.some(Boolean);
    this.#followsDownToZoom = this.#viewer.status.playing && !isBounded ? WHILE_CELLS_ARE_LEGIBLE : NEVER;
    if (this.#viewer.about.looks.autofit) this.follows = true;
    else this.joinTour();
  }

  /** Gives the camera back to the pattern's script, and says whether there is one that moves it. */
  joinTour() {
    if (!this.#viewer.status.view || this.#viewer.about.looks.autofit) return false;
    this.follows = false;
    this.#isOnTour = true;
    this.#followTour(0);
    return true;
  }

  /** @param {number} time Of the glide, in ms. */
  fit(time) {
    this.#holdsZoom = false;
    this.#isOnTour = false;
    this.#viewer.camera.fit(rectangleToFit(this.#viewer.status.bounds, this.#viewer.about.sides), time);
    this.#viewer.requestPaint();
  }

  /**
   * Moves the camera at the user's wish, which ends following, unless it only zooms and the user had asked to follow.
   * @type {import("./camera.js").Camera["move"]}
   */
  steer(from, to, zoomBy, time) {
    if (zoomBy !== 0) this.#holdsZoom = true;
    if (zoomBy !== 0 && this.#followsDownToZoom === ALWAYS) {
      this.#viewer.camera.move(this.#viewer.camera.middle, this.#viewer.camera.middle, zoomBy, time);
    } else {
      this.follows = false;
      this.#viewer.camera.move(from, to, zoomBy, time);
    }
    this.#viewer.requestPaint();
  }

  /** After each new status. */
  keepUp() {
    if (this.#isOnTour) this.#followTour(TOUR_GLIDE_MS);
    if (this.#viewer.camera.zoom < this.#followsDownToZoom) this.#followsDownToZoom = NEVER;
    const { bounds } = this.#viewer.status;
    const { sides } = this.#viewer.about;
    if (!this.follows || !bounds) return;
    const home = rectangleToFit(this.#viewer.about.home, sides);
    const showsWholeGrid = sides.every(Boolean) && home !== this.#viewer.about.home && !this.#holdsZoom;
    if (showsWholeGrid) this.#viewer.camera.follow(home, FOLLOW_GLIDE_MS, false);
    else if (!mayCrossSeam(bounds, sides)) this.#viewer.camera.follow(bounds, FOLLOW_GLIDE_MS, this.#holdsZoom);
  }

  /** @param {number} time Of the glide, in ms. */
  #followTour(time) {
    if (this.#viewer.status.view)
      this.#viewer.camera.look(this.#viewer.about.home ?? EMPTY_VIEW, this.#viewer.status.view, time);
  }
}

/**
 * A bounded grid, unless the pattern would be lost in it, or else the pattern.
 * @param {Rectangle | null} bounds
 * @param {Sides} sides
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

/**
 * While a pattern crosses a seam, its bounds reach from edge to edge and say nothing of where it is.
 * @param {Rectangle} bounds
 * @param {Sides} sides
 */
function mayCrossSeam([, , ...patternSides], sides) {
  return sides.some((side, axis) => side !== null && Number(patternSides[axis]) > side / 2);
}
