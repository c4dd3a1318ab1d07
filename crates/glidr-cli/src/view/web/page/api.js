// The server's answers. Counts and coordinates travel as strings, since they have no limit.

/**
 * @typedef {string[]} Rectangle x, y, width and height.
 *
 * @typedef {object} Status
 * @property {number} edition Rises when the pattern is replaced or edited.
 * @property {number} revision Rises whenever the cells change.
 * @property {string} generation
 * @property {string} start
 * @property {string} furthest
 * @property {string | null} target
 * @property {string} population
 * @property {boolean} inverted
 * @property {Rectangle | null} bounds
 * @property {Rectangle | null} selection
 * @property {boolean} playing
 * @property {number} speed
 * @property {string | null} engine
 * @property {string | null} trouble
 * @property {boolean} unsaved
 * @property {boolean} canUndo
 * @property {boolean} canRedo
 *
 * @typedef {{states: number[][], shades: number[][], lines: number[]}} Palette
 *
 * @typedef {object} About
 * @property {number} edition
 * @property {string} title
 * @property {string | null} author
 * @property {string} comments
 * @property {string} rule
 * @property {(number | null)[]} sides Of the grid; null is infinite.
 * @property {{light: Palette, dark: Palette}} palettes
 * @property {string[]} speeds
 * @property {string[]} rules
 *
 * @typedef {{x: string, y: string, scale: number, width: number, height: number}} Viewport
 * @typedef {{notes: string[], status: Status}} Done
 * @typedef {{name: string, about: string, author: string | null, width: number, cells: number[]}} Exhibit
 *
 * @typedef {object} Identity
 * @property {boolean} selection
 * @property {string | null} name
 * @property {string} verdict
 * @property {string[][]} facts
 * @property {{name: string, count: number}[]} census
 *
 * @typedef {object} Answers
 * @property {Done} command
 * @property {Done} open
 * @property {{status: Status, frame?: Viewport}} frame
 * @property {About} about
 * @property {{extension: string, notes: string[]}} save
 * @property {Identity} identify
 * @property {Exhibit[]} gallery
 */

/**
 * @template {keyof Answers} Route
 * @param {Route} route
 * @param {unknown} [question] A file goes as it is, and anything else as JSON.
 * @returns {Promise<[Answers[Route], Uint8Array<ArrayBuffer>]>}
 */
export async function ask(route, question = null) {
  const isFile = question instanceof File;
  const response = await fetch(`api/${route}${isFile ? `?name=${encodeURIComponent(question.name)}` : ""}`, {
    method: "POST",
    body: isFile ? question : JSON.stringify(question, (_, value) => (typeof value === "bigint" ? `${value}` : value)),
  }).catch(() => {
    throw new Error("glidr is not answering. Start `glidr view` again.");
  });
  if (!response.ok) throw new Error(await response.text());
  const packet = await response.arrayBuffer();
  const length = new DataView(packet).getUint32(0, true);
  const json = JSON.parse(new TextDecoder().decode(new Uint8Array(packet, 4, length)));
  return [json, new Uint8Array(packet, 4 + length)];
}
