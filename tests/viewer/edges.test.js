// Where work could be lost, or the page could say what is not so.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { expose, startSite } from "./harness.js";
import { PHONE, browser, scenario } from "./scenario.js";

const TRIANGLES = "R1,C2,S3-5,B4,NL";
const BOILING = ["random:300x300", "--rule", "B34/S34", "--paused"];
const TOGGLE_RULE =
  "@RULE Toggle\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n2,0,0,0,0,1\n";
const TOGGLED = "x = 1, y = 1, rule = Toggle\nA!";

const setLink = (page, link) => page.evaluate((link) => (location.hash = link), link);

async function drawLine({ press, drag, sees }) {
  await press("Draw");
  await drag([3, 0], [5, 0]);
  await sees({ generation: 0, population: 7 });
}

scenario("moving nothing keeps the timeline", ["block", "--paused"], async (user) => {
  await drawLine(user);
  await user.type("Generation", "9");
  await user.until("viewer.status.generation === '9'");
  await user.press("Select");
  await user.drag([-12, -9], [-10, -7]);
  await user.until("viewer.status.selection?.[2] === '3'");
  await user.page.keyboard.press("ArrowLeft");
  await user.until("viewer.status.selection[0] === '-13'");
  await user.press("Reset");
  await user.sees({ generation: 0, population: 7 });
});

scenario("what is undone after a save, or has another rule, is not saved", ["block", "--paused"], async (user) => {
  const { page, press } = user;
  const heading = (name) => page.getByRole("heading", { name, exact: true }).waitFor();
  await drawLine(user);
  await page.evaluate(
    () => (window.showSaveFilePicker = async () => ({ createWritable: () => ({ write() {}, close() {} }) })),
  );
  await press("Save");
  await page.getByRole("button", { name: /^RLE/ }).click();
  await heading("block");
  await press("Undo");
  await heading("block (edited)");
  await press("Redo");
  await heading("block");
  await user.type("Rule", "HighLife");
  await heading("block (edited)");
});

scenario("edits outlive a link that was declined", ["block", "--paused"], async (user) => {
  await drawLine(user);
  await setLink(user.page, "pattern=acorn");
  await user.press("Keep editing");
  await user.until("!location.hash.includes('acorn')");
  await user.page.reload();
  await user.sees({ generation: 0, population: 7 });
});

scenario(
  "an empty board keeps its rule and grid through a paste",
  ["!", "--rule", "B36/S23:T30,30", "--paused"],
  async (user) => {
    await user.page.evaluate(() => navigator.clipboard.writeText("x = 3, y = 1, rule = B3/S23\n3o!"));
    await user.press("Paste RLE or an apgcode");
    await user.sees({ generation: 0, population: 3 });
    assert.equal(await user.page.locator("#rule").inputValue(), "B36/S23:T30,30");
  },
);

for (const rule of ["B2/S34H", TRIANGLES]) {
  scenario(
    `a selection stays the same pattern in ${rule}`,
    ["random:7x6", "--rule", rule, "--paused"],
    async (user) => {
      const populationLater = () =>
        user.page.evaluate(async () => {
          await window.viewer.send({ step: 3 });
          await window.viewer.arrival();
          const { population } = window.viewer.status;
          await window.viewer.send("reset");
          await window.viewer.arrival();
          return population;
        });
      const expected = await populationLater();
      await user.page.keyboard.press("Control+A");
      await user.until("viewer.status.selection");
      for (const key of ["r", "x", "y", "ArrowRight", "ArrowDown"]) {
        await user.page.keyboard.press(key);
        assert.equal(await populationLater(), expected, key);
      }
    },
  );
}

