import { getOrInsertComputed } from '../common/cache.js'
import type { Stack } from '../project/model.js'

/** What declares an edge. `dependency` and `dependencies` are Terragrunt's blocks. */
export type EdgeKind =
  | 'after'
  | 'before'
  | 'wants'
  | 'wanted_by'
  | 'nesting'
  | 'sharing'
  | 'dependency'
  | 'dependencies'
  | 'remote-state'

export interface Edge {
  readonly from: Stack
  readonly to: Stack
  readonly kind: EdgeKind
}

/** A stack, or a group node that stands for all the stacks of one reference. */
export interface Node {
  readonly stack: Stack | undefined
  readonly next: Node[]
  readonly previous: Node[]
  /** The kind of the edge from each node of `previous`, at the same index. */
  readonly previousKinds: EdgeKind[]
}

export type Direction = 'next' | 'previous'

function connectNodes(from: Node, to: Node, kind: EdgeKind): void {
  from.next.push(to)
  to.previous.push(from)
  to.previousKinds.push(kind)
}

/**
 * Directed edges between stacks. When 5,000 stacks follow a tag that 5,000 others have, one group node between
 * them keeps the graph at 10,000 edges instead of 25 million.
 */
export class Digraph {
  readonly nodes: Node[] = []
  private readonly nodesByStack = new Map<Stack, Node>()
  private readonly sourceGroups = new Map<readonly Stack[], Node>()
  private readonly targetGroups = new Map<readonly Stack[], Node>()

  hasStack(stack: Stack): boolean {
    return this.nodesByStack.has(stack)
  }

  /** Returns the node of `stack`, and adds it if it is absent. */
  getNode(stack: Stack): Node {
    return this.nodesByStack.get(stack) ?? this.addNode(stack)
  }

  addEdge(from: Stack, to: Stack, kind: EdgeKind): void {
    connectNodes(this.getNode(from), this.getNode(to), kind)
  }

  addEdgesFromGroup(group: readonly Stack[], to: Stack, kind: EdgeKind): void {
    if (group.length < 2) return group.forEach((from) => this.addEdge(from, to, kind))
    const groupNode = getOrInsertComputed(this.sourceGroups, group, () => {
      const node = this.addNode()
      for (const member of group) connectNodes(this.getNode(member), node, kind)
      return node
    })
    connectNodes(groupNode, this.getNode(to), kind)
  }

  addEdgesToGroup(from: Stack, group: readonly Stack[], kind: EdgeKind): void {
    if (group.length < 2) return group.forEach((to) => this.addEdge(from, to, kind))
    const groupNode = getOrInsertComputed(this.targetGroups, group, () => {
      const node = this.addNode()
      for (const member of group) connectNodes(node, this.getNode(member), kind)
      return node
    })
    connectNodes(this.getNode(from), groupNode, kind)
  }

  /** Returns the edges that lead to `to`, with group nodes expanded. */
  listIncomingEdges(to: Stack): Edge[] {
    const { previous, previousKinds } = this.getNode(to)
    return previousKinds.flatMap((kind, index) => {
      const node = previous[index]
      const sources = node?.stack ? [node] : (node?.previous ?? [])
      return sources.flatMap(({ stack }) => (stack ? { from: stack, to, kind } : []))
    })
  }

  /** Returns the edges that start at `from`, with group nodes expanded. */
  listOutgoingEdges(from: Stack): Edge[] {
    const source = this.getNode(from)
    const listEdgesFrom = (parent: Node): Edge[] =>
      [...new Set(parent.next)].flatMap((node) => {
        const { stack, previous, previousKinds } = node
        if (!stack) return listEdgesFrom(node)
        return previousKinds.flatMap((kind, index) =>
          previous[index] === parent ? { from, to: stack, kind } : []
        )
      })
    return listEdgesFrom(source)
  }

