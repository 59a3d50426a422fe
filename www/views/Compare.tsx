// The same function under two configurations, or on two targets, side by side.
import { diffArrays } from "diff";
import { ArrowLeftRight } from "lucide";
import { useEffect, useMemo } from "preact/hooks";
import type { Diff, Line, Row } from "../api/explore";
import { ConfigPickers } from "../components/ConfigPickers";
import { Button, Note, Segments } from "../components/controls";
import { plural } from "../components/strings";
import { Listing } from "../listing/Listing";
import { splitRows, type Cells } from "../listing/rows";
import { fetchDiff } from "../listing/tidy";
import { experimentFlags, flagsFor } from "../state/flags";
import { LiveCompile, type Compiled } from "../state/live-compile";
import { usePlayground, type Place, type Playground } from "../state/playground";
import { useQuery } from "../state/query";
import { configOf, NO_EXPERIMENTS, retargeted, type Config } from "../state/settings";
import { findUnit, stepKeys, unitKey } from "../state/steps";

/** Past this many differences two listings have too little in common to align, and aligning them would be slow. */
const MOST_DIFFERENCES = 600;

/** Until the user chooses: the usual pipeline if an experiment is on, else another level. */
function rivalOf({ settings: { value: settings }, edit }: Playground): Config {
  if (settings.rival) return settings.rival;
  const experimenting = experimentFlags(settings).length > 0 || edit.value !== undefined;
  const other = experimenting ? { ...NO_EXPERIMENTS, ignoreOptnone: false } : { level: settings.level ? 0 : 2 };
  return configOf({ ...settings, ...other } as Config);
}

/** The function and step of `place` in another compilation; its last step if it lacks that one. */
function counterpart(place: Place, { compilation, summary }: Compiled, key: string | undefined): Place | undefined {
  const found = stepKeys(summary.steps).indexOf(key ?? "");
  const step = found >= 0 ? found : summary.steps.length - 1;
  const info = summary.steps[step];
  return info && { compilation, summary, step, info, unit: findUnit(summary, unitKey(place.summary, place.unit)) };
}

async function listingOf(place: Place, raw: boolean): Promise<Line[]> {
  const diff = await fetchDiff(place, raw);
  return diff.rows.flatMap(({ after = -1 }) => diff.after[after] ?? []);
}

/** Two compilations share no instruction identities, so this one diff is by text. */
function aligned(before: Line[], after: Line[]): Diff | undefined {
  const parts = diffArrays(before, after, { comparator: (a, b) => a.text === b.text, maxEditLength: MOST_DIFFERENCES });
  let [left, right] = [0, 0];
  const rows = parts?.flatMap(({ added, removed, value }) =>
    value.map((): Row => {
      if (added) return { kind: "added", after: right++ };
      return removed ? { kind: "removed", before: left++ } : { kind: "same", before: left++, after: right++ };
    }),
  );
  return rows && { before, after, rows, rewrites: 0 };
}

function sideBySide(before: Line[], after: Line[], sameTarget: boolean): Cells[] {
  const length = Math.max(before.length, after.length);
  const unaligned = Array.from({ length }, (_, index): Row => ({ kind: "same", before: index, after: index }));
  return splitRows((sameTarget && aligned(before, after)) || { before, after, rows: unaligned, rewrites: 0 });
}

async function fetchComparison(playground: Playground, place: Place, rival: Compiled | undefined) {
  const { compareOutput, target, raw } = playground.settings.value;
  const sameTarget = rivalOf(playground).target === target;
  const key = compareOutput ? undefined : playground.keys.value[place.step];
  const [ours, theirs] = [counterpart(place, place, key), rival && counterpart(place, rival, key)];
  if (!ours || !theirs) return undefined;
  const [left, right] = await Promise.all([listingOf(ours, raw), listingOf(theirs, raw)]);
  const caption = async ({ compilation, unit, step, info }: Place) =>
    `${plural((await compilation.ask("history", unit))[step]?.instructions ?? 0, "instruction")} after ${info.pass}`;
  return { rows: sideBySide(left, right, sameTarget), captions: await Promise.all([ours, theirs].map(caption)) };
}

export function Compare({ place }: { place: Place }) {
  const playground = usePlayground();
  const { settings } = playground;
  const rival = rivalOf(playground);
  const live = useMemo(
    () => new LiveCompile(() => ({ text: playground.text.value, flags: flagsFor(rivalOf(playground)) })),
    [],
  );
  useEffect(() => () => live.stop(), []);
  const shown = useQuery(() => fetchComparison(playground, place, live.compiled.value), [place]);
  const refusal = live.diagnostics.value.find(({ severity }) => severity === "error");
  const change = (changes: Partial<Config>) => playground.set({ rival: { ...rival, ...changes } });

  return (
    <div class="stack">
      <div class="toolbar wraps" role="group" aria-label="The other configuration">
        <strong>Against</strong>
        <ConfigPickers config={rival} onChange={change} onTarget={(target) => change(retargeted(target))} />
        <Button
          look="icon"
          icon={ArrowLeftRight}
          label="Swap sides, to experiment on the other"
          disabled={playground.edit.value !== undefined}
          onClick={() => playground.set({ ...rival, rival: configOf(settings.value) })}
        />
        <span class="grow" />
        <Segments
          label="What to compare"
          value={settings.value.compareOutput}
          options={[
            [true, "Final code"],
            [false, "This step"],
          ]}
          onChange={(compareOutput) => playground.set({ compareOutput })}
        />
      </div>
      <div class="toolbar sides">
        {[settings.value, rival].map((config, side) => (
          <div class="side-caption">
            <code>{flagsFor(config).join(" ")}</code>
            <span>{shown?.captions[side]}</span>
          </div>
        ))}
      </div>
      {refusal && <Note tone="error">The other configuration was refused: {refusal.message}</Note>}
      {shown && live.status.value !== "stale" && <Listing label="Comparison" rows={shown.rows} subject={place.unit} />}
    </div>
  );
}
