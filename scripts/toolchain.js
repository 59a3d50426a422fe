// Installs what a build needs beyond Rust and Node, where it is missing.
import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { attempt, cache, exe, fail, installFromConda, outputOf, prependToPath, root, run, which } from "./shell.js";

export const WASM = "wasm32-unknown-unknown";
const CONDA_RUST = "1.96.0";
/** rustup can hang on a network that drops its requests. */
const RUSTUP_MILLISECONDS = 90_000;

export function needPackages() {
  const installed = statSync(join(root, "node_modules/.package-lock.json"), { throwIfNoEntry: false });
  const locked = statSync(join(root, "package-lock.json"), { throwIfNoEntry: false });
  if (installed && installed.mtimeMs >= (locked?.mtimeMs ?? 0)) return;
  // `npm pack --dry-run` and `npm install -g` pass their settings down, and neither is meant for this install.
  const plainly = ["--include=dev", "--dry-run=false", "--global=false", "--ignore-scripts"];
  run(["npm", "install", ...plainly, "--no-audit", "--no-fund"]);
}

function hasWasmTarget() {
  return existsSync(outputOf(["rustc", "--print", "target-libdir", "--target", WASM]));
}

/** Where rustup cannot add the target, a whole toolchain from conda-forge goes first on the PATH. */
export function needWasmTarget() {
  if (!which("cargo")) fail("Stairwell is built with Rust, which is not installed: see https://rustup.rs");
  if (hasWasmTarget()) return;
  const folder = join(cache, `rust-${CONDA_RUST}`);
  if (!existsSync(join(folder, "bin/cargo"))) {
    if (attempt(["rustup", "target", "add", WASM], { timeout: RUSTUP_MILLISECONDS })) return;
    installFromConda(folder, [`rust=${CONDA_RUST}`, `rust-std-${WASM}=${CONDA_RUST}`]);
  }
  prependToPath(join(folder, "bin"));
  if (!hasWasmTarget()) fail(`Rust's ${WASM} target could not be installed; try \`rustup target add ${WASM}\``);
}

/** Puts the wasm-bindgen programs of the very version in Cargo.toml on the PATH. */
export function needWasmBindgen() {
  const version = /^wasm-bindgen = "=(.+)"/m.exec(readFileSync(join(root, "Cargo.toml"), "utf8"))?.[1];
  if (outputOf(["wasm-bindgen", "--version"]) === `wasm-bindgen ${version}`) return;
  const folder = join(cache, `wasm-bindgen-${version}`);
  const programs = ["wasm-bindgen", "wasm-bindgen-test-runner"];
  if (!programs.every((program) => existsSync(join(folder, "bin", program + exe)))) {
    console.error("Building wasm-bindgen. This takes a few minutes, once.");
    // Unoptimised, it builds in half the time and still runs in seconds.
    const quickly = ["--debug", "--config", "profile.dev.debug=false", ...programs.flatMap((name) => ["--bin", name])];
    run(["cargo", "install", `wasm-bindgen-cli@${version}`, "--root", folder, ...quickly]);
  }
  prependToPath(join(folder, "bin"));
}
