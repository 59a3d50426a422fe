// The function's instruction count along the pipeline, one stair for each step.
import { usePlayground } from "../state/playground";
import { plural } from "./strings";

export function SizeChart() {
  const playground = usePlayground();
  const sizes = playground.history.value?.map(({ instructions }) => instructions) ?? [];
  const most = Math.max(...sizes, 1);
  const current = playground.step.value;
  const summary = `Instruction count along the pipeline: from ${sizes[0] ?? 0} to ${sizes.at(-1) ?? 0}, at most ${most}`;
  return (
    <figure class="size-chart">
      <div role="img" aria-label={summary}>
        {sizes.map((size, step) => (
          <span
            class={step === current ? "current" : step < current ? "past" : undefined}
            style={{ "--height": `${(100 * size) / most}%` }}
            title={`${playground.keys.value[step]}: ${plural(size, "instruction")}`}
            onClick={() => playground.goToStep(step)}
          />
        ))}
      </div>
      <figcaption>{plural(sizes[current] ?? 0, "instruction")} at this step</figcaption>
    </figure>
  );
}
