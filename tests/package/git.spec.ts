// Installing straight from the repository. These build the last commit, unoptimised to save time.
import { expect, test } from "@playwright/test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { IR, Project, plainEnv, root } from "./installed.ts";

const repository = pathToFileURL(root).href;
let project: Project;

test.skip(!existsSync(join(root, ".git")), "this is not a git checkout");
test.setTimeout(15 * 60_000);

test.beforeEach(() => {
  // The dependencies that the other tests built are used again.
  const env = { CARGO_TARGET_DIR: process.env.CARGO_TARGET_DIR ?? join(root, "target"), STAIRWELL_WASM: "dev" };
  project = new Project({ ...plainEnv, ...env });
  project.write("in.ll", IR);
});
test.afterEach(() => project.remove());

test("cargo install --git gives a working compiler", () => {
  // A profile of its own keeps the program apart from the one that other tests are running.
  const settings = ['profile.plain.inherits="dev"', 'profile.plain.package."*".opt-level=0'];
  const profile = ["--profile", "plain", ...settings.flatMap((setting) => ["--config", setting])];
  project.run("cargo", "install", "--git", repository, "--root", ".", ...profile);
  expect(project.run("./bin/stairwell", "--mtriple=nvptx64", "in.ll")).toContain("twice(");
});

test("npm install git+file:// gives a working compiler", () => {
  project.run("npm", "install", "--no-audit", "--no-fund", `git+${repository}`);
  expect(project.run("npx", "stairwell", "--mtriple=hexagon", "in.ll")).toContain("twice:");
  const source = `import { targets } from "stairwell"; console.log((await targets()).map(({ name }) => name));`;
  expect(project.node(source)).toContain("amdil");
});
