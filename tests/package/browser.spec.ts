import { expect, type Page } from "@playwright/test";
import { once } from "node:events";
import { cpSync, readFileSync, readdirSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import sirv from "sirv";
import { chromiumPath } from "../browser/chromium.ts";
import { IR, TARGETS, nativeOutput, root, test } from "./installed.ts";
import { samples } from "./samples.ts";

test.skip(!chromiumPath && process.env.CI !== "true", "Chromium is not installed");

/** Serves a folder as static files while `visit` runs, and fails on any error in the page. */
async function serving(folder: string, page: Page, visit: (address: string) => Promise<void>): Promise<void> {
  const server = createServer(sirv(folder, { dev: true })).listen(0, "127.0.0.1");
  const errors: Error[] = [];
  page.on("pageerror", (error) => errors.push(error));
  await once(server, "listening");
  try {
    await visit(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
  } finally {
    server.close();
  }
  expect(errors).toEqual([]);
}

function compilingPage(from: string): string {
  return `<!doctype html><meta charset="utf-8"><body><script type="module">
    import { compile } from "${from}";
    for (const target of ${JSON.stringify(TARGETS)}) {
      const { assembly } = await compile(${JSON.stringify(IR)}, { target });
      document.body.append(Object.assign(document.createElement("pre"), { textContent: assembly }));
    }
  </script>`;
}

async function expectAllTargets(folder: string, page: Page): Promise<void> {
  await serving(folder, page, async (address) => {
    await page.goto(address);
    await expect(page.locator("pre")).toHaveText(
      TARGETS.map((target) => String(nativeOutput(IR, `-mtriple=${target}`))),
    );
  });
}

test("a plain page compiles for every target", async ({ project, page }) => {
  project.write("index.html", compilingPage("./node_modules/stairwell/lib/index.js"));
  await expectAllTargets(project.folder, page);
});

test("a Vite build compiles for every target, and has no UI code", async ({ project, page }) => {
  project.write("index.html", compilingPage("stairwell"));
  project.run(join(root, "node_modules/.bin/vite"), "build");
  const assets = join(project.folder, "dist/assets");
  const scripts = readdirSync(assets).filter((name) => name.endsWith(".js"));
  expect(scripts.map((name) => readFileSync(join(assets, name), "utf8")).join("").length).toBeLessThan(30_000);
  await expectAllTargets(join(project.folder, "dist"), page);
});

test("the element works in a Vite build", async ({ project, page }) => {
  const element = `<stairwell-playground target="hexagon" pass="instruction-select">${IR}</stairwell-playground>`;
  project.write("index.html", `<!doctype html>${element}<script type="module">import "stairwell/element";</script>`);
  project.run(join(root, "node_modules/.bin/vite"), "build");
  await serving(join(project.folder, "dist"), page, async (address) => {
    await page.goto(address);
    await expect(page.locator("stairwell-playground")).toContainText("A2_");
  });
});

for (const { title, text, prints } of samples("html")) {
  test(`the page in ${title} works`, async ({ project, page }) => {
    cpSync(join(root, "www/examples"), project.folder, { recursive: true });
    project.write("index.html", `<!doctype html><meta charset="utf-8">${text}`);
    const needsBundler = /["']stairwell[/"']/.test(text);
    if (needsBundler) project.run(join(root, "node_modules/.bin/vite"), "build");
    const printed: string[] = [];
    page.on("console", (message) => printed.push(message.text()));
    await serving(join(project.folder, needsBundler ? "dist" : ""), page, async (address) => {
      await page.goto(address);
      for (const line of prints) await expect.poll(() => printed.join("\n")).toContain(line);
      if (text.includes("<stairwell-playground")) {
        await expect(page.locator(".workbench").first()).toHaveAttribute("data-status", "current");
      }
    });
  });
}
