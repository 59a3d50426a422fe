// The passes that touched the line being followed, its ancestors or its descendants.
import { X } from "lucide";
import type { Lineage } from "../api/explore";
import { usePlayground, type Place } from "../state/playground";
import { Button } from "./controls";

function describe(touches: Lineage["touches"]): string {
  return [...new Set(touches.map(({ action, rule }) => (rule ? `${action} by ${rule}` : action)))].join(", ");
}

export function FollowTrail({ place }: { place: Place }) {
  const playground = usePlayground();
  const lineage = playground.lineage.value;
  if (!lineage) return null;
  const steps = [...new Set([0, ...lineage.touches.map(({ step }) => step)])].sort((a, b) => a - b);
  const origin = lineage.inputLines.length > 0 ? `line ${lineage.inputLines.slice(0, 4).join(", ")}` : "input";
  return (
    <nav class="trail" aria-label="Passes that touched this line">
      <strong>Following</strong>
      <ol>
        {steps.map((step) => (
          <li>
            <button
              aria-current={step === place.step ? "step" : undefined}
              title={describe(lineage.touches.filter((touch) => touch.step === step))}
              onClick={() => playground.goToStep(step)}
            >
              {step === 0 ? origin : place.summary.steps[step]?.pass}
            </button>
          </li>
        ))}
      </ol>
      <Button look="icon" icon={X} label="Stop following" onClick={() => playground.unfollow()} />
    </nav>
  );
}
