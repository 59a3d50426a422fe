// Places the blocks of a control-flow graph. It runs in the worker, as a large graph takes seconds.
import { Graph, layout, type EdgeLabel, type GraphLabel, type NodeLabel, type Point } from "@dagrejs/dagre";
import type { Block } from "../api/explore";

export interface GraphLayout {
  width: number;
  height: number;
  nodes: { block: Block; x: number; y: number; width: number; height: number }[];
  edges: { from: number; to: number; points: Point[] }[];
}

const CHARACTER_WIDTH = 7.5;
const NODE = { height: 46, leastWidth: 124, padding: 28 };

/** The gap between blocks, and around the graph, has room for a self-loop. */
const GAP = 26;

function selfLoop({ block, x, y, width, height }: GraphLayout["nodes"][number]): GraphLayout["edges"][number] {
  const [near, far] = [x + width, x + width + 0.8 * GAP];
  const [top, bottom] = [y + 0.2 * height, y + 0.8 * height];
  const corners = [
    { x: near, y: bottom },
    { x: far, y: bottom },
    { x: far, y: top },
    { x: near + 6, y: top },
    { x: near, y: top },
  ];
  return { from: block.id, to: block.id, points: corners };
}

export function layOut(blocks: Block[]): GraphLayout {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({ nodesep: GAP, ranksep: 34, edgesep: 16, marginx: GAP, marginy: 16 });
  for (const { id, name } of blocks) {
    const width = Math.max(NODE.leastWidth, name.length * CHARACTER_WIDTH + NODE.padding);
    graph.setNode(String(id), { width, height: NODE.height });
  }
  for (const { id, successors } of blocks) {
    // dagre routes an edge from a block to itself badly, so those are drawn by `selfLoop`.
    for (const successor of successors) if (successor !== id) graph.setEdge(String(id), String(successor), {});
  }
  layout(graph);

  const { width = 0, height = 0 } = graph.graph();
  const nodes = blocks.map((block) => {
    const { x = 0, y = 0, width, height } = graph.node(String(block.id));
    return { block, x: x - width / 2, y: y - height / 2, width, height };
  });
  const edges = graph.edges().map((edge) => ({
    from: Number(edge.v),
    to: Number(edge.w),
    points: graph.edge(edge).points ?? [],
  }));
  const loops = nodes.filter(({ block }) => block.successors.includes(block.id)).map(selfLoop);
  return { width, height, nodes, edges: [...edges, ...loops] };
}
