// Viewers within another page.

import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, startSite } from "./harness.js";
import { browser } from "./scenario.js";

const GLIDER = '<pre class="glidr">#C [[ AUTOSTART HEIGHT 300 ]]\nbo$2bo$3o!</pre>';
const CLASHING_STYLE = "<style>button, canvas, section { display: none } * { color: red; font-size: 40px }</style>";

/** Serves `body` beside the site, and opens it. */
function withPage(name, body, steps, options = {}) {
  test(name, async () => {
    const html = `<!doctype html><script src="/some/where/embed.js"></script>${body}`;
    const site = await startSite((_, response) => response.writeHead(200, { "content-type": "text/html" }).end(html));
    const context = await browser.newContext({ viewport: { width: 800, height: 600 }, ...options });
    const page = await context.newPage();
    const requests = [];
    context.on("request", (request) => requests.push(request.url()));
    try {
      await page.goto(new URL("/post.html", site.address).href);
      await steps({ page, requests, site, viewers: page.locator(".glidr-viewer") });
    } finally {
      await context.close();
      site.stop();
    }
  });
}

async function generationOf(viewer) {
  return Number(
    /Generation ([\d,]+)/
      .exec(await viewer.locator("main span").getByText("Generation").textContent())[1]
      .replaceAll(",", ""),
  );
}

function runsPast(viewer, generation) {
  return eventually(
    async () => (await generationOf(viewer)) > generation,
    () => "it does not play",
  );
}

withPage(
  "thirty share one engine, and rest out of sight",
  CLASHING_STYLE + GLIDER.repeat(30),
  async ({ page, requests, viewers }) => {
    await runsPast(viewers.first(), 3);
    assert.ok((await page.locator("canvas").count()) <= 3);
    assert.ok(await viewers.first().getByRole("button", { name: "Step", exact: true }).isVisible());

    await page.mouse.move(200, 150);
    await page.mouse.wheel(0, 20000);
    await runsPast(viewers.last(), 30);
    const resting = await generationOf(viewers.first());
    await runsPast(viewers.last(), 120);
    await viewers.first().scrollIntoViewIfNeeded();
    await runsPast(viewers.first(), resting);
    assert.ok((await generationOf(viewers.first())) < resting + 90);
    assert.equal(requests.filter((address) => address.endsWith(".wasm")).length, 1);

    await page.keyboard.press("Space");
    await page.waitForFunction("scrollY > 300");
  },
);

withPage(
  "nothing more is fetched for a viewer that is not in sight",
  `<div style="height: 5000px"></div>${GLIDER}`,
  async ({ page, requests }) => {
    await page.waitForLoadState("networkidle");
    assert.equal(requests.filter((address) => address.includes("/some/where/")).length, 1);
  },
);

withPage(
  "with reduced motion it waits, and it opens in the editor",
  GLIDER,
  async ({ page, viewers }) => {
    assert.equal(await generationOf(viewers), 0);
    await page.getByRole("button", { name: "Step", exact: true }).click();
    await runsPast(viewers, 0);
    assert.equal(await generationOf(viewers), 1);
    const [editor] = await Promise.all([
      page.context().waitForEvent("page"),
      page.getByRole("link", { name: /open in glidr/ }).click(),
    ]);
    await editor.locator("#population").getByText("5").waitFor();
  },
  { reducedMotion: "reduce" },
);

withPage(
  "a bad pattern stays text, with the reason",
  '<pre class="glidr">x = 3, y = 1\n3o&lt;img src=x>!</pre>',
  async ({ page }) => {
    await page.getByText(/cannot show this pattern.*line 2/).waitFor();
    assert.ok(await page.locator("pre").isVisible());
    assert.equal(await page.locator("img").count(), 0);
  },
);

withPage(
  "without JavaScript the text is there",
  GLIDER,
  async ({ page }) => {
    assert.ok(await page.getByText("bo$2bo$3o!").isVisible());
  },
  { javaScriptEnabled: false },
);

withPage("every viewer of the tour opens", "", async ({ page, site, viewers }) => {
  await page.goto(`${site.address}tour.html`);
  assert.equal(await viewers.count(), 5);
  for (const viewer of await viewers.all()) {
    await viewer.scrollIntoViewIfNeeded();
    await generationOf(viewer);
    assert.equal(await viewer.locator("main p").textContent(), "");
  }
});

withPage(
  "a block is read as it was typed, however the page shows it",
  `<details><summary>Spoiler</summary>${GLIDER}</details>
   <pre class="glidr" style="text-transform: uppercase">#C [[ AUTOSTART HEIGHT 200 ]]<br>bo$2bo$3o!</pre>`,
  async ({ page, viewers }) => {
    await runsPast(viewers.last(), 3);
    await page.getByText("Spoiler").click();
    await runsPast(viewers.first(), 3);
  },
);
