// Projects the run order onto a selection. Order that passes through unselected stacks is kept.
import { collectReachable } from '../common/reachability.js'
import type { Stack } from '../project/model.js'
import type { Direction, EdgeKind, Node } from './digraph.js'
import type { RunOrder } from './order.js'
import { sortByPath } from './references.js'

/** A longest chain of selected stacks, as a linked list from its end. */
interface Chain {
  readonly last: Stack
  readonly length: number
  readonly prefix: Chain | undefined
}

export interface Waves {
  /** Each stack is in the earliest possible wave. Within a wave, the stacks keep their given order. */
  readonly waves: Stack[][]
  /** One stack from each wave, each ordered before the next. */
  readonly longestChain: Stack[]
}

const pickLongerChain = (a: Chain | undefined, b: Chain | undefined): Chain | undefined =>
  (b?.length ?? 0) > (a?.length ?? 0) ? b : a

export function splitIntoWaves(
  { graph, nodes }: RunOrder,
  stacks: readonly Stack[],
  isReversed = false
): Waves {
  const selected = new Set(stacks)
  const chains = new Map<Node, Chain | undefined>()
  let longest: Chain | undefined
  for (const node of isReversed ? nodes.toReversed() : nodes) {
    let chain: Chain | undefined
    for (const earlier of isReversed ? node.next : node.previous)
      chain = pickLongerChain(chain, chains.get(earlier))
    if (node.stack && selected.has(node.stack))
      chain = { last: node.stack, length: (chain?.length ?? 0) + 1, prefix: chain }
    chains.set(node, chain)
    longest = pickLongerChain(longest, chain)
  }
  const stacksByDepth = Map.groupBy(stacks, (stack) => chains.get(graph.getNode(stack))?.length)
  const longestChain: Stack[] = []
  for (let chain = longest; chain; chain = chain.prefix) longestChain.push(chain.last)
  return {
    waves: longestChain.map((_, index) => stacksByDepth.get(index + 1) ?? []),
    longestChain: longestChain.reverse()
  }
}

/** Returns the smallest groups such that no stack is ordered against a stack of another group. */
export function findOrderedComponents({ graph }: RunOrder, stacks: readonly Stack[]): Stack[][] {
  const selectedNodes = stacks.map((stack) => graph.getNode(stack))
  const collectNodes = (direction: Direction): Set<Node> =>
    collectReachable(selectedNodes, (node) => node[direction])
  // Only a node on a path between two selected stacks connects its neighbors.
  const connectingNodes = collectNodes('next').intersection(collectNodes('previous'))
  const listNeighbors = ({ next, previous }: Node): Node[] =>
    [...next, ...previous].filter((node) => connectingNodes.has(node))

  const roots = new Map<Node, Node>()
  for (const root of selectedNodes) {
    if (!roots.has(root)) for (const node of collectReachable([root], listNeighbors)) roots.set(node, root)
  }
  return [...Map.groupBy(stacks, (stack) => roots.get(graph.getNode(stack))).values()]
}

export interface SelectionEdge {
  readonly from: Stack
  readonly to: Stack
  /** `indirect` alone means that the order passes through unselected stacks. */
  readonly kinds: readonly (EdgeKind | 'indirect')[]
}

/** Returns one edge for each pair of `stacks` that is ordered directly, or only through unselected stacks. */
export function listSelectionEdges({ graph, nodes }: RunOrder, stacks: readonly Stack[]): SelectionEdge[] {
  const selected = new Set(stacks)
  const ancestors = collectReachable(
    stacks.map((stack) => graph.getNode(stack)),
    ({ previous }) => previous
  )
  // For each node, the selected stacks that reach it without passing through another selected stack.
  const sourcesByNode = new Map<Node, readonly Stack[]>()
  const listSources = (node: Node): readonly Stack[] =>
    node.stack && selected.has(node.stack) ? [node.stack] : (sourcesByNode.get(node) ?? [])
  for (const node of nodes)
    if (ancestors.has(node)) sourcesByNode.set(node, [...new Set(node.previous.flatMap(listSources))])

  return stacks.flatMap((to) => {
    const directEdges = Map.groupBy(graph.listIncomingEdges(to), ({ from }) => from)
    return sortByPath(sourcesByNode.get(graph.getNode(to)) ?? []).map((from) => ({
      from,
      to,
      kinds: [...new Set(directEdges.get(from)?.map(({ kind }) => kind) ?? ['indirect' as const])]
    }))
  })
}

/** Removes the edges that the other edges imply. It is cubic in the number of stacks, so use it for a few only. */
export function computeTransitiveReduction(edges: readonly SelectionEdge[]): SelectionEdge[] {
  const edgesBySource = Map.groupBy(edges, ({ from }) => from)
  const listTargets = (stack: Stack): Stack[] => edgesBySource.get(stack)?.map(({ to }) => to) ?? []
  return edges.filter(
    ({ from, to }) => !collectReachable(listTargets(from).flatMap(listTargets), listTargets).has(to)
  )
}
