// CPU time and peak memory of one compile, natively or in wasm.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** @typedef {{ seconds: number, megabytes: number }} Cost */

export const scratch = mkdtempSync(join(tmpdir(), "stairwell-benchmark-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

/** Bash reports CPU time to the millisecond, and GNU time reports memory. */
const TIMED = `TIMEFORMAT="%3U %3S"; time env time -f %M -o "$0" "$@" 2>"$0.log"`;
const MOST_RUNS = 5;
/** A slow compile varies little, so it is not repeated past this. */
const ENOUGH_SECONDS = 5;
const LIMIT_SECONDS = 300;

/**
 * The least cost of a few runs; nothing if the program fails.
 * @param {string[]} command
 * @returns {Cost | undefined}
 */
export function measure(command) {
  const report = join(scratch, "memory");
  const best = { seconds: Infinity, megabytes: Infinity };
  for (let runs = 0, spent = 0; runs < MOST_RUNS && spent < ENOUGH_SECONDS; runs += 1) {
    const limited = ["timeout", String(LIMIT_SECONDS), ...command];
    const { status, stderr } = spawnSync("bash", ["-c", TIMED, report, ...limited], { encoding: "utf8" });
    if (status !== 0) {
      console.error(`${command.join(" ")} failed: ${readFileSync(`${report}.log`, "utf8").split("\n")[0]}`);
      return undefined;
    }
    const seconds = stderr.split(" ").reduce((sum, part) => sum + parseFloat(part.replace(",", ".")), 0);
    best.seconds = Math.min(best.seconds, seconds);
    best.megabytes = Math.min(best.megabytes, Number(readFileSync(report, "utf8")) / 1024);
    spent += seconds;
  }
  return best;
}

/**
 * In a Node process of its own, because wasm memory never shrinks.
 * @param {"lib/node" | "lib"} build
 * @param {"compile" | "trace"} action
 * @param {string} file
 * @param {object} options
 * @returns {(Cost & { firstSeconds: number }) | undefined}
 */
export function measureWasm(build, action, file, options) {
  const args = [join(import.meta.dirname, "in-wasm.js"), build, action, file, JSON.stringify(options)];
  const { status, stdout } = spawnSync(process.execPath, args, { encoding: "utf8", stdio: ["ignore", "pipe", 2] });
  return status === 0 ? JSON.parse(stdout) : undefined;
}

/**
 * @param {number | undefined} top
 * @param {number | undefined} bottom
 */
export function ratio(top, bottom) {
  return top && bottom ? `${(top / bottom).toFixed(top < 10 * bottom ? 2 : 1)}x` : "-";
}

/** @param {Cost | undefined} cost */
export function show(cost) {
  return cost ? `${cost.seconds.toFixed(3)} s, ${cost.megabytes.toFixed(0)} MB` : "fails";
}

/** @param {string[]} cells */
export function printRow(cells) {
  console.log(`| ${cells.join(" | ")} |`);
}

/**
 * @param {string} title
 * @param {string[]} columns
 */
export function printHeading(title, columns) {
  console.log(`\n${title}\n`);
  printRow(columns);
  printRow(columns.map(() => "---"));
}
