// The control-flow graph before and after a step, with loops and the blocks that changed marked.
import type { Diff, Line } from "../api/explore";
import { compiler } from "../compiler/client";
import type { GraphLayout } from "../compiler/graph-layout";
import { Empty } from "../components/controls";
import { classes, plural } from "../components/strings";
import { fetchDiff } from "../listing/tidy";
import { usePlayground, type Place } from "../state/playground";
import { useQuery } from "../state/query";
import { SincePicker } from "./Changes";

const MOST_BLOCKS = 300;

/** The instructions of one block, and how many of them the step changed. */
type Contents = Map<number, { ids: number[]; changed: number }>;

function contentsOf(diff: Diff, side: "before" | "after"): Contents {
  const contents: Contents = new Map();
  for (const row of diff.rows) {
    const { id, block }: Partial<Line> = diff[side][row[side] ?? -1] ?? {};
    if (id === undefined || block === undefined) continue;
    const entry = contents.get(block) ?? { ids: [], changed: 0 };
    entry.ids.push(id);
    if (row.kind !== "same") entry.changed++;
    contents.set(block, entry);
  }
  return contents;
}

async function fetchGraphs(place: Place, since: number) {
  const steps = place.step > 0 ? [since, place.step] : [place.step];
  const graphs = await Promise.all(steps.map((step) => place.compilation.ask("graph", place.unit, step)));
  const size = Math.max(...graphs.map((blocks) => blocks.length));
  if (size === 0 || size > MOST_BLOCKS) return { size };
  const diff = await fetchDiff(place, false, since);
  const layouts = await Promise.all(graphs.map((blocks) => compiler.call("layOut", blocks)));
  const contents = [contentsOf(diff, "before"), contentsOf(diff, "after")];
  // A block also changes by losing an instruction, or gaining one, which only the other side shows.
  const touched = (block: number) => contents.some((side) => (side.get(block)?.changed ?? 0) > 0);
  return { size, sides: layouts.map((layout, side) => ({ layout, contents: contents[side], touched })) };
}

/** A smooth curve that is guided by the route's corners. */
function curve(points: { x: number; y: number }[]): string {
  const segments = points.map(({ x, y }, index) => {
    const next = points[index + 1];
    if (index === 0) return `M${x},${y}`;
    return next ? `Q${x},${y} ${(x + next.x) / 2},${(y + next.y) / 2}` : `L${x},${y}`;
  });
  return segments.join(" ");
}

interface DrawingProps {
  title: string;
  layout: GraphLayout;
  contents?: Contents;
  touched(block: number): boolean;
}

function Block({ node, contents, touched }: { node: GraphLayout["nodes"][number] } & DrawingProps) {
  const playground = usePlayground();
  const { block, x, y, width, height } = node;
  const ids = contents?.get(block.id)?.ids ?? [];
  const followed = ids.some((id) => playground.lineage.value?.ids.has(id));
  const loop = block.loopDepth > 0 && `↻${block.loopDepth}${block.loopHeader ? " header" : ""}`;
  const show = () => {
    playground.set({ view: "changes" });
    if (ids[0] !== undefined) playground.follow({ unit: playground.unit.value, id: ids[0] });
  };
  return (
    <g
      class={classes("block", touched(block.id) && "changed", loop && "loop", followed && "followed")}
      transform={`translate(${x} ${y})`}
      role="button"
      tabindex={0}
      onClick={show}
      onKeyDown={({ key }) => key === "Enter" && show()}
    >
      <title>{classes(plural(ids.length, "instruction"), loop && `in a loop of depth ${block.loopDepth}`)}</title>
      <rect width={width} height={height} rx={8} />
      <text class="name" x={width / 2} y={19}>
        {touched(block.id) && "~ "}
        {block.name}
      </text>
      <text x={width / 2} y={35}>
        {[`${ids.length} instr.`, loop].filter(Boolean).join(" · ")}
      </text>
    </g>
  );
}

function Drawing(props: DrawingProps) {
  const { width, height, nodes, edges } = props.layout;
  const top = new Map(nodes.map(({ block, y }) => [block.id, y]));
  const goesBack = (from: number, to: number) => (top.get(to) ?? 0) <= (top.get(from) ?? 0);
  const size = { width: `${width / 14}em`, minWidth: `${(0.7 * width) / 14}em` };
  return (
    <svg class="graph" viewBox={`0 0 ${width} ${height}`} style={size} role="group" aria-label={props.title}>
      <marker id="arrow" viewBox="0 0 8 8" refX="7" refY="4" markerWidth="6" markerHeight="6" orient="auto">
        <path d="M0,0 L8,4 L0,8 z" />
      </marker>
      {edges.map(({ from, to, points }) => (
        <path class={classes("edge", goesBack(from, to) && "back")} d={curve(points)} marker-end="url(#arrow)" />
      ))}
      {nodes.map((node) => (
        <Block node={node} {...props} />
      ))}
    </svg>
  );
}

export function Graph({ place }: { place: Place }) {
  const playground = usePlayground();
  const graphs = useQuery(() => fetchGraphs(place, playground.since.value), [place]);
  if (!graphs) return null;
  if (graphs.size === 0) return <Empty title="There are no blocks to draw here" />;
  if (!graphs.sides) {
    return <Empty title={`This function has ${graphs.size} blocks; the graph is drawn for up to ${MOST_BLOCKS}`} />;
  }
  const titles = graphs.sides.length > 1 ? ["Graph before", "Graph after"] : ["Graph"];
  return (
    <div class="stack">
      <div class="toolbar sides">
        <div>{place.step > 0 ? <SincePicker place={place} /> : "The input"}</div>
        {place.step > 0 && <div>After</div>}
      </div>
      <div class="graphs scrolls">
        {graphs.sides.map((side, index) => (
          <div>
            <Drawing title={titles[index] ?? ""} {...side} />
          </div>
        ))}
      </div>
      <p class="caption">~ changed · ↻ loop depth · a dashed edge goes back · click a block to see its code</p>
    </div>
  );
}
