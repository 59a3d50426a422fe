// Hexagon's packets: a row for each, and a column for each of the four slots.
import type { Packet } from "../api/explore";
import { Button, Empty } from "../components/controls";
import { classes, plural } from "../components/strings";
import { VirtualList } from "../components/VirtualList";
import { Code } from "../listing/Code";
import { usePlayground, type Place } from "../state/playground";
import { useQuery } from "../state/query";

const SLOTS = [3, 2, 1, 0];

function Slot({ entry }: { entry?: Packet["slots"][number] }) {
  const playground = usePlayground();
  if (!entry) return <div class="slot free" />;
  const { id, text } = entry;
  const followed = id !== undefined && playground.lineage.value?.ids.has(id);
  return (
    <button
      class={classes("slot", followed && "followed")}
      disabled={id === undefined}
      onClick={() => id !== undefined && playground.follow({ unit: playground.unit.value, id })}
    >
      <Code text={text.trim()} />
    </button>
  );
}

async function fetchPackets({ compilation, unit, step }: Place) {
  const [packets, blocks] = await Promise.all([
    compilation.ask("packets", unit, step),
    compilation.ask("graph", unit, step),
  ]);
  return { packets, names: new Map(blocks.map(({ id, name }) => [id, name])) };
}

export function Packets({ place }: { place: Place }) {
  const playground = usePlayground();
  const shown = useQuery(() => fetchPackets(place), [place]);
  if (!shown) return null;
  const { packets, names } = shown;
  if (packets.length === 0) {
    const packetizer = place.summary.steps.findIndex(({ pass }) => pass.endsWith("packetizer"));
    return (
      <Empty title="No packets at this step">
        {packetizer > 0 && packetizer !== place.step && (
          <Button label="Go to the packetizer" onClick={() => playground.goToStep(packetizer)} />
        )}
      </Empty>
    );
  }
  const filled = packets.reduce((sum, { slots }) => sum + slots.length, 0);
  return (
    <div class="stack">
      <div class="packet slot-heads">
        {SLOTS.map((slot) => (
          <span>Slot {slot}</span>
        ))}
      </div>
      <VirtualList class="listing" label="Packets" items={packets} subject={place.unit}>
        {({ block, slots }, index) => (
          <>
            {packets[index - 1]?.block !== block && <h3 class="packet-block">{names.get(block)}</h3>}
            <div class="packet">
              {SLOTS.map((slot) => (
                <Slot entry={slots.find((entry) => entry.slot === slot)} />
              ))}
            </div>
          </>
        )}
      </VirtualList>
      <p class="caption">
        {plural(packets.length, "packet")}, {(filled / packets.length).toFixed(1)} of 4 slots filled on average
      </p>
    </div>
  );
}
