import { example, expect, link, Playground, test } from "./fixtures.ts";

const MINE = "define i32 @mine(i32 %x) {\n  ret i32 %x\n}\n";

test("the address holds the whole state", async ({ browser, page, playground }) => {
  await playground.open();
  await playground.paste(`; größer 🙂\n${example("pairs.ll")}`);
  await playground.select("Level").selectOption("-O1");
  await playground.select("Function").selectOption("shuffle");
  await playground.passRow("irtranslator").click();
  await playground.view("Graph");
  await playground.button("Share").click();
  const shared = await page.getByRole("textbox", { name: "Link" }).inputValue();
  await expect(page).toHaveURL(shared);

  const visitor = new Playground(await browser.newPage());
  await visitor.page.goto(shared);
  await expect(visitor.editor).toContainText("größer 🙂");
  await expect(visitor.select("Level")).toHaveValue("1");
  await expect(visitor.select("Function").locator(":checked")).toHaveText("shuffle");
  await expect(visitor.pass).toHaveText("irtranslator");
  await expect(visitor.page.getByRole("group", { name: "Graph after" })).toBeVisible();
  await visitor.page.close();
});

test("a link or an example never destroys the visitor's text", async ({ page, playground }) => {
  await playground.open();
  await playground.paste(MINE);
  await page.goto(link(example("fibonacci.ll")));
  await expect(playground.editor).toContainText("@fibonacci");
  await playground.button("Back to my text").click();
  await expect(playground.editor).toContainText("@mine");

  await playground.button("Examples and lessons").click();
  await playground.button(/^Three neighbours/).click();
  await playground.editor.press("Enter");
  await playground.open();
  await expect(playground.editor).toContainText("@blur");
  await playground.button("Examples and lessons").click();
  await expect(page.getByRole("region", { name: "Your texts" }).locator(".card")).toHaveCount(2);
  await playground.button(/^@mine/).click();
  await expect(playground.editor).toContainText("@mine");
});

test("two tabs do not overwrite each other", async ({ page, context, playground }) => {
  await playground.open();
  await playground.paste(MINE);
  const other = new Playground(await context.newPage());
  await other.open();
  await other.paste(MINE.replace("mine", "second"));
  await other.compiled();
  await playground.paste(MINE.replace("mine", "first"));
  await Promise.all([page.reload(), other.page.reload()]);
  await expect(playground.editor).toContainText("@first");
  await expect(other.editor).toContainText("@second");
});

const BAD_LINKS = {
  "cut short": [link(example("matmul.ll")).slice(0, -200), "damaged"],
  "with settings of the wrong shape": [link(MINE, { level: "high" }), "damaged"],
  "from a later version": [link(MINE).replace("v=1", "v=2"), "newer version"],
  "that unpacks past the limit": [link(Buffer.alloc(200 << 20, ";")), "more than 32 MB"],
};
for (const [kind, [address, message]] of Object.entries(BAD_LINKS)) {
  test(`a link ${kind} is refused, and the visitor's text stays`, async ({ page, playground }) => {
    await playground.open();
    await playground.paste(MINE);
    await page.goto(address);
    await expect(page.getByRole("alert")).toContainText(message);
    await expect(playground.editor).toContainText("@mine");
  });
}

test("a file is opened or dropped", async ({ page, playground }) => {
  const choose = (name: string, buffer: Buffer) =>
    page.locator("input[type=file]").setInputFiles({ name, mimeType: "", buffer });
  await playground.open();
  await choose("saved.ll", Buffer.from(`\uFEFF${MINE.replaceAll("\n", "\r\n")}`));
  await expect(playground.select("Function")).toContainText("mine");

  await choose("kernel.bc", Buffer.from([0x42, 0x43, 0xc0, 0xde]));
  await expect(page.getByRole("alert")).toContainText("llvm-dis");

  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "dot.ll"));
    return transfer;
  }, example("dot.ll"));
  await playground.editor.dispatchEvent("drop", { dataTransfer });
  await expect(playground.editor).toContainText("@dot");
  await expect(playground.editor).not.toContainText("@mine");
});

test("names and strings from a link are only ever text", async ({ page, playground }) => {
  const markup = "<img src=x onerror=alert(1)>";
  const text = `define i32 @"${markup}"(i32 %"${markup}") {\n"${markup}b":\n  ret i32 %"${markup}"\n}`;
  await playground.open(text, { pass: "input" });
  for (const view of ["Changes", "Graph", "Run"]) {
    await playground.view(view);
    await expect(playground.step).toContainText(markup);
    await expect(page.locator("img[src]")).toHaveCount(0);
  }
  await page.goto(link(MINE, { disabledPasses: [markup] }));
  await expect(page.getByRole("button", { name: /Error/ })).toContainText(markup);
  await expect(page.locator("img[src]")).toHaveCount(0);
});

test.describe("after one visit", () => {
  test.use({ serviceWorkers: "allow" });

  test("it works offline, with the parts not yet used", async ({ page, context, playground }) => {
    await playground.open();
    await page.waitForFunction(() => navigator.serviceWorker.controller !== null);
    await context.setOffline(true);
    await playground.open(example("motion.ll"), { view: "graph" });
    await expect(page.getByRole("group", { name: "Graph after" })).toBeVisible();
    await playground.button("Examples and lessons").click();
    await expect(page.getByRole("region", { name: "Guided lessons" })).toBeVisible();
  });
});
