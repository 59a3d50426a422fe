// Finds or installs the outside tools that judge our output in tests, and links them into target/tools.
import { existsSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { attempt, cache, fail, installFromConda, root, which } from "./shell.js";

export const toolFolder = join(root, "target/tools");
const CONDA_FOLDER = join(cache, "tools");

/** @type {{ name: string, as?: string[], debian?: string, conda?: string }[]} */
const TOOLS = [
  { name: "chromium", as: ["chromium", "chromium-browser", "google-chrome"], debian: "chromium" },
  { name: "chromedriver", debian: "chromium-driver" },
  { name: "llvm-as", as: ["llvm-as-22"], debian: "llvm-22" },
  { name: "llvm-mc", as: ["llvm-mc-22"], debian: "llvm-22" },
  { name: "ld.lld", as: ["ld.lld-22"], debian: "lld-22" },
  { name: "qemu-hexagon", debian: "qemu-user" },
  { name: "ptxas", conda: "cuda-nvcc-tools=12.9" },
  { name: "spirv-val", conda: "spirv-tools" },
  { name: "spirv-as", conda: "spirv-tools" },
];

/** @param {(typeof TOOLS)[number]} tool */
function find({ name, as = [name] }) {
  const installed = join(CONDA_FOLDER, "bin", name);
  return existsSync(installed) ? installed : as.map(which).find(Boolean);
}

/**
 * @param {typeof TOOLS} tools
 * @param {"debian" | "conda"} source
 */
function packagesOf(tools, source) {
  return [...new Set(tools.flatMap((tool) => tool[source] ?? []))];
}

function install() {
  const missing = TOOLS.filter((tool) => !find(tool));
  const debian = packagesOf(missing, "debian");
  if (debian.length > 0 && which("apt-get") && process.getuid?.() === 0) {
    const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
    attempt(["apt-get", "update", "-qq"]);
    // One at a time, so that a package which this release of Debian lacks does not hold up the rest.
    for (const name of debian) attempt(["apt-get", "install", "-y", "-qq", name], { env });
  }
  if (packagesOf(missing, "conda").length > 0) installFromConda(CONDA_FOLDER, packagesOf(TOOLS, "conda"));
}

/** Returns a line of advice for each tool that is still missing. Under CI=true that is an error. */
export function needTools() {
  install();
  rmSync(toolFolder, { recursive: true, force: true });
  mkdirSync(toolFolder, { recursive: true });
  const advice = [];
  for (const tool of TOOLS) {
    const path = find(tool);
    const source = tool.debian ? `Debian's ${tool.debian}` : `conda-forge's ${tool.conda}`;
    if (path) symlinkSync(path, join(toolFolder, tool.name));
    else advice.push(`SKIPPED: the tests that need ${tool.name}, which could not be installed. It is in ${source}.`);
  }
  if (advice.length > 0) console.error(advice.join("\n"));
  if (advice.length > 0 && process.env.CI === "true") fail("under CI=true no test may be skipped");
  return advice;
}

if (process.argv[1] === import.meta.filename) needTools();
