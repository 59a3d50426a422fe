// Runs the function at the chosen step: the form, the result, counts beside the lines, and single-stepping.
import { useComputed, useSignal } from "@preact/signals";
import { ListChecks, Play, StepBack, StepForward } from "lucide";
import { useLayoutEffect, useMemo } from "preact/hooks";
import type { Launch, RunResult, Signature } from "../api/explore";
import { unlessInterrupted } from "../compiler/client";
import { Button, Empty, Note, Prose } from "../components/controls";
import { plural } from "../components/strings";
import { Listing } from "../listing/Listing";
import { plainRows } from "../listing/rows";
import { fetchDiff } from "../listing/tidy";
import { usePlayground, type Place } from "../state/playground";
import { useQuery } from "../state/query";
import type { LaunchForm } from "../state/settings";
import { unitTitle } from "../state/steps";
import { defaultForm, FormError, suits, toLaunch } from "./launch";
import { Result } from "./Result";
import { RunForm } from "./RunForm";

function readForm(form: LaunchForm, signature: Signature): Launch | FormError {
  try {
    return toLaunch(form, signature);
  } catch (error) {
    if (error instanceof FormError) return error;
    throw error;
  }
}

function CheckReport({ place }: { place: Place }) {
  const playground = usePlayground();
  const checks = playground.checks.value;
  if (!checks) return null;
  const guilty = checks.find(({ verdict }) => verdict === "differs");
  if (!guilty) {
    const close = checks.some(({ verdict }) => verdict === "close");
    return (
      <Note tone="good">
        All {plural(checks.length, "step")} that were run give the same result{close && ", within rounding"}.
      </Note>
    );
  }
  const show = guilty.step !== place.step && (
    <Button label="Go there" onClick={() => playground.goToStep(guilty.step)} />
  );
  return (
    <Note tone="error" actions={show}>
      <code>{place.summary.steps[guilty.step]?.pass}</code> is the first pass that changes the result.{" "}
      <Prose text={guilty.message ?? ""} />
    </Note>
  );
}

function Registers({ place, paused, executed }: { place: Place; paused: RunResult["paused"]; executed: number }) {
  if (!paused) return null;
  return (
    <div class="result registers" role="group" aria-label="Registers">
      <Note>
        Paused in {unitTitle(place.summary, paused.unit)} after {plural(executed, "instruction")}
        {paused.workItem && `, work-item ${paused.workItem}`}.
      </Note>
      <dl>
        {paused.registers.map(({ name, value }) => (
          <div>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
    </div>
  );
}

/** The function that is executing, which after a call is not the one that was launched. */
function CountedListing({ place, result }: { place: Place; result?: RunResult }) {
  const playground = usePlayground();
  const stop = result?.paused ?? result?.fault;
  const unit = stop?.unit ?? place.unit;
  const rows = useQuery(
    async () => plainRows(await fetchDiff({ ...place, unit }, playground.raw.value), unit),
    [place, unit],
  );
  const counts = new Map(result?.counts.flatMap((entry) => (entry.unit === unit ? [[entry.id, entry.count]] : [])));
  const most = [...counts.values()].reduce((a, b) => Math.max(a, b), 1);
  const countOf = (id?: number) => (id === undefined || !result ? undefined : (counts.get(id) ?? 0));
  return (
    <Listing
      label="Execution counts"
      rows={rows ?? []}
      subject={unit}
      assembly={place.info.language === "assembly"}
      current={stop?.id === undefined ? undefined : [stop.id]}
      aside={({ id }) => (
        <span class="tally heat" style={{ "--heat": `${(100 * (countOf(id) ?? 0)) / most}%` }}>
          {countOf(id)?.toLocaleString("en").concat("×")}
        </span>
      )}
    />
  );
}

function Runner({ place, entry, signature }: { place: Place; entry: string; signature: Signature }) {
  const playground = usePlayground();
  const saved = useComputed(() => playground.settings.value.launch).value;
  const form = useMemo(
    () => (saved && suits(saved, entry, signature) ? saved : defaultForm(entry, signature, place.compilation.text)),
    [saved, signature],
  );
  const parsed = useMemo(() => readForm(form, signature), [form]);
  const launch = parsed instanceof FormError ? undefined : parsed;
  // An object, so that pressing Run again after a cancel is a new request.
  const request = useSignal<{ pauseAfter?: number }>({});
  useLayoutEffect(() => {
    if (request.value.pauseAfter !== undefined) request.value = {};
  }, [place, launch]);
  useLayoutEffect(() => void (playground.checks.value = undefined), [launch]);

  const { compilation, step } = place;
  const shown = useQuery(async () => {
    if (!launch) return undefined;
    const { pauseAfter } = request.value;
    const result = await compilation.ask("run", step, launch, pauseAfter);
    const comparable = step > 0 && !result.paused && !result.fault;
    const reference = comparable ? await compilation.ask("run", 0, launch) : undefined;
    return { launch, result, reference, executed: pauseAfter ?? 0 };
  }, [place, launch]);
  const check = async () => (playground.checks.value = launch && (await compilation.ask("checkPasses", launch)));
  // It runs ahead of what is shown, so that quick presses all count.
  const position = shown?.result.paused ? request.value.pauseAfter : undefined;
  const pauseAt = (pauseAfter?: number) => (request.value = { pauseAfter });

  return (
    <div class="stack">
      <div class="toolbar wraps">
        <Button look="primary" icon={Play} label="Run to the end" disabled={!launch} onClick={() => pauseAt()} />
        <Button
          icon={StepForward}
          label="Single step"
          disabled={!launch}
          onClick={() => pauseAt(position === undefined ? 0 : position + 1)}
        />
        <Button
          look="icon"
          icon={StepBack}
          label="Step back"
          disabled={!position}
          onClick={() => pauseAt((position ?? 1) - 1)}
        />
        <span class="grow" />
        <Button
          icon={ListChecks}
          label="Check every pass"
          disabled={!launch}
          onClick={() => check().catch(unlessInterrupted)}
        />
      </div>
      <CheckReport place={place} />
      <div class="run-panel scrolls" role="group" aria-label="Run" tabIndex={0}>
        <RunForm form={form} signature={signature} onChange={(launch) => playground.set({ launch })} />
        {parsed instanceof FormError && <Note tone="error">{parsed.message}</Note>}
        {shown && !shown.result.paused && <Result {...shown} signature={signature} />}
        {shown && <Registers place={place} paused={shown.result.paused} executed={shown.executed} />}
      </div>
      <CountedListing place={place} result={shown?.result} />
    </div>
  );
}

export function Run({ place }: { place: Place }) {
  const { compilation, unit } = place;
  const entry = place.summary.functions[unit]?.name;
  const callee = useQuery(
    async () => (entry === undefined ? undefined : { entry, signature: await compilation.ask("signature", unit) }),
    [compilation, unit],
  );
  if (entry === undefined) return <Empty title="Choose a function to run" />;
  return callee?.entry === entry ? <Runner place={place} {...callee} /> : null;
}
