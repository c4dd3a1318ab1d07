// A viewer within another page. It lives in a shadow root, and listens to nothing outside that.

import { Session } from "./api.js";
import { connectButtons } from "./buttons.js";
import { make } from "./dom.js";
import { brief } from "./numbers.js";
import { connectPointer } from "./pointer.js";
import { Viewer } from "./viewer.js";
import { viewingActions } from "./viewing.js";

const BUTTONS = ["reset", "play", "step", "further", "nearer"];
const DARK = matchMedia("(prefers-color-scheme: dark)");

/** @param {string} name */
async function fetchText(name) {
  const response = await fetch(new URL(name, import.meta.url));
  if (!response.ok) throw new Error(`${name} could not be fetched: status ${response.status}.`);
  return response.text();
}

const [style, icons] = await Promise.all(["embedded.css", "icons.svg"].map(fetchText));
const styleSheet = await new CSSStyleSheet().replace(style);
const sprite = new DOMParser().parseFromString(icons, "image/svg+xml").documentElement;

/**
 * If it fails, the frame still shows the text.
 * @param {HTMLElement} frame
 * @param {string} text
 */
export async function embed(frame, text) {
  const canvas = make("canvas");
  const notice = make("p");
  notice.role = "status";
  const surroundings = {
    session: new Session(),
    canvas,
    messenger: messengerFor(notice),
    theme: currentTheme(),
    isFramed: true,
  };
  const viewer = await Viewer.open(surroundings, { open_link: { pattern: text, rule: null } });

  const figures = make("span");
  const root = frame.attachShadow({ mode: "open" });
  root.adoptedStyleSheets = [styleSheet];
  root.append(sprite.cloneNode(true), make("section", make("main", canvas, figures, notice), makeControls(text)));
  canvas.role = "img";
  canvas.ariaLabel = viewer.about.title === "Untitled" ? "A pattern of cells" : viewer.about.title;
  viewer.messenger.tell(...viewer.about.warnings);

  connectButtons(viewer, viewingActions(viewer), root);
  connectPointer(viewer);
  viewer.onPaint(() => {
    const { generation, population } = viewer.status;
    figures.textContent = `Generation ${brief(generation)} · ${brief(population)} cells`;
  });
  DARK.addEventListener("change", () => {
    viewer.theme = currentTheme();
    viewer.requestPaint();
  });

  viewer.measure();
  if (viewer.startsItself) await viewer.send("play");
  viewer.framing.showNewPattern();
  restOutOfSight(viewer, frame);
}

/** @returns {import("./theme.js").Theme} */
function currentTheme() {
  return DARK.matches ? "dark" : "light";
}

/** @param {string} text */
function makeControls(text) {
  const buttons = BUTTONS.map((action) => {
    const button = make("button");
    button.dataset.action = action;
    return button;
  });
  const link = make("a", "Edit");
  link.href = new URL(`index.html#pattern=${encodeURIComponent(text)}&paused`, import.meta.url).href;
  link.target = "_blank";
  link.rel = "noopener";
  link.title = "Open in glidr";
  link.ariaLabel = "Edit: open in glidr";
  return make("nav", ...buttons, link);
}

/**
 * @param {HTMLElement} notice
 * @returns {import("./viewer.js").Messenger}
 */
function messengerFor(notice) {
  /** @param {...string} notes */
  const tell = (...notes) => (notice.textContent = notes.join("\n"));
  notice.addEventListener("click", () => tell());
  return {
    tell,
    tellTrouble: (trouble) => tell(trouble instanceof Error ? trouble.message : String(trouble)),
    clearTrouble: () => null,
    askForRule: tell,
    confirm: async () => false,
    announce: () => () => null,
  };
}

/**
 * While nobody can see it, it neither steps nor paints.
 * @param {Viewer} viewer
 * @param {HTMLElement} frame
 */
function restOutOfSight(viewer, frame) {
  let isOnScreen = false;
  let isAwake = true;
  let wasPlaying = false;
  let lastChange = Promise.resolve();

  async function follow() {
    const isInSight = isOnScreen && !document.hidden;
    if (isInSight) viewer.start();
    else viewer.stop();
    if (isInSight === isAwake) return;
    isAwake = isInSight;
    if (!isAwake) wasPlaying = viewer.status.playing;
    if (wasPlaying) await viewer.send(isAwake ? "play" : "pause");
  }

  const notice = () => (lastChange = lastChange.then(follow));
  new IntersectionObserver((sightings) => {
    isOnScreen = sightings[sightings.length - 1].isIntersecting;
    notice();
  }).observe(frame);
  document.addEventListener("visibilitychange", notice);
}
