// A scrolling list that draws only the items in view. Items may differ in height, as long lines wrap.
import { elementScroll, observeElementOffset, observeElementRect, Virtualizer } from "@tanstack/virtual-core";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useReducer, useRef, useState } from "preact/hooks";

interface Props<T> {
  class: string;
  label: string;
  items: T[];
  /** When it changes, the list starts from the top. */
  subject?: unknown;
  /** The item to keep in view. */
  reveal?: number;
  onKeyDown?: (event: KeyboardEvent) => void;
  children: (item: T, index: number) => ComponentChildren;
}

const USUAL_HEIGHT = 21;

export function VirtualList<T>({ class: name, label, items, subject, reveal, onKeyDown, children }: Props<T>) {
  const scroller = useRef<HTMLDivElement>(null);
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  const options = {
    count: items.length,
    overscan: 8,
    paddingEnd: 12,
    scrollPaddingEnd: USUAL_HEIGHT,
    getScrollElement: () => scroller.current,
    estimateSize: () => USUAL_HEIGHT,
    onChange: () => redraw(undefined),
    scrollToFn: elementScroll,
    observeElementRect,
    observeElementOffset,
    useAnimationFrameWithResizeObserver: true,
  };
  const [list] = useState(() => new Virtualizer<HTMLDivElement, HTMLDivElement>(options));
  list.setOptions(options);
  useLayoutEffect(() => list._didMount(), []);
  useLayoutEffect(() => list._willUpdate());
  useLayoutEffect(() => list.scrollToOffset(0), [subject]);
  useLayoutEffect(() => {
    if (reveal === undefined) return;
    const { startIndex = 0, endIndex = 0 } = list.range ?? {};
    const near = reveal >= startIndex - 1 && reveal <= endIndex + 1;
    list.scrollToIndex(reveal, { align: near ? "auto" : "center" });
  }, [reveal, subject]);

  const visible = list.getVirtualItems();
  return (
    <div ref={scroller} class={`virtual ${name}`} role="group" aria-label={label} tabIndex={0} onKeyDown={onKeyDown}>
      <div style={{ height: `${list.getTotalSize()}px`, paddingTop: `${visible[0]?.start ?? 0}px` }}>
        {visible.map(({ index }) => (
          <div key={index} data-index={index} ref={list.measureElement}>
            {items[index] !== undefined && children(items[index], index)}
          </div>
        ))}
      </div>
    </div>
  );
}
