// What the playground has to say about itself: work in progress, interruptions, and settings that are easy to forget.
import { useSignal, useSignalEffect } from "@preact/signals";
import { X } from "lucide";
import { compiler } from "../compiler/client";
import { experimentFlags } from "../state/flags";
import { usePlayground } from "../state/playground";
import { NO_EXPERIMENTS } from "../state/settings";
import { Button, Note } from "./controls";

const TICK_MS = 400;

/** Appears only when work has lasted long enough to be noticed. */
export function Progress() {
  const seconds = useSignal<number>();
  useSignalEffect(() => {
    seconds.value = undefined;
    if (!compiler.activity.value) return;
    const started = performance.now();
    const timer = setInterval(() => (seconds.value = (performance.now() - started) / 1000), TICK_MS);
    return () => clearInterval(timer);
  });
  if (seconds.value === undefined) return null;
  return (
    <div class="progress">
      <progress aria-label={compiler.activity.value} />
      <span role="status">{compiler.activity.value}…</span>
      <span class="muted">{seconds.value.toFixed(0)} s</span>
      <Button label="Cancel" onClick={() => compiler.cancel()} />
    </div>
  );
}

function Interruption() {
  const playground = usePlayground();
  const notice = compiler.notice.value;
  const unfinished = playground.live.status.value === "stale" && playground.live.diagnostics.value.length === 0;
  if (!notice && !unfinished) return null;
  const dismiss = () => (compiler.notice.value = undefined);
  const retry = () => {
    dismiss();
    playground.live.retry();
  };
  const action = unfinished ? (
    <Button label="Compile again" onClick={retry} />
  ) : (
    <Button look="icon" icon={X} label="Dismiss" onClick={dismiss} />
  );
  return (
    <Note tone="warning" actions={action}>
      {notice ?? "This text has not been compiled."}
    </Note>
  );
}

function Optnone() {
  const playground = usePlayground();
  const { level, ignoreOptnone } = playground.settings.value;
  const place = playground.place.value;
  if (!place?.summary.functions[place.unit]?.optnone || ignoreOptnone || level === 0) return null;
  return (
    <Note actions={<Button label="Ignore optnone" onClick={() => playground.set({ ignoreOptnone: true })} />}>
      This function is marked <code>optnone</code>, as clang does without <code>-O</code>, so every optimisation is
      idle.
    </Note>
  );
}

function Experiments() {
  const playground = usePlayground();
  const flags = experimentFlags(playground.settings.value);
  if (flags.length === 0) return null;
  const reset = () => playground.set({ ...NO_EXPERIMENTS, ignoreOptnone: false });
  return (
    <Note actions={<Button label="Reset" hint="Go back to the usual pipeline" onClick={reset} />}>
      Compiling with <code>{flags.join(" ")}</code>
    </Note>
  );
}

export function Notices() {
  return (
    <>
      <Interruption />
      <Optnone />
      <Experiments />
    </>
  );
}
