import { commandLine, example, expect, test } from "./fixtures.ts";

test.describe("experiments", () => {
  test("a pass is switched off, and the command line shown gives the same", async ({ page, playground }) => {
    await playground.open(example("saxpy.ll"), { pass: "nvptx-favor-non-generic" });
    await playground.button("Options and rules").click();
    await page.getByLabel("Run this pass").uncheck();
    await expect(playground.passRow("nvptx-favor-non-generic")).toContainText("off");

    await playground.button("Command line").click();
    const command = await page.getByRole("region", { name: "The final output" }).locator("code").innerText();
    await page.keyboard.press("Escape");
    const output = await playground.output();
    expect(output).not.toContain("ld.global");
    expect(output).toBe(commandLine(example("saxpy.ll"), ...command.split(" ").slice(2)));

    await playground.button("Reset").click();
    await expect(playground.lines("line", "ld.global").first()).toBeVisible();
  });

  test("a rule is switched off", async ({ page, playground }) => {
    await playground.open(example("geometry.ll"), { target: "spirv64", pass: "spirv-prelegalizer-combiner" });
    await playground.button("Options and rules").click();
    await expect(playground.lines("removed", "G_FSUB")).toBeVisible();
    await page.getByLabel("length-to-distance").uncheck();
    await expect(playground.lines("removed", "G_FSUB")).toHaveCount(0);
    expect(await playground.output()).not.toContain("distance");
  });

  test("an option is set, and a bad value is refused", async ({ page, playground }) => {
    await playground.open(example("pairs.ll"), { target: "hexagon", pass: "hexagon-split-double" });
    await playground.button("Options and rules").click();
    const limit = page.getByLabel("max-hsdr");
    await limit.fill("many");
    await limit.press("Enter");
    await expect(page.getByRole("button", { name: /Error.*max-hsdr/ })).toBeVisible();
    await limit.fill("0");
    await limit.press("Enter");
    await expect(playground.step).toContainText("changed nothing here");
  });

  test("two configurations and two targets stand side by side", async ({ page, playground }) => {
    await playground.open(example("saxpy.ll"), { view: "compare" });
    await expect(playground.lines("removed", "ld.global").first()).toBeVisible();
    const other = page.getByRole("group", { name: "The other configuration" });
    await other.getByLabel("Level").selectOption("-O2");
    await expect(playground.lines("removed")).toHaveCount(0);
    await other.getByLabel("Target").selectOption("hexagon");
    await expect(playground.lines("line", "cmp.gt").first()).toBeVisible();
    await expect(playground.lines("line", "ld.global").first()).toBeVisible();
  });

  for (const [pass, from, to] of [
    ["nvptx-favor-non-generic", "fadd", "fsub"],
    ["legalizer", "G_FADD", "G_FDIV"],
  ]) {
    test(`the text after ${pass} is edited, and the pipeline goes on from it`, async ({ page, playground }) => {
      await playground.open(example("saxpy.ll"), { pass });
      const text = (await playground.download("Download this step")).toString();
      expect(text).toBe(commandLine(example("saxpy.ll"), "--mtriple=nvptx64", `--stop-after=${pass}`));
      await playground.button("Edit this step and continue from it").click();
      await expect(page.getByText("The pipeline continues from this text")).toBeVisible();

      await playground.paste(text.replace(from, "nonsense"));
      await expect(page.locator(".cm-lintRange-error")).toHaveText("nonsense");
      await playground.paste(text.replace(from, to));
      await page.reload();
      const edited = await playground.output();
      expect(edited).toBe(commandLine(text.replace(from, to), "--mtriple=nvptx64", `--start-after=${pass}`));

      await playground.button("Discard edit").click();
      await expect(playground.editor).toContainText("paste your own");
      await playground.view("Changes");
      expect(await playground.output()).not.toBe(edited);
    });
  }
});

test.describe("running", () => {
  test("the form follows the signature, and its defaults run", async ({ page, playground }) => {
    await playground.open(example("saxpy.ll"), { view: "run" });
    const values = page.getByRole("group", { name: "Result" }).locator(".value");
    await expect(values.nth(7)).toHaveText("24");
    await expect(values.nth(8)).toHaveText("9");
    await expect(page.getByText("Same result as the input")).toBeVisible();

    const scale = page.getByRole("textbox", { name: "%a" });
    await scale.fill("0.5");
    await scale.press("Enter");
    await expect(values.first()).toHaveText("1.5");
    await scale.fill("half");
    await scale.press("Enter");
    await expect(page.getByRole("alert")).toContainText("%a: “half” is not a number");
  });

  test("counts stand beside the lines, and single steps show the registers", async ({ page, playground }) => {
    await playground.open(example("fibonacci.ll"), { view: "run", pass: "input" });
    await expect(page.getByRole("group", { name: "Result" })).toContainText("returns21");
    await expect(playground.step.locator(".row", { hasText: "%sum = add" })).toContainText("9×");

    const registers = page.getByRole("group", { name: "Registers" });
    for (let executed = 0; !(await registers.getByText("%sum").isVisible()); executed++) {
      await playground.button("Single step").click();
      await expect(registers).toContainText(`after ${executed} instruction`);
    }
    await expect(registers).toContainText("%sum1");
    await expect(playground.lines("current")).toContainText("%i.next = sub");
    await playground.button("Step back").click();
    await expect(playground.lines("current")).toContainText("%sum = add");
  });

  test("a fault is shown at its instruction", async ({ page, playground }) => {
    const text = "define i32 @f(i32 %x) {\n  %zero = sub i32 %x, 8\n  %q = udiv i32 1, %zero\n  ret i32 %q\n}";
    await playground.open(text, { view: "run", pass: "input" });
    await expect(page.getByRole("alert")).toContainText(/line 3.*zero/);
    await expect(playground.lines("current")).toContainText("udiv");
  });

  test("checking every pass marks the first that changes the result", async ({ page, playground }) => {
    const args = [
      { type: "u32", values: "200", length: "1" },
      { type: "i32", values: "100" },
    ];
    const launch = { entry: "halve", groups: "1", groupSize: "1", args };
    await playground.open(example("mask.ll"), {
      target: "amdil",
      view: "run",
      launch,
      disabledRules: ["mask-byte-shift"],
    });
    await playground.button("Check every pass").click();
    await expect(playground.passRow("amdil-machine-peephole")).toContainText("differs");
    await expect(playground.passRow("instruction-select")).toContainText("same");
    await playground.button("Go there").click();
    await expect(page.locator(".value.wrong")).toHaveText("150 ≠ 22");

    await playground.button("Reset").click();
    await expect(page.getByText("Same result as the input")).toBeVisible();
    await playground.button("Check every pass").click();
    await expect(page.getByText(/All \d+ steps .* give the same result/)).toBeVisible();
  });
});
