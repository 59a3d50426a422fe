import AxeBuilder from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { example, expect, test } from "./fixtures.ts";

async function expectAccessible(page: Page, where: string): Promise<void> {
  const { violations } = await new AxeBuilder({ page }).analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  const found = serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.target} ${node.failureSummary}`));
  expect.soft(found, where).toEqual([]);
}

for (const colorScheme of ["light", "dark"] as const) {
  test(`axe finds nothing serious in the ${colorScheme} theme`, async ({ page, playground }) => {
    test.slow();
    await page.emulateMedia({ colorScheme });
    await playground.open(example("dot.ll"), { target: "hexagon", why: true });
    await playground.button("Options and rules").click();
    await playground.editor.getByText("mul").last().click();
    await expect(playground.lines("followed").first()).toBeVisible();
    await expectAccessible(page, "options");
    await playground.button("Options and rules").click();

    await playground.passRow("regalloc").click();
    await expect(playground.lines("new").first()).toBeVisible();
    await expectAccessible(page, "rewritten lines");
    await playground.passRow("hexagon-packetizer").click();
    const views = {
      Graph: ".block",
      "Live ranges": ".line",
      Packets: ".slot",
      Run: ".value",
      Compare: ".line",
      Output: ".line",
    };
    for (const [view, content] of Object.entries(views)) {
      await playground.view(view);
      await expect(playground.step.locator(content).first()).toBeVisible();
      await expectAccessible(page, view);
    }
    for (const dialog of ["Examples and lessons", "Share", "Help", "Command line"]) {
      await playground.button(dialog).click();
      await expect(page.getByRole("dialog")).toBeVisible();
      await expectAccessible(page, dialog);
      await page.keyboard.press("Escape");
    }
    await playground.paste("define void @f() {\n  oops\n}");
    await expect(page.locator(".cm-lintRange-error")).toBeVisible();
    await expectAccessible(page, "an error");
  });
}

test("the theme and the projector size are remembered", async ({ page, playground }) => {
  await playground.open();
  const light = await playground.step.evaluate((pane) => getComputedStyle(pane).backgroundColor);
  await playground.button("Dark theme").click();
  await playground.button("Projector size").click();
  await page.reload();
  await expect(playground.step).not.toHaveCSS("background-color", light);
  await expect(playground.step.locator(".code").first()).toHaveCSS("font-size", "17.5px");
});

test("panes are resized by pointer and by keys", async ({ page, playground }) => {
  await playground.open();
  const width = async () => (await page.getByRole("region", { name: "Source" }).boundingBox())?.width;
  const handle = page.getByRole("separator", { name: "Width of the source" });
  await handle.hover();
  await page.mouse.down();
  await page.mouse.move(576, 400);
  await page.mouse.up();
  expect(await width()).toBeCloseTo(576, 0);
  await handle.press("ArrowLeft");
  expect(await width()).toBeLessThan(560);
  await expect(playground.pass).toHaveText("instruction-select");
});

test("on a phone, one pane shows at a time and nothing overflows", async ({ page, playground }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await playground.open();
  await expect(playground.lines("line", "G_").first()).toBeVisible();
  await expect(playground.step.locator(".row").first().locator(".line")).toHaveCount(1);
  for (const name of ["Next", "Help", "Share"]) await expect(playground.button(name)).toBeInViewport({ ratio: 1 });
  await expectAccessible(page, "phone");

  await playground.button("Source").click();
  await expect(playground.editor).toBeVisible();
  await expect(playground.step).toBeHidden();
  await playground.button("Passes").click();
  await playground.passRow("irtranslator").click();
  await expect(playground.pass).toHaveText("irtranslator");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});
