// Makes the manual's pictures of the viewers. make.py calls it.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { eventually, GLIDR, launchBrowser, openViewer, startSite } from "../../tests/viewer/harness.js";

const GENERATIONS = 150;
const WINDOW = { width: 1100, height: 620 };
const TERMINAL = ["-x", "90", "-y", "22"];
const TERMINAL_STYLE = `
  display: inline-block; margin: 0; padding: 10px; background: #14161a; color: #ddd;
  font: 15px/17px "DejaVu Sans Mono", monospace`;

/** @param {string} name */
function pathOf(name) {
  return fileURLToPath(new URL(name, import.meta.url));
}

/** @param {import("playwright-core").Browser} browser */
async function photographPage(browser) {
  const { page, close } = await openViewer(browser, ["--paused"], { viewport: WINDOW, colorScheme: "dark" });
  const generation = page.locator("#generation");
  for (let next = 1; next <= GENERATIONS; next++) {
    await page.keyboard.press(".");
    await eventually(
      async () => (await generation.inputValue()) === String(next),
      () => `generation ${next} was not shown`,
    );
  }
  await page.keyboard.press("f");
  await page.waitForTimeout(1000);
  await page.screenshot({ path: pathOf("viewer.png") });
  await close();
}

/** @returns {Promise<string>} What the terminal viewer shows. */
async function terminalScreen() {
  const folder = mkdtempSync(join(tmpdir(), "glidr-"));
  const tmux = (...words) => execFileSync("tmux", ["-u", "-S", join(folder, "socket"), ...words], { encoding: "utf8" });
  const screen = () => tmux("capture-pane", "-p");
  tmux("new-session", "-d", ...TERMINAL, GLIDR, "view", "--terminal", "--paused");
  await eventually(() => screen().includes("B3/S23"), screen);
  const text = screen();
  tmux("kill-server");
  rmSync(folder, { recursive: true });
  return text;
}

/** @param {import("playwright-core").Browser} browser */
async function photographTerminal(browser) {
  const page = await browser.newPage();
  await page.setContent(`<pre style='${TERMINAL_STYLE}'></pre>`);
  const screen = page.locator("pre");
  await screen.evaluate((element, text) => (element.textContent = text), await terminalScreen());
  await screen.screenshot({ path: pathOf("terminal.png") });
}

/** @param {import("playwright-core").Browser} browser */
async function photographTour(browser) {
  const site = await startSite();
  const page = await browser.newPage({ viewport: { width: 700, height: 1020 } });
  await page.goto(`${site.address}tour.html`);
  await page.getByText(/Generation 1\d · 5 cells/).waitFor();
  await page.screenshot({ path: pathOf("tour.png") });
  site.stop();
}

const browser = await launchBrowser();
await photographPage(browser);
await photographTerminal(browser);
await photographTour(browser);
await browser.close();
