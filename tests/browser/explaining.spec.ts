import { example, expect, test } from "./fixtures.ts";

test.describe("the diff", () => {
  test("signs added, removed and rewritten lines, and marks the operands", async ({ playground }) => {
    await playground.open(example("redundant.ll"), { pass: "early-cse" });
    await expect(playground.lines("removed", "%again = mul").locator(".sign")).toHaveText("−");
    await expect(playground.lines("old", "%start").locator(".changed")).toHaveText(["%again"]);
    await expect(playground.lines("new", "%start").locator(".changed")).toHaveText(["%ax"]);
    await playground.passRow("phi-node-elimination").click();
    await expect(playground.lines("added", "COPY").first().locator(".sign")).toHaveText("+");
  });

  test("shows a move as a move, folds the rest, and has two layouts", async ({ playground }) => {
    await playground.open(example("motion.ll"), { pass: "early-machinelicm" });
    await expect(playground.lines("moved-from")).toHaveCount(1);
    await expect(playground.lines("moved-to")).toContainText("XOR");
    await expect(playground.lines("added")).toHaveCount(0);

    const folded = await playground.lines().count();
    await playground
      .button(/unchanged lines/)
      .last()
      .click();
    await expect.poll(() => playground.lines().count()).toBeGreaterThan(folded);

    await expect(playground.step.locator(".row").first().locator(".line")).toHaveCount(2);
    await playground.button("Show unified").click();
    await expect(playground.step.locator(".row").first().locator(".line")).toHaveCount(1);
  });

  test("compares any two steps", async ({ playground }) => {
    await playground.open(example("saxpy.ll"), { pass: "instruction-select" });
    await expect(playground.lines("line", "G_FMUL")).toBeVisible();
    await playground.select("Compare with").selectOption("The input");
    await expect(playground.lines("removed", "%ax = fmul")).toBeVisible();
    await expect(playground.lines("line", "G_FMUL")).toHaveCount(0);
  });

  test("hides metadata and mangling until asked", async ({ playground }) => {
    const text = "define i32 @_ZN5shape4areaEPi(ptr %p) {\n  %x = load i32, ptr %p, !nontemporal !0\n  ret i32 %x\n}\n";
    await playground.open(`${text}!0 = !{i32 1}\n`, { pass: "input" });
    await expect(playground.select("Function")).toContainText("shape::area");
    await expect(playground.lines("line", "define")).toContainText("shape::area");
    await expect(playground.lines("line", "load")).not.toContainText("nontemporal");
    await playground.button("Show metadata and mangled names").click();
    await expect(playground.lines("line", "define")).toContainText("_ZN5shape4areaEPi");
    await expect(playground.lines("line", "load")).toContainText("!nontemporal");
  });
});

test.describe("why", () => {
  const combiner = { target: "spirv64", pass: "spirv-prelegalizer-combiner" };

  test("a changed line leads to its rule, and declined rewrites are listed", async ({ playground }) => {
    await playground.open(example("geometry.ll"), combiner);
    await playground.lines("removed", "G_FSUB").locator(".number").click();
    await expect(playground.why.locator(".rule")).toHaveText(["length-to-distance"]);
    await playground.button("All reasons").click();
    await expect(playground.why.locator(".declined")).toContainText(["fdiv-to-normalize"]);
  });

  test("the slider plays the rewrites one at a time", async ({ page, playground }) => {
    await playground.open(example("saxpy.ll"), { pass: "nvptx-favor-non-generic" });
    const slider = page.getByRole("slider");
    const rewritten = playground.lines("new", "addrspace(1)");
    await expect(rewritten.first()).toBeVisible();
    const all = await rewritten.count();
    await slider.fill("0");
    await expect(rewritten).toHaveCount(0);
    await slider.press("ArrowRight");
    await expect(playground.why.locator(".remark")).toHaveCount(1);
    await expect(playground.lines("current").first()).toBeVisible();
    expect(await rewritten.count()).toBeLessThan(all);
    await slider.press("End");
    await expect(rewritten).toHaveCount(all);
  });

  test("hexagon-split-double shows its profit sums as a table", async ({ playground }) => {
    await playground.open(example("pairs.ll"), { target: "hexagon", pass: "hexagon-split-double", why: true });
    await expect(playground.why.getByRole("row", { name: /S2_lsr_i_p.*10/ }).first()).toBeVisible();
  });

  test("hovering an opcode says what it does", async ({ page, playground }) => {
    await playground.open();
    await playground.step.getByText("G_FMUL", { exact: true }).hover();
    await expect(page.getByRole("tooltip")).toContainText(/multipl|product/i);
    await playground.view("Output");
    await playground.step.getByText("fma.rn.f32").hover();
    await expect(page.getByRole("tooltip")).toContainText(/fma.*multipl.*add/i);
  });
});

