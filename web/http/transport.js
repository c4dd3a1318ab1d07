// The transport of `glidr view`: requests go to its server.

/** Whether the session is still there after a reload. */
export const OUTLIVES_PAGE = true;

/**
 * @param {string} route
 * @param {File | string} question
 * @returns {Promise<ArrayBuffer>}
 */
export async function deliver(route, question) {
  const query = question instanceof File ? `?name=${encodeURIComponent(question.name)}` : "";
  const response = await fetch(`api/${route}${query}`, { method: "POST", body: question }).catch(() => {
    throw new Error("glidr is not answering. Start `glidr view` again.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.arrayBuffer();
}
