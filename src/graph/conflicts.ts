// Builds the order graph of a project whose edges form a cycle, by dropping the edges of lower priority.
import { ConfigError, type Warn, quote } from '../common/errors.js'
import { collectReachable } from '../common/reachability.js'
import type { Stack } from '../project/model.js'
import { Digraph, type Edge, type Node, formatChain, listPostOrder } from './digraph.js'

export interface OrderConstraints {
  /** Returns a new graph of the `before` and `after` edges. */
  readonly createDeclaredGraph: () => Digraph
  readonly dataEdges: readonly Edge[]
  /**
   * From each ancestor to each of its descendants, deepest descendant and nearest ancestor first. In this order, a
   * producer that must run before one of its ancestors still runs after the others.
   */
  readonly nestingEdges: readonly Edge[]
}

/** Maps each stack to an identifier of its strongly connected component (Kosaraju's algorithm). */
function findStrongComponents(graph: Digraph): Map<Stack | undefined, Node> {
  const roots = new Map<Node, Node>()
  for (const root of listPostOrder(graph.nodes, ({ next }) => next).reverse()) {
    if (roots.has(root)) continue
    const members = collectReachable([root], (node) => node.previous.filter((source) => !roots.has(source)))
    for (const member of members) roots.set(member, root)
  }
  return new Map(roots.entries().map(([{ stack }, root]) => [stack, root]))
}

function addEdges(graph: Digraph, edges: readonly Edge[]): Digraph {
  for (const { from, to, kind } of edges) graph.addEdge(from, to, kind)
  return graph
}

function assertAcyclic(graph: Digraph, hint: string): void {
  const cycle = graph.findCycle()
  if (cycle.length > 0)
    throw new ConfigError(`The run order has a cycle: ${formatChain(cycle)}. ${hint}`, cycle[0]?.declaredAt)
}

/**
 * In descending priority: `before` and `after`; sharing inputs and Terragrunt dependencies; remote states; nesting.
 * @throws ConfigError for a cycle of declared edges, with or without nesting, or of explicit data edges.
 */
export function resolveConflicts(
  { createDeclaredGraph, dataEdges, nestingEdges }: OrderConstraints,
  warn: Warn
): Digraph {
  const components = findStrongComponents(addEdges(createDeclaredGraph(), [...dataEdges, ...nestingEdges]))
  // A cycle lies within one component, which bounds each search.
  const closesCycle = (graph: Digraph, { from, to }: Edge): boolean => {
    const component = components.get(from)
    if (component !== components.get(to)) return false
    const listSuccessors = ({ next }: Node): Node[] =>
      next.filter(({ stack }) => !stack || components.get(stack) === component)
    return collectReachable([graph.getNode(to)], listSuccessors).has(graph.getNode(from))
  }

  const dataGraph = addEdges(new Digraph(), dataEdges)
  const declaredGraph = createDeclaredGraph()
  const unopposedNesting = nestingEdges.filter((edge) => !closesCycle(dataGraph, edge))
  assertAcyclic(
    addEdges(createDeclaredGraph(), unopposedNesting),
    'Remove one of its before or after entries. A parent stack runs before its children.'
  )

  const consistentEdges = dataEdges.filter((edge) => {
    if (!closesCycle(declaredGraph, edge)) return true
    warn(
      `Stack ${quote(edge.to.path)} depends on ${quote(edge.from.path)}, but is declared to run before it. The declared order is kept. Check before and after.`,
      edge.to.declaredAt
    )
    return false
  })
  const isRemoteState = ({ kind }: Edge): boolean => kind === 'remote-state'
  const graph = addEdges(
    declaredGraph,
    consistentEdges.filter((edge) => !isRemoteState(edge))
  )
  assertAcyclic(graph, 'Sharing inputs and Terragrunt dependencies also order stacks. Remove one of them.')

  for (const edge of [...consistentEdges.filter(isRemoteState), ...nestingEdges]) {
    if (!closesCycle(graph, edge)) graph.addEdge(edge.from, edge.to, edge.kind)
    else if (isRemoteState(edge))
      warn(
        `Stack ${quote(edge.to.path)} reads the remote state of ${quote(edge.from.path)}, which in turn must run after it. This edge is dropped to break the cycle. Use after to choose the order.`,
        edge.to.declaredAt
      )
  }
  return graph
}
