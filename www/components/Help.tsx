import { MARKS } from "../listing/Listing";
import type { Mark } from "../listing/rows";
import { Dialog } from "./controls";

const KEYS: [keys: string[], does: string][] = [
  [["j", "→", "↓"], "Next pass that changed this function"],
  [["k", "←", "↑"], "Previous pass that changed it"],
  [["Shift"], "With those: stop at idle passes too. With a click on a pass: compare from there"],
  [["↑", "↓"], "In a listing: follow the line above or below"],
  [["Enter"], "In a listing: mark each register of the line in turn"],
  [["Ctrl Enter"], "In the editor: follow the line at the cursor"],
  [["Esc"], "Stop following; leave the editor"],
  [["?"], "This help"],
];

const LEGEND: [Mark, string][] = [
  ["added", "Added by the pass"],
  ["removed", "Removed by the pass"],
  ["old", "An instruction before it was rewritten"],
  ["new", "The same instruction afterwards; what changed is underlined"],
  ["moved-to", "Moved to another place"],
];

export function Help({ onClose }: { onClose(): void }) {
  return (
    <Dialog title="How to use Stairwell" onClose={onClose}>
      <p>
        Paste LLVM IR, for instance from <code>clang -O1 -S -emit-llvm</code>, choose a target, and walk down the
        passes. Click any line to see why it changed and where it came from. Everything runs in your browser.
      </p>
      <h3>Keys</h3>
      <dl class="legend">
        {KEYS.map(([keys, does]) => (
          <div>
            <dt>
              {keys.map((key) => (
                <kbd>{key}</kbd>
              ))}
            </dt>
            <dd>{does}</dd>
          </div>
        ))}
      </dl>
      <h3>Signs in a diff</h3>
      <dl class="legend">
        {LEGEND.map(([mark, meaning]) => (
          <div>
            <dt class={`line ${mark}`}>
              <span class="sign">{MARKS[mark].sign}</span>
              {MARKS[mark].word}
            </dt>
            <dd>{meaning}</dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
