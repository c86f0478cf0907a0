import type { Warn } from '../common/errors.js'
import { ROOT } from '../fs/paths.js'
import type { Stack } from '../project/model.js'
import { resolveConflicts } from './conflicts.js'
import type { StackDependencies } from './dependencies.js'
import { Digraph, type Edge, type Node, listPostOrder } from './digraph.js'
import type { ReferenceResolver } from './references.js'

/** The order of a whole project. */
export interface RunOrder {
  readonly graph: Digraph
  /** Every node, each after its predecessors. */
  readonly nodes: readonly Node[]
  /** Returns `stacks` in run order. */
  sortStacks(stacks: readonly Stack[]): Stack[]
}

/** The root stack contains every other stack, so nesting does not order it. */
const getOrderingParent = ({ parent }: Stack): Stack | undefined =>
  parent?.path === ROOT ? undefined : parent

function listOrderingAncestors(stack: Stack): Stack[] {
  const parent = getOrderingParent(stack)
  return parent ? [parent, ...listOrderingAncestors(parent)] : []
}

/** Builds the part of the graph that Terramate builds for a selection, which determines how it breaks ties. */
function buildSelectionGraph(
  dependencies: StackDependencies,
  references: ReferenceResolver,
  stacks: readonly Stack[],
  isEdgeKept: (edge: Edge) => boolean
): Digraph {
  const graph = new Digraph()
  const selected = new Set(stacks)
  for (const stack of stacks) {
    graph.getNode(stack)
    const ancestor = listOrderingAncestors(stack).find((candidate) => selected.has(candidate))
    if (ancestor) graph.addEdgesToGroup(ancestor, references.listStacksWithin(stack.path), 'nesting')
  }
  // `graph.nodes` grows as references reach further stacks.
  for (const { stack } of graph.nodes) if (stack) references.addEdges(graph, stack, 'after', 'before')
  for (const { stack } of graph.nodes) {
    for (const edge of stack ? dependencies.listOrderingEdges(stack) : [])
      if (graph.hasStack(edge.from) && isEdgeKept(edge)) graph.addEdge(edge.from, edge.to, edge.kind)
  }
  return graph
}

/** Returns `preferredOrder`, with each stack preceded by those of its ancestors in `graph` that are in the list. */
function enforceOrder(graph: Digraph, preferredOrder: readonly Stack[]): Stack[] {
  const ranks = new Map<Stack | undefined, number>(preferredOrder.map((stack, index) => [stack, index]))
  const compareRanks = (a: Node, b: Node): number => (ranks.get(a.stack) ?? -1) - (ranks.get(b.stack) ?? -1)
  const starts = preferredOrder.map((stack) => graph.getNode(stack))
  const nodes = listPostOrder(starts, ({ previous }) => previous.toReversed().sort(compareRanks))
  return nodes.flatMap(({ stack }) => (stack && ranks.has(stack) ? stack : []))
}

/** @throws ConfigError for a cycle anywhere in the project. */
export function computeRunOrder(dependencies: StackDependencies, warn: Warn): RunOrder {
  const { project, references } = dependencies
  let graph = references.createGraph('after', 'before')
  for (const stack of project.stacks) {
    const parent = getOrderingParent(stack)
    if (parent) graph.addEdge(parent, stack, 'nesting')
    for (const { from, kind } of dependencies.listOrderingEdges(stack)) graph.addEdge(from, stack, kind)
  }
  let nodes = graph.sortTopologically()
  if (nodes.length < graph.nodes.length) {
    graph = resolveConflicts(
      {
        createDeclaredGraph: () => references.createGraph('after', 'before'),
        dataEdges: project.stacks.flatMap((stack) => dependencies.listOrderingEdges(stack)),
        nestingEdges: project.stacks
          .toReversed()
          .flatMap((to) => listOrderingAncestors(to).map((from) => ({ from, to, kind: 'nesting' as const })))
      },
      warn
    )
    nodes = graph.sortTopologically()
  }

  function sortStacks(stacks: readonly Stack[]): Stack[] {
    const selected = new Set<Stack | undefined>(stacks)
    const listSelected = (sortedNodes: readonly Node[]): Stack[] =>
      sortedNodes.flatMap(({ stack }) => (stack && selected.has(stack) ? stack : []))
    if (stacks.length === project.stacks.length) return listSelected(nodes)
    // A data edge that `resolveConflicts` dropped points backward in `nodes`, and must not decide ties.
    const ranks = new Map(nodes.map(({ stack }, index) => [stack, index]))
    const isEdgeKept = ({ from, to }: Edge): boolean => (ranks.get(from) ?? 0) < (ranks.get(to) ?? 0)
    // The selection graph still has the nesting edges that `resolveConflicts` drops, so its order can omit stacks.
    const preferredOrder = listSelected(
      buildSelectionGraph(dependencies, references, stacks, isEdgeKept).sortTopologically()
    )
    return enforceOrder(graph, [...new Set([...preferredOrder, ...stacks])])
  }
  return { graph, nodes, sortStacks }
}
