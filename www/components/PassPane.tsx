// The pipeline: which function to watch, how its size changes on the way down, and the passes by phase.
import { useComputed, useSignal } from "@preact/signals";
import { Search } from "lucide";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { PassCheck, Step, StepStat, Summary } from "../api/explore";
import { usePlayground } from "../state/playground";
import { GLOBALS } from "../state/steps";
import { Checkbox, Prose } from "./controls";
import { Icon } from "./Icon";
import { SizeChart } from "./SizeChart";
import { classes, plural } from "./strings";

function FunctionPicker({ summary }: { summary: Summary }) {
  const playground = usePlayground();
  // A library has thousands of functions: the options are made once for each compile, not for each step.
  const options = useMemo(
    () => (
      <>
        {summary.functions.map(({ demangled }, unit) => (
          <option value={unit}>{demangled}</option>
        ))}
        <option value={GLOBALS}>Globals and declarations</option>
      </>
    ),
    [summary],
  );
  const choose = (unit: number) => {
    playground.unfollow();
    playground.goToUnit(unit);
    const line = summary.functions[unit]?.line;
    if (line) playground.revealed.value = { line };
  };
  return (
    <label class="field function">
      <span>Function</span>
      <select aria-label="Function" value={playground.unit.value} onChange={(e) => choose(+e.currentTarget.value)}>
        {options}
      </select>
    </label>
  );
}

const ACTIVITIES = { changed: "changed", elsewhere: "changed something else", idle: "idle" };
const VERDICTS: Record<PassCheck["verdict"], string> = { same: "✓ same", close: "≈ close", differs: "✗ differs" };

function Counts({ added, removed, rewritten }: Pick<StepStat, "added" | "removed" | "rewritten">) {
  return (
    <span class="counts">
      {added > 0 && <span class="added" title={`${added} added`}>{`+${added}`}</span>}
      {removed > 0 && <span class="removed" title={`${removed} removed`}>{`−${removed}`}</span>}
      {rewritten > 0 && <span class="rewritten" title={`${rewritten} rewritten or moved`}>{`~${rewritten}`}</span>}
    </span>
  );
}

function PassRow({ step, info }: { step: number; info: Step }) {
  const playground = usePlayground();
  const row = useRef<HTMLButtonElement>(null);
  const stat = playground.history.value?.[step];
  const current = playground.step.value === step;
  const compared = playground.since.value === step && step < playground.step.value - 1;
  const touched = playground.lineage.value?.touches.some((touch) => touch.step === step);
  const verdict = playground.checks.value?.find((check) => check.step === step)?.verdict;
  const activity = stat?.changed ? "changed" : info.changed ? "elsewhere" : "idle";
  const tag = info.disabled ? "off" : compared ? "from" : info.analysis ? "analysis" : undefined;
  useLayoutEffect(() => {
    if (current) keepInView(row.current);
  }, [current, playground.history.value]);

  const onClick = ({ shiftKey }: MouseEvent) => {
    if (shiftKey && step < playground.step.value) return playground.set({ since: playground.keys.value[step] });
    playground.goToStep(step);
    playground.pane.value = "step";
  };
  return (
    <button
      ref={row}
      class={classes("pass", activity, touched && "touched", info.disabled && "off")}
      aria-current={current ? "step" : undefined}
      title={info.title}
      onClick={onClick}
    >
      <span class="dot" role="img" aria-label={touched ? "touched the line" : ACTIVITIES[activity]} />
      <span class="name">{info.pass}</span>
      {tag && <span class="tag">{tag}</span>}
      {verdict ? <span class={`verdict ${verdict}`}>{VERDICTS[verdict]}</span> : stat && <Counts {...stat} />}
    </button>
  );
}

