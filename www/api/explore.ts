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
  Summary,
  TargetChoice as TargetInfo,
  Number as Value,
} from "./generated/stairwell.js";

/** An index into `Summary.functions`, or -1 for all that is outside the functions. */
export type Unit = number;

export type Launch = wasm.Launch & Required<Pick<wasm.Launch, "entry" | "groups" | "group_size" | "args">>;

export type Session = Omit<wasm.Session, typeof Symbol.dispose>;

const explorer = {
  targets: wasm.targetChoices,
  /** `flags` are the command line's. Bad input gives diagnostics in the summary; only an internal error throws. */
  open: (text: string, flags: string[]): Session => new wasm.Session(text, flags),
  opcode: wasm.opcode,
  demangle: wasm.demangle,
};

export type Explorer = typeof explorer;

export async function load(): Promise<Explorer> {
  await loadWasm();
  return explorer;
}
