// The package as a user gets it: packed, and installed outside the checkout on a PATH without Rust.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { test as base } from "@playwright/test";

export const root = resolve(import.meta.dirname, "../..");
export const native = resolve(
  process.env.STAIRWELL ?? join(process.env.CARGO_TARGET_DIR ?? "target", "debug/stairwell"),
);
export const TARGETS = ["nvptx64", "spirv64", "hexagon", "amdil"];
export const IR = "define i32 @twice(i32 %x) {\n  %y = add i32 %x, %x\n  ret i32 %y\n}\n";

const withoutRust = (process.env.PATH ?? "").split(delimiter).filter((folder) => !existsSync(join(folder, "cargo")));
/** Without the settings that `npm test` passes down. */
export const plainEnv = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(npm_[a-z]|INIT_CWD|FORCE_COLOR)/.test(name)),
);

export function nativeOutput(input: string, ...flags: string[]): Buffer {
  return execFileSync(native, flags, { input, stdio: ["pipe", "pipe", "ignore"] });
}

export class Project {
  readonly folder = mkdtempSync(join(tmpdir(), "stairwell-user-"));

  constructor(readonly env: NodeJS.ProcessEnv = { ...plainEnv, PATH: withoutRust.join(delimiter) }) {
    this.write("package.json", '{ "type": "module" }');
  }

  write(name: string, text: string | Buffer): void {
    writeFileSync(join(this.folder, name), text);
  }

  attempt(program: string, args: string[], input = "") {
    return spawnSync(program, args, { cwd: this.folder, env: this.env, input, encoding: "utf8", maxBuffer: 2 ** 28 });
  }

  run(program: string, ...args: string[]): string {
    const { status, stdout, stderr } = this.attempt(program, args);
    if (status !== 0) throw new Error(`${program} ${args.join(" ")} failed:\n${stdout}${stderr}`);
    return stdout;
  }

  node(source: string, ...flags: string[]): string {
    this.write("script.js", source);
    return this.run(process.execPath, ...flags, "script.js");
  }

  remove(): void {
    rmSync(this.folder, { recursive: true });
  }
}

export const test = base.extend<object, { project: Project }>({
  project: [
    // eslint-disable-next-line no-empty-pattern
    async ({}, use) => {
      const project = new Project();
      // The build is there already, and the `prepare` script must not make another while other tests use it.
      execFileSync("npm", ["pack", "--silent", "--ignore-scripts", "--pack-destination", project.folder], {
        cwd: root,
      });
      project.run("sh", "-c", "npm install --no-audit --no-fund --prefer-offline ./stairwell-*.tgz");
      await use(project);
      project.remove();
    },
    { scope: "worker", timeout: 120_000 },
  ],
});
