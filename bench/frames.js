// Prints the viewer's frame times at 1920x1080 in headless Chromium, as a table. `bench/run.py frames` calls it.

import { launch, view } from "../tests/viewer/harness.js";

const SECONDS = 5;
const galaxy = `${process.env.GOLLY_DIR ?? "/usr/share/golly"}/Patterns/HashLife/metapixel-galaxy.mc.gz`;

/**
 * Runs in the page. Returns the times between paintings, and between new frames from the server.
 * @param {{seconds: number, zoom: number | null, sweeps: boolean}} scene
 */
async function measure({ seconds, zoom, sweeps }) {
  const { viewer } = window;
  const { camera, board } = viewer;
  await viewer.send({ speed: 6 });
  viewer.steer(camera.middle, camera.middle, (zoom ?? camera.zoom) - camera.zoom, 0);
  const [paintings, frames, start, furthest] = [[], [], performance.now(), camera.zoom];
  for (let now = start, frame = board.frame; now < start + 1000 * seconds; frame = board.frame) {
    const wanted = furthest + (3 - furthest) * Math.sin((Math.PI * (now - start)) / (1000 * seconds));
    if (sweeps) viewer.steer(camera.middle, camera.middle, wanted - camera.zoom, 0);
    now = await new Promise(requestAnimationFrame);
    paintings.push(now);
    if (board.frame !== frame) frames.push(now);
  }
  return [paintings, frames].map((times) => times.slice(1).map((time, at) => time - times[at]));
}

/** @param {number[]} gaps */
function summary(gaps) {
  const mean = gaps.reduce((sum, gap) => sum + gap) / gaps.length;
  return `${mean.toFixed(0)} ms (${gaps.toSorted((a, b) => a - b)[Math.floor(0.95 * gaps.length)].toFixed(0)})`;
}

const browser = await launch();
console.log("| Scene | Between paintings | Between new frames |\n|---|---|---|");
for (const [name, words, zoom, sweeps] of [
  ["2048² soup playing, all in view", ["random:2048x2048"], null, false],
  ["2048² soup playing, a cell a pixel", ["random:2048x2048"], 0, false],
  ["2048² soup playing, 4 pixels a cell", ["random:2048x2048"], 2, false],
  ["metapixel-galaxy, zooming from all of it to single cells and back", [galaxy, "--paused"], null, true],
]) {
  const { page, close } = await view(browser, words, { viewport: { width: 1920, height: 1080 } });
  const gaps = await page.evaluate(measure, { seconds: SECONDS, zoom, sweeps });
  console.log(`| ${name} | ${gaps.map(summary).join(" | ")} |`);
  await close();
}
await browser.close();
