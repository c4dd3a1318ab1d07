// The session's answers. Counts and coordinates travel as strings, since they have no limit.

import { connect } from "./transport.js";

/**
 * @typedef {string[]} Rectangle x, y, width and height.
 * @typedef {{x: string, y: string, scale: number, width: number, height: number}} Viewport
 *
 * @typedef {(route: string, question: File | string, signal?: AbortSignal) => Promise<ArrayBuffer>} Deliver
 *
 * @typedef {object} Answers What each route answers.
 * @property {import("./protocol.js").Done} command
 * @property {import("./protocol.js").Done} open
 * @property {import("./protocol.js").FrameAnswer} frame
 * @property {import("./protocol.js").About} about
 * @property {import("./protocol.js").SaveAnswer} save
 * @property {import("./protocol.js").IdentifyAnswer} identify
 * @property {import("./protocol.js").GalleryEntry[]} gallery
 */

/** A packet is the length of its JSON in so many bytes, the JSON, and bytes that would be slow as JSON. */
const LENGTH_BYTES = 4;

export class Session {
  #deliver = connect();

  /**
   * @template {keyof Answers} Route
   * @param {Route} route
   * @param {unknown} [question] A file goes as it is, and anything else as JSON.
   * @param {AbortSignal} [signal] For work that may be long.
   * @returns {Promise<{answer: Answers[Route], bytes: Uint8Array<ArrayBuffer>}>}
   */
  async ask(route, question = null, signal = undefined) {
    const packet = await this.#deliver(route, question instanceof File ? question : toJson(question), signal);
    const length = new DataView(packet).getUint32(0, true);
    const json = new TextDecoder().decode(new Uint8Array(packet, LENGTH_BYTES, length));
    return { answer: JSON.parse(json), bytes: new Uint8Array(packet, LENGTH_BYTES + length) };
  }
}

/** For each byte, its bits as eight bytes. */
const SPREAD_BITS = new BigUint64Array(
  Uint8Array.from({ length: 8 * 256 }, (_, at) => ((at >> 3) >> (at & 7)) & 1).buffer,
);

/**
 * The samples of a frame that came with eight in a byte.
 * @param {Uint8Array} bytes
 * @param {number} count
 */
export function unpack(bytes, count) {
  const octets = new BigUint64Array(Math.ceil(count / 8));
  for (let index = 0; index < octets.length; index++) octets[index] = SPREAD_BITS[bytes[index]];
  return new Uint8Array(octets.buffer, 0, count);
}

/** @param {unknown} question */
function toJson(question) {
  return JSON.stringify(question, (_, value) => (typeof value === "bigint" ? String(value) : value));
}
