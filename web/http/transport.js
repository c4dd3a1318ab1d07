// The transport of `glidr view`: requests go to its server.

/** Whether the session is still there after a reload. */
export const OUTLIVES_PAGE = true;

/** @returns {import("./api.js").Deliver} */
export function connect() {
  return async (route, question, signal) => {
    const cancel = () => post("command", '"cancel"').catch(() => null);
    signal?.addEventListener("abort", cancel);
    return post(route, question).finally(() => signal?.removeEventListener("abort", cancel));
  };
}

/**
 * @param {string} route
 * @param {File | string} question
 */
async function post(route, question) {
  const query = question instanceof File ? `?name=${encodeURIComponent(question.name)}` : "";
  const response = await fetch(`api/${route}${query}`, { method: "POST", body: question }).catch(() => {
    throw new Error("glidr is not answering. Start `glidr view` again.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.arrayBuffer();
}
