import { expect } from "@playwright/test";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { root, test } from "./installed.ts";
import { samples } from "./samples.ts";

for (const { title, text, prints } of samples("js")) {
  test(`the script in ${title} runs`, ({ project }) => {
    cpSync(join(root, "www/examples"), project.folder, { recursive: true });
    const printed = project.node(text);
    for (const line of prints) expect(printed).toContain(line);
  });
}
