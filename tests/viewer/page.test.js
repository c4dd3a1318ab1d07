// The browser viewer, used as a person uses it.

import assert from "node:assert/strict";
import { mkdtemp, readFile, readdir } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expose, startProgram } from "./harness.js";
import { PHONE, scenario } from "./scenario.js";

const LIGHT_LIVE = [23, 37, 63];
const LIGHT_DEAD = [251, 250, 247];
const LIGHT_TRAIL = [247, 214, 176];
const DARK_LIVE = [153, 246, 228];
const WIRE = [200, 110, 30];
const EXPONENTIAL_SPEED = "18";

scenario("something is alive at once, and every control has a name", [], async ({ page, until }) => {
  await until("viewer.status.generation > 5");
  const countUnnamed = (controls) =>
    controls.filter((control) => !(control.ariaLabel || control.labels.length || control.textContent.trim())).length;
  assert.equal(await page.locator("button, input, select, textarea").evaluateAll(countUnnamed), 0);
  await page.keyboard.press("?");
  await page.getByRole("dialog").getByText("Step back").waitFor();
});

scenario("time runs both ways", ["r-pentomino", "--paused"], async ({ page, press, type, sees, until }) => {
  await press("Step");
  await sees({ generation: 1, population: 6 });
  await type("Generation", "1103");
  await sees({ generation: "1,103", population: 116 });
  await press("Step back");
  await sees({ generation: "1,102", population: 118 });
  await page.getByLabel("Timeline").fill("2");
  await sees({ generation: 2, population: 7 });
  await press("Reset");
  await sees({ generation: 0, population: 5 });

  await page.getByLabel("Speed").fill(EXPONENTIAL_SPEED);
  await press("Play or pause");
  await until("viewer.status.generation > 1e5");
  await page.getByText("highest seen").waitFor();
});

scenario("cells are painted in the theme's colours", ["glider", "--paused"], async ({ press, seesColour }) => {
  await seesColour([1, 0], LIGHT_LIVE);
  await seesColour([0, 0], LIGHT_DEAD);
  await press("Light or dark");
  await seesColour([1, 0], DARK_LIVE);
});

scenario("drawing, erasing and undoing", ["block", "--paused"], async ({ press, drag, sees }) => {
  await press("Draw");
  await drag([-5, 4], [4, 4]);
  await sees({ generation: 0, population: 14 });
  await press("Erase");
  await drag([0, 0], [0, 4]);
  await sees({ generation: 0, population: 11 });
  await press("Undo");
  await sees({ generation: 0, population: 14 });
  await press("Undo");
  await sees({ generation: 0, population: 4 });
  await press("Redo");
  await sees({ generation: 0, population: 14 });
});

scenario("any state is drawn, in the rule's own colours", ["block", "--paused"], async (user) => {
  await user.type("Rule", "wireworld");
  await user.press("Draw");
  await user.press("Wire");
  await user.drag([3, 0], [5, 0]);
  await user.seesColour([4, 0], WIRE);
  await user.drag([5, 0], [8, 0]);
  await user.sees({ generation: 0, population: 10 });
  await user.drag([8, 0], [8, 0]);
  await user.sees({ generation: 0, population: 9 });
  await user.type("Rule", "B39/S23");
  await user.page.getByRole("status").getByText("B39/S23").waitFor();
  await user.type("Rule", "Brian's Brain");
  await user.press("Change it");
  await user.page.getByRole("status").getByText("only 3 states").waitFor();
  await user.until("viewer.about.rule === `Brian's Brain`");
});

