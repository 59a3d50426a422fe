// Says what the opcode under the pointer does. One listener serves every listing.
import { useSignal } from "@preact/signals";
import type { RefObject } from "preact";
import { useEffect } from "preact/hooks";
import { explainOpcode } from "../listing/opcodes";
import { usePlayground } from "../state/playground";
import { useQuery } from "../state/query";
import { Prose } from "./controls";

const WIDTH = 340;

export function OpcodeTip({ root }: { root: RefObject<HTMLElement | null> }) {
  const playground = usePlayground();
  const hovered = useSignal<Element>();
  useEffect(() => {
    const listener = ({ target, type }: Event) => {
      const isOpcode = type === "pointerover" && target instanceof Element && target.matches(".listing .t-opcode");
      hovered.value = isOpcode ? target : undefined;
    };
    for (const type of ["pointerover", "pointerleave", "keydown"]) root.current?.addEventListener(type, listener);
  }, []);
  const tip = useQuery(async () => {
    const token = hovered.value;
    const { unit, id } = token?.closest<HTMLElement>(".line")?.dataset ?? {};
    const instruction = unit && id ? { unit: Number(unit), id: Number(id) } : undefined;
    const text = token && (await explainOpcode(playground, token.textContent, instruction));
    return token && text ? { token, text } : undefined;
  });
  if (!tip?.token.isConnected || !root.current) return null;

  const [frame, box] = [root.current.getBoundingClientRect(), tip.token.getBoundingClientRect()];
  const left = Math.max(Math.min(box.left - frame.left, frame.width - WIDTH), 0);
  return (
    <div class="tip" role="tooltip" style={{ left: `${left}px`, bottom: `${frame.bottom - box.top + 6}px` }}>
      <strong>{tip.token.textContent}</strong> <Prose text={tip.text} />
    </div>
  );
}
