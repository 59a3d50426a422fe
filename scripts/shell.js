// What every script needs: the project's folders, and a way to run a program. They run before any npm package is there.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";

export const root = resolve(import.meta.dirname, "..");
export const targetFolder = resolve(root, process.env.CARGO_TARGET_DIR ?? "target");
/** Programs that take minutes to install are kept here, so that all clones share them. */
export const cache = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "stairwell");
export const exe = process.platform === "win32" ? ".exe" : "";

/** @typedef {import("node:child_process").SpawnSyncOptions} RunOptions */

/**
 * Runs a program in the project's root, and says whether it succeeded.
 * @param {string[]} command
 * @param {RunOptions} [options]
 */
export function attempt([program = "", ...args], options = {}) {
  console.error(`$ ${[program, ...args].join(" ")}`);
  // On Windows, npm and npx are batch files.
  const shell = process.platform === "win32" && /^np[mx]$/.test(program);
  // All goes to standard error, so that `npm pack` prints only the tarball's name.
  const { status, error } = spawnSync(program, args, { cwd: root, stdio: [0, 2, 2], shell, ...options });
  if (error) console.error(error.message);
  return status === 0;
}

/**
 * @param {string[]} command
 * @param {RunOptions} [options]
 */
export function run(command, options) {
  if (!attempt(command, options)) fail(`\`${command.join(" ")}\` failed`);
}

/**
 * The standard output of a program; empty if it cannot be run.
 * @param {string[]} command
 */
export function outputOf([program = "", ...args]) {
  return spawnSync(program, args, { cwd: root, encoding: "utf8" }).stdout?.trim() ?? "";
}

/**
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  console.error(`error: ${message}`);
  process.exit(1);
}

/** @param {string} program */
export function which(program) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return folders.map((folder) => resolve(folder, program + exe)).find(existsSync);
}

/** @param {string} folder */
export function prependToPath(folder) {
  process.env.PATH = folder + delimiter + process.env.PATH;
}

/**
 * Installs packages of conda-forge into a folder of their own, if this machine has micromamba.
 * @param {string} folder
 * @param {string[]} packages
 */
export function installFromConda(folder, packages) {
  const create = ["micromamba", "create", "-y", "-q", "-p", folder, "-c", "conda-forge", ...packages];
  return which("micromamba") !== undefined && attempt(create);
}
