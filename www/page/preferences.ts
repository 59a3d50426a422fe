// How this visitor likes the page to look. It belongs to the browser, not to a link.
import { effect, signal, type Signal } from "@preact/signals";

/** A choice that is remembered, and mirrored in a `data-` attribute of the page for the style sheet. */
function preference<T extends string>(name: string): Signal<T | undefined> {
  const key = `stairwell.v1.${name}`;
  const choice = signal<T>();
  try {
    choice.value = (localStorage.getItem(key) ?? undefined) as T | undefined;
    effect(() => choice.value && localStorage.setItem(key, choice.value));
  } catch {
    // Storage is blocked, so the choice lasts for this visit only.
  }
  effect(() => choice.value && document.body.setAttribute(`data-${name}`, choice.value));
  return choice;
}

export const theme = preference<"light" | "dark">("theme");
export const size = preference<"normal" | "projector">("size");

export function isDark(): boolean {
  return theme.value ? theme.value === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
}
