// The shapes of cells. The camera works on a flat grid of squares, which is sheared onto the screen:
//
//     across the screen = across * x + skew * y
//     down the screen   = down * y

/**
 * @typedef {import("./protocol.js").LatticeName} LatticeName
 *
 * @typedef {object} Lattice
 * @property {number} across
 * @property {number} skew
 * @property {number} down
 * @property {number[][][]} outlines On the flat grid, from a cell's corner: if x + y is even, and if it is odd.
 */

const ROW = Math.sqrt(3) / 2;
/** A triangle of this side is about as large as a square of side 1. */
const TRIANGLE_SIDE = 1.5;

// prettier-ignore
const SQUARE = [[0, 0], [1, 0], [1, 1], [0, 1]];
// prettier-ignore
const HEXAGON = [[1, -1], [5, 1], [7, 5], [5, 7], [1, 5], [-1, 1]].map((corner) => corner.map((sixths) => sixths / 6));
// prettier-ignore
const TRIANGLES = [[[-0.5, 0], [1.5, 0], [0.5, 1]], [[0.5, 0], [1.5, 1], [-0.5, 1]]];

/** @type {Record<LatticeName, Lattice>} */
export const LATTICES = {
  square: { across: 1, skew: 0, down: 1, outlines: [SQUARE, SQUARE] },
  hexagonal: { across: 1, skew: -0.5, down: ROW, outlines: [HEXAGON, HEXAGON] },
  triangular: { across: TRIANGLE_SIDE / 2, skew: 0, down: TRIANGLE_SIDE * ROW, outlines: TRIANGLES },
};

/**
 * How far the cell that holds a point is from the square that holds it. On all three lattices, that cell is the one
 * whose middle is nearest.
 * @param {Lattice} lattice
 * @param {number[]} point Within the square, from 0 to 1.
 * @param {number} parity Of the square's x + y.
 */
export function stepToCell({ across, skew, down, outlines }, [x, y], parity) {
  let nearest = { step: [0, 0], distance: Infinity };
  for (const dy of [0, -1, 1]) {
    for (const dx of [0, -1, 1]) {
      const outline = outlines[(parity + dx + dy) & 1];
      const [middleX, middleY] = [0, 1].map(
        (axis) => outline.reduce((sum, corner) => sum + corner[axis], 0) / outline.length,
      );
      const below = dy + middleY - y;
      const distance = Math.hypot(across * (dx + middleX - x) + skew * below, down * below);
      if (distance < nearest.distance) nearest = { step: [dx, dy], distance };
    }
  }
  return nearest.step;
}
