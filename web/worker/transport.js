// The transport of the static site: requests go to a Web Worker.

/** Whether the session is still there after a reload. */
export const OUTLIVES_PAGE = false;

const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
/** @type {Map<number, {resolve: (packet: ArrayBuffer) => void, reject: (error: Error) => void}>} */
const waiting = new Map();
let nextId = 0;

worker.addEventListener("message", ({ data: { id, packet, trouble } }) => {
  if (packet) waiting.get(id)?.resolve(packet);
  else waiting.get(id)?.reject(new Error(trouble));
  waiting.delete(id);
});

/**
 * @param {string} route
 * @param {File | string} question
 * @returns {Promise<ArrayBuffer>}
 */
export async function deliver(route, question) {
  const isFile = question instanceof File;
  const body = isFile ? await question.arrayBuffer() : new TextEncoder().encode(question).buffer;
  const id = nextId++;
  worker.postMessage({ id, route, name: isFile ? question.name : "", body }, [body]);
  return new Promise((resolve, reject) => waiting.set(id, { resolve, reject }));
}
