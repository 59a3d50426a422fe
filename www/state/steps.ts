// Steps and functions are remembered by name, not by position, so that a choice survives a recompile.
import type { Step, Summary, Unit } from "../api/explore";

/** The unit that holds what is outside functions. */
export const GLOBALS: Unit = -1;
const GLOBALS_KEY = "(globals)";

/** A step's key is its pass id, with `,1` added for the pass's second occurrence, as `--stop-after` takes it. */
export function stepKeys(steps: Step[]): string[] {
  return steps.map(({ label }) => label);
}

/** Falls back on the one step that every pipeline has and that always has something to show. */
export function findStep(keys: string[], key: string): number {
  return [key, "instruction-select"].map((candidate) => keys.indexOf(candidate)).find((index) => index >= 0) ?? 0;
}

export function findUnit({ functions }: Summary, key: string): Unit {
  if (key === GLOBALS_KEY || functions.length === 0) return GLOBALS;
  const named = functions.findIndex(({ name }) => name === key);
  const kernel = functions.findIndex(({ kernel }) => kernel);
  return named >= 0 ? named : Math.max(kernel, 0);
}

export function unitKey({ functions }: Summary, unit: Unit): string {
  return functions[unit]?.name ?? GLOBALS_KEY;
}

export function unitTitle({ functions }: Summary, unit: Unit): string {
  return functions[unit]?.demangled ?? "Globals";
}
