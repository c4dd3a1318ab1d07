// Prints the viewer's frame times at 1920x1080 in headless Chromium, as a table. `bench/run.py frames` calls it.

import { launchBrowser, openViewer } from "../tests/viewer/harness.js";

/**
 * @typedef {object} Scene
 * @property {string} name
 * @property {string[]} viewArguments
 * @property {number} [zoom] By default the whole pattern is in view.
 * @property {boolean} [pans] The camera goes round in a circle.
 * @property {string} [transport] By default it is that of `glidr view`.
 * @property {number} [sweepsTo] The camera goes to this zoom and back.
 */

const DURATION_MS = 5000;
const SIXTY_A_SECOND = 6;
const SCREEN = { width: 1920, height: 1080 };
const GALAXY = `${process.env.GOLLY_DIR ?? "/usr/share/golly"}/Patterns/HashLife/metapixel-galaxy.mc.gz`;

/** @type {Scene[]} */
const SCENES = [
  { name: "Gosper's gun playing", viewArguments: ["gosper-gun"] },
  { name: "The same on the static site", viewArguments: ["gosper-gun"], transport: "site" },
  { name: "metapixel-galaxy, panning at 16 cells a pixel", viewArguments: [GALAXY, "--paused"], zoom: -4, pans: true },
  {
    name: "2048² soup, panning at a cell a pixel",
    viewArguments: ["random:2048x2048", "--paused"],
    zoom: 0,
    pans: true,
  },
  { name: "2048² soup playing, all in view", viewArguments: ["random:2048x2048"] },
  { name: "2048² soup playing, a cell a pixel", viewArguments: ["random:2048x2048"], zoom: 0 },
  { name: "2048² soup playing, 4 pixels a cell", viewArguments: ["random:2048x2048"], zoom: 2 },
  {
    name: "metapixel-galaxy, zooming from all of it to single cells and back",
    viewArguments: [GALAXY, "--paused"],
    sweepsTo: 3,
  },
];

/**
 * Runs in the page. Returns the times of the paintings, and of those that were new frames: with a later generation
 * while the pattern plays, and with no cell missing while it is paused.
 * @param {{scene: Scene, duration: number, speed: number}} job
 */
async function record({ scene, duration, speed }) {
  const PIXELS_A_FRAME = 6;
  const { viewer } = window;
  const { camera, board } = viewer;
  const zoomTo = (zoom) => viewer.framing.steer(camera.middle, camera.middle, zoom - camera.zoom, 0);

  /** Whether the last frame has the screen's scale, and all the cells that are on the screen. */
  function fillsScreen() {
    const screen = camera.viewport(0);
    const { frame } = board;
    const [left, top, width, height] = viewer.status.bounds.map(Number);
    const covers = (start, samples, patternStart, patternCells) => {
      const [first, framed] = [screen, frame].map((each) => Number(each[start]));
      const end = Math.min(first + screen[samples] * 2 ** screen.scale, patternStart + patternCells);
      return framed <= Math.max(first, patternStart) && end <= framed + frame[samples] * 2 ** frame.scale;
    };
    return frame?.scale === screen.scale && covers("x", "width", left, width) && covers("y", "height", top, height);
  }

  await viewer.send({ speed });
  zoomTo(scene.zoom ?? camera.zoom);

  const firstZoom = camera.zoom;
  const paintings = [];
  const newFrames = [];
  const start = performance.now();
  let now = start;
  while (now < start + duration) {
    if (scene.sweepsTo !== undefined) {
      const share = Math.sin((Math.PI * (now - start)) / duration);
      zoomTo(firstZoom + (scene.sweepsTo - firstZoom) * share);
    }
    if (scene.pans) {
      const angle = (2 * Math.PI * (now - start)) / duration;
      viewer.framing.steer(
        [0, 0],
        [Math.cos(angle), Math.sin(angle)].map((share) => share * PIXELS_A_FRAME),
        0,
        0,
      );
    }
    const frameBefore = board.frame;
    now = await new Promise(requestAnimationFrame);
    paintings.push(now);
    if (viewer.isMoving ? board.frame !== frameBefore : fillsScreen()) newFrames.push(now);
  }
  return { paintings, newFrames };
}

/**
 * The mean gap between the times, and the 95th percentile in brackets.
 * @param {number[]} times
 */
function summary(times) {
  const gaps = times.slice(1).map((time, index) => time - times[index]);
  const mean = gaps.reduce((sum, gap) => sum + gap) / gaps.length;
  const slow = gaps.toSorted((first, second) => first - second)[Math.floor(0.95 * gaps.length)];
  return `${mean.toFixed(0)} ms (${slow.toFixed(0)})`;
}

const browser = await launchBrowser();
console.log("| Scene | Between paintings | Between new frames |\n|---|---|---|");
for (const scene of SCENES) {
  const { page, close } = await openViewer(browser, scene.viewArguments, {
    viewport: SCREEN,
    transport: scene.transport,
  });
  const { paintings, newFrames } = await page.evaluate(record, { scene, duration: DURATION_MS, speed: SIXTY_A_SECOND });
  console.log(`| ${scene.name} | ${summary(paintings)} | ${summary(newFrames)} |`);
  await close();
}
await browser.close();
