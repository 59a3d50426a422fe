import { readFileSync } from "node:fs";
import { build } from "vite";
import { example, expect, test } from "./fixtures.ts";

const FOLDER = "test-results/element";
const MANUAL = /<stairwell-playground target[^]*?<\/stairwell-playground>/.exec(
  readFileSync("docs/playground.md", "utf8"),
);
const NOTES = `<!doctype html><meta charset="utf-8"><title>Notes</title>
  <style>body { color: red; letter-spacing: 9px } button { display: none }</style>
  <script type="module" src="lib/index.js"></script>
  <h2 class="note">Course notes</h2>
  ${MANUAL?.[0]}
  <stairwell-playground pass="irtranslator" theme="dark">${example("fibonacci.ll")}</stairwell-playground>`;

test.beforeAll(() => build({ configFile: "vite.element.config.ts", logLevel: "warn", build: { outDir: FOLDER } }));

test.beforeEach(async ({ context }) => {
  await context.route("**/notes/", (route) => route.fulfill({ contentType: "text/html", body: NOTES }));
  await context.route("**/notes/lib/*", (route) =>
    route.fulfill({ path: `${FOLDER}/${route.request().url().split("/").pop()}` }),
  );
});

test("two elements share one download, and keep to themselves", async ({ page, context }) => {
  const wasm: string[] = [];
  context.on("request", (request) => request.url().endsWith(".wasm") && wasm.push(request.url()));
  await page.goto("notes/");
  const [first, second] = await page.locator("stairwell-playground").all();
  await expect(first.locator(".line", { hasText: "S2_lsr_i_p" }).first()).toHaveClass(/removed|old/);
  await expect(second.locator(".line.new", { hasText: "G_ADD" })).toBeVisible();
  expect(wasm).toHaveLength(1);

  await expect(page.getByText("Course notes")).toHaveCSS("display", "block");
  await expect(first.locator(".step-title h2")).toHaveCSS("letter-spacing", /^-/);
  await expect(first.locator(".explanation")).toHaveCSS("letter-spacing", "normal");
  await expect(page.locator("head style")).toHaveCount(1);

  await second.getByRole("button", { name: "Next" }).focus();
  await page.keyboard.press("j");
  await expect(second.locator(".step-title code")).not.toHaveText("irtranslator");
  await expect(first.locator(".step-title code")).toHaveText("hexagon-split-double");
  expect(new URL(page.url()).hash).toBe("");
});

test("an element follows its attributes and text, and survives a move", async ({ page }) => {
  await page.goto("notes/");
  const element = page.locator("stairwell-playground[theme]");
  await element.evaluate((element, text) => {
    element.textContent = text;
    element.setAttribute("pass", "input");
  }, example("dot.ll"));
  await expect(element.locator(".line", { hasText: "@dot" })).toBeVisible();

  await element.getByRole("textbox", { name: "Source text" }).fill("define void @typed() { ret void }");
  await element.evaluate((element) => document.body.prepend(element));
  await expect(element.locator(".line", { hasText: "@typed" })).toBeVisible();
});
