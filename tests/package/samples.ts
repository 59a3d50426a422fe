import { existsSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { root } from "./installed.ts";

/** The manual's fenced blocks in one language, each with what its comments say that it prints. */
export function samples(language: string) {
  const pages = ["README.md", ...readdirSync(join(root, "docs"), { recursive: true }).map((name) => `docs/${name}`)];
  return pages
    .filter((page) => page.endsWith(".md") && existsSync(join(root, page)))
    .flatMap((page) => {
      const blocks = readFileSync(join(root, page), "utf8").matchAll(
        new RegExp(`^\`{3}${language}\n(.*?)^\`{3}`, "gms"),
      );
      return [...blocks].map(([, text], index) => ({
        title: `${page}, ${language} sample ${index + 1},`,
        text,
        prints: [...text.matchAll(/\/\/ prints: (.*)/g)].map(([, line]) => line),
      }));
    });
}
