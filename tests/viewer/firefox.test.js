// The static site in Firefox. Playwright cannot steer Debian's, so a page of the test's own uses the viewer in a frame,
// and reports back.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { mkdtemp, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { eventually, startSite } from "./harness.js";

/** Runs in Firefox. */
async function useViewer() {
  const shown = (id) => {
    const element = frames[0].document.getElementById(id);
    return element?.value ?? element?.textContent ?? "";
  };
  const until = async (isTrue) => {
    while (!isTrue()) await new Promise((resume) => setTimeout(resume, 20));
  };
  await until(() => shown("generation") === "1,103");
  frames[0].document.querySelector("[data-action=identify]").click();
  await until(() => shown("identity").includes("settles"));
  const board = frames[0].document.getElementById("board");
  const colours = () =>
    new Set(new Uint32Array(board.getContext("2d").getImageData(0, 0, board.width, board.height).data.buffer));
  await until(() => colours().size > 1);
  const embedded = () => frames[1].document.querySelector(".glidr-viewer")?.shadowRoot?.textContent ?? "";
  await until(() => /Generation [1-9].* 13 cells/.test(embedded()));
  await fetch("/report", { method: "POST", body: `${shown("population")} ${shown("identity")}` });
}

/** With no name resolved and no proxy, Firefox's own services reach nobody. */
const OFFLINE = 'user_pref("network.dns.disabled", true); user_pref("network.proxy.type", 0);';

const PAGE = `<!doctype html>
<iframe width="1000" height="300" src="/some/where/#pattern=r-pentomino&generation=1103&paused"></iframe>
<iframe width="700" height="600" src="/some/where/tour.html" style="position: fixed; top: 0; left: 0"></iframe>
<script>(${useViewer})()</script>`;

test("the static site opens a link, paints it and identifies it, and plays the tour, in Firefox", async () => {
  let report = "";
  const site = await startSite(async (request, response) => {
    if (request.url === "/report") report = await text(request);
    response.writeHead(200, { "content-type": "text/html" }).end(PAGE);
  });
  const profile = await mkdtemp(join(tmpdir(), "glidr-firefox-"));
  await writeFile(join(profile, "user.js"), OFFLINE);
  const options = ["--headless", "--no-remote", "--profile", profile, new URL("/test", site.address).href];
  const env = { ...process.env, HOME: profile };
  const firefox = spawn(process.env.FIREFOX ?? "firefox-esr", options, { stdio: "ignore", env });
  try {
    await eventually(
      () => report,
      () => "Firefox never reported",
      3,
    );
    assert.match(report, /^116 R-pentomino: settles after 1,103 generations/);
  } finally {
    firefox.kill("SIGKILL");
    site.stop();
  }
});