scenario("far triangles are drawn as near ones are", ["--paused"], async ({ page, until }) => {
  async function pictureAt(x, y) {
    await setLink(page, `pattern=${encodeURIComponent(`#CXRLE Pos=${x},${y}\n2o$2bo!`)}&rule=${TRIANGLES}&paused`);
    await until(`String(viewer.status.bounds) === '${x},${y},3,2' && viewer.camera.shows(viewer.status.bounds)`);
    await until(`viewer.board.frame.x === '${x}' && viewer.board.frame.y === '${y}' && viewer.board.frame.width === 5`);
    await page.evaluate(async () => {
      window.viewer.requestPaint();
      await new Promise(requestAnimationFrame);
    });
    return page.evaluate(() => window.viewer.board.canvas.toDataURL());
  }
  const near = await pictureAt(0n, 0n);
  assert.ok((await pictureAt(2n ** 70n + 1n, 1n - 2n ** 60n)) === near);
  assert.ok((await pictureAt(2n ** 70n, 1n - 2n ** 60n)) !== near);
});

scenario("a predecessor is for the rule and the grid", ["!", "--rule", "B36/S125:T8,8", "--paused"], async (user) => {
  await user.press("Select");
  await user.drag([-4, -4], [-2, -2]);
  await user.until("viewer.status.selection?.[2] === '3'");
  while (!(await user.page.evaluate("viewer.send({ edit: 'fill' }).then(() => viewer.status.bounds)")));
  const { bounds, population } = await user.page.evaluate("viewer.status");
  await user.press("Find a predecessor");
  await user.hears("These cells become the selection.");
  await user.press("Step");
  await user.sees({ generation: 1, population });
  await user.seesBounds(bounds);
});

scenario(
  "neighbours are counted round a torus, whatever the camera does",
  ["#CXRLE Pos=-50,0\no!", "--rule", "B3/S23:T100,8", "--paused"],
  async (user) => {
    await user.press("Neighbour counts");
    await user.press("Follow the pattern");
    await user.press("Fit the pattern");
    await user.until("!viewer.camera.goal && viewer.camera.zoom >= 4");
    await user.page.evaluate("viewer.framing.follows = false; viewer.camera.fit(['45', '0', '1', '1'], 0)");
    await user.until(() => {
      const { counts } = window.viewer.board;
      return counts?.samples[-counts.y * counts.width + 49 - counts.x] === 1;
    });
  },
);

scenario(
  "the graph draws no line through generations that it has not seen",
  ["beacon", "--paused"],
  async ({ page, press, until }) => {
    await page.getByLabel("Speed").fill("9");
    await press("Play or pause");
    await until("viewer.status.generation > 1000");
    await press("Play or pause");
    const paintedShare = (canvas) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      const columns = new Set(
        [...data.keys()].filter((index) => index % 4 === 3 && data[index]).map((index) => (index >> 2) % canvas.width),
      );
      return columns.size / canvas.width;
    };
    const share = await page.locator("#graph").evaluate(paintedShare);
    assert.ok(share > 0.02 && share < 0.6, String(share));
  },
);

scenario(
  "the panel describes the rule, and offers a torus",
  ["glider", "--rule", "B36/S238", "--paused"],
  async ({ page, until, press }) => {
    await page.getByText("A dead cell with 3 or 6 live neighbours is born.").waitFor();
    await page.getByText("Just died").waitFor();
    await page.getByLabel("World").selectOption("Torus");
    await page.getByText("The world is a torus").waitFor();

    await page.getByLabel("World").blur();
    await press("Follow the pattern");
    await until("!viewer.camera.goal");
    const centre = await page.evaluate("String(viewer.camera.centre)");
    await page.evaluate("viewer.send({ go_to: '116' })");
    await until("viewer.status.bounds[2] === '60'");
    assert.equal(await page.evaluate("String(viewer.camera.centre)"), centre);

    await press("Gallery");
    await page.getByRole("heading", { name: "Tori, hexagons and triangles" }).waitFor();
    await page.getByRole("button", { name: /^acorn/ }).click();
    await press("Discard them");
    await page.getByRole("heading", { name: "What is Life?" }).waitFor();
  },
);

