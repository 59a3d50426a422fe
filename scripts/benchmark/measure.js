// CPU time and peak memory of one compile, natively or in wasm.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** @typedef {{ seconds: number, megabytes: number }} Cost */

export const scratch = mkdtempSync(join(tmpdir(), "stairwell-benchmark-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

/** Bash reports CPU time to the millisecond. GNU time, for memory, and timeout stay outside it: they take a few. */
const TIMED = `TIMEFORMAT="%3U %3S"; time "$@" 2>"$0.log"`;
const MOST_ROUNDS = 15;
/** No round starts after this much CPU time. */
const ENOUGH_SECONDS = 30;
const LIMIT_SECONDS = 300;

/**
 * Nothing if the program fails.
 * @param {string[]} command
 * @returns {Cost | undefined}
 */
function measureOnce(command) {
  const report = join(scratch, "memory");
  const measured = ["time", "-f", "%M", "-o", report, "bash", "-c", TIMED, report, ...command];
  const { status, stderr } = spawnSync("timeout", [String(LIMIT_SECONDS), ...measured], { encoding: "utf8" });
  if (status !== 0) {
    console.error(`${command.join(" ")} failed: ${readFileSync(`${report}.log`, "utf8").split("\n")[0]}`);
    return undefined;
  }
  const seconds = stderr.split(" ").reduce((sum, part) => sum + parseFloat(part.replace(",", ".")), 0);
  return { seconds, megabytes: Number(readFileSync(report, "utf8")) / 1024 };
}

/**
 * The least cost of each command. They take turns, so that a slow spell of the machine meets them all.
 * @param {string[][]} commands
 * @returns {(Cost | undefined)[]}
 */
export function measure(commands) {
  const rounds = [commands.map(measureOnce)];
  const spent = () => rounds.flat().reduce((sum, cost) => sum + (cost?.seconds ?? 0), 0);
  while (rounds.length < MOST_ROUNDS && spent() < ENOUGH_SECONDS && rounds.flat().every(Boolean))
    rounds.push(commands.map(measureOnce));
  return commands.map((_, index) => {
    const costs = rounds.flatMap((round) => round[index] ?? []);
    const least = (/** @type {keyof Cost} */ key) => Math.min(...costs.map((cost) => cost[key]));
    return costs.length === rounds.length ? { seconds: least("seconds"), megabytes: least("megabytes") } : undefined;
  });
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
