// What the worker can do for the page. Compilations stay in wasm memory here, and the page asks about them by key.
import type { Block, Explorer, Session, TargetInfo } from "../api/explore";
import type { GraphLayout } from "./graph-layout";

export type Question = Exclude<keyof Session, "free">;

export class Service {
  private readonly sessions = new Map<number, Session>();

  constructor(private readonly explorer: Explorer) {}

  targets(): TargetInfo[] {
    return this.explorer.targets();
  }

  opcode(triple: string, name: string): string | undefined {
    return this.explorer.opcode(triple, name);
  }

  async demangle(names: string[]): Promise<Map<string, string>> {
    const demangled = await this.explorer.demangle(names);
    return new Map(names.map((name, index) => [name, demangled[index] ?? name]));
  }

  async layOut(blocks: Block[]): Promise<GraphLayout> {
    return (await import("./graph-layout")).layOut(blocks);
  }

  open(key: number, text: string, flags: string[]): void {
    this.sessions.set(key, this.explorer.open(text, flags));
  }

  ask(key: number, question: Question, args: unknown[]): unknown {
    const session = this.sessions.get(key);
    if (!session) throw new Error(`compilation ${key} is not open`);
    return Reflect.apply(session[question], session, args);
  }

  close(key: number): void {
    this.sessions.get(key)?.free();
    this.sessions.delete(key);
  }
}

export interface Request {
  id: number;
  method: keyof Service;
  args: unknown[];
}

export type Reply = { id: number; value: unknown } | { id: number; crash: string };
