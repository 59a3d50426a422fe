// The page drives the compiler with the command line's own flags, so the command it shows is the one it ran.
import type { Config, Edit } from "./settings";

function flag(name: string, value: string): string[] {
  return value ? [`--${name}=${value}`] : [];
}

export function experimentFlags(config: Config): string[] {
  return [
    ...flag("mattr", config.attributes),
    ...(config.ignoreOptnone ? ["--ignore-optnone"] : []),
    ...flag("disable-pass", config.disabledPasses.join(",")),
    ...flag("disable-rule", config.disabledRules.join(",")),
    ...Object.entries(config.options).flatMap(([name, value]) => flag(name, value)),
  ];
}

export function flagsFor(config: Config, edit?: Edit): string[] {
  return [
    ...flag("mtriple", config.target),
    ...flag("mcpu", config.cpu),
    `-O${config.level}`,
    ...experimentFlags(config),
    ...flag("start-after", edit?.pass ?? ""),
  ];
}

export function commandLine(...words: string[]): string {
  const quoted = (word: string) => (/^[\w=,.+:/-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
  return ["stairwell", ...words].map(quoted).join(" ");
}
