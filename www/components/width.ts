import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

const SIDE_BY_SIDE_EMS = 46;

/** Whether an element has room for two listings side by side. */
export function useRoomForTwo(element: RefObject<HTMLElement | null>): boolean {
  const [room, setRoom] = useState(true);
  useLayoutEffect(() => {
    const box = element.current;
    if (!box) return;
    const measure = () => {
      if (box.clientWidth > 0)
        setRoom(box.clientWidth >= SIDE_BY_SIDE_EMS * parseFloat(getComputedStyle(box).fontSize));
    };
    const observer = new ResizeObserver(measure);
    observer.observe(box);
    measure();
    return () => observer.disconnect();
  }, []);
  return room;
}
