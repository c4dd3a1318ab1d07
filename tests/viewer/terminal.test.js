// The terminal viewer, in a tmux of its own.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { GLIDR } from "./harness.js";

function scenario(name, input, steps) {
  test(name, async () => {
    const folder = mkdtempSync(join(tmpdir(), "glidr-"));
    const tmux = (...words) =>
      execFileSync("tmux", ["-u", "-S", join(folder, "socket"), ...words], { cwd: folder, encoding: "utf8" });
    const viewer = `sh -c 'echo $$ > pid; exec "$0" view --terminal --paused ${input}' '${GLIDR}'`;
    const script = `before=$(stty -g); ${viewer}; status=$?; [ $before = $(stty -g) ] && echo restored $status; sleep 60`;
    tmux("new-session", "-d", "-x", "90", "-y", "24", "sh", "-c", script);
    const sees = async (pattern) => {
      for (let tries = 0; tries < 400 && !pattern.test(tmux("capture-pane", "-p")); tries++) await setTimeout(25);
      assert.match(tmux("capture-pane", "-p"), pattern);
    };
    const read = (name) => readFileSync(join(folder, name), "utf8");
    try {
      await sees(/gen 0 /);
      await steps({
        tmux,
        sees,
        read,
        has: (name) => existsSync(join(folder, name)),
        keys: (...keys) => tmux("send-keys", ...keys),
      });
      assert.equal(tmux("display", "-p", "#{alternate_on}#{mouse_any_flag}#{cursor_flag}"), "001\n");
    } finally {
      tmux("kill-server");
      rmSync(folder, { recursive: true });
    }
  });
}

scenario("it steps, zooms to Braille and survives any size", "r-pentomino", async ({ tmux, sees, keys }) => {
  keys(".", ".", ".", ",");
  await sees(/gen 2 {2}pop 7 /);
  keys("g", "1103", "Enter");
  await sees(/pop 116 /);
  keys("f");
  await sees(/[\u2801-\u28ff][^]* 1:8 /);
  for (const side of ["1", "2", "5", "100"]) {
    tmux("resize-window", "-x", side, "-y", side);
    keys("f", "Left", "+", "-");
    await setTimeout(100);
  }
  keys("?");
  await sees(/follow it/);
  keys("q", "q");
  await sees(/restored 0/);
});

scenario("keys and the mouse toggle cells, and quitting asks first", "block", async ({ sees, keys, read }) => {
  keys("Right", "Enter");
  await sees(/pop 5 /);
  keys("-l", "\x1b[<0;41;11M\x1b[<0;41;11m");
  await sees(/pop 6 /);
  keys("q");
  await sees(/lose the unsaved edits/);
  keys("n", "n");
  await sees(/Start afresh and lose/);
  keys("n", "s", "mine.rle", "Enter");
  await sees(/Saved mine\.rle/);
  assert.match(read("mine.rle"), /\n3o\$b3o!/);
  keys("q");
  await sees(/restored 0/);
});

scenario("a signal restores the terminal and keeps the edits", "block", async ({ sees, keys, read }) => {
  keys("x");
  await sees(/pop 3 /);
  process.kill(Number(read("pid")), "SIGTERM");
  await sees(/unsaved edits are in glidr-saved\.mc[^]*restored 143/);
});

scenario(
  "a terminal that goes away ends the viewer and keeps the edits",
  "block",
  async ({ tmux, sees, keys, has }) => {
    keys("x");
    await sees(/pop 3 /);
    tmux("new-window", "sleep 60", ";", "kill-window", "-a");
    for (let tries = 0; tries < 400 && !has("glidr-saved.mc"); tries++) await setTimeout(25);
    assert.ok(has("glidr-saved.mc"));
  },
);
