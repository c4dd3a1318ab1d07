// The browser viewer, used as a person uses it.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, test } from "node:test";
import { launch, view } from "./harness.js";

const browser = await launch();
after(() => browser.close());

function scenario(name, words, steps, options) {
  test(name, async () => {
    const { page, problems, close } = await view(browser, words, options);
    const user = {
      page,
      press: (label) => page.getByRole("button", { name: label, exact: true }).click(),
      type: async (label, text) => {
        await page.getByLabel(label, { exact: true }).fill(text);
        await page.keyboard.press("Enter");
      },
      until: async (condition) => {
        for (let tries = 0; !(await page.evaluate(condition)); tries++) {
          assert.ok(tries < 1000, `never came true: ${condition}`);
          await page.waitForTimeout(20);
        }
      },
      sees: (generation, population) =>
        page.waitForFunction(
          (wanted) =>
            `${document.querySelector("#generation").value} ${document.querySelector("#population").textContent}` ===
            wanted,
          `${generation} ${population}`,
        ),
      bounds: (wanted) => page.waitForFunction((wanted) => `${window.viewer.status.bounds}` === wanted, wanted.join()),
      pixel: (cell) =>
        page.evaluate((cell) => {
          const { camera, board } = window.viewer;
          const { x, y } = board.canvas.getBoundingClientRect();
          return cell.map((at, axis) => camera.pixelOf(BigInt(at), axis) + 2 ** camera.zoom / 2 + [x, y][axis]);
        }, cell),
      drag: async (from, to) => {
        await page.mouse.move(...(await user.pixel(from)));
        await page.mouse.down();
        await page.mouse.move(...(await user.pixel(to)), { steps: 3 });
        await page.mouse.up();
      },
      painted: async (cell, colour) =>
        page.waitForFunction(
          ([[x, y], colour]) => {
            const { canvas } = window.viewer.board;
            return (
              `${canvas
                .getContext("2d")
                .getImageData(x, y - canvas.getBoundingClientRect().y, 1, 1)
                .data.slice(0, 3)}` === colour
            );
          },
          [await user.pixel(cell), colour],
        ),
    };
    try {
      await steps(user);
      assert.deepEqual(problems, []);
    } finally {
      await close();
    }
  });
}

scenario("something is alive at once, and every control has a name", [], async ({ page, until }) => {
  await until("viewer.status.generation > 5");
  const unnamed = (controls) =>
    controls.filter((c) => !(c.ariaLabel || c.labels.length || c.textContent.trim())).length;
  assert.equal(await page.locator("button, input, textarea").evaluateAll(unnamed), 0);
  await page.keyboard.press("?");
  await page.getByRole("dialog").getByText("Step back").waitFor();
});

scenario("time runs both ways", ["r-pentomino", "--paused"], async ({ page, press, type, sees, until }) => {
  await press("Step");
  await sees(1, 6);
  await type("Generation", "1103");
  await sees("1,103", 116);
  await press("Step back");
  await sees("1,102", 118);
  await page.getByLabel("Timeline").fill("2");
  await sees(2, 7);
  await press("Reset");
  await sees(0, 5);
  await page.getByLabel("Speed").fill("18");
  await press("Play or pause");
  await until("viewer.status.generation > 1e5");
  await page.getByText("peak seen").waitFor();
});

scenario("cells are painted in the theme's colours", ["glider", "--paused"], async ({ press, painted }) => {
  await painted([1, 0], "23,37,63");
  await painted([0, 0], "251,250,247");
  await press("Light or dark");
  await painted([1, 0], "153,246,228");
});

scenario("drawing, erasing and undoing", ["block", "--paused"], async ({ press, drag, sees }) => {
  await press("Draw");
  await drag([-5, 4], [4, 4]);
  await sees(0, 14);
  await press("Erase");
  await drag([0, 0], [0, 4]);
  await sees(0, 11);
  await press("Undo");
  await sees(0, 14);
  await press("Undo");
  await sees(0, 4);
  await press("Redo");
  await sees(0, 14);
});

scenario("any state is drawn, in the rule's own colours", ["block", "--paused"], async (user) => {
  await user.type("Rule", "wireworld");
  await user.page.getByLabel("State to draw").fill("3");
  await user.press("Draw");
  await user.drag([3, 0], [5, 0]);
  await user.painted([4, 0], "200,110,30");
  await user.type("Rule", "B39/S23");
  await user.page.getByRole("status").getByText("B39/S23").waitFor();
});

