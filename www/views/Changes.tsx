// What a pass did to one function: the diff, and under it the reasons.
import { useComputed } from "@preact/signals";
import { Columns2, Rows2, Tags } from "lucide";
import { useMemo, useRef, useState } from "preact/hooks";
import type { Diff } from "../api/explore";
import { Button, Note } from "../components/controls";
import { plural } from "../components/strings";
import { useRoomForTwo } from "../components/width";
import { isFollowed, Listing } from "../listing/Listing";
import { folded, plainRows, splitRows, unifiedRows, type Cells, type Fold } from "../listing/rows";
import { fetchDiff } from "../listing/tidy";
import { usePlayground, type Place } from "../state/playground";
import { useQuery } from "../state/query";
import { unitTitle } from "../state/steps";
import { Why } from "./Why";

const MOST_SUGGESTIONS = 3;

export function SincePicker({ place }: { place: Place }) {
  const playground = usePlayground();
  const { since } = playground.settings.value;
  const earlier = playground.keys.value.slice(0, place.step);
  return (
    <select
      class="bare"
      aria-label="Compare with"
      title="Compare with any earlier step"
      value={earlier.includes(since) ? since : ""}
      onChange={(event) => playground.set({ since: event.currentTarget.value })}
    >
      <option value="">Before this pass</option>
      {earlier.map((key, step) => (
        <option value={key}>{step === 0 ? "The input" : `After ${key}`}</option>
      ))}
    </select>
  );
}

function Idle({ place }: { place: Place }) {
  const playground = usePlayground();
  const { info, summary } = place;
  const others = useQuery(() => place.compilation.ask("changedUnits", place.step), [place]) ?? [];
  if (info.disabled) return <Note>This pass is switched off.</Note>;
  if (info.analysis) return <Note>An analysis changes nothing. What it found is under “Why”.</Note>;
  const { showExample } = playground;
  const actions = [
    ...others
      .slice(0, MOST_SUGGESTIONS)
      .map((unit) => <Button label={unitTitle(summary, unit)} onClick={() => playground.goToUnit(unit)} />),
    others.length === 0 && showExample && <Button label="See it at work" onClick={() => showExample(info.pass)} />,
  ];
  return (
    <Note actions={actions}>
      This pass changed nothing here.
      {others.length > 0 && ` It did in ${plural(others.length, "other place")}:`}
    </Note>
  );
}

interface DiffProps {
  diff: Diff;
  place: Place;
  since: number;
  split: boolean;
  idle: boolean;
}

function DiffListing({ diff, place, since, split, idle }: DiffProps) {
  const playground = usePlayground();
  const subject = `${place.unit} ${place.step} ${split}`;
  const rows = useMemo(() => (idle ? plainRows : split ? splitRows : unifiedRows)(diff, place.unit), [diff, split]);
  const [unfolded, setUnfolded] = useState({ rows, folds: [] as Fold[] });
  const folds = unfolded.rows === rows ? unfolded.folds : [];
  const isPinned = (cells: Cells, index: number) =>
    cells.some((cell) => isFollowed(playground, cell)) ||
    folds.some(({ start, hidden }) => index >= start && index < start + hidden.length);
  const shown = useMemo(() => (idle ? rows : folded(rows, isPinned)), [rows, unfolded, playground.lineage.value]);
  const played = playground.played.value;
  const playing = played ? playground.remarks.value?.filter(({ rewrite }) => rewrite === played) : undefined;
  return (
    <Listing
      label={`Changes at ${place.info.pass}`}
      rows={shown}
      subject={subject}
      assembly={place.info.language === "assembly"}
      translated={place.info.language !== place.summary.steps[since]?.language}
      current={playing?.flatMap(({ ids }) => ids)}
      onUnfold={(fold) => setUnfolded({ rows, folds: [...folds, fold] })}
    />
  );
}

export function Changes() {
  const playground = usePlayground();
  const frame = useRef<HTMLDivElement>(null);
  const room = useRoomForTwo(frame);
  const layout = useComputed(() => playground.settings.value.layout).value;
  const split = layout === "auto" ? room : layout === "split";
  // The answer carries its place, so that a diff is never drawn under the heading of the next.
  const shown = useQuery(async () => {
    const [place, since, played] = [playground.place.value, playground.since.value, playground.played.value];
    if (!place) return undefined;
    const diff = await fetchDiff(place, playground.raw.value, since, played);
    return { place, since, diff, idle: played === undefined && diff.rows.every(({ kind }) => kind === "same") };
  });
  const raw = playground.raw.value;
  return (
    <div ref={frame} class="stack">
      {shown && (
        <>
          <div class="toolbar sides">
            <div>{shown.place.step > 0 ? <SincePicker place={shown.place} /> : "As the compiler read it"}</div>
            <div>
              <span class="grow">{split && !shown.idle && "After"}</span>
              <Button
                look="icon"
                icon={Tags}
                label="Show metadata and mangled names"
                pressed={raw}
                onClick={() => playground.set({ raw: !raw })}
              />
              <Button
                look="icon"
                icon={split ? Rows2 : Columns2}
                label={split ? "Show unified" : "Show side by side"}
                onClick={() => playground.set({ layout: split ? "unified" : "split" })}
              />
            </div>
          </div>
          {shown.idle && shown.place.step > 0 && <Idle place={shown.place} />}
          <DiffListing {...shown} split={split} />
          <Why {...shown} />
        </>
      )}
    </div>
  );
}
