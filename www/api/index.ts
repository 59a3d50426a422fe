// The npm package's entry. Whatever is exported here keeps working in every later release.
/// <reference lib="esnext.disposable" preserve="true" />
import { refusing } from "./errors.js";
import * as wasm from "./generated/stairwell.js";
import type { Options, Output, RunOutput, TargetInfo, Number as Value } from "./generated/stairwell.js";
import { guarded, load } from "./instance.js";
import { record, type Trace } from "./trace.js";

export { CompileError } from "./errors.js";
export type { Argument, Diagnostic, Options, Output, Remark, RunOutput, TargetInfo } from "./generated/stairwell.js";
export type { Step, Trace } from "./trace.js";

/** What to run, and on what. Its values may be `bigint`s, and its buffers typed arrays. */
export interface Launch extends Omit<wasm.Launch, "args"> {
  args?: { type: string; value?: Value | bigint; buffer?: ArrayLike<Value | bigint> }[];
}

function textOf(ir: string): string {
  if (typeof ir !== "string") throw new TypeError("the input must be a string; read a file as `utf8`");
  return ir;
}

/** Spells what JSON lacks as a launch does. */
function spelled(_key: string, value: unknown): unknown {
  if (value === Infinity || value === -Infinity) return value > 0 ? "inf" : "-inf";
  if (Number.isNaN(value)) return "nan";
  if (typeof value === "bigint") return String(value);
  if (Object.is(value, -0)) return "-0";
  return ArrayBuffer.isView(value) ? Array.from(value as Uint8Array) : value;
}

/** A copy that is only data, and that the caller cannot change while the wasm loads. */
function plain<T>(value: T): T {
  return JSON.parse(JSON.stringify(value ?? {}, spelled));
}

/** Compiles LLVM IR, or machine IR that Stairwell printed. Refused input rejects with a `CompileError`. */
export async function compile(ir: string, options: Options = {}): Promise<Output> {
  const [text, settings] = [textOf(ir), plain(options)];
  await load();
  return refusing(() => wasm.compile(text, settings));
}

/** Compiles, and keeps what it takes to show each step. */
export async function trace(ir: string, options: Options = {}): Promise<Trace> {
  const [text, settings] = [textOf(ir), plain(options)];
  await load();
  return record(text, settings);
}

/** Interprets the code after the last step, or after `options.stopAfter`. A fault rejects with a `CompileError`. */
export async function run(ir: string, launch: Launch, options: Options = {}): Promise<RunOutput> {
  const [text, grid, settings] = [textOf(ir), plain(launch), plain(options)];
  await load();
  return refusing(() => wasm.run(text, grid, settings));
}

/** The targets, with their processors. */
export async function targets(): Promise<TargetInfo[]> {
  await load();
  return guarded(wasm.targets);
}
