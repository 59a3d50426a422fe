// Measures Stairwell against llc in the same run, and prints Markdown tables. docs/performance.md has the method.
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { buildAll } from "../builds.js";
import { fail, root, run, targetFolder, which } from "../shell.js";
import { measure, measureWasm, printHeading, printRow, ratio, scratch, show } from "./measure.js";
import { SHAPES } from "./shapes.js";

const USAGE = `Usage: npm run benchmark -- [FOLDER] [--only native,wasm,scaling,size] [--compiler PATH] [--no-build]
The files in FOLDER are named NAME.TARGET.ll, where TARGET is nvptx64, spirv64, hexagon or amdil.`;

/** @type {Record<string, { target: string, cpu?: string, features?: string, llcLacksIt?: boolean }>} */
const TARGETS = {
  nvptx64: { target: "nvptx64-nvidia-cuda", cpu: "sm_75", features: "+ptx75" },
  spirv64: { target: "spirv64-unknown-unknown" },
  hexagon: { target: "hexagon-unknown-linux-musl", cpu: "hexagonv67" },
  amdil: { target: "amdil-pc-amdopencl", cpu: "cypress", llcLacksIt: true },
};
const LLC = "llc-22";
/** Above 16,383 cases a SPIR-V switch is lowered in another way, which would blur the ratio. */
const [SMALL, LARGE] = [1600, 16000];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { only: { type: "string" }, compiler: { type: "string" }, "no-build": { type: "boolean" } },
});
const fromCaller = (/** @type {string} */ path) => resolve(process.env.INIT_CWD ?? ".", path);
const compiler = values.compiler ? fromCaller(values.compiler) : join(targetFolder, "release/stairwell");
const wanted = (/** @type {string} */ part) => values.only?.split(",").includes(part) ?? true;

/** @param {string} file */
function targetOf(file) {
  return TARGETS[basename(file).split(".").at(-2) ?? ""] ?? fail(`${file} names no target\n${USAGE}`);
}

/**
 * @param {string} program
 * @param {string} file
 */
function commandFor(program, file) {
  const { target, cpu, features } = targetOf(file);
  const chosen = [`--mtriple=${target}`, cpu && `--mcpu=${cpu}`, features && `--mattr=${features}`];
  return [program, "-O2", ...chosen.flatMap((flag) => flag ?? []), file, "-o", join(scratch, "output")];
}

/** @param {string} folder */
function againstLlc(folder) {
  if (!which(LLC)) fail(`${LLC} is not installed; it is in Debian's llvm-22`);
  const files = readdirSync(folder).flatMap((name) => (name.endsWith(".ll") ? [join(folder, name)] : []));
  const inputs = files.map((file) => {
    const programs = [...(wanted("native") ? [compiler] : []), ...(targetOf(file).llcLacksIt ? [] : [LLC])];
    const costs = measure(programs.map((program) => commandFor(program, file)));
    return { file, ours: costs[programs.indexOf(compiler)], llc: costs[programs.indexOf(LLC)] };
  });
  if (wanted("native")) {
    printHeading("Native, one thread", ["Input", "llc", "Stairwell", "Faster by", "Memory against llc's"]);
    for (const { file, ours, llc } of inputs) {
      const ratios = [ratio(llc?.seconds, ours?.seconds), ratio(ours?.megabytes, llc?.megabytes)];
      printRow([basename(file), llc ? show(llc) : "-", show(ours), ...ratios]);
    }
  }
  if (wanted("wasm")) {
    const more = ["Browsers' build", "Traced: time", "Traced: memory"];
    printHeading("Wasm in Node", ["Input", "Stairwell", "Faster than llc by", "On the first call", ...more]);
    for (const { file, llc } of inputs) {
      const { target, cpu, features } = targetOf(file);
      const plain = measureWasm("lib/node", "compile", file, { target, cpu, features });
      const small = measureWasm("lib", "compile", file, { target, cpu, features });
      const walk = measureWasm("lib/node", "trace", file, { target, cpu, features });
      const speed = [plain?.seconds, plain?.firstSeconds, small?.seconds].map((ours) => ratio(llc?.seconds, ours));
      const overhead = [ratio(walk?.seconds, plain?.seconds), ratio(walk?.megabytes, plain?.megabytes)];
      printRow([basename(file), show(plain), ...speed, ...overhead]);
    }
  }
}

function scaling() {
  printHeading(`Time and memory for ${LARGE} against ${SMALL}`, ["Ten times the", ...Object.keys(TARGETS)]);
  for (const [shape, generate] of Object.entries(SHAPES)) {
    const cells = Object.keys(TARGETS).map((target) => {
      const commands = [SMALL, LARGE].map((count) => {
        const file = join(scratch, `${count}.${target}.ll`);
        writeFileSync(file, generate(count));
        return commandFor(compiler, file);
      });
      const [small, large] = measure(commands);
      return `${ratio(large?.seconds, small?.seconds)}, ${ratio(large?.megabytes, small?.megabytes)}`;
    });
    printRow([shape, ...cells]);
  }
}

function size() {
  const site = join(root, "dist");
  const files = readdirSync(site, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const kilobytes = (/** @type {RegExp} */ names) => {
    const paths = files.filter(({ name }) => names.test(name)).map(({ parentPath, name }) => join(parentPath, name));
    const bytes = paths.reduce((sum, path) => sum + gzipSync(readFileSync(path), { level: 9 }).length, 0);
    return `${Math.round(bytes / 1000)} kB`;
  };
  printHeading("Download", ["Files", "Gzipped"]);
  printRow(["The wasm, with all targets", kilobytes(/^stairwell.*\.wasm$/)]);
  printRow(["The demanglers, loaded for mangled names", kilobytes(/^names.*\.wasm$/)]);
  printRow(["The whole site, of which the first screen loads a part", kilobytes(/./)]);
}

const [folder] = positionals;
if (!folder && (wanted("native") || wanted("wasm"))) fail(USAGE);
if (!which("time")) fail("GNU time is not installed; it is in Debian's package `time`");
if (!values["no-build"]) {
  if (!values.compiler && (wanted("native") || wanted("scaling"))) run(["cargo", "build", "--release"]);
  if (wanted("wasm") || wanted("size")) buildAll();
}
if (folder && (wanted("native") || wanted("wasm"))) againstLlc(fromCaller(folder));
if (wanted("scaling")) scaling();
if (wanted("size")) size();