scenario("a selection is moved, turned, cut, pasted and filled", ["3o!", "--paused"], async (user) => {
  const { page, press, drag, seesBounds, sees, until } = user;
  await press("Select");
  await drag([0, -1], [2, 1]);
  await until("`${viewer.status.selection}` === '0,-1,3,3'");

  await drag([1, 0], [6, 2]);
  await seesBounds([5, 2, 3, 1]);
  await press("Rotate");
  await seesBounds([6, 1, 1, 3]);

  await press("Cut");
  await sees({ generation: 0, population: 0 });
  assert.match(await page.evaluate(() => navigator.clipboard.readText()), /o\$o\$o!/);
  await page.evaluate(() => navigator.clipboard.writeText("xq4_6frc"));
  await page.keyboard.press("Control+V");
  await sees({ generation: 0, population: 12 });

  await drag([-15, -15], [14, 14]);
  await press("Fill at random");
  await until("viewer.status.population > 200");
});

scenario("edits are saved, or lost only by consent", ["block", "--paused"], async (user) => {
  const { page, press, drag, sees } = user;
  await press("Draw");
  await drag([3, 0], [3, 0]);
  await sees({ generation: 0, population: 5 });
  await press("New");
  await press("Keep editing");

  await press("Save");
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: /^RLE/ }).click(),
  ]);
  assert.match(await readFile(await download.path(), "utf8"), /\n2obo\$2o!/);
  await page.getByText("Downloading block.rle").waitFor();

  await press("New");
  await page.getByText("Has the download of your edits arrived?").waitFor();
  await press("Keep editing");

  await drag([5, 0], [5, 0]);
  await sees({ generation: 0, population: 6 });
  await press("New");
  await press("Discard them");
  await sees({ generation: 0, population: 0 });
});

scenario("a dropped file opens, and its comments stay text", ["--paused"], async ({ page, sees, dropFiles }) => {
  const drop = (text) => dropFiles({ "mine.rle": text });

  await drop("#N <i>name</i>\n#C <img src=x>\nx = 3, y = 1, rule = B36/S23\n3o!");
  await sees({ generation: 0, population: 3 });
  assert.deepEqual(await page.locator("#title, #comments").allTextContents(), ["<i>name</i>", "<img src=x>"]);
  assert.equal(await page.locator("#rule").inputValue(), "B36/S23");

  await drop("x = 3, y = 1\n3o%!");
  await page.getByText(/mine\.rle.*line 2/).waitFor();

  await drop("x = 9, y = 1, rule = B3/S23:P4,4\n9o!");
  await page.getByText("This file has a warning").waitFor();
});

scenario("the gallery is searched, and its pattern identified", ["--paused"], async ({ page, press }) => {
  await press("Gallery");
  await page.getByRole("heading", { name: "Other rules" }).waitFor();
  await page.getByLabel("Search the gallery").fill("lwss");
  await page.getByRole("button", { name: /^lightweight spaceship/ }).waitFor();
  await page.getByLabel("Search the gallery").fill("corderman acorn methuselah");
  await page.locator("#cards div button").click();
  await page.getByRole("heading", { name: "acorn" }).waitFor();
  await press("Identify");
  await page.locator("#identity").getByText("settles after 5,206 generations").waitFor();
});

scenario("the camera reaches 2^100 and comes back", ["gosper-gun", "--paused"], async (user) => {
  const { page, type, press, until, pixelOf } = user;
  const before = await pixelOf([5, 5]);
  await page.mouse.move(...before);
  await page.mouse.wheel(0, -240);
  await until("viewer.camera.zoom === 5");
  const zoomed = await pixelOf([5, 5]);
  assert.ok(Math.hypot(zoomed[0] - before[0], zoomed[1] - before[1]) < 2);

  await type("Generation", "2^110");
  await until("viewer.status.population.length > 30");
  await press("Fit the pattern");
  await until("!viewer.camera.goal && viewer.board.frame.scale > 95 && viewer.board.frame.samples.some(Boolean)");

  await press("Follow the pattern");
  await press("Reset");
  await until("!viewer.camera.goal && viewer.camera.zoom > 2");
  await user.seesColour([0, 4], LIGHT_LIVE);
});

scenario("input is answered while an endless step runs", ["random:500x500", "--rule", "B34/S34"], async (user) => {
  await user.type("Generation", "1e30");
  await user.page.getByText("going to").waitFor();
  await user.press("Zoom in");
  await user.press("Play or pause");
  await user.until("viewer.status.target === null");
});

