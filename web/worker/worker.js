// The session, in a Web Worker. It answers the page's requests, and steps the pattern in between.

/**
 * @typedef {object} Session The exports of src/lib.rs.
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => number} reserve
 * @property {() => number} buffer
 * @property {() => number} buffer_length
 * @property {(routeLength: number, nameLength: number) => number} answer
 * @property {() => number} step
 */

const PAGE_BYTES = 1 << 16;

/**
 * @param {{module: WebAssembly.Module, memory?: ArrayBuffer}} start With the memory of another worker, it goes on from there.
 * @returns {Promise<Session>}
 */
async function load({ module, memory }) {
  const glidr = {
    milliseconds: () => performance.timeOrigin + performance.now(),
    random: () => Math.floor(Math.random() * 2 ** 32),
  };
  const { exports } = await WebAssembly.instantiate(module, { glidr });
  const session = /** @type {Session} */ (/** @type {unknown} */ (exports));
  if (memory) {
    session.memory.grow((memory.byteLength - session.memory.buffer.byteLength) / PAGE_BYTES);
    new Uint8Array(session.memory.buffer).set(new Uint8Array(memory));
  }
  return session;
}

/** @type {Promise<Session>} The first message starts it. */
let loading;
const encoder = new TextEncoder();

/** A message to itself comes round at once, where a timer would wait for 4 ms. */
const soon = new MessageChannel();
let isStepDue = false;
let timer = 0;

function stepSoon() {
  if (!isStepDue) soon.port2.postMessage(null);
  isStepDue = true;
}

soon.port1.onmessage = async () => {
  const session = await loading;
  isStepDue = false;
  clearTimeout(timer);
  const delay = session.step();
  if (delay === 0) stepSoon();
  else if (delay < Infinity) timer = setTimeout(stepSoon, Math.ceil(delay));
};

/**
 * @param {Session} session
 * @param {{route: string, name: string, body: ArrayBuffer}} request
 */
function answer(session, { route, name, body }) {
  if (route === "memory") return session.memory.buffer.slice(0);
  const parts = [encoder.encode(route), encoder.encode(name), new Uint8Array(body)];
  // An address comes as a signed number.
  let address = session.reserve(parts.reduce((length, part) => length + part.length, 0)) >>> 0;
  for (const part of parts) {
    new Uint8Array(session.memory.buffer).set(part, address);
    address += part.length;
  }
  const isFine = session.answer(parts[0].length, parts[1].length);
  const start = session.buffer() >>> 0;
  const packet = session.memory.buffer.slice(start, start + session.buffer_length());
  if (!isFine) throw new Error(new TextDecoder().decode(packet));
  return packet;
}

/** @param {unknown} error */
function describe(error) {
  if (error instanceof WebAssembly.RuntimeError) return "glidr has run out of memory or failed. Reload the page.";
  return error instanceof Error ? error.message : String(error);
}

addEventListener("message", async ({ data }) => {
  if (data.module) {
    loading = load(data);
    return;
  }
  try {
    const packet = answer(await loading, data);
    postMessage({ packet }, { transfer: [packet] });
    stepSoon();
  } catch (error) {
    postMessage({ trouble: describe(error) });
  }
});
