import { refusing } from "./errors.js";
import { Walk, type Options, type Output, type Remark, type StepFacts } from "./generated/stairwell.js";
import { generation, guarded } from "./instance.js";

/**
 * One pass over the module. A function goes by its name in the input, without the `@`; the empty name stands for all
 * that is outside the functions.
 */
export interface Step extends Readonly<StepFacts> {
  /** The changed lines, with a little around them: `-` and `+` for removed and added, `<` and `>` for a move. */
  diff(name: string): string;
  /** Why the pass changed the function, or left it alone. */
  remarks(name: string): Remark[];
  /** The whole module after this step, as text from which a compile can go on. */
  text(): string;
}

/** The output of a compile, and the steps that led to it. */
export interface Trace extends Readonly<Output>, Disposable {
  /** The passes in order, idle ones too. */
  readonly steps: readonly Step[];
  /** Releases the wasm memory now instead of when the trace is collected. Its steps can then show nothing more. */
  dispose(): void;
}

/** Owns the record in wasm memory, and makes it again if an internal error in some other call has wiped it. */
class Recording {
  private held?: { walk: Walk; generation: number };

  constructor(private readonly record: () => Walk) {
    this.held = { walk: refusing(record), generation };
  }

  ask<T>(question: (walk: Walk) => T): T {
    if (!this.held) throw new Error("this trace has been disposed of");
    if (this.held.generation !== generation) this.held = { walk: refusing(this.record), generation };
    const { walk } = this.held;
    return guarded(() => question(walk));
  }

  askAbout<T>(name: string, question: (walk: Walk) => T | undefined): T {
    const answer = typeof name === "string" ? this.ask(question) : undefined;
    if (answer === undefined) throw new RangeError(`the input defines no function \`${name}\``);
    return answer;
  }

  dispose(): void {
    if (this.held?.generation === generation) this.held.walk.free();
    this.held = undefined;
  }
}

export function record(text: string, options: Options): Trace {
  const recording = new Recording(() => new Walk(text, options));
  const step = (facts: StepFacts, index: number): Step => ({
    ...facts,
    diff: (name) => recording.askAbout(name, (walk) => walk.diff(index, name)),
    remarks: (name) => recording.askAbout(name, (walk) => walk.remarks(index, name)),
    text: () => recording.ask((walk) => walk.text(index) ?? ""),
  });
  const dispose = () => recording.dispose();
  const steps = recording.ask((walk) => walk.steps()).map(step);
  return { ...recording.ask((walk) => walk.output()), steps, dispose, [Symbol.dispose]: dispose };
}
