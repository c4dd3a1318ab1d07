// Which rectangle the camera keeps in view.

/**
 * @typedef {import("./api.js").Rectangle} Rectangle
 * @typedef {(number | null)[]} Sides Of the grid, where they are finite.
 */

/** What an empty plane shows. */
export const EMPTY_VIEW = ["-20", "-20", "40", "40"];
/** A pattern would be lost in a grid that is wider than so many times itself and so many cells. */
const MOST_GRID_RATIO = 8;
const MOST_GRID_SURPLUS = 200;

/**
 * A bounded grid, unless the pattern would be lost in it, or else the pattern.
 * @param {Rectangle | null} bounds
 * @param {Sides} sides
 * @returns {Rectangle}
 */
export function rectangleToFit(bounds, [width, height]) {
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
export function mayCrossSeam([, , ...patternSides], sides) {
  return sides.some((side, axis) => side !== null && Number(patternSides[axis]) > side / 2);
}
