// The one wasm instance, which is loaded on first use and replaced after an internal error.
import * as wasm from "./generated/stairwell.js";

let loading: Promise<unknown> | undefined;

function source(): URL | Uint8Array {
  const url = new URL("./generated/stairwell_bg.wasm", import.meta.url);
  // Node cannot fetch a file. An `import` of its module would be followed by bundlers; this is not.
  return url.protocol === "file:" ? process.getBuiltinModule("node:fs").readFileSync(url) : url;
}

export async function load(): Promise<void> {
  loading ??= wasm.default({ module_or_path: source() });
  try {
    await loading;
  } catch (error) {
    // A download that failed may work the next time.
    loading = undefined;
    throw error;
  }
}

/** Counts the restarts. What was made in an earlier generation is gone. */
export let generation = 0;

/** Calls into the compiler. A trap leaves its memory in any state, so the instance starts afresh. */
export function guarded<T>(call: () => T): T {
  try {
    return call();
  } catch (error) {
    // Refusals are thrown as arrays and bad options as TypeErrors; both leave the instance whole.
    if (Array.isArray(error) || error instanceof TypeError) throw error;
    wasm.__wbg_reset_state();
    generation += 1;
    throw new Error(`internal compiler error: ${String(error)}`, { cause: error });
  }
}
