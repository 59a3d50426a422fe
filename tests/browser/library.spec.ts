import { readdirSync, readFileSync } from "node:fs";
import { commandLine, example, expect, test } from "./fixtures.ts";

interface Example {
  title: string;
  shows: string[];
}

const examples: Example[] = JSON.parse(example("index.json"));
const lessons = readdirSync("www/lessons").map((file) => JSON.parse(readFileSync(`www/lessons/${file}`, "utf8")));

/** These report and never change anything, or are not passes. */
const NEVER_FIRE = ["livevars", "machine-loops", "emit"];

test("every pass of every target has an example", () => {
  const shown = new Set([...examples.flatMap(({ shows }) => shows), ...NEVER_FIRE]);
  const passes = ["nvptx64", "spirv64", "spirv", "hexagon", "amdil"].flatMap((target) =>
    ["-O2", "-O3"].flatMap((level) =>
      commandLine("", `--mtriple=${target}`, level, "--list-passes").match(/^[\w-]+/gm),
    ),
  );
  expect([...new Set(passes)].filter((pass) => !shown.has(pass ?? ""))).toEqual([]);
});

test("every example makes the passes fire that it promises", async ({ page, playground }) => {
  test.slow();
  await playground.open();
  await page.getByLabel("Show idle").check();
  for (const { title, shows } of examples) {
    await test.step(title, async () => {
      await playground.button("Examples and lessons").click();
      await page.locator(".card", { has: page.getByText(title, { exact: true }) }).click();
      await playground.compiled();
      await expect(page.locator(".problem.error")).toHaveCount(0);
      await expect(playground.pass).toHaveText(shows[0]);
      await expect(playground.passes.locator(".changed[aria-current]")).toBeVisible();
      for (const pass of shows) {
        const changed = playground.passes.locator(".pass.changed, .pass.elsewhere");
        await expect.soft(changed.getByText(pass, { exact: true }).first(), `${title}: ${pass}`).toBeAttached();
      }
    });
  }
});

test("an idle pass leads to an example of it", async ({ page, playground }) => {
  await playground.open(example("saxpy.ll"), { pass: "alloca-hoisting" });
  await playground.button("See it at work").click();
  await page.locator(".card").click();
  await expect(playground.lines("moved-to", "alloca")).toBeVisible();
});

test("there are at least six lessons", () => expect(lessons.length).toBeGreaterThanOrEqual(6));

for (const { title, pages } of lessons) {
  test(`the lesson “${title}” drives the compiler`, async ({ page, playground }) => {
    await playground.open();
    await playground.button("Examples and lessons").click();
    await page.getByRole("region", { name: "Guided lessons" }).getByText(title).click();
    for (const [index, { text, settings }] of pages.entries()) {
      await expect(page.getByRole("region", { name: "Lesson" })).toContainText(text.replaceAll("`", ""));
      await playground.compiled();
      await expect(playground.pass).toHaveText(settings.pass);
      await expect(page.locator(".problem.error")).toHaveCount(0);
      await expect(playground.step.locator(".line, .slot, .block").first()).toBeVisible();
      if (settings.why) await expect(playground.why.locator(".remark").first()).toBeVisible();
      if (settings.view === "compare")
        await expect(playground.step.locator(".line.added, .line.removed")).not.toHaveCount(0);
      await playground.button(index + 1 < pages.length ? "Continue" : "Finish").click();
    }
    await expect(page.getByRole("region", { name: "Lesson" })).toHaveCount(0);
  });
}

test("the manual's lesson names a file and passes that fire", async ({ playground }) => {
  const lesson = JSON.parse(
    /```json\n([^`]*(?:`[^`]+)*?)```/.exec(readFileSync("docs/playground.md", "utf8"))?.[1] ?? "",
  );
  for (const { settings } of lesson.pages) {
    await playground.open(example(lesson.file), { ...lesson.settings, ...settings });
    await expect(playground.passes.locator(".changed[aria-current]")).toContainText(settings.pass);
  }
});
