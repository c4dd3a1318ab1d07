// Light or dark. The choice is kept in a cookie, since every viewer has a port of its own and only a cookie is shared
// between ports.

/** @typedef {"light" | "dark"} Theme */

const SECONDS_IN_A_YEAR = 365 * 24 * 60 * 60;

/**
 * The one that was chosen last, or else the system's.
 * @returns {Theme}
 */
export function preferredTheme() {
  const chosen = /glidr-theme=(\w+)/.exec(document.cookie)?.[1];
  const isDark = chosen ? chosen === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  return isDark ? "dark" : "light";
}

/** @param {Theme} theme */
export function showTheme(theme) {
  const { dataset } = document.documentElement;
  if (dataset.theme !== theme) dataset.theme = theme;
}

/** @param {import("./viewer.js").Viewer} viewer */
export function switchTheme(viewer) {
  viewer.theme = viewer.theme === "dark" ? "light" : "dark";
  document.cookie = `glidr-theme=${viewer.theme}; max-age=${SECONDS_IN_A_YEAR}; samesite=strict`;
}