scenario("on a phone everything fits, a tap draws and a pinch zooms", ["block", "--paused"], usePhone, PHONE);

async function usePhone({ page, press, pixelOf, sees, until }) {
  const isCutOff = (control, width) => control.checkVisibility() && control.getBoundingClientRect().right > width;
  for (const control of await page.locator("button, input, select").all()) {
    assert.equal(await control.evaluate(isCutOff, PHONE.viewport.width), false);
    const box = await control.boundingBox();
    assert.ok(!box || Math.min(box.width, box.height) >= 44, await control.evaluate((own) => own.outerHTML));
  }

  await press("Draw");
  await page.touchscreen.tap(...(await pixelOf([4, 4])));
  await sees({ generation: 0, population: 5 });

  const screen = await page.context().newCDPSession(page);
  const touch = (type, columns) =>
    screen.send("Input.dispatchTouchEvent", { type, touchPoints: columns.map((x, id) => ({ x, y: 300, id })) });
  await touch("touchStart", [160, 200]);
  await touch("touchMove", [140, 220]);
  await touch("touchEnd", []);
  await until("Math.abs(viewer.camera.zoom - 5) < 0.01");
  await sees({ generation: 0, population: 5 });
}

scenario("a fast ship is followed at the user's zoom", ["lwss", "--paused"], async ({ page, press, until }) => {
  await press("Follow the pattern");
  await press("Zoom in");
  await page.getByLabel("Speed").fill("14");
  await press("Play or pause");
  await until("viewer.status.generation > 20000 && viewer.camera.zoom > 4.99");
  const isAlwaysInView = async () => {
    const { camera, board } = window.viewer;
    for (let frames = 0; frames < 30; frames++) {
      await new Promise(requestAnimationFrame);
      if (!camera.shows(window.viewer.status.bounds) || !board.frame.samples.includes(1)) return false;
    }
    return true;
  };
  assert.ok(await page.evaluate(isAlwaysInView));

  await press("Follow the pattern");
  await press("Reset");
  await until("viewer.status.generation === '0' && !viewer.camera.goal && viewer.camera.shows(viewer.status.bounds)");
});

scenario("the graph leaves open what was not shown", ["r-pentomino", "--paused"], async ({ page, type, sees }) => {
  await sees({ generation: 0, population: 5 });
  await type("Generation", "1103");
  await sees({ generation: "1,103", population: 116 });
  const paintedShare = (canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return data.filter((_, index) => index % 4 === 3 && data[index] > 0).length / canvas.width;
  };
  assert.ok((await page.locator("#graph").evaluate(paintedShare)) < 0.5);
});

scenario("cells leave trails, and a selection goes back in time", ["3o!", "--paused"], async (user) => {
  await user.seesColour([0, 0], LIGHT_LIVE);
  await user.press("Step");
  await user.seesColour([0, 0], LIGHT_TRAIL);
  await user.press("Colours by age");
  await user.seesColour([0, 0], LIGHT_DEAD);

  await user.page.keyboard.press("Control+A");
  await user.press("Find a predecessor");
  await user.page.getByText("become the selection").waitFor();
  await user.press("Step");
  await user.seesBounds([1, -1, 1, 3]);
});

for (const rule of ["B2/S34H", "R1,C2,S3-5,B4,NL"]) {
  scenario(`the cell under the pointer is drawn in ${rule}`, ["o!", "--rule", rule, "--paused"], async (user) => {
    await user.press("Draw");
    for (const cell of [
      [5, 3],
      [6, 3],
    ]) {
      await user.drag(cell, cell);
      await user.seesBounds([0, 0, cell[0] + 1, 4]);
      await user.seesColour(cell, LIGHT_LIVE);
    }
  });
}

