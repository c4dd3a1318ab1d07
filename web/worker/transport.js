// The transport of the static site: requests go to a Web Worker.
//
// Nothing can interrupt a worker but its end. So work that may be cancelled goes to a second worker, which starts with
// a copy of the first one's memory. If that work changes the session and succeeds, the second takes over.

/** Whether the session is still there after a reload. */
export const OUTLIVES_PAGE = false;

const WORKER = new URL("worker.js", import.meta.url);
const ENGINE = new URL("glidr.wasm", import.meta.url);

/** @type {Promise<WebAssembly.Module> | undefined} All the viewers of a page share it. */
let engine;

async function compileEngine() {
  const response = await fetch(ENGINE);
  if (!response.ok) throw new Error(`glidr.wasm could not be fetched: status ${response.status}.`);
  // Not every host gives .wasm the type that streaming needs.
  return WebAssembly.compile(await response.arrayBuffer());
}

/** A worker must come from the page's own origin, though it may import from another. */
function workerAddress() {
  if (WORKER.origin === location.origin) return WORKER;
  return URL.createObjectURL(new Blob([`import ${JSON.stringify(WORKER.href)};`], { type: "text/javascript" }));
}

class SessionWorker {
  #worker = new Worker(workerAddress(), { type: "module" });
  /** @type {{resolve: (packet: ArrayBuffer) => void, reject: (error: Error) => void}[]} Answers come in order. */
  #waiting = [];
  /** @type {Error | null} */
  #end = null;

  /**
   * @param {WebAssembly.Module} module
   * @param {ArrayBuffer} [memory] That of another worker.
   */
  constructor(module, memory) {
    this.#worker.addEventListener("error", () => this.end(new Error("glidr's worker could not be started.")));
    this.#worker.addEventListener("message", ({ data: { packet, trouble } }) => {
      const request = this.#waiting.shift();
      if (packet) request?.resolve(packet);
      else request?.reject(new Error(trouble));
    });
    this.#worker.postMessage({ module, memory }, memory ? [memory] : []);
  }

  /**
   * @param {string} route "memory" asks for a copy of all of it.
   * @param {string} [name] Of a file.
   * @param {ArrayBuffer} [body]
   * @returns {Promise<ArrayBuffer>}
   */
  ask(route, name = "", body = new ArrayBuffer(0)) {
    if (this.#end) return Promise.reject(this.#end);
    this.#worker.postMessage({ route, name, body }, [body]);
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  pause() {
    return this.ask("command", "", bytesOf('"pause"'));
  }

  /** @param {Error} [reason] */
  end(reason = new Error("cancelled")) {
    this.#end = reason;
    this.#worker.terminate();
    for (const { reject } of this.#waiting.splice(0)) reject(reason);
  }
}

/** @param {string} text */
function bytesOf(text) {
  return new TextEncoder().encode(text).buffer;
}

/** @returns {import("../page/api.js").Deliver} */
export function connect() {
  /** @type {SessionWorker | undefined} */
  let session;

  return async (route, question, signal) => {
    engine ??= compileEngine();
    const module = await engine.catch((error) => {
      engine = undefined;
      throw error;
    });
    const name = question instanceof File ? question.name : "";
    const body = question instanceof File ? await question.arrayBuffer() : bytesOf(question);
    session ??= new SessionWorker(module);
    if (!signal) return session.ask(route, name, body);

    const original = session;
    const changesSession = route !== "identify";
    // What it played meanwhile would be lost.
    if (changesSession) await original.pause();
    const memory = await original.ask("memory");
    signal.throwIfAborted();
    const copy = new SessionWorker(module, memory);
    const cancel = () => copy.end();
    signal.addEventListener("abort", cancel);
    try {
      const packet = await copy.ask(route, name, body);
      if (changesSession) session = copy;
      return packet;
    } finally {
      signal.removeEventListener("abort", cancel);
      // The original first answers what it has been asked.
      if (session === copy) original.pause().then(() => original.end());
      else copy.end();
    }
  };
}
