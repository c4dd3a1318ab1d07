// A viewer of its own and a page in headless Chromium, for the tests and for bench/frames.js.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const GLIDR = fileURLToPath(new URL("../../target/release/glidr", import.meta.url));

export function launch() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!executablePath) throw new Error("Put chromium on PATH, or name a browser in CHROMIUM.");
  return chromium.launch({ executablePath, args: ["--disable-quic"] });
}

export async function serve(words, cwd) {
  const server = spawn(GLIDR, ["view", "--no-open", ...words], { cwd, stdio: ["ignore", "pipe", "ignore"] });
  const ended = once(server, "exit").then(() => Promise.reject(new Error("glidr view ended")));
  const [address] = await Promise.race([once(createInterface(server.stdout), "line"), ended]);
  return { server, address };
}

/** `problems` collects the page's errors, and any request that is not for the viewer. */
export async function view(browser, words, options = {}) {
  const { server, address } = await serve(words);
  const context = await browser.newContext({ viewport: { width: 1280, height: 760 }, ...options });
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const [page, problems] = [await context.newPage(), []];
  page.setDefaultTimeout(20000);
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("request", (request) => request.url().includes(address) || problems.push(request.url()));
  await page.goto(address);
  await page.evaluate(async () => void (window.viewer = (await import("./main.js")).viewer));
  const close = () => context.close().finally(() => server.kill("SIGKILL"));
  return { page, problems, close };
}
