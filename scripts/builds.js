// The three things that are built: the wasm, the site in dist/ and the package in lib/.
import { chmodSync, cpSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root, run, targetFolder } from "./shell.js";
import { WASM, needPackages, needWasmBindgen, needWasmTarget } from "./toolchain.js";

const GENERATED = join(root, "www/api/generated");
/** STAIRWELL_WASM=dev builds in a fraction of the time, for a larger and slower compiler. */
const profile = process.env.STAIRWELL_WASM ?? "wasm";

/** Each program of the crate, with the name of its JavaScript module and its flags for wasm-bindgen. */
const MODULES = {
  "stairwell-wasm": ["stairwell", "--experimental-reset-state-function"],
  stairwell: ["command"],
};

/** @param {(keyof typeof MODULES)[]} programs */
export function buildWasm(programs = ["stairwell-wasm", "stairwell"]) {
  needWasmTarget();
  needWasmBindgen();
  const chosen = programs.flatMap((program) => ["--bin", program]);
  run(["cargo", "build", "--target", WASM, "--profile", profile, "--features", "wasm", ...chosen]);
  for (const program of programs) {
    const [name = "", ...flags] = MODULES[program];
    const built = join(targetFolder, WASM, profile === "dev" ? "debug" : profile, `${program}.wasm`);
    const lean = ["--omit-default-module-path", "--remove-name-section", "--remove-producers-section"];
    run(["wasm-bindgen", built, "--target", "web", "--out-dir", GENERATED, "--out-name", name, ...lean, ...flags]);
  }
}

export function buildSite() {
  needPackages();
  run(["npx", "vite", "build", "--logLevel", "warn"]);
}

export function buildPackage() {
  needPackages();
  const folder = join(root, "lib");
  rmSync(folder, { recursive: true, force: true });
  run(["npx", "tsc", "--project", "tsconfig.package.json"]);
  cpSync(GENERATED, join(folder, "generated"), { recursive: true });
  chmodSync(join(folder, "command.js"), 0o755);
  run(["npx", "vite", "build", "--logLevel", "warn", "--config", "vite.element.config.ts"]);
  // Importing the element defines it, and exports nothing.
  writeFileSync(join(folder, "element.d.ts"), "export {};\n");
}

export function buildAll() {
  buildWasm();
  buildSite();
  buildPackage();
}
