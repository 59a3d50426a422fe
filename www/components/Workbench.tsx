// The playground itself, as the page and <stairwell-playground> both show it: source, passes and the chosen step.
import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { PlaygroundContext, usePlayground, type Pane, type Playground } from "../state/playground";
import { retargeted } from "../state/settings";
import { ConfigPickers } from "./ConfigPickers";
import { Button, Segments } from "./controls";
import { handleKey } from "./keys";
import { lazy } from "./lazy";
import { Notices, Progress } from "./Notices";
import { OpcodeTip } from "./OpcodeTip";
import { PassPane } from "./PassPane";
import { SourcePane } from "./SourcePane";
import { Splitter } from "./Splitter";
import { StepPane } from "./StepPane";
import { CircleHelp } from "lucide";

const Help = lazy(async () => (await import("./Help")).Help);

const PANES: [Pane, string][] = [
  ["source", "Source"],
  ["passes", "Passes"],
  ["step", "Step"],
];

interface Props {
  playground: Playground;
  /** What listens for keys: the window for the page, the element itself when embedded. */
  keyboard: EventTarget;
  brand?: ComponentChildren;
  actions?: ComponentChildren;
  /** Banners and dialogs of the host's own. */
  children?: ComponentChildren;
}

function Pickers() {
  const playground = usePlayground();
  return (
    <ConfigPickers
      config={playground.settings.value}
      // Machine IR is for one target, so the target cannot change under an edited step.
      fixedTarget={playground.edit.value !== undefined}
      onChange={(changes) => playground.set(changes)}
      onTarget={(target) => playground.set(retargeted(target))}
    />
  );
}

export function Workbench({ playground, keyboard, brand, actions, children }: Props) {
  const root = useRef<HTMLDivElement>(null);
  const helping = useSignal(false);
  useLayoutEffect(() => {
    const listener = (event: Event) => handleKey(event as KeyboardEvent, playground, () => (helping.value = true));
    keyboard.addEventListener("keydown", listener);
    return () => keyboard.removeEventListener("keydown", listener);
  }, [playground, keyboard]);

  return (
    <PlaygroundContext.Provider value={playground}>
      <div ref={root} class="workbench" data-pane={playground.pane.value} data-status={playground.live.status}>
        <header class="top">
          {brand}
          <Pickers />
          <div class="actions">
            {actions}
            <Button look="icon" icon={CircleHelp} label="Help" onClick={() => (helping.value = true)} />
          </div>
        </header>
        <Progress />
        {children}
        <Notices />
        <div class="panes">
          <SourcePane />
          <Splitter pane="source" label="Width of the source" />
          <PassPane />
          <Splitter pane="passes" label="Width of the pass list" />
          <StepPane />
        </div>
        <nav class="pane-switch" aria-label="Panes">
          <Segments
            label="Pane"
            value={playground.pane.value}
            options={PANES}
            onChange={(pane) => (playground.pane.value = pane)}
          />
        </nav>
        <OpcodeTip root={root} />
        {helping.value && <Help onClose={() => (helping.value = false)} />}
      </div>
    </PlaygroundContext.Provider>
  );
}
