// What a person does with the page, and what they see on it. Cells are arrays of x and y.

import { eventually } from "./harness.js";

export function userOf(page) {
  function press(label) {
    return page.getByRole("button", { name: label, exact: true }).click();
  }

  async function type(label, text) {
    await page.getByLabel(label, { exact: true }).fill(text);
    await page.keyboard.press("Enter");
  }

  /** The pixel of the window that is in the middle of a cell. */
  function pixelOf(cell) {
    return page.evaluate(([x, y]) => {
      const { camera, board } = window.viewer;
      const { left, top } = board.canvas.getBoundingClientRect();
      const halfCell = 2 ** camera.zoom / 2;
      const [across, down] = [x, y].map(
        (cell, axis) => camera.pixelOf(BigInt(cell), axis) + halfCell - camera.middle[axis],
      );
      const { lattice, middle } = camera;
      return [left + middle[0] + lattice.across * across + lattice.skew * down, top + middle[1] + lattice.down * down];
    }, cell);
  }

  async function drag(fromCell, toCell) {
    await page.mouse.move(...(await pixelOf(fromCell)));
    await page.mouse.down();
    await page.mouse.move(...(await pixelOf(toCell)), { steps: 3 });
    await page.mouse.up();
  }

  /** Waits for an expression to be true in the page. */
  function until(expression) {
    return eventually(
      () => page.evaluate(expression),
      () => `never came true: ${expression}`,
    );
  }

  function sees({ generation, population }) {
    const areShown = (wanted) =>
      document.querySelector("#generation").value === wanted.generation &&
      document.querySelector("#population").textContent === wanted.population;
    return page.waitForFunction(areShown, { generation: String(generation), population: String(population) });
  }

  function seesBounds(rectangle) {
    return page.waitForFunction((wanted) => String(window.viewer.status.bounds) === wanted, rectangle.join());
  }

  async function seesColour(cell, colour) {
    const isPainted = ({ x, y, wanted }) => {
      const { canvas } = window.viewer.board;
      const { left, top } = canvas.getBoundingClientRect();
      const { data } = canvas.getContext("2d").getImageData(x - left, y - top, 1, 1);
      return data.slice(0, 3).join() === wanted;
    };
    const [x, y] = await pixelOf(cell);
    await page.waitForFunction(isPainted, { x, y, wanted: colour.join() });
  }

  /** From their names and their texts. */
  function dropFiles(files) {
    return page.evaluate((files) => {
      const dataTransfer = new DataTransfer();
      for (const [name, text] of Object.entries(files)) dataTransfer.items.add(new File([text], name));
      window.dispatchEvent(new DragEvent("drop", { dataTransfer }));
    }, files);
  }

  function hears(text) {
    return page.getByRole("status").getByText(text).waitFor();
  }

  return { dropFiles, hears, page, press, type, pixelOf, drag, until, sees, seesBounds, seesColour };
}
