/** Returns `starts` and every node reachable from them, in breadth-first order. The graph may have cycles. */
export function collectReachable<Node>(
  starts: Iterable<Node>,
  getSuccessors: (node: Node) => Iterable<Node>
): Set<Node> {
  const nodes = new Set(starts)
  // A `Set` iterator also visits the elements that are added during the iteration.
  for (const node of nodes) for (const successor of getSuccessors(node)) nodes.add(successor)
  return nodes
}
