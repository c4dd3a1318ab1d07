// Loads the page's modules, and says so if they or the engine cannot be had.

import("./main.js").catch((/** @type {Error} */ error) => {
  const loading = /** @type {HTMLElement} */ (document.getElementById("loading"));
  const remedy = location.protocol === "file:" ? "It must come from a web server." : "Reload the page to try again.";
  loading.textContent = `glidr could not start. ${error.message} ${remedy}`;
  loading.hidden = false;
});
