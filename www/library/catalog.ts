// The examples and lessons. Both are data files: a new one needs no change here.
import * as v from "valibot";
import index from "../examples/index.json";
import { parseSettings, type Workspace } from "../state/settings";

const someSettings = v.optional(v.record(v.string(), v.unknown()), {});

const Example = v.strictObject({
  file: v.string(),
  title: v.string(),
  about: v.string(),
  /** The passes that it makes fire. It opens at the first, unless its settings name another. */
  shows: v.array(v.string()),
  settings: someSettings,
});

const Lesson = v.strictObject({
  title: v.string(),
  about: v.string(),
  file: v.string(),
  settings: someSettings,
  pages: v.pipe(v.array(v.strictObject({ text: v.string(), settings: someSettings })), v.nonEmpty()),
});

export type Example = v.InferOutput<typeof Example>;
export type Lesson = v.InferOutput<typeof Lesson> & { id: string };

const texts = import.meta.glob<string>("../examples/*.ll", { query: "?raw", import: "default", eager: true });
const lessonFiles = import.meta.glob("../lessons/*.json", { import: "default", eager: true });

export const examples: Example[] = v.parse(v.array(Example), index);

/** In the order of their file names. A lesson's id is its name without the number, so links survive a reordering. */
export const lessons: Lesson[] = Object.entries(lessonFiles).map(([path, lesson]) => ({
  ...v.parse(Lesson, lesson),
  id: path.replace(/^.*\/[\d-]*|\.json$/g, ""),
}));

function textOf(file: string): string {
  const text = texts[`../examples/${file}`];
  if (text === undefined) throw new Error(`there is no example file ${file}`);
  return text;
}

export function exampleWorkspace({ file, shows, settings }: Example): Workspace {
  return { text: textOf(file), settings: parseSettings({ pass: shows[0], ...settings }) };
}

export function lessonWorkspace({ id, file, settings, pages }: Lesson, page: number): Workspace {
  return {
    text: textOf(file),
    settings: parseSettings({ ...settings, ...pages[page]?.settings, lesson: { id, page } }),
  };
}
