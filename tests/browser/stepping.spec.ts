import { commandLine, example, expect, test } from "./fixtures.ts";

test("clang's matrix multiply steps down to the command line's PTX", async ({ page, context, playground }) => {
  const matmul = example("matmul.ll");
  await playground.open();
  await playground.paste(matmul);
  await expect(playground.select("Function")).toContainText("matmul");

  await playground.passRow("input").click();
  const visited = [];
  while (await playground.button("Next").isEnabled()) {
    const before = await playground.pass.innerText();
    await playground.button("Next").click();
    await expect(playground.pass).not.toHaveText(before);
    visited.push(await playground.pass.innerText());
  }
  expect(visited).toEqual(
    expect.arrayContaining(["irtranslator", "instruction-select", "phi-node-elimination", "emit"]),
  );

  await playground.passRow("instruction-select").click();
  await expect(playground.lines("line", /G_[A-Z]+/).first()).toHaveClass(/removed|old/);
  await expect(playground.step.locator(".line.added, .line.new").first()).toBeVisible();

  const ptx = commandLine(matmul, "--mtriple=nvptx64", "-O2");
  expect(ptx).toContain(".entry matmul");
  expect(await playground.output()).toBe(ptx);
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await playground.button("Copy").click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(ptx);
});

test("the pickers choose the target, CPU and level", async ({ playground }) => {
  await playground.open();
  await playground.select("CPU").selectOption("sm_60");
  await playground.select("Level").selectOption("-O0");
  expect(await playground.output()).toBe(commandLine(example("saxpy.ll"), "--mtriple=nvptx64", "--mcpu=sm_60", "-O0"));
  for (const target of ["hexagon", "amdil", "spirv64"]) {
    await playground.select("Target").selectOption(target);
    await playground.view("Changes");
    expect(await playground.output()).toBe(commandLine(example("saxpy.ll"), `--mtriple=${target}`, "-O0"));
  }
  expect((await playground.download("Binary")).readUInt32LE()).toBe(0x07230203);
});

test("malformed IR is underlined where it is wrong, and survives a reload", async ({ page, playground }) => {
  await playground.open();
  await playground.paste("define i32 @f(i32 %x) {\n  %y = addd i32 %x, 1\n  ret i32 %y\n}\n");
  await page.reload();
  await expect(playground.editor).toContainText("addd");
  await expect(page.locator(".cm-lintRange-error")).toHaveText("addd");
  await page.getByRole("button", { name: /Error at 2:8/ }).click();
  await expect(playground.editor).toBeFocused();
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Delete");
  await playground.compiled();
  await expect(page.locator(".cm-lintRange-error")).toHaveCount(0);
});

test("optnone is pointed out, and can be ignored", async ({ page, playground }) => {
  await playground.open(example("unoptimised.ll"));
  await expect(page.getByText("every optimisation is idle")).toBeVisible();
  await expect(playground.passRow("mem2reg")).toHaveCount(0);
  await playground.button("Ignore optnone").click();
  await expect(playground.passRow("mem2reg")).toHaveClass(/changed/);
});

test("keys step through the passes that changed something", async ({ page, playground }) => {
  await playground.open(example("saxpy.ll"), { pass: "input" });
  await expect(playground.passRow("irtranslator")).toBeVisible();
  const [first = "", second = ""] = await playground.passes.locator(".pass.changed .name").allInnerTexts();
  const presses = { j: first, ArrowRight: second, k: first, ArrowUp: "input", ArrowDown: first, ArrowLeft: "input" };
  for (const [key, pass] of Object.entries({ ...presses, "Shift+J": "retarget" })) {
    await page.keyboard.press(key);
    await expect(playground.pass).toHaveText(pass);
  }
  await page.keyboard.press("?");
  await expect(page.getByRole("dialog")).toContainText("Next pass");
});

test("the pass list has phases, counts, a chart, search and explanations", async ({ page, playground }) => {
  await playground.open();
  expect(await playground.passes.getByRole("heading", { level: 3 }).count()).toBeGreaterThan(3);
  await expect(playground.passRow("irtranslator")).toContainText(/\+\d+−\d+/);
  await expect(playground.passes.getByRole("img", { name: /Instruction count .* from \d+ to \d+/ })).toBeVisible();

  await expect(playground.passRow("nvvm-reflect")).toHaveCount(0);
  await page.getByLabel("Show idle").check();
  await expect(playground.passRow("nvvm-reflect")).toHaveClass(/idle/);
  await page.getByText("this target lacks").click();
  await expect(page.locator(".absent")).toContainText("regalloc");

  await page.getByLabel("Search passes").fill("reflect");
  await expect(playground.passes.locator(".pass")).toHaveCount(1);
  await playground.passRow("nvvm-reflect").click();
  await expect(page.locator(".explanation")).toContainText("reflect");
  await expect(playground.step).toContainText("changed nothing here");
});

test("the pass and the function stay chosen while the text is typed", async ({ page, playground }) => {
  await playground.open(example("pairs.ll"), { pass: "irtranslator" });
  await playground.select("Function").selectOption("shuffle");
  await playground.editor.focus();
  await page.keyboard.press("ControlOrMeta+Home");
  await page.keyboard.type("define void @first() { ");
  await expect(playground.step).toContainText("the last text that compiled");
  await page.keyboard.type("ret void }\n");
  await expect(playground.select("Function")).toContainText("first");
  await expect(playground.select("Function").locator(":checked")).toHaveText("shuffle");
  await expect(playground.pass).toHaveText("irtranslator");
});
