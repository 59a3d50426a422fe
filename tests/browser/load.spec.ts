import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { example, expect, test } from "./fixtures.ts";

/** Over 20,000 lines. STAIRWELL_LARGE_INPUT names a file to use instead. */
function largeModule(): string {
  if (process.env.STAIRWELL_LARGE_INPUT) return readFileSync(process.env.STAIRWELL_LARGE_INPUT, "utf8");
  const matmul = example("matmul.ll");
  const [kernel = ""] = /^define[^]*?^}/m.exec(matmul) ?? [];
  return matmul + Array.from({ length: 300 }, (_, copy) => kernel.replace("@matmul", `@copy${copy}`)).join("\n");
}

test("the first screen is at most 1.2 MB gzipped, and its wasm at most 900 kB", async ({ context, playground }) => {
  const addresses: string[] = [];
  context.on("request", (request) => addresses.push(request.url()));
  await playground.open();
  await expect(playground.lines().first()).toBeVisible();

  const sizes = new Map<string, number>();
  for (const address of addresses) {
    expect(new URL(address).hostname).toBe("localhost");
    sizes.set(address, gzipSync(await (await context.request.get(address)).body()).length);
  }
  const total = (ending: string) =>
    [...sizes].reduce((sum, [address, size]) => sum + (address.endsWith(ending) ? size : 0), 0);
  console.log(`first screen: ${total("")} bytes gzipped, of which wasm ${total(".wasm")}`);
  expect(total(".wasm")).toBeGreaterThan(0);
  expect(total(".wasm")).toBeLessThanOrEqual(900_000);
  expect(total("")).toBeLessThanOrEqual(1_200_000);
});

test("stepping through a large module causes no long task", async ({ browser, page, playground }) => {
  await playground.open(largeModule(), { pass: "input" });
  await expect(playground.passRow("irtranslator")).toBeVisible();
  const steps = await playground.passes.locator(".pass").count();

  await browser.startTracing(page, { categories: ["toplevel", "__metadata"] });
  for (let step = 1; step < steps; step++) {
    await page.keyboard.press("j");
    // Long enough for the address to be written too.
    await page.waitForTimeout(400);
  }
  const { traceEvents } = JSON.parse((await browser.stopTracing()).toString());
  await expect(playground.pass).toHaveText("emit");

  // A task's own processor time (`tdur`, in microseconds) does not depend on what else the machine is doing.
  const events: { name: string; pid: number; tid: number; tdur?: number; args: { name?: string } }[] = traceEvents;
  const main = events.filter(({ args }) => args?.name === "CrRendererMain").map(({ pid, tid }) => `${pid} ${tid}`);
  const tasks = events.filter(({ name, pid, tid }) => name.endsWith("RunTask") && main.includes(`${pid} ${tid}`));
  const longest = tasks.reduce((most, { tdur = 0 }) => Math.max(most, tdur / 1000), 0);
  console.log(`longest of ${tasks.length} tasks: ${longest.toFixed(1)} ms`);
  expect(longest).toBeGreaterThan(0);
  expect(longest).toBeLessThan(50);
});

test("a long listing draws only what is in view", async ({ page, playground }) => {
  await playground.open(largeModule(), { view: "output" });
  const output = page.getByRole("group", { name: "Output" });
  await output.press("End");
  await expect.poll(async () => Number(await output.locator(".number").last().innerText())).toBeGreaterThan(20_000);
  expect(await playground.lines().count()).toBeLessThan(100);
});

test("long work shows progress and can be cancelled", async ({ page, playground }) => {
  await playground.open();
  // The worker is kept busy, as a compile of any length would keep it.
  await page.workers()[0].evaluate(
    () =>
      void setTimeout(() => {
        for (;;);
      }),
  );
  await playground.paste(example("fibonacci.ll"));
  await expect(page.getByRole("progressbar")).toBeVisible();
  await playground.editor.pressSequentially("; still typing");
  await expect(playground.editor).toContainText("; still typing");
  await playground.button("Cancel").click();
  await expect(page.getByRole("progressbar")).toBeHidden();
  await playground.button("Compile again").click();
  await expect(playground.select("Function")).toContainText("fibonacci");
});

test("a crashed worker restarts with a message, and the text is intact", async ({ page, playground }) => {
  await playground.open(example("fibonacci.ll"));
  await page.workers()[0].evaluate(
    () =>
      void setTimeout(() => {
        throw new Error("on purpose");
      }),
  );
  await expect(page.getByText("The compiler crashed and was restarted")).toBeVisible();
  await expect(playground.editor).toContainText("@fibonacci");
  await playground.passRow("irtranslator").click();
  await expect(playground.lines("new", "G_ADD")).toBeVisible();
});