scenario("a selection is moved, turned, cut, pasted and filled", ["3o!", "--paused"], async (user) => {
  const { page, press, drag, bounds, sees, until } = user;
  await press("Select");
  await drag([0, -1], [2, 1]);
  await until("`${viewer.status.selection}` === '0,-1,3,3'");
  await drag([1, 0], [6, 2]);
  await bounds([5, 2, 3, 1]);
  await press("Rotate");
  await bounds([6, 1, 1, 3]);
  await press("Cut");
  await sees(0, 0);
  assert.match(await page.evaluate(() => navigator.clipboard.readText()), /o\$o\$o!/);
  await page.evaluate(() => navigator.clipboard.writeText("xq4_6frc"));
  await page.keyboard.press("Control+V");
  await sees(0, 12);
  await drag([-15, -15], [14, 14]);
  await press("Fill at random");
  await until("viewer.status.population > 200");
});

scenario("edits are saved, or lost only by consent", ["block", "--paused"], async ({ page, press, drag, sees }) => {
  await press("Draw");
  await drag([3, 0], [3, 0]);
  await sees(0, 5);
  await press("New");
  await press("Keep editing");
  await press("Save");
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: /^RLE/ }).click(),
  ]);
  assert.match(await readFile(await download.path(), "utf8"), /\n2obo\$2o!/);
  await page.getByText("Saved block.rle").waitFor();
  await drag([5, 0], [5, 0]);
  await sees(0, 6);
  await press("New");
  await press("Discard them");
  await sees(0, 0);
});

scenario("a dropped file opens, and its comments stay text", ["--paused"], async ({ page, sees }) => {
  const drop = (text) =>
    page.evaluate((text) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], "mine.rle"));
      window.dispatchEvent(new DragEvent("drop", { dataTransfer }));
    }, text);
  await drop("#N <i>name</i>\n#C <img src=x>\nx = 3, y = 1, rule = B36/S23\n3o!");
  await sees(0, 3);
  assert.deepEqual(await page.locator("#title, #comments").allTextContents(), ["<i>name</i>", "<img src=x>"]);
  assert.equal(await page.locator("#rule").inputValue(), "B36/S23");
  await drop("x = 3, y = 1\n3o%!");
  await page.getByText(/mine\.rle.*line 2/).waitFor();
});

scenario("the gallery is searched, and its pattern identified", ["--paused"], async ({ page, press }) => {
  await press("Gallery");
  await page.getByLabel("Search the gallery").fill("corderman acorn");
  await page.locator("#cards button").click();
  await page.getByRole("heading", { name: "acorn" }).waitFor();
  await press("Identify");
  await page.locator("#identity").getByText("settles after 5,206 generations").waitFor();
});

scenario("the camera reaches 2^100 and comes back", ["gosper-gun", "--paused"], async (user) => {
  const { page, type, press, until, pixel } = user;
  const before = await pixel([5, 5]);
  await page.mouse.move(...before);
  await page.mouse.wheel(0, -240);
  await until("viewer.camera.zoom === 5");
  assert.ok(Math.hypot(...(await pixel([5, 5])).map((at, axis) => at - before[axis])) < 2);
  await type("Generation", "2^110");
  await until("viewer.status.population.length > 30");
  await press("Fit the pattern");
  await until("!viewer.camera.goal && viewer.board.frame.scale > 95 && viewer.board.frame.samples.some(Boolean)");
  await press("Follow the pattern");
  await press("Reset");
  await until("!viewer.camera.goal && viewer.camera.zoom > 2");
  await user.painted([0, 4], "23,37,63");
});

scenario("input is answered while an endless step runs", ["random:500x500", "--rule", "B34/S34"], async (user) => {
  await user.type("Generation", "1e30");
  await user.page.getByText("going to").waitFor();
  await user.press("Zoom in");
  await user.press("Play or pause");
  await user.until("viewer.status.target === null");
});

const phone = { viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true };
const onPhone = async ({ page, press, pixel, sees, until }) => {
  const isCutOff = (control) => control.checkVisibility() && control.getBoundingClientRect().right > 360;
  for (const control of await page.locator("button, input").all()) assert.ok(!(await control.evaluate(isCutOff)));
  await press("Draw");
  await page.touchscreen.tap(...(await pixel([4, 4])));
  await sees(0, 5);
  const screen = await page.context().newCDPSession(page);
  const touch = (type, xs) =>
    screen.send("Input.dispatchTouchEvent", { type, touchPoints: xs.map((x, id) => ({ x, y: 300, id })) });
  await touch("touchStart", [160, 200]);
  await touch("touchMove", [140, 220]);
  await touch("touchEnd", []);
  await until("Math.abs(viewer.camera.zoom - 5) < 0.01");
  await sees(0, 5);
};
scenario("on a phone everything fits, a tap draws and a pinch zooms", ["block", "--paused"], onPhone, phone);
