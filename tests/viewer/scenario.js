// Tests that each have a viewer of their own.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launchBrowser, openViewer } from "./harness.js";
import { userOf } from "./user.js";

export const PHONE = { viewport: { width: 320, height: 700 }, hasTouch: true, isMobile: true };

export const browser = await launchBrowser();
after(() => browser.close());

/** A test with a viewer of its own, on each transport. It also fails if the page throws, or fetches from elsewhere. */
export function scenario(name, viewArguments, steps, { only, ...options } = {}) {
  for (const transport of only ? [only] : ["program", "site"]) {
    test(`${name} (${transport})`, async () => {
      const { page, problems, host, close } = await openViewer(browser, viewArguments, { transport, ...options });
      try {
        await steps({ ...userOf(page), host });
        assert.deepEqual(problems, []);
      } finally {
        await close();
      }
    });
  }
}
