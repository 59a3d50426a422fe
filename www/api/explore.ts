// What the playground asks of the compiler. It is not part of the npm package's interface, and may change freely.
import * as wasm from "./generated/stairwell.js";
import { load as loadWasm } from "./instance.js";

export type {
  Argument as Arg,
  At,
  Block,
  Diagnostic,
  Diff,
  Line,
  Lineage,
  LinkedRemark as Remark,
  LiveRange,
  Packet,
  PassCheck,
  Row,
  RunResult,
  Signature,
  StepInfo as Step,
  StepStat,
  TargetChoice as TargetInfo,
  Number as Value,
} from "./generated/stairwell.js";

/** An index into `Summary.functions`, or -1 for all that is outside the functions. */
export type Unit = number;

export type Launch = wasm.Launch & Required<Pick<wasm.Launch, "entry" | "groups" | "group_size" | "args">>;

export interface Summary extends wasm.Summary {
  functions: (wasm.FunctionInfo & { demangled: string })[];
}

export type Session = Omit<wasm.Session, typeof Symbol.dispose | "summary"> & { summary(): Promise<Summary> };

/** C++ and Rust names without their parameters or hashes. The demanglers are downloaded when one is first seen. */
async function demangle(names: string[]): Promise<string[]> {
  if (!names.some((name) => /^_[ZR]/.test(name))) return names;
  try {
    const demangler = await import("./generated/names.js");
    await demangler.default({ module_or_path: new URL("./generated/names_bg.wasm", import.meta.url) });
    return names.map((name) => demangler.demangle(name));
  } catch {
    // Offline, say. A mangled name is still a name.
    return names;
  }
}

function open(text: string, flags: string[]): Session {
  const session = new wasm.Session(text, flags);
  const summarize = session.summary.bind(session);
  const summary = async (): Promise<Summary> => {
    const { functions, ...rest } = summarize();
    const names = await demangle(functions.map(({ name }) => name));
    return { ...rest, functions: functions.map((info, unit) => ({ ...info, demangled: names[unit] ?? info.name })) };
  };
  return Object.assign(session, { summary });
}

const explorer = {
  targets: wasm.targetChoices,
  /** `flags` are the command line's. Bad input gives diagnostics in the summary; only an internal error throws. */
  open,
  demangle,
  opcode: wasm.opcode,
};

export type Explorer = typeof explorer;

export async function load(): Promise<Explorer> {
  await loadWasm();
  return explorer;
}
