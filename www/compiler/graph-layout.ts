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

export function layOut(blocks: Block[]): GraphLayout {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({ nodesep: 22, ranksep: 34, edgesep: 16, marginx: 16, marginy: 16 });
  for (const { id, name } of blocks) {
    const width = Math.max(NODE.leastWidth, name.length * CHARACTER_WIDTH + NODE.padding);
    graph.setNode(String(id), { width, height: NODE.height });
  }
  for (const { id, successors } of blocks) {
    for (const successor of successors) graph.setEdge(String(id), String(successor), {});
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
  return { width, height, nodes, edges };
}
