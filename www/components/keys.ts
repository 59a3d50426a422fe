import type { Playground } from "../state/playground";

const DIRECTIONS: Record<string, 1 | -1> = { j: 1, arrowright: 1, arrowdown: 1, k: -1, arrowleft: -1, arrowup: -1 };
const HAS_ITS_OWN_KEYS = "input:not([type=checkbox]), select, textarea, [contenteditable], dialog";
/** Here up and down scroll, or move from line to line. */
const SCROLLS = ".virtual, .scrolls";

export function handleKey(event: KeyboardEvent, playground: Playground, showHelp: () => void): void {
  const [target] = event.composedPath();
  const within = (selector: string) => target instanceof Element && target.closest(selector) !== null;
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || within(HAS_ITS_OWN_KEYS)) return;
  if (["ArrowUp", "ArrowDown"].includes(event.key) && within(SCROLLS)) return;

  const direction = DIRECTIONS[event.key.toLowerCase()];
  if (direction) playground.advance(direction, event.shiftKey);
  else if (event.key === "?") showHelp();
  else if (event.key === "Escape" && playground.selected.value) playground.unfollow();
  else return;
  // A slide deck around an embedded playground must not turn its page as well.
  event.preventDefault();
  event.stopPropagation();
}