scenario("a link opens, and Share gives one that opens the same", ["--paused"], async ({ page, press, sees, host }) => {
  await page.evaluate(() => (location.hash = "pattern=bo$2bo$3o!&rule=B36/S23:T20+1,20&generation=8&paused"));
  await sees({ generation: 8, population: 5 });
  await press("Share");
  await page.getByText("The link is copied").waitFor();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  await page.keyboard.press("Escape");
  await press("New");
  await sees({ generation: 0, population: 0 });

  await page.goto("about:blank");
  assert.doesNotMatch(link, /[0-9a-f]{32}/, "it gives the secret away");
  await page.goto(`${new URL(link, host.address)}&compact`);
  await sees({ generation: 8, population: 5 });
  assert.equal(await page.locator("#rule").inputValue(), "B36/S23:T20+1,20");
  assert.equal(await page.locator("header").isVisible(), false);

  await page.goto("about:blank");
  await page.goto(`${host.address}#pattern=block&rule=<img src=x>`);
  await page.getByRole("status").getByText("<img src=x>").waitFor();
});

scenario("edits survive a reload", ["block", "--paused"], async ({ page, press, drag, sees, until }) => {
  await press("Draw");
  await drag([3, 0], [5, 0]);
  await sees({ generation: 0, population: 7 });
  await until("viewer.send('pause')");
  await page.reload();
  await expose(page);
  await sees({ generation: 0, population: 7 });
  await page.getByRole("heading", { name: "block (edited)" }).waitFor();
});

scenario("it needs no network once it is loaded", ["acorn", "--paused"], useOffline, { only: "site" });

async function useOffline({ page, press, type, sees, host }) {
  await page.waitForLoadState("networkidle");
  host.stop();
  await type("Generation", "2^60");
  await sees({ generation: "1.152e18", population: 633 });
  await press("Gallery");
  await page.getByRole("button", { name: /^WireWorld clock/ }).click();
  await page.getByRole("heading", { name: "WireWorld clock" }).waitFor();
}

const folder = await mkdtemp(join(tmpdir(), "glidr-"));
scenario("a failed save is rescued, and a new program is followed", ["block", "--paused"], useTwoPrograms, {
  only: "program",
  cwd: folder,
});

async function useTwoPrograms({ page, press, drag, sees, until, host }) {
  await press("Draw");
  await drag([3, 0], [5, 0]);
  await sees({ generation: 0, population: 7 });
  await page.evaluate(() => {
    window.showSaveFilePicker = async () => ({ createWritable: () => Promise.reject(new Error("The disk is full.")) });
  });
  await press("Save");
  await page.getByRole("button", { name: /^RLE/ }).click();
  await page.getByText("The disk is full.").waitFor();
  await host.stop("SIGTERM");
  assert.deepEqual(await readdir(folder), ["glidr-saved.mc"]);

  const second = await startProgram(["acorn", "--port", new URL(host.address).port]);
  try {
    await page.getByRole("heading", { name: "acorn" }).waitFor();
    await page
      .getByRole("status")
      .getByText(/started again.*your edits/)
      .waitFor();
    await until("viewer.status.generation > 5");
  } finally {
    await second.stop();
  }
}

scenario("a paused pattern is panned over a few wide frames", ["2o$2o998$2o$2o!", "--paused"], async (user) => {
  const { page, until } = user;
  await until("viewer.board.frame && viewer.camera.zoom < 0");
  await page.evaluate(() => {
    const { framing, camera } = window.viewer;
    framing.steer(camera.middle, camera.middle, 2 - camera.zoom, 0);
  });
  await until("viewer.board.frame.scale === 0 && viewer.board.frame.height < 300");
  const frames = await page.evaluate(async () => {
    const { framing, board } = window.viewer;
    const seen = new Set();
    for (let step = 0; step < 100; step++) {
      framing.steer([0, 0], [0, 20], 0, 0);
      await new Promise(requestAnimationFrame);
      seen.add(board.frame);
    }
    return seen.size;
  });
  assert.ok(frames < 25, `${frames} frames`);
  await user.seesColour([0, 0], LIGHT_LIVE);
});
