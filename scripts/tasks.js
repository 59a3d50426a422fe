// What the npm scripts do: `node scripts/tasks.js TASK [ARGUMENTS]`. Each installs what it needs first.
import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { buildAll, buildWasm, buildWasmForBrowsers } from "./builds.js";
import { attempt, fail, root, run } from "./shell.js";
import { WASM, needPackages, needWasmTarget } from "./toolchain.js";
import { needTools, toolFolder } from "./tools.js";

/** @param {string[]} args */
function start(args) {
  needPackages();
  buildWasmForBrowsers();
  attempt(["npx", "vite", ...args], { stdio: "inherit" });
}

/** npm runs this before it packs, and before it installs from git. It also does after `npm install` in a clone. */
function prepare() {
  const { npm_command: command = "", INIT_CWD: started = root } = process.env;
  const inClone = ["install", "ci"].includes(command) && realpathSync(started) === realpathSync(root);
  // npm 10 runs it for `npm pack` even when told not to.
  if (!inClone && process.env.npm_config_ignore_scripts !== "true") buildAll();
}

/** The tests of the boundary run in Chromium where it is installed, and in Node otherwise. */
function wasmTests() {
  const driver = join(toolFolder, "chromedriver");
  const browser = existsSync(driver) ? { CHROMEDRIVER: driver, WASM_BINDGEN_USE_BROWSER: "1" } : {};
  const patience = { WASM_BINDGEN_TEST_TIMEOUT: "120", WASM_BINDGEN_TEST_DRIVER_TIMEOUT: "60" };
  const env = { ...process.env, WASM_BINDGEN_TEST_WEBDRIVER_JSON: "tests/webdriver.json", ...patience, ...browser };
  return attempt(
    ["cargo", "test", "--target", WASM, "--features", "wasm", "--bin", "stairwell-page", "--bin", "stairwell-names"],
    { env },
  );
}

/** Every suite runs, whatever became of those before it. */
function test() {
  const skipped = needTools();
  buildAll();
  const suites = {
    "the Rust and file tests": () => attempt(["cargo", "test", "--no-fail-fast", "--", "--quiet"]),
    "the wasm tests": wasmTests,
    "the package and browser tests": () => attempt(["npx", "playwright", "test"]),
  };
  const failed = Object.entries(suites).flatMap(([name, passes]) => (passes() ? [] : [name]));
  if (skipped.length > 0) console.error(`\n${skipped.join("\n")}`);
  if (failed.length > 0) fail(`${failed.join(" and ")} failed`);
}

function lint() {
  needPackages();
  needWasmTarget();
  run(["cargo", "fmt", "--check"]);
  run(["cargo", "clippy", "--all-targets", "--", "-D", "warnings"]);
  run(["cargo", "clippy", "--target", WASM, "--features", "wasm", "--bins", "--", "-D", "warnings"]);
  run(["npx", "eslint", "--max-warnings", "0", "."]);
  run(["npx", "prettier", "--check", "--log-level", "warn", "www", "scripts", "tests/**/*.ts", "*.{js,ts}"]);
}

/** The types of the wasm's exports are generated, so it is built first. */
function typecheck() {
  needPackages();
  buildWasm();
  run(["npx", "tsc"]);
}

/** @type {Record<string, (args: string[]) => void>} */
const TASKS = { start, build: buildAll, wasm: buildWasmForBrowsers, prepare, test, lint, typecheck };

const [name = "", ...args] = process.argv.slice(2);
(TASKS[name] ?? fail(`the tasks are ${Object.keys(TASKS).join(", ")}`))(args);