/** Scrolls the list alone: `scrollIntoView` would also move a page that embeds us. */
function keepInView(row: HTMLElement | null): void {
  const list = row?.closest(".pass-list");
  if (!row || !list) return;
  const [outer, inner] = [list.getBoundingClientRect(), row.getBoundingClientRect()];
  const margin = inner.height;
  list.scrollTop += Math.min(inner.top - margin - outer.top, 0) + Math.max(inner.bottom + margin - outer.bottom, 0);
}

interface Phase {
  title: string;
  steps: [step: number, info: Step][];
}

function byPhase(steps: Step[]): Phase[] {
  const phases: Phase[] = [];
  steps.forEach((info, step) => {
    if (phases.at(-1)?.title !== info.phase) phases.push({ title: info.phase, steps: [] });
    phases.at(-1)?.steps.push([step, info]);
  });
  return phases;
}

function PhaseGroup({ title, steps, unfolded }: Phase & { unfolded: boolean }) {
  const playground = usePlayground();
  const opened = useSignal(false);
  const last = playground.keys.value.length - 1;
  const isIdle = ([step, info]: Phase["steps"][number]) =>
    ![0, last, playground.step.value].includes(step) && !info.disabled && !playground.history.value?.[step]?.changed;
  const idle = unfolded ? [] : steps.filter(isIdle);
  return (
    <li>
      <div class="phase">
        <h3>{title}</h3>
        {idle.length > 0 && (
          <button aria-expanded={opened.value} onClick={() => (opened.value = !opened.value)}>
            {opened.value ? "hide" : "+"} {idle.length} idle
          </button>
        )}
      </div>
      {steps
        .filter((entry) => opened.value || !idle.includes(entry))
        .map(([step, info]) => (
          <PassRow key={step} step={step} info={info} />
        ))}
    </li>
  );
}

function AbsentPasses() {
  const absent = usePlayground().target.value?.absent ?? [];
  if (absent.length === 0) return null;
  return (
    <details class="absent">
      <summary>{plural(absent.length, "pass", "passes")} this target lacks</summary>
      {absent.map(({ id, reason }) => (
        <p>
          <code>{id}</code> <Prose text={reason} />
        </p>
      ))}
    </details>
  );
}

export function PassPane() {
  const playground = usePlayground();
  const search = useSignal("");
  const showIdle = useSignal(false);
  const summary = playground.live.compiled.value?.summary;
  const sought = search.value.trim().toLowerCase();
  const matches = ({ pass, title, rules }: Step) =>
    [pass, title, ...rules.map(({ id }) => id)].some((text) => text.toLowerCase().includes(sought));
  const phases = byPhase(summary?.steps ?? [])
    .map(({ title, steps }) => ({ title, steps: steps.filter(([, info]) => matches(info)) }))
    .filter(({ steps }) => steps.length > 0);
  const changed = useComputed(() => playground.history.value?.filter((stat) => stat.changed).length ?? 0);

  return (
    <section class="pane passes" aria-label="Passes">
      <div class="pane-heading">
        <h2>Passes</h2>
        {summary && (
          <span class="muted">
            {changed} of {summary.steps.length - 1} made changes
          </span>
        )}
      </div>
      {summary && (
        <>
          <FunctionPicker summary={summary} />
          <SizeChart />
          <div class="pass-list">
            <ol>
              {phases.map((phase) => (
                <PhaseGroup key={phase.steps[0]?.[0]} {...phase} unfolded={showIdle.value || sought !== ""} />
              ))}
            </ol>
            {phases.length === 0 && <p class="muted">No pass or rule has that name.</p>}
            {showIdle.value && <AbsentPasses />}
          </div>
          <div class="pass-filter">
            <Icon shape={Search} />
            <input
              type="search"
              aria-label="Search passes"
              placeholder="Search"
              onInput={(event) => (search.value = event.currentTarget.value)}
            />
            <Checkbox checked={showIdle.value} onChange={(checked) => (showIdle.value = checked)}>
              Show idle
            </Checkbox>
          </div>
        </>
      )}
    </section>
  );
}
