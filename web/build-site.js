// `npm run build`: writes the static viewer to dist/. It needs Rust with the target wasm32-unknown-unknown.

import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

const TARGET = "wasm32-unknown-unknown";
const HERE = fileURLToPath(new URL(".", import.meta.url));
const ROOT = resolve(HERE, "..");
const DIST = join(ROOT, "dist");
const BUILD = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target");

const FLAGS = [
  "-C target-feature=+simd128",
  "--cfg glidr_host_clock",
  "-C link-arg=--compress-relocations",
  // HashLife takes up to 4 KiB for each level of its tree.
  `-C link-arg=-zstack-size=${3 << 20}`,
  // Code that is optimised for size would otherwise call even the smallest function of an iterator.
  "-C llvm-args=-inline-threshold=45",
];

execFileSync("cargo", ["build", "--locked", "--package", "glidr-wasm", "--profile", "site", "--target", TARGET], {
  cwd: ROOT,
  env: { ...process.env, RUSTFLAGS: [...FLAGS, process.env.RUSTFLAGS ?? ""].join(" ") },
  stdio: "inherit",
});

rmSync(DIST, { recursive: true, force: true });
const isServed = (path) => !path.endsWith(".d.ts");
for (const folder of ["page", "worker", "embed"])
  cpSync(join(HERE, folder), DIST, { recursive: true, filter: isServed });
cpSync(join(BUILD, TARGET, "site/glidr_wasm.wasm"), join(DIST, "glidr.wasm"));

const sizes = readdirSync(DIST).map((name) => gzipSync(readFileSync(join(DIST, name))).length);
console.log(`dist/ is ${Math.round(sizes.reduce((sum, size) => sum + size) / 1000)} kB with gzip.`);
