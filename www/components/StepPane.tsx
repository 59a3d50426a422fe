// The chosen step: what the pass is for, what can be done with it, and the views of its result.
import { useSignal } from "@preact/signals";
import { ChevronLeft, ChevronRight, Download, Pencil, SlidersHorizontal, SquareTerminal } from "lucide";
import type { FunctionComponent } from "preact";
import { unlessInterrupted } from "../compiler/client";
import { usePlayground, type Place, type Playground } from "../state/playground";
import type { View } from "../state/settings";
import { Changes } from "../views/Changes";
import { Output } from "../views/Output";
import { Button, Empty, Prose } from "./controls";
import { download } from "./download";
import { FollowTrail } from "./FollowTrail";
import { lazy } from "./lazy";
import { Problem } from "./SourcePane";
import { classes } from "./strings";

const PassOptions = lazy(async () => (await import("./PassOptions")).PassOptions);
const CommandLine = lazy(async () => (await import("./CommandLine")).CommandLine);

const VIEWS: Record<View, [title: string, FunctionComponent<{ place: Place }>]> = {
  changes: ["Changes", Changes],
  graph: ["Graph", lazy(async () => (await import("../views/Graph")).Graph)],
  ranges: ["Live ranges", lazy(async () => (await import("../views/LiveRanges")).LiveRanges)],
  packets: ["Packets", lazy(async () => (await import("../views/Packets")).Packets)],
  run: ["Run", lazy(async () => (await import("../run/Run")).Run)],
  compare: ["Compare", lazy(async () => (await import("../views/Compare")).Compare)],
  output: ["Output", Output],
};

async function downloadStep(playground: Playground, { compilation, step, info }: Place): Promise<void> {
  const extension = { llvm: "ll", machine: "mir", assembly: playground.target.value?.extension ?? "s" }[info.language];
  download(`${String(step).padStart(2, "0")}-${info.pass}.${extension}`, await compilation.ask("text", step));
}

async function editStep(playground: Playground, { compilation, summary, step, unit }: Place): Promise<void> {
  playground.pane.value = "source";
  const pass = playground.keys.value[step];
  if (step === 0 || !pass) {
    playground.revealed.value = { line: summary.functions[unit]?.line ?? 1, focus: true };
    return;
  }
  const text = await compilation.ask("text", step);
  const name = summary.functions[unit]?.name;
  const header = text.split("\n").findIndex((line) => line.endsWith("{") && line.includes(`@${name}`));
  playground.open({ ...playground.workspace, edit: { pass, text } });
  playground.set({ pass: playground.keys.value[step + 1], since: "" });
  playground.revealed.value = { line: header + 1, focus: true };
}

function Heading({ place }: { place: Place }) {
  const playground = usePlayground();
  const panel = useSignal<"options" | "command">();
  // Where room is short the explanation is cut to two lines, until it is clicked.
  const whole = useSignal(false);
  const { info } = place;
  const options = panel.value === "options";
  return (
    <>
      <div class="step-heading">
        <div class="step-title" aria-live="polite">
          <h2>{info.title}</h2>
          <code>{info.pass}</code>
        </div>
        <div class="actions">
          <Button
            look="icon"
            icon={SlidersHorizontal}
            label="Options and rules"
            expanded={options}
            onClick={() => (panel.value = options ? undefined : "options")}
          />
          <Button
            look="icon"
            icon={Pencil}
            label="Edit this step and continue from it"
            disabled={info.language === "assembly"}
            onClick={() => editStep(playground, place).catch(unlessInterrupted)}
          />
          <Button
            look="icon"
            icon={Download}
            label="Download this step"
            onClick={() => downloadStep(playground, place).catch(unlessInterrupted)}
          />
          <Button look="icon" icon={SquareTerminal} label="Command line" onClick={() => (panel.value = "command")} />
        </div>
        <div class="stepper">
          <Button
            icon={ChevronLeft}
            label="Previous"
            hint="Previous pass that changed this function (k)"
            disabled={playground.neighbour(-1) === undefined}
            onClick={() => playground.advance(-1)}
          />
          <Button
            look="primary"
            icon={ChevronRight}
            label="Next"
            hint="Next pass that changed this function (j)"
            disabled={playground.neighbour(1) === undefined}
            onClick={() => playground.advance(1)}
          />
        </div>
      </div>
      <p class={classes("explanation", whole.value && "whole")} onClick={() => (whole.value = !whole.value)}>
        <Prose text={info.explanation} />
      </p>
      {options && <PassOptions info={info} />}
      {panel.value === "command" && <CommandLine place={place} onClose={() => (panel.value = undefined)} />}
    </>
  );
}

function Tabs({ place }: { place: Place }) {
  const playground = usePlayground();
  const chosen = playground.settings.value.view;
  const hasPackets = place.summary.steps.some(({ pass }) => pass.endsWith("packetizer"));
  const views = (Object.keys(VIEWS) as View[]).filter((view) => view !== "packets" || hasPackets || view === chosen);
  return (
    <nav class="tabs" aria-label="Views">
      {views.map((view) => (
        <button key={view} aria-pressed={view === chosen} onClick={() => playground.set({ view })}>
          {VIEWS[view][0]}
        </button>
      ))}
    </nav>
  );
}

function Refusal() {
  const { live, place } = usePlayground();
  const error = live.diagnostics.value.find(({ severity }) => severity === "error");
  if (!error) return null;
  const stale = live.status.value === "stale";
  return (
    <div class="refusal">
      <Problem {...error} />
      {place.value && <p>{stale ? "Below is the last text that compiled." : "The pipeline stopped early."}</p>}
    </div>
  );
}

export function StepPane() {
  const playground = usePlayground();
  const place = playground.place.value;
  const [, Shown] = VIEWS[playground.settings.value.view];
  return (
    <section class="pane step" aria-label="Step">
      <Refusal />
      {place ? (
        <>
          <Heading place={place} />
          <Tabs place={place} />
          <div class="view">
            <Shown place={place} />
          </div>
          <FollowTrail place={place} />
        </>
      ) : (
        <Empty
          title={playground.live.status.value === "compiling" ? "Starting the compiler…" : "Nothing to show yet"}
        />
      )}
    </section>
  );
}
