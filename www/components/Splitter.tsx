// The handle on a pane's right edge. It sets the custom property that the grid takes the pane's width from.
import { useLayoutEffect, useRef, useState } from "preact/hooks";

const LEAST_PERCENT = 10;
const MOST_PERCENT = 55;
const KEY_STEPS: Record<string, number> = { ArrowLeft: -2, ArrowRight: 2 };

export function Splitter({ pane, label }: { pane: string; label: string }) {
  const handle = useRef<HTMLDivElement>(null);
  const [percent, setPercent] = useState(LEAST_PERCENT);

  /** The width that the pane would have if it ended at `x`, by default where it does end. */
  const percentAt = (x?: number) => {
    const box = handle.current?.previousElementSibling?.getBoundingClientRect() ?? new DOMRect();
    return (100 * ((x ?? box.right) - box.left)) / (handle.current?.parentElement?.clientWidth || 1);
  };
  const resize = (wanted: number) => {
    const width = Math.min(Math.max(wanted, LEAST_PERCENT), MOST_PERCENT);
    handle.current?.parentElement?.style.setProperty(`--${pane}-width`, `${width}%`);
    setPercent(width);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const step = KEY_STEPS[event.key];
    if (!step) return;
    event.preventDefault();
    resize(percentAt() + step);
  };
  useLayoutEffect(() => setPercent(percentAt()), []);

  return (
    <div
      ref={handle}
      class={`splitter after-${pane}`}
      role="separator"
      aria-orientation="vertical"
      aria-label={label}
      aria-valuenow={Math.round(percent)}
      tabIndex={0}
      onKeyDown={onKeyDown}
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={(event) => event.currentTarget.hasPointerCapture(event.pointerId) && resize(percentAt(event.x))}
    />
  );
}
