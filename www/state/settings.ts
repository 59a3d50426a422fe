// Everything that a link, a saved draft, an example or a lesson can set. Links and drafts are kept for good, so a
// field here may be added (with a default) but never renamed or given another meaning.
import * as v from "valibot";

const name = v.optional(v.string(), "");
const names = v.optional(v.array(v.string()), () => []);
const off = v.optional(v.boolean(), false);

/** What decides the compiler's output. */
const Config = v.object({
  target: v.optional(v.string(), "nvptx64"),
  cpu: name,
  attributes: name,
  level: v.optional(v.picklist([0, 1, 2, 3]), 2),
  ignoreOptnone: off,
  disabledPasses: names,
  disabledRules: names,
  options: v.optional(v.record(v.string(), v.string()), () => ({})),
});

/** The Run form as typed, so that a half-finished entry is kept too. */
const LaunchForm = v.object({
  entry: v.string(),
  groups: v.string(),
  groupSize: v.string(),
  args: v.array(v.object({ type: v.string(), values: v.string(), length: v.optional(v.string()) })),
});

const Settings = v.object({
  ...Config.entries,
  function: name,
  /** A step's key: its pass id, with `,1` added for the pass's second occurrence. */
  pass: name,
  /** The step to compare with, if not the one before. */
  since: name,
  view: v.optional(v.picklist(["changes", "graph", "ranges", "packets", "run", "compare", "output"]), "changes"),
  layout: v.optional(v.picklist(["auto", "split", "unified"]), "auto"),
  /** Show metadata and mangled names. */
  raw: off,
  why: off,
  rival: v.optional(Config),
  compareOutput: v.optional(v.boolean(), true),
  launch: v.optional(LaunchForm),
  lesson: v.optional(v.object({ id: v.string(), page: v.number() })),
});

export type Config = v.InferOutput<typeof Config>;
export type LaunchForm = v.InferOutput<typeof LaunchForm>;
export type Settings = v.InferOutput<typeof Settings>;
export type View = Settings["view"];

/** A step's text as the user changed it. The pipeline continues from there. */
export interface Edit {
  pass: string;
  text: string;
}

export interface Workspace {
  text: string;
  edit?: Edit;
  settings: Settings;
}

/** Checks settings from outside and fills in the defaults. */
export function parseSettings(settings: unknown): Settings {
  return v.parse(Settings, settings);
}

export function configOf(settings: Config): Config {
  return v.parse(Config, settings);
}

export const NO_EXPERIMENTS = { attributes: "", disabledPasses: [], disabledRules: [], options: {} };

/** Another target knows none of this one's processors, features, passes or rules. */
export function retargeted(target: string): Partial<Config> {
  return { target, cpu: "", ...NO_EXPERIMENTS };
}

export function toggled(list: string[], item: string): string[] {
  return list.includes(item) ? list.filter((other) => other !== item) : [...list, item];
}
