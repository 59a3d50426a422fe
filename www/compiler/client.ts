// The page's side of the worker. All playgrounds on a page share one, and so one download of the compiler.
import { signal } from "@preact/signals";
import type { Session } from "../api/explore";
import type { Question, Reply, Service } from "./service";

/** The worker was cancelled or crashed before it answered. `compiler.notice` tells the user. */
export class Interrupted extends Error {}

export function unlessInterrupted(error: unknown): void {
  if (!(error instanceof Interrupted)) throw error;
}

interface Waiter {
  activity: string;
  resolve(value: unknown): void;
  reject(error: Interrupted): void;
}

const ACTIVITIES: Partial<Record<keyof Service | Question, string>> = {
  targets: "Loading the compiler",
  open: "Compiling",
  layOut: "Drawing the graph",
  run: "Running",
  checkPasses: "Checking every pass",
};

class CompilerClient {
  /** What the oldest unanswered request is for. */
  readonly activity = signal<string>();
  readonly notice = signal<string>();
  /** Counts restarts: what an earlier worker held is gone. */
  generation = 0;
  private worker?: Worker;
  private readonly waiters = new Map<number, Waiter>();
  private requests = 0;

  call<M extends keyof Service>(method: M, ...args: Parameters<Service[M]>): Promise<Awaited<ReturnType<Service[M]>>> {
    const id = this.requests++;
    const activity = ACTIVITIES[method === "ask" ? (args[1] as Question) : method] ?? "Working";
    return new Promise((resolve, reject) => {
      this.waiters.set(id, { activity, resolve, reject });
      this.showActivity();
      (this.worker ??= this.start()).postMessage({ id, method, args });
    });
  }

  /** Running wasm cannot be interrupted, so this ends the worker. The next request starts another. */
  cancel(notice = "Cancelled."): void {
    this.worker?.terminate();
    this.worker = undefined;
    this.generation++;
    for (const waiter of this.waiters.values()) waiter.reject(new Interrupted(notice));
    this.waiters.clear();
    this.showActivity();
    this.notice.value = notice;
  }

  private start(): Worker {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<Reply>) => this.receive(data);
    worker.onerror = (event) => {
      event.preventDefault();
      this.crashed(event.message || "it could not be loaded");
    };
    return worker;
  }

  private receive(reply: Reply): void {
    if ("crash" in reply) return this.crashed(reply.crash);
    this.waiters.get(reply.id)?.resolve(reply.value);
    this.waiters.delete(reply.id);
    this.showActivity();
  }

  private crashed(cause: string): void {
    this.cancel(`The compiler crashed and was restarted. Your text is intact. (${cause})`);
  }

  private showActivity(): void {
    this.activity.value = this.waiters.values().next().value?.activity;
  }
}

export const compiler = new CompilerClient();

/** One text compiled with one set of flags. It outlives the worker: after a restart it is compiled again. */
export class Compilation {
  private static count = 0;
  private readonly key = Compilation.count++;
  private openIn?: number;
  private closed = false;

  constructor(
    readonly text: string,
    readonly flags: string[],
  ) {}

  async ask<Q extends Question>(
    question: Q,
    ...args: Parameters<Session[Q]>
  ): Promise<Awaited<ReturnType<Session[Q]>>> {
    if (this.closed) throw new Interrupted("superseded");
    if (this.openIn !== compiler.generation) {
      this.openIn = compiler.generation;
      compiler.call("open", this.key, this.text, this.flags).catch(unlessInterrupted);
    }
    return (await compiler.call("ask", this.key, question, args)) as Awaited<ReturnType<Session[Q]>>;
  }

  close(): void {
    this.closed = true;
    if (this.openIn === compiler.generation) compiler.call("close", this.key).catch(unlessInterrupted);
  }
}
