// The state of one playground: what the user set, what the compiler made of it, and what is being looked at.
import { batch, computed, effect, signal, type ReadonlySignal, type Signal } from "@preact/signals";
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { PassCheck, Step, Summary, Unit } from "../api/explore";
import { compiler, type Compilation } from "../compiler/client";
import { flagsFor } from "./flags";
import { LiveCompile } from "./live-compile";
import { keepAsking } from "./query";
import type { Edit, Settings, Workspace } from "./settings";
import { findStep, findUnit, stepKeys, unitKey } from "./steps";

/** One function at one step of one compilation. */
export interface Place {
  compilation: Compilation;
  summary: Summary;
  unit: Unit;
  step: number;
  info: Step;
}

export interface Instruction {
  unit: Unit;
  id: number;
}

export type Pane = "source" | "passes" | "step";

export class Playground {
  readonly text: Signal<string>;
  readonly edit = signal<Edit>();
  readonly settings: Signal<Settings>;
  readonly live: LiveCompile;
  /** Opens an example in which a pass fires. Only the full page has examples. */
  showExample?: (pass: string) => void;

  /** The pane on show where there is no room for all three. */
  readonly pane = signal<Pane>("step");
  readonly selected = signal<Instruction>();
  readonly register = signal<string>();
  /** How many of this step's rewrites are played, if not all. */
  readonly played = signal<number>();
  readonly checks = signal<PassCheck[]>();
  /** The input line that the editor should bring into view. */
  readonly revealed = signal<{ line: number; column?: number; focus?: boolean }>();

  readonly keys = computed(() => stepKeys(this.live.compiled.value?.summary.steps ?? []));
  readonly unit = computed(() => {
    const summary = this.live.compiled.value?.summary;
    return summary ? findUnit(summary, this.settings.value.function) : 0;
  });
  readonly step = computed(() => findStep(this.keys.value, this.settings.value.pass));
  /** The step that the diff starts from. */
  readonly since = computed(() => {
    const chosen = this.keys.value.indexOf(this.settings.value.since);
    return chosen >= 0 && chosen < this.step.value ? chosen : Math.max(this.step.value - 1, 0);
  });
  readonly place = computed((): Place | undefined => {
    const compiled = this.live.compiled.value;
    const info = compiled?.summary.steps[this.step.value];
    return compiled && info && { ...compiled, unit: this.unit.value, step: this.step.value, info };
  });
  readonly raw = computed(() => this.settings.value.raw);

  readonly target = computed(() => this.targets.value?.find(({ triple }) => triple === this.settings.value.target));

  readonly targets;
  readonly history;
  readonly remarks;
  readonly lineage;
  private readonly stops: (() => void)[] = [];

  constructor({ text, edit, settings }: Workspace) {
    this.text = signal(text);
    this.edit.value = edit;
    this.settings = signal(settings);
    this.targets = this.watch(() => compiler.call("targets"));
    this.live = new LiveCompile(() => ({
      text: this.edit.value?.text ?? this.text.value,
      flags: flagsFor(this.settings.value, this.edit.value),
    }));
    this.history = this.watch(() => this.live.compiled.value?.compilation.ask("history", this.unit.value));
    this.remarks = this.watch(() => {
      const place = this.place.value;
      return place?.compilation.ask("remarks", place.unit, place.step);
    });
    this.lineage = this.watch(async () => {
      const selected = this.selected.value;
      const compilation = this.live.compiled.peek()?.compilation;
      if (!selected || !compilation) return undefined;
      const lineage = await compilation.ask("follow", selected.unit, selected.id);
      return { ...lineage, unit: selected.unit, ids: new Set(lineage.ids) };
    });
    this.forget(this.live.compiled, this.selected, this.checks);
    this.forget(this.place, this.played, this.register);
  }

  get workspace(): Workspace {
    return { text: this.text.value, edit: this.edit.value, settings: this.settings.value };
  }

  open({ text, edit, settings }: Workspace): void {
    batch(() => {
      this.text.value = text;
      this.edit.value = edit;
      this.settings.value = settings;
    });
  }

  set(changes: Partial<Settings>): void {
    this.settings.value = { ...this.settings.peek(), ...changes };
  }

  /** Takes what was typed in the editor, which shows the edited step if there is one. */
  type(text: string): void {
    if (this.edit.value) this.edit.value = { ...this.edit.value, text };
    else this.text.value = text;
  }

  goToStep(step: number): void {
    const { view } = this.settings.value;
    this.set({ pass: this.keys.value[step], view: view === "output" ? "changes" : view });
  }

  goToUnit(unit: Unit): void {
    const summary = this.live.compiled.value?.summary;
    if (summary) this.set({ function: unitKey(summary, unit) });
  }

  /** The nearest step that changed this function, or else the input or the last step. */
  neighbour(direction: 1 | -1, includeIdle = false): number | undefined {
    const last = this.keys.value.length - 1;
    for (let step = this.step.value + direction; step >= 0 && step <= last; step += direction) {
      if (includeIdle || step === 0 || step === last || this.history.value?.[step]?.changed) return step;
    }
    return undefined;
  }

  advance(direction: 1 | -1, includeIdle = false): void {
    const step = this.neighbour(direction, includeIdle);
    if (step !== undefined) this.goToStep(step);
  }

  follow(instruction: Instruction | undefined): void {
    batch(() => {
      if (instruction && instruction.unit !== this.unit.value) this.goToUnit(instruction.unit);
      this.selected.value = instruction;
    });
  }

  unfollow(): void {
    this.selected.value = undefined;
    this.register.value = undefined;
  }

  async followInputLine(line: number): Promise<void> {
    if (this.live.status.value !== "current") return;
    const found = await this.place.value?.compilation.ask("locate", line);
    if (found && found.unit !== this.unit.value) this.goToUnit(found.unit);
    this.follow(found?.id === undefined ? undefined : { unit: found.unit, id: found.id });
  }

  stop(): void {
    for (const stop of this.stops) stop();
    this.live.stop();
  }

  private watch<T>(ask: () => Promise<T | undefined> | undefined): ReadonlySignal<T | undefined> {
    const answer = signal<T>();
    this.stops.push(keepAsking(answer, ask));
    return answer;
  }

  /** Clears what has no meaning once `context` has changed. */
  private forget(context: ReadonlySignal<unknown>, ...dependents: Signal<unknown>[]): void {
    this.stops.push(
      effect(() => {
        if (context.value) for (const dependent of dependents) dependent.value = undefined;
      }),
    );
  }
}

export const PlaygroundContext = createContext<Playground | undefined>(undefined);

export function usePlayground(): Playground {
  const playground = useContext(PlaygroundContext);
  if (!playground) throw new Error("this component belongs inside a playground");
  return playground;
}
