import { expect } from "@playwright/test";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { IR, TARGETS, native, nativeOutput, root, test } from "./installed.ts";

const PRELUDE = `import assert from "node:assert/strict";
import { CompileError, compile, run, targets, trace } from "stairwell";
const ir = ${JSON.stringify(IR)};
`;
const examples = join(root, "www/examples");

for (const [build, from] of [
  ["Node's", "stairwell"],
  ["the browsers'", "./node_modules/stairwell/lib/index.js"],
])
  test(`${build} wasm gives the native bytes for every example on every target`, ({ project }) => {
    cpSync(examples, join(project.folder, "examples"), { recursive: true });
    const names = readdirSync(examples).filter((name) => name.endsWith(".ll"));
    const outputs = JSON.parse(
      project.node(`${PRELUDE.replace('"stairwell"', `"${from}"`)}
      import { readFileSync } from "node:fs";
      const outputs = [];
      for (const name of ${JSON.stringify(names)}) for (const { name: target } of await targets()) {
        const { assembly = "", binary } = await compile(readFileSync("examples/" + name, "utf8"), { target })
          .catch((error) => (error instanceof CompileError ? {} : Promise.reject(error)));
        outputs.push({ name, target, assembly, binary: binary && Buffer.from(binary).toString("hex") });
      }
      console.log(JSON.stringify(outputs));`),
    );
    for (const { name, target, assembly, binary } of outputs) {
      const bytes = (type: string) => spawnSync(native, [join(examples, name), `-mtriple=${target}`, type]).stdout;
      expect(assembly, `${name} on ${target}`).toBe(bytes("-filetype=asm").toString());
      if (binary) expect(binary, `${name} on ${target}`).toBe(bytes("-filetype=obj").toString("hex"));
    }
    const compiled = outputs.filter(({ assembly }: { assembly: string }) => assembly);
    expect(compiled.map(({ target }: { target: string }) => target)).toEqual(expect.arrayContaining(TARGETS));
  });

test("long chains and huge zeroed arrays need neither wasm's stack nor its memory", ({ project }) => {
  project.node(`${PRELUDE}
    const chain = (link) => Array.from({ length: 100_000 }, (_, index) => link(index, index + 1)).join("\\n");
    const blocks = chain((block, next) => "b" + block + ": br label %b" + next);
    const globals = chain((global, next) => "@g" + global + " = addrspace(1) global ptr addrspace(1) @g" + next);
    const text = globals + "\\n@g100000 = addrspace(1) global i8 0\\n" +
      "define spir_kernel void @chained() {\\n" + blocks + "\\nb100000: ret void\\n}";
    for (const target of ${JSON.stringify(TARGETS)}) assert.match((await compile(text, { target })).assembly, /chained/);
    const zeroed = await compile("@g = global [4000000000 x i8] zeroinitializer", { target: "nvptx64" });
    assert.match(zeroed.assembly, /g\\[4000000000\\]/);`);
});

test("refusals and misuse reject with errors that say why", ({ project }) => {
  project.node(`${PRELUDE}
    const error = await compile("define i32 @f() {\\n  ret i32 %nope\\n}", { target: "amdil" }).catch((error) => error);
    assert(error instanceof CompileError);
    assert.deepEqual([error.diagnostics[0].line, error.diagnostics[0].column], [2, 11]);
    assert.match(error.message, /^2:11: .*%nope/);
    await assert.rejects(trace(ir, { target: "hexagon", disablePasses: ["dcee"] }), /did you mean/);
    await assert.rejects(compile(ir, { target: "hexagon", optlevel: 1 }), TypeError);
    await assert.rejects(compile(Buffer.from(ir), { target: "hexagon" }), TypeError);`);
});

test("a compile resumes from every step of a trace", ({ project }) => {
  project.node(`${PRELUDE}
    const options = { target: "hexagon", passOptions: { "max-hsdr": 1, "hsdr-no-mem": false } };
    const walk = await trace(ir, options);
    assert(walk.steps.some((step) => step.diff("twice").includes("A2_")));
    for (const step of walk.steps)
      assert.equal((await compile(step.text(), { ...options, startAfter: step.label })).assembly, walk.assembly);
    assert.throws(() => walk.steps[0].diff("thrice"), RangeError);`);
});

test("run takes JavaScript's own numbers, and rejects on a fault", ({ project }) => {
  project.node(`${PRELUDE}
    const store = "define void @f(ptr %p, i64 %x, ptr %q) {\\n  store i64 %x, ptr %p\\n  ret void\\n}";
    const floats = { type: "f32", buffer: new Float32Array([NaN, -Infinity, 0.5]) };
    const launch = (buffer) => ({ entry: "f", args: [{ type: "i64", buffer }, { type: "i64", value: 2n ** 62n }, floats] });
    const { args } = await run(store, launch([0]), { target: "nvptx64" });
    assert.deepEqual([args[0].buffer, args[2].buffer], [[String(2n ** 62n)], ["nan", "-inf", 0.5]]);
    await assert.rejects(run(store, launch([]), { target: "nvptx64" }), (error) => error.diagnostics[0].line === 2);`);
});