test.describe("following", () => {
  test("a source line lights up in each step and in the output", async ({ page, playground }) => {
    await playground.open();
    await playground.editor.getByText("fmul").click();
    await expect(playground.lines("followed", "G_FMUL")).toBeVisible();
    await expect(playground.lines("followed", "G_ICMP")).toHaveCount(0);
    const trail = page.getByRole("navigation", { name: "Passes that touched this line" });
    await expect(trail).toContainText(/irtranslator.*instruction-select/);
    await playground.view("Output");
    await expect(playground.lines("followed")).toContainText(["fma.rn.f32"]);
  });

  test("an output line leads back to the source", async ({ playground }) => {
    await playground.open(example("saxpy.ll"), { view: "output" });
    await playground.lines("line", "setp").locator(".number").click();
    await expect(playground.editor.locator(".followed")).toContainText(["icmp slt"]);
  });

  test("a register shows its definition and uses", async ({ playground }) => {
    await playground.open(example("saxpy.ll"), { pass: "input" });
    await playground.step.getByText("%py", { exact: true }).last().click();
    await expect(playground.lines("line", "getelementptr").locator(".definition")).toHaveText(["%py"]);
    await expect(playground.step.locator(".use")).toHaveText(["%py", "%py"]);
  });

  test("all of it works by keyboard", async ({ page, playground }) => {
    await playground.open(example("fibonacci.ll"), { pass: "input" });
    await page.getByRole("group", { name: "Changes at input" }).focus();
    for (let line = 0; line < 3; line++) await page.keyboard.press("ArrowDown");
    await expect(playground.lines("selected")).toContainText("%i = phi");
    await expect(playground.editor.locator(".followed")).toContainText(["%i = phi"]);
    await page.keyboard.press("Enter");
    await expect(playground.step.locator(".definition")).toHaveText("%i");
    await page.keyboard.press("Escape");
    await expect(playground.lines("followed")).toHaveCount(0);
  });
});

test.describe("pictures", () => {
  test("the graph marks loops and changed blocks, before and after", async ({ page, playground }) => {
    await playground.open(example("motion.ll"), { pass: "early-ifcvt", view: "graph" });
    const [before, after] = ["Graph before", "Graph after"].map((name) => page.getByRole("group", { name }));
    await expect(before.locator(".block.loop")).toHaveCount(4);
    await expect(before.locator(".block", { hasText: "entry" })).not.toHaveClass(/changed|loop/);
    await expect(after.locator(".block", { hasText: "header" })).toHaveClass(/changed/);
    const [loop, block] = await Promise.all([".edge.back", ".block.loop"].map((it) => after.locator(it).boundingBox()));
    expect(loop?.width).toBeLessThan((block?.width ?? 0) / 2);
    expect(await after.locator(".block").count()).toBeLessThan(await before.locator(".block").count());
  });

  test("live ranges show the registers and spills chosen", async ({ playground }) => {
    const settings = { target: "hexagon", pass: "regalloc", view: "ranges", options: { "num-regs": "10" } };
    await playground.open(example("crowd.ll"), settings);
    await expect(playground.step.locator(".homes", { hasText: /→ \$?r\d+/ }).first()).toBeVisible();
    await expect(playground.step.locator(".bar.spilled").first()).toBeVisible();
  });

  test("packets are laid out by slot", async ({ playground }) => {
    await playground.open(example("dot.ll"), { target: "hexagon", view: "packets" });
    await playground.button("Go to the packetizer").click();
    const loads = playground.step.locator(".slot", { hasText: /loadri|memw/ });
    await expect(loads.first()).toBeVisible();
    await expect(playground.step.locator("button.slot", { hasNotText: /\w/ })).toHaveCount(0);
    // The columns are slots 3 to 0, and only slots 1 and 0 can load.
    const columns = await loads.evaluateAll((all) =>
      all.map((slot) => [...(slot.parentNode?.children ?? [])].indexOf(slot)),
    );
    expect(Math.min(...columns)).toBeGreaterThanOrEqual(2);
  });
});