  /** Maps each stack that a path of one or more edges reaches to a stack of `starts` that reaches it. */
  findReachable(starts: readonly Stack[], direction: Direction): Map<Stack, Stack> {
    const startsByStack = new Map<Stack, Stack>()
    const visited = new Set<Node>()
    const queue = starts.map((start) => ({ node: this.getNode(start), start }))
    for (const { node, start } of queue) {
      for (const neighbor of node[direction]) {
        if (visited.has(neighbor)) continue
        visited.add(neighbor)
        queue.push({ node: neighbor, start })
        if (neighbor.stack) startsByStack.set(neighbor.stack, start)
      }
    }
    return startsByStack
  }

  /**
   * Sorts as Terramate does: in the order in which stacks become ready, and by path among those that become ready
   * together. Nodes on or after a cycle are omitted.
   */
  sortTopologically(): Node[] {
    const inDegrees = new Map(this.nodes.map((node) => [node, node.previous.length]))
    const sortedNodes: Node[] = []
    const emitNode = (node: Node, readyNodes: Node[]): Node[] => {
      sortedNodes.push(node)
      for (const next of node.next) {
        const inDegree = (inDegrees.get(next) ?? 0) - 1
        inDegrees.set(next, inDegree)
        if (inDegree > 0) continue
        if (next.stack) readyNodes.push(next)
        else emitNode(next, readyNodes)
      }
      return readyNodes
    }
    const queue: Node[] = []
    const enqueueNodes = (nodes: Node[]): void => {
      for (const node of nodes.sort((a, b) => (a.stack?.index ?? 0) - (b.stack?.index ?? 0))) queue.push(node)
    }
    enqueueNodes(this.nodes.filter((node) => node.previous.length === 0))
    for (const node of queue) enqueueNodes(emitNode(node, []))
    return sortedNodes
  }

  /** Returns the stacks of one cycle, with the first repeated at the end, or no stack if there is no cycle. */
  findCycle(): Stack[] {
    const sortedNodes = new Set(this.sortTopologically())
    const isUnsorted = (node: Node): boolean => !sortedNodes.has(node)
    const visited = new Set<Node>()
    let node = this.nodes.find(isUnsorted)
    for (; node && !visited.has(node); node = node.previous.find(isUnsorted)) visited.add(node)
    const reversedPath = [...visited]
    const stacks = reversedPath.slice(node && reversedPath.indexOf(node)).flatMap(({ stack }) => stack ?? [])
    return [...stacks.slice(0, 1), ...stacks.reverse()]
  }

  private addNode(stack?: Stack): Node {
    const node: Node = { stack, next: [], previous: [], previousKinds: [] }
    this.nodes.push(node)
    if (stack) this.nodesByStack.set(stack, node)
    return node
  }
}

/** Returns the nodes that `starts` reach, each after those that it reaches, visiting neighbors in the given order. */
export function listPostOrder(
  starts: readonly Node[],
  getNeighbors: (node: Node) => readonly Node[]
): Node[] {
  const entered = new Set<Node>()
  const finished = new Set<Node>()
  const frames = [{ node: undefined as Node | undefined, neighbors: starts.values() }]
  for (let frame = frames.at(-1); frame; frame = frames.at(-1)) {
    const node = frame.neighbors.find((neighbor) => !entered.has(neighbor))
    if (node) {
      entered.add(node)
      frames.push({ node, neighbors: getNeighbors(node).values() })
    } else {
      if (frame.node) finished.add(frame.node)
      frames.pop()
    }
  }
  return [...finished]
}

const MAX_CHAIN_LENGTH = 40

/** Formats a chain of stacks for a message. The middle of a long chain is omitted. */
export function formatChain(stacks: readonly Stack[]): string {
  const paths: string[] = stacks.map(({ path }) => path)
  const omittedCount = paths.length - MAX_CHAIN_LENGTH
  if (omittedCount > 0) paths.splice(MAX_CHAIN_LENGTH / 2, omittedCount, `(${omittedCount} more)`)
  return paths.join(' → ')
}