scenario("a rule's file may come after its pattern", ["--paused"], async ({ dropFiles, hears, sees, until }) => {
  await dropFiles({ "toggled.rle": TOGGLED });
  await hears("The rule Toggle is unknown");
  await dropFiles({ "Toggle.rule": TOGGLE_RULE });
  await until("viewer.about.rule === 'Toggle'");
  await sees({ generation: 0, population: 1 });
});

scenario("a rule's file is remembered", ["--paused"], rememberRule, { only: "site" });

async function rememberRule({ page, dropFiles, until, host }) {
  const golly = process.env.GOLLY_DIR ?? "/usr/share/golly";
  const [rule, loops] = await Promise.all(
    ["Rules/Langtons-Loops.rule", "Patterns/Loops/Langtons-Loops.rle"].map((path) =>
      readFile(`${golly}/${path}`, "utf8"),
    ),
  );
  await dropFiles({ "loops.rle": loops, "Langtons-Loops.rule": rule });
  await until("viewer.status.population === '86'");
  await page.goto("about:blank");
  await page.goto(`${host.address}#pattern=${encodeURIComponent(loops)}&generation=151&paused`);
  await expose(page);
  await until("viewer.status.population === '171'");
}

scenario("a link is followed exactly, or refused", ["--paused"], async ({ page, hears, until, host }) => {
  for (const [link, message] of [
    ["pattern=acron", /acorn/],
    ["pattern=acorn&rule=HihgLife", /HihgLife is unknown/],
    ["patern=acorn", /has a field "patern"/],
    ["pattern=acorn&paused=maybe", /true or false/],
  ]) {
    await page.goto("about:blank");
    await page.goto(`${host.address}#${link}`);
    await hears(message);
    await expose(page);
    assert.equal(await page.evaluate("viewer.status.playing"), false);
  }
  await setLink(page, "pattern=queen+bee+shuttle&paused=false");
  await until("viewer.about.title === 'queen bee shuttle' && viewer.status.playing");
});

scenario("a compact frame leaves scrolling alone, and cannot edit", ["block", "--paused"], useCompactFrame, PHONE);

async function useCompactFrame({ page, host, sees }) {
  await page.goto("about:blank");
  await page.goto(`${host.address}#pattern=block&paused&compact`);
  await sees({ generation: 0, population: 4 });
  assert.equal(await page.locator("#board").evaluate((board) => getComputedStyle(board).touchAction), "pan-x pan-y");
  for (const key of ["Control+A", "Delete", "n", "."]) await page.keyboard.press(key);
  await sees({ generation: 1, population: 4 });
}

test("the site says when it is loading, and when it cannot", async () => {
  const site = await startSite();
  const page = await browser.newPage();
  try {
    for (const name of ["glidr.wasm", "worker.js", "viewer.js"]) {
      let hold;
      const request = new Promise((resolve) => (hold = resolve));
      await page.context().route(`**/${name}`, hold);
      await page.goto(site.address, { waitUntil: "commit" });
      const route = await request;
      await page.getByText("Loading glidr").waitFor();
      await route.fulfill({ status: 404 });
      await page.getByText("glidr could not start").waitFor();
      await page.context().unrouteAll();
    }
  } finally {
    await page.close();
    site.stop();
  }
});

scenario("slow work is cancelled by its button, or by an edit", BOILING, async ({ page, press, until }) => {
  await press("Identify");
  await press("Cancel");
  await until("document.querySelector('#identity').textContent === ''");

  await press("Identify");
  await page.getByRole("button", { name: "Cancel" }).waitFor();
  await page.keyboard.press("Control+A");
  await until("viewer.status.selection");
  await press("Flip left and right");
  await until("viewer.status.safety === 'unsaved' && document.querySelector('#identity').textContent === ''");

  const { edition } = await page.evaluate("viewer.status");
  await press("Find a predecessor");
  await press("Cancel");
  await press("Step");
  await until(`viewer.status.generation === '1' && viewer.status.edition === ${edition}`);
});

