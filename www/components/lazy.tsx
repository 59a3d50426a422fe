import { signal } from "@preact/signals";
import type { FunctionComponent } from "preact";
import { Note } from "./controls";

function Unavailable() {
  return <Note tone="error">This part of the playground could not be downloaded. Reload the page to try again.</Note>;
}

/** A component whose code is downloaded when it is first shown. */
export function lazy<P extends object>(load: () => Promise<FunctionComponent<P>>): FunctionComponent<P> {
  const loaded = signal<FunctionComponent<P>>();
  let loading: Promise<unknown> | undefined;
  return (props) => {
    loading ??= load().then(
      (component) => (loaded.value = component),
      () => (loaded.value = Unavailable),
    );
    const Component = loaded.value;
    return Component ? <Component {...props} /> : null;
  };
}