test("a trace's memory is released by dispose and by collection", ({ project }) => {
  project.node(
    `${PRELUDE}
    await targets();
    const { memory } = await (await import("./node_modules/stairwell/lib/node/generated/stairwell.js")).default();
    const big = Array.from({ length: 300 }, (_, index) => ir.replace("twice", "f" + index)).join("");
    const collect = async () => (gc(), await new Promise((resolve) => setTimeout(resolve, 5)));
    for (const release of [(walk) => walk[Symbol.dispose](), () => {}]) {
      const sizes = [];
      for (let round = 0; round < 30; round += 1) {
        await trace(big, { target: "nvptx64" }).then(release);
        if (release.length === 0) await collect();
        sizes.push(memory.buffer.byteLength);
      }
      assert(sizes[29] - sizes[9] < 2 ** 21, String(sizes));
    }
    const walk = await trace(ir, { target: "nvptx64" });
    walk.dispose();
    walk.dispose();
    assert.throws(() => walk.steps[0].diff("twice"), /disposed/);`,
    "--expose-gc",
  );
});

test("after an internal error the next call works, and so does an older trace", ({ project }) => {
  project.node(`${PRELUDE}
    const walk = await trace(ir, { target: "nvptx64" });
    const text = walk.steps.at(-1).text();
    // No input is known to trap, so a call that the compiler makes into JavaScript does it here.
    const { decode } = TextDecoder.prototype;
    TextDecoder.prototype.decode = () => {
      TextDecoder.prototype.decode = decode;
      throw new WebAssembly.RuntimeError("unreachable");
    };
    await assert.rejects(compile(ir, { target: "nvptx64" }), /internal compiler error/);
    assert.equal((await compile(ir, { target: "nvptx64" })).assembly, walk.assembly);
    assert.equal(walk.steps.at(-1).text(), text);
    walk.dispose();`);
});

test("the types are strict and need no settings", ({ project }) => {
  project.write(
    "typed.ts",
    `import { compile, run, trace, type Diagnostic } from "stairwell";
    import "stairwell/element";
    const diagnostics: Diagnostic[] = (await compile("", { target: "amdil", optLevel: 1 })).diagnostics;
    using walk = await trace("");
    const rule: string | undefined = walk.steps[0]?.remarks("f")[0]?.rule;
    await run("", { entry: "f", args: [{ type: "f32", buffer: new Float32Array(4) }] });
    // @ts-expect-error The key is optLevel.
    await compile("", { level: 1 });`,
  );
  const flags = ["--strict", "--noEmit", "--target", "es2022", "--module", "nodenext"];
  project.run(join(root, "node_modules/.bin/tsc"), ...flags, "typed.ts");
});

test("npx stairwell is the native command line", ({ project }) => {
  for (const target of TARGETS) {
    const { stdout } = project.attempt("npx", ["stairwell", `-mtriple=${target}`], IR);
    expect(stdout).toBe(nativeOutput(IR, `-mtriple=${target}`).toString());
  }
  project.write("in.ll", IR);
  project.run("npx", "stairwell", "in.ll", "--mtriple=spirv64", "--filetype=obj", "-o", "out.spv", "-j2");
  expect(readFileSync(join(project.folder, "out.spv"))).toEqual(
    nativeOutput(IR, "--mtriple=spirv64", "--filetype=obj"),
  );

  const { status, stderr } = project.attempt("npx", ["stairwell", "--mtriple=amdil"], "define oops");
  const expected = spawnSync(native, ["--mtriple=amdil"], { input: "define oops", encoding: "utf8" });
  expect({ status, stderr }).toEqual({ status: 1, stderr: expected.stderr });
  expect(project.attempt("npx", ["stairwell", "absent.ll"]).stderr).toContain("cannot read `absent.ll`");
});

test("npx stairwell serve serves the playground and nothing above it", async ({ project }) => {
  const program = join(project.folder, "node_modules/.bin/stairwell");
  const server = spawn(program, ["serve", "--port", "0"], { env: project.env });
  try {
    const [address] = /http\S+/.exec(String(await once(server.stdout, "data"))) ?? [];
    expect(await (await fetch(address)).text()).toContain("<title>Stairwell");
    expect((await fetch(`${address}..%2fpackage.json`)).status).toBe(404);
  } finally {
    server.kill();
  }
});
