// Hides what a reader rarely wants: metadata, attribute groups, debug records and name mangling.
import type { Diff, Line } from "../api/explore";
import { compiler } from "../compiler/client";
import type { Place } from "../state/playground";

const NOISE_LINE = /^\s*(#dbg_|DBG_|\.loc\s|(tail )?call void @llvm\.dbg\.)|^(![\w.]+ = |attributes #\d)/;
// A string is matched too, and put back, so that nothing inside one is taken for metadata.
const NOISE = new RegExp(
  [
    / "[^"]*"="[^"]*"/,
    /("[^"]*")/,
    /,? ![\w.]+ !(?:\d+|\{[^{}]*\})/,
    / #\d+(?=,? !| \{|$)/,
    / (?:noundef|dso_local|local_unnamed_addr|captures\([^)]*\))(?=[ ,)])/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);
const MANGLED = /(?<=@)(?:_[ZR][\w.$]+|"_[ZR][^"]+")/g;

type Tidy = (text: string) => string;

function isNoise(line: Line): boolean {
  return NOISE_LINE.test(line.text);
}

/** Makes the function that tidies these lines. */
async function tidier(lines: Line[]): Promise<Tidy> {
  const unquoted = (name: string) => name.replaceAll('"', "");
  const mangled = new Set(lines.flatMap(({ text }) => text.match(MANGLED)?.map(unquoted) ?? []));
  const names = mangled.size > 0 ? await compiler.call("demangle", [...mangled]) : undefined;
  return (text) =>
    text.replace(NOISE, "$1").replace(MANGLED, (name) => {
      const plain = names?.get(unquoted(name)) ?? unquoted(name);
      return /^[\w.$]+$/.test(plain) ? plain : `"${plain}"`;
    });
}

/** Lines keep their places, so live ranges still refer to them. Assembly stays as the user will take it away. */
async function tidyDiff(diff: Diff, beforeIsAssembly: boolean, afterIsAssembly: boolean): Promise<Diff> {
  const tidy = await tidier([...diff.before, ...diff.after]);
  const tidied = (lines: Line[], assembly: boolean) =>
    assembly ? lines : lines.map((line) => ({ ...line, text: tidy(line.text) }));
  const rows = diff.rows.filter((row) => {
    const line = diff.after[row.after ?? -1] ?? diff.before[row.before ?? -1];
    return line !== undefined && !isNoise(line);
  });
  return { ...diff, rows, before: tidied(diff.before, beforeIsAssembly), after: tidied(diff.after, afterIsAssembly) };
}

/** How the function at `place` differs from step `since`. By default that is its plain listing. */
export async function fetchDiff(place: Place, raw: boolean, since = place.step, rewrites?: number): Promise<Diff> {
  const diff = await place.compilation.ask("diff", place.unit, { step: since }, { step: place.step, rewrites });
  const isAssembly = (step: number) => place.summary.steps[step]?.language === "assembly";
  return raw ? diff : tidyDiff(diff, isAssembly(since), isAssembly(place.step));
}
