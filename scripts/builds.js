// The three things that are built: the wasm, the site in dist/ and the package in lib/.
import { chmodSync, cpSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root, run, targetFolder } from "./shell.js";
import { WASM, needPackages, needWasmBindgen, needWasmTarget } from "./toolchain.js";

const API = join(root, "www/api");
/** STAIRWELL_WASM=dev builds in a fraction of the time, for a larger and slower compiler. */
const quick = process.env.STAIRWELL_WASM === "dev";

/** A browser must download the compiler before it can use it, so there size counts for more than speed. */
const FOR_SIZE = [
  'profile.wasm.opt-level="z"',
  // A panic keeps its message, but loses its file and line. The command line still has them.
  `target.${WASM}.rustflags=["-Zlocation-detail=none"]`,
];

/** Left out are the passes that save bytes but cost more after gzip. Functions with like names have like code. */
const FOR_GZIP = [
  // A second round still finds over a kilobyte.
  "-Oz",
  "-Oz",
  ...["inlining-optimizing", "merge-similar-functions", "code-pushing", "rse"].map((pass) => `--skip-pass=${pass}`),
  "--reorder-functions-by-name",
];

/**
 * @param {string[]} programs
 * @param {string[]} settings
 */
function compile(programs, settings) {
  needPackages();
  needWasmTarget();
  needWasmBindgen();
  const profile = quick ? [] : ["--profile", "wasm", ...settings.flatMap((setting) => ["--config", setting])];
  // This lets stable Rust take the one -Z flag above. Both builds have it, so that they share their macros.
  const env = quick ? process.env : { ...process.env, RUSTC_BOOTSTRAP: "1" };
  const chosen = programs.flatMap((program) => ["--bin", program]);
  run(["cargo", "build", "--target", WASM, "--features", "wasm", ...profile, ...chosen], { env });
}

/**
 * Writes `name`.js, its types and its wasm, and returns the path of the wasm.
 * @param {string} program
 * @param {string} folder
 * @param {string} name
 * @param {string[]} flags
 */
function bind(program, folder, name, ...flags) {
  const built = join(targetFolder, WASM, quick ? "debug" : "wasm", `${program}.wasm`);
  const output = ["--target", "web", "--out-dir", folder, "--out-name", name, "--omit-default-module-path"];
  run(["wasm-bindgen", built, ...output, ...flags]);
  return join(folder, `${name}_bg.wasm`);
}

const RESTARTABLE = "--experimental-reset-state-function";
const NAMELESS = "--remove-name-section";

export function buildWasmForBrowsers() {
  const folder = join(API, "generated");
  compile(["stairwell-page", "stairwell-names"], FOR_SIZE);
  bind("stairwell-names", folder, "names", NAMELESS);
  const wasm = bind("stairwell-page", folder, "stairwell", RESTARTABLE);
  if (!quick) run(["npx", "wasm-opt", wasm, ...FOR_GZIP, "-o", wasm]);
}

export function buildWasm() {
  buildWasmForBrowsers();
  compile(["stairwell"], []);
  bind("stairwell", join(API, "node/generated"), "stairwell", RESTARTABLE, NAMELESS);
}

function buildSite() {
  run(["npx", "vite", "build", "--logLevel", "warn"]);
}

function buildPackage() {
  const folder = join(root, "lib");
  rmSync(folder, { recursive: true, force: true });
  run(["npx", "tsc", "--project", "tsconfig.package.json"]);
  // Node gets the same JavaScript, beside its own wasm.
  for (const name of readdirSync(folder))
    if (name.endsWith(".js")) cpSync(join(folder, name), join(folder, "node", name));
  const filter = (/** @type {string} */ path) => !/names[\w.]*$/.test(path);
  for (const path of ["generated", "node/generated"])
    cpSync(join(API, path), join(folder, path), { recursive: true, filter });
  chmodSync(join(folder, "node/command.js"), 0o755);
  run(["npx", "vite", "build", "--logLevel", "warn", "--config", "vite.element.config.ts"]);
  // Importing the element defines it, and exports nothing.
  writeFileSync(join(folder, "element.d.ts"), "export {};\n");
}

export function buildAll() {
  buildWasm();
  buildSite();
  buildPackage();
}
