// Times `compile` or `trace` of the built package on one file, and prints the cost as JSON.
import { readFileSync } from "node:fs";

const RUNS = 4;

const [build = "", action = "", file = "", options = "{}"] = process.argv.slice(2);
const built = (/** @type {string} */ path) => import(new URL(`../../${build}/${path}`, import.meta.url).href);
const stairwell = await built("index.js");
await stairwell.targets();
const { memory } = await (await built("generated/stairwell.js")).default();

const text = readFileSync(file, "utf8");
const times = [];
let megabytes = 0;
for (let run = 0; run < RUNS; run += 1) {
  const started = performance.now();
  const result = await stairwell[action](text, JSON.parse(options));
  times.push((performance.now() - started) / 1000);
  megabytes ||= memory.buffer.byteLength / 2 ** 20;
  result.dispose?.();
}
console.log(JSON.stringify({ seconds: Math.min(...times), firstSeconds: times[0], megabytes }));
