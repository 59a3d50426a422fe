import type { Diagnostic } from "./generated/stairwell.js";
import { guarded } from "./instance.js";

function describe({ line, column, message, help }: Diagnostic): string {
  return `${line === undefined ? "" : `${line}:${column}: `}${message}${help === undefined ? "" : ` (${help})`}`;
}

/** The input or the options were refused, or a run failed. */
export class CompileError extends Error {
  override readonly name = "CompileError";

  /** @param diagnostics The error, then the warnings that came before it. */
  constructor(readonly diagnostics: Diagnostic[]) {
    super(diagnostics.slice(0, 1).map(describe).join(""));
  }
}

/** Calls a function of the compiler that may refuse its input. */
export function refusing<T>(call: () => T): T {
  try {
    return guarded(call);
  } catch (error) {
    throw Array.isArray(error) ? new CompileError(error) : error;
  }
}