scenario("a link's jump can be paused, and can be vast", ["--paused"], async ({ page, press, until }) => {
  await setLink(page, "pattern=random:300x300&rule=B34/S34&generation=1e30");
  await page.getByText("going to").waitFor();
  await press("Play or pause");
  await until("viewer.status.target === null");
  assert.equal(await page.evaluate("viewer.send({ select: null }).then(() => viewer.status.playing)"), false);

  await setLink(page, "pattern=gosper-gun&generation=2^500&paused");
  await until(`viewer.status.generation === '${2n ** 500n}'`);
});

scenario(
  "cells are copied after a field was used, and with no clipboard interface",
  ["block", "--paused"],
  async (user) => {
    const { page } = user;
    await page.evaluate(() => {
      window.clipboard = navigator.clipboard;
      Object.defineProperty(navigator, "clipboard", { value: undefined });
    });
    await user.press("Select");
    await page.getByLabel("Generation", { exact: true }).click();
    await user.drag([-1, -1], [0, 1]);
    await user.until("viewer.status.selection?.[3] === '3'");
    await page.keyboard.press("Control+C");
    await user.hears("Copied.");
    assert.match(await page.evaluate("clipboard.readText()"), /\no\$o!/);

    // A notice does not outlive the pattern that it was about.
    await user.press("New");
    await page.getByRole("status").waitFor({ state: "hidden", timeout: 2000 });
  },
);

scenario("AltGr types keys, and the middle button only pans", ["block", "--paused"], async ({ page, until }) => {
  const { speed } = await page.evaluate("viewer.status");
  await page.locator("body").dispatchEvent("keydown", { key: "[", ctrlKey: true, altKey: true });
  await until(`viewer.status.speed === ${speed - 1}`);
  const isLeftToBrowser = (board) => board.dispatchEvent(new MouseEvent("mouseup", { button: 1, cancelable: true }));
  assert.equal(await page.locator("#board").evaluate(isLeftToBrowser), false);
});

scenario("a long generation fits its field on a phone", ["block", "--paused"], showLongGeneration, PHONE);

async function showLongGeneration({ page, type, until }) {
  for (const generation of ["999999", "88888888888", "2^3000"]) {
    await type("Generation", generation);
    await until("viewer.send({ select: null }).then(() => !viewer.isMoving)");
    await page.evaluate(() => new Promise(requestAnimationFrame));
    assert.ok(
      await page.locator("#generation").evaluate((field) => field.scrollWidth <= field.clientWidth),
      generation,
    );
  }
}

scenario(
  "a pattern plays as its script says",
  ["--paused"],
  async ({ page, press, dropFiles, sees, seesColour, until }) => {
    const script =
      'AUTOSTART ZOOM 16 X 2 THEME Inverse COLOR BACKGROUND 1 2 3 GPS 30 STEP 3 T 8 ZOOM 32 STOP 8 LABEL 0 -4 32 "<b>x</b>"';
    await dropFiles({ "scripted.rle": `x = 2, y = 2\n2o$2o!\n#C [[ ${script} ]]` });
    await sees({ generation: 8, population: 4 });
    await until("!viewer.status.playing && viewer.camera.zoom === 5");
    await seesColour([-3, 3], [1, 2, 3]);
    await seesColour([0, 0], [0, 0, 0]);
    assert.equal(await page.locator("b").count(), 0);

    await press("Share");
    await page.getByText("The link is copied").waitFor();
    assert.equal(await page.locator("#view").inputValue(), "#C [[ X 2 Y 0 ZOOM 32 GPS 30 STEP 3 ]]");
    assert.match(
      await page.locator("#snippet").inputValue(),
      /embed\.js"><\/script>\n<pre class="glidr">\n#C \[\[ AUTOSTART.*"&lt;b>/,
    );
  },
);
