import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { deflateRawSync } from "node:zlib";
import { chromiumPath } from "./chromium.ts";

export { expect };

export function example(name: string): string {
  return readFileSync(`www/examples/${name}`, "utf8");
}

/** What the native command line prints for this input. */
export function commandLine(input: string, ...flags: string[]): string {
  const compiler = process.env.STAIRWELL ?? "target/debug/stairwell";
  return execFileSync(compiler, ["-", ...flags], { input, encoding: "utf8" });
}

/** Makes a link as docs/playground.md describes one, with none of the page's code. */
export function link(text: string | Buffer, settings: object = {}): string {
  const pack = (part: string | Buffer) => deflateRawSync(part).toString("base64url");
  return `./#v=1&settings=${pack(JSON.stringify(settings))}&text=${pack(text)}`;
}

/** The playground as a user meets it. */
export class Playground {
  readonly editor: Locator;
  readonly step: Locator;
  readonly passes: Locator;
  /** The id of the pass on show. */
  readonly pass: Locator;
  readonly why: Locator;

  constructor(readonly page: Page) {
    this.editor = page.getByRole("textbox", { name: "Source text" });
    this.step = page.getByRole("region", { name: "Step" });
    this.passes = page.getByRole("region", { name: "Passes" });
    this.pass = page.locator(".step-title code");
    this.why = page.getByRole("region", { name: "Why" });
  }

  async open(text?: string, settings?: object): Promise<void> {
    await this.page.goto("about:blank");
    await this.page.goto(text === undefined ? "./" : link(text, settings));
    await this.compiled();
  }

  async compiled(): Promise<void> {
    await expect(this.page.locator(".workbench")).toHaveAttribute("data-status", "current");
  }

  async paste(text: string): Promise<void> {
    await this.editor.focus();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.editor.evaluate((editor, text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    }, text);
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  select(name: string): Locator {
    return this.page.getByRole("combobox", { name, exact: true });
  }

  passRow(id: string): Locator {
    return this.passes.locator(".pass", { has: this.page.getByText(id, { exact: true }) }).first();
  }

  /** The listed lines that have this class, such as `added`, and this text. */
  lines(kind = "line", hasText?: string | RegExp): Locator {
    return this.step.locator(`.line.${kind}`, { hasText });
  }

  async view(name: string): Promise<void> {
    await this.page.getByRole("navigation", { name: "Views" }).getByRole("button", { name }).click();
  }

  async download(button: string): Promise<Buffer> {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.button(button).click()]);
    return readFileSync(await download.path());
  }

  async output(): Promise<string> {
    await this.compiled();
    await this.view("Output");
    return (await this.download("Download")).toString();
  }
}

export const test = base.extend<{ playground: Playground; needsChromium: undefined }>({
  needsChromium: [
    async ({ browserName }, use, info) => {
      if (!chromiumPath) {
        const missing = `SKIPPED: no ${browserName} on the PATH. Install it, or set CHROMIUM.`;
        if (process.env.CI === "true") throw new Error(missing);
        console.warn(missing);
        info.skip();
      }
      await use(undefined);
    },
    { auto: true },
  ],
  playground: async ({ page }, use) => {
    const errors: string[] = [];
    page.on("pageerror", (error) => errors.push(String(error.stack)));
    await use(new Playground(page));
    expect(errors.filter((error) => !error.includes("on purpose"))).toEqual([]);
  },
});
