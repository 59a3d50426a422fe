// Live ranges as bars beside the code, with the register or stack slot that each was given.
import type { LiveRange } from "../api/explore";
import { Empty } from "../components/controls";
import { classes, plural } from "../components/strings";
import { Listing } from "../listing/Listing";
import { plainRows } from "../listing/rows";
import { fetchDiff } from "../listing/tidy";
import { usePlayground, type Place } from "../state/playground";
import { useQuery } from "../state/query";

const ALLOCATORS = ["regalloc", "amdil-register-assignment"];

interface Bar extends LiveRange {
  first: number;
  last: number;
  lane: number;
}

/** Each range takes the leftmost lane that is free for all of its span. */
function intoLanes(ranges: LiveRange[]): { bars: Bar[]; lanes: number } {
  const spans = ranges.map((range) => ({
    ...range,
    first: Math.min(...range.segments.map(([start]) => start)),
    last: Math.max(...range.segments.map(([, end]) => end)),
  }));
  const busyUntil: number[] = [];
  const bars = spans
    .sort((a, b) => a.first - b.first)
    .map((span) => {
      const free = busyUntil.findIndex((last) => last < span.first);
      const lane = free >= 0 ? free : busyUntil.length;
      busyUntil[lane] = span.last;
      return { ...span, lane };
    });
  return { bars, lanes: busyUntil.length };
}

function describe({ register, assigned, spilled }: LiveRange): string {
  return classes(register, assigned && `→ ${assigned}`, spilled && "spilled");
}

function Lanes({ line, bars, lanes }: { line: number; bars: Bar[]; lanes: number }) {
  const { register } = usePlayground();
  const live = bars.flatMap((bar) => {
    const segment = bar.segments.find(([start, end]) => start <= line && line <= end);
    return segment ? [{ bar, starts: segment[0] === line, ends: segment[1] === line }] : [];
  });
  const born = live.filter(({ bar }) => bar.first === line).map(({ bar }) => describe(bar));
  return (
    <>
      <span class="homes">{born.join(", ")}</span>
      <span class="lanes" style={{ "--lanes": String(lanes) }}>
        {live.map(({ bar, starts, ends }) => (
          <span
            class={classes(
              "bar",
              starts && "starts",
              ends && "ends",
              bar.spilled && "spilled",
              bar.register === register.value && "chosen",
            )}
            style={{ "--lane": String(bar.lane) }}
            title={describe(bar)}
            onClick={() => (register.value = bar.register)}
          />
        ))}
      </span>
      <span class="tally" title="Registers live here">
        {live.length || ""}
      </span>
    </>
  );
}

/** Allocation leaves no virtual registers, so from there on the ranges shown are those that the allocator saw. */
async function fetchRanges(place: Place, raw: boolean) {
  const allocator = place.summary.steps.findIndex(({ pass }) => ALLOCATORS.includes(pass));
  const step = allocator > 0 ? Math.min(place.step, allocator - 1) : place.step;
  const ranges = await place.compilation.ask("liveRanges", place.unit, step);
  const rows = plainRows(await fetchDiff({ ...place, step }, raw), place.unit);
  const before = step < place.step ? place.summary.steps[allocator]?.pass : undefined;
  return { rows, before, ...intoLanes(ranges.filter(({ segments }) => segments.length > 0)) };
}

export function LiveRanges({ place }: { place: Place }) {
  const playground = usePlayground();
  const shown = useQuery(() => fetchRanges(place, playground.raw.value), [place]);
  if (!shown) return null;
  const { rows, before, bars, lanes } = shown;
  if (bars.length === 0) {
    return (
      <Empty title="No live ranges at this step">
        <p>They are drawn for machine IR, from irtranslator until the code is emitted.</p>
      </Empty>
    );
  }
  const spilled = bars.filter((bar) => bar.spilled).length;
  return (
    <div class="stack">
      <div class="toolbar">
        {plural(bars.length, "live range")}
        {spilled > 0 && `, ${spilled} spilled (striped)`}
        {before && `, as they were before ${before}`}
      </div>
      <Listing
        label="Live ranges"
        rows={rows}
        subject={place.unit}
        aside={({ number }) => <Lanes line={number - 1} bars={bars} lanes={lanes} />}
      />
    </div>
  );
}
