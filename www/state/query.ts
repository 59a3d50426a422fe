// Values that come from the worker. While a new answer is on its way the old one stays, so nothing flickers.
import { effect, useSignal, type Signal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { unlessInterrupted } from "../compiler/client";

/** Asks again whenever a signal that `ask` reads before its first `await` changes. Returns the way to stop. */
export function keepAsking<T>(
  answer: Signal<T | undefined>,
  ask: () => Promise<T | undefined> | undefined,
): () => void {
  return effect(() => {
    let latest = true;
    Promise.resolve(ask()).then((value) => {
      if (latest) answer.value = value;
    }, unlessInterrupted);
    return () => void (latest = false);
  });
}

/** A query that lasts as long as a component. `inputs` lists what `ask` uses besides signals. */
export function useQuery<T>(ask: () => Promise<T | undefined> | undefined, inputs: unknown[] = []): T | undefined {
  const answer = useSignal<T>();
  useLayoutEffect(() => keepAsking(answer, ask), inputs);
  return answer.value;
}
