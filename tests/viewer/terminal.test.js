// The terminal viewer, in a tmux of its own.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { eventually, GLIDR } from "./harness.js";

/** Runs the viewer with its process id in the file `pid`, and then says whether the terminal's settings are back. */
function viewerScript(input) {
  return `
    before=$(stty -g)
    sh -c 'echo $$ > pid; exec "$0" view --terminal --paused ${input}' '${GLIDR}'
    status=$?
    [ $before = $(stty -g) ] && echo restored $status
    sleep 60`;
}

/** What a terminal sends for a press and a release of the left button. */
function click(column, row) {
  return `\x1b[<0;${column};${row}M\x1b[<0;${column};${row}m`;
}

/** A tmux server whose socket and working folder are in `folder`. */
function terminalIn(folder) {
  function tmux(...words) {
    return execFileSync("tmux", ["-u", "-S", join(folder, "socket"), ...words], { cwd: folder, encoding: "utf8" });
  }

  function sees(pattern) {
    const screen = () => tmux("capture-pane", "-p");
    return eventually(
      () => pattern.test(screen()),
      () => `${pattern} is not in:\n${screen()}`,
    );
  }

  function finds(name) {
    return eventually(
      () => existsSync(join(folder, name)),
      () => `there is no ${name}`,
    );
  }

  const keys = (...names) => tmux("send-keys", ...names);
  const read = (name) => readFileSync(join(folder, name), "utf8");
  return { tmux, sees, finds, keys, read };
}

/** A test with a viewer of its own. It also fails unless the screen, the mouse and the cursor are given back. */
function scenario(name, input, steps) {
  test(name, async () => {
    const folder = mkdtempSync(join(tmpdir(), "glidr-"));
    const terminal = terminalIn(folder);
    terminal.tmux("new-session", "-d", "-x", "90", "-y", "24", "sh", "-c", viewerScript(input));
    try {
      await terminal.sees(/gen 0 /);
      await steps(terminal);
      const modes = "alternate=#{alternate_on} mouse=#{mouse_any_flag} cursor=#{cursor_flag}";
      assert.equal(terminal.tmux("display", "-p", modes), "alternate=0 mouse=0 cursor=1\n");
    } finally {
      terminal.tmux("kill-server");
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

scenario("it says when the pattern has left the screen", "glider", async ({ sees, keys }) => {
  keys("g", "400", "Enter");
  await sees(/out of sight/);
  keys("f");
  await sees(/space play/);
  keys("q");
  await sees(/restored 0/);
});

scenario("keys and the mouse toggle cells, and quitting asks first", "block", async ({ sees, keys, read }) => {
  keys("Right", "Enter");
  await sees(/pop 5 /);
  keys("-l", click(41, 11));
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

scenario("a terminal that goes away ends the viewer and keeps the edits", "block", async (terminal) => {
  const { tmux, sees, keys, finds } = terminal;
  keys("x");
  await sees(/pop 3 /);
  tmux("new-window", "sleep 60", ";", "kill-window", "-a");
  await finds("glidr-saved.mc");
});
