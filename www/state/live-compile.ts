// Keeps a compilation up to date with a text that is being typed.
import { batch, effect, signal } from "@preact/signals";
import type { Diagnostic, Summary } from "../api/explore";
import { Compilation, unlessInterrupted } from "../compiler/client";

export interface Compiled {
  compilation: Compilation;
  summary: Summary;
}

export interface Job {
  text: string;
  flags: string[];
}

const TYPING_PAUSE_MS = 120;

export class LiveCompile {
  /** The latest compile that got as far as having steps. It stays on show while the text is broken. */
  readonly compiled = signal<Compiled>();
  readonly diagnostics = signal<Diagnostic[]>([]);
  /** "stale": the text was refused, or its compile interrupted, so `compiled` is of an earlier text. */
  readonly status = signal<"compiling" | "current" | "stale">("compiling");
  private wanted?: Job;
  private running = false;
  private timer?: ReturnType<typeof setTimeout>;
  private readonly stopWatching: () => void;

  constructor(job: () => Job) {
    this.stopWatching = effect(() => this.want(job()));
  }

  retry(): void {
    if (this.wanted) this.schedule(this.wanted, 0);
  }

  stop(): void {
    this.stopWatching();
    clearTimeout(this.timer);
    this.wanted = undefined;
    this.compiled.peek()?.compilation.close();
  }

  private want(job: Job): void {
    const sameFlags = job.flags.join("\n") === this.wanted?.flags.join("\n");
    if (sameFlags && job.text === this.wanted?.text) return;
    this.schedule(job, sameFlags ? TYPING_PAUSE_MS : 0);
  }

  private schedule(job: Job, delay: number): void {
    this.wanted = job;
    this.status.value = "compiling";
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.catchUp(), delay);
  }

  /** One compile at a time: texts that were typed meanwhile are skipped, not queued. */
  private async catchUp(): Promise<void> {
    const job = this.wanted;
    if (!job || this.running) return;
    this.running = true;
    const compilation = new Compilation(job.text, job.flags);
    const summary = await compilation.ask("summary").catch(unlessInterrupted);
    this.running = false;
    if (!summary) clearTimeout(this.timer);
    // After a cancel or a crash nothing is compiled until the user asks or types, not even a later text.
    if (job === this.wanted || !summary) return this.publish(compilation, summary ?? undefined);
    compilation.close();
    await this.catchUp();
  }

  private publish(compilation: Compilation, summary?: Summary): void {
    const usable = summary !== undefined && summary.steps.length > 0;
    const unused = usable ? this.compiled.peek()?.compilation : compilation;
    batch(() => {
      this.diagnostics.value = summary?.diagnostics ?? [];
      this.status.value = usable ? "current" : "stale";
      if (usable) this.compiled.value = { compilation, summary };
    });
    unused?.close();
  }
}
