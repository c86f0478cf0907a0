// Extends and narrows a selection along data edges and wants.
import { type Warn, quote } from '../common/errors.js'
import type { Stack } from '../project/model.js'
import type { StackDependencies } from './dependencies.js'
import { type Digraph, type Direction, formatChain } from './digraph.js'
import { type ReferenceResolver, sortByPath } from './references.js'

export const DEPENDENCY_FILTERS = [
  'only-all-dependencies',
  'only-direct-dependencies',
  'only-all-dependents',
  'only-direct-dependents',
  'include-all-dependencies',
  'include-direct-dependencies',
  'include-all-dependents',
  'include-direct-dependents',
  'exclude-all-dependencies',
  'exclude-all-dependents'
] as const

export type DependencyFilter = (typeof DEPENDENCY_FILTERS)[number]

/** Why a dependency filter or wants added a stack to a selection. */
export interface SelectionReason {
  readonly type: 'dependency' | 'wanted'
  readonly message: string
}

export interface Selection {
  /** Sorted by path. */
  readonly stacks: readonly Stack[]
  readonly additions: ReadonlyMap<Stack, SelectionReason>
}

/**
 * As `findReachable`, but a cycle does not lead a stack to itself, because `exclude-all-*` would then remove it.
 * Each stack is visited for at most two starts, since one of any two is another stack.
 */
function findReachableFromOthers(
  graph: Digraph,
  starts: readonly Stack[],
  direction: Direction
): Map<Stack, Stack> {
  const firstStarts = new Map<Stack, Stack>()
  const visitedTwice = new Set<Stack>()
  const queue = starts.map((start) => ({ from: start, start }))
  for (const { from, start } of queue) {
    for (const { stack } of graph.getNode(from)[direction]) {
      if (!stack || stack === start || firstStarts.get(stack) === start || visitedTwice.has(stack)) continue
      if (firstStarts.has(stack)) visitedTwice.add(stack)
      else firstStarts.set(stack, start)
      queue.push({ from: stack, start })
    }
  }
  return firstStarts
}

/** Maps each stack that `filter` refers to, to one of `stacks` that leads to it. */
function findRelatedStacks(
  dependencies: StackDependencies,
  filter: DependencyFilter,
  stacks: readonly Stack[]
): Map<Stack, Stack> {
  const graph = dependencies.getDataGraph()
  const direction = filter.endsWith('dependents') ? 'next' : 'previous'
  if (filter.includes('-all-')) return findReachableFromOthers(graph, stacks, direction)
  const startsByStack = new Map<Stack, Stack>()
  for (const start of stacks) {
    if (dependencies.project.listProducers(start).includes(start)) startsByStack.set(start, start)
    for (const { stack } of graph.getNode(start)[direction])
      if (stack && !startsByStack.has(stack)) startsByStack.set(stack, start)
  }
  return startsByStack
}

export function applyDependencyFilters(
  dependencies: StackDependencies,
  stacks: readonly Stack[],
  filters: readonly DependencyFilter[],
  warn: Warn
): Selection {
  const cycle = dependencies.getDataGraph().findCycle()
  if (cycle.length > 0)
    warn(`Stacks take data from each other in a cycle: ${formatChain(cycle)}.`, cycle[0]?.declaredAt)

  const isExclusion = (filter: DependencyFilter): boolean => filter.startsWith('exclude-')
  const additions = new Map<Stack, SelectionReason>()
  const original = new Set(stacks)
  const result = new Set(filters.some((filter) => filter.startsWith('only-')) ? [] : stacks)
  for (const filter of filters.filter((candidate) => !isExclusion(candidate))) {
    const relation = filter.endsWith('dependents') ? 'depends on' : 'is a dependency of'
    for (const [stack, cause] of findRelatedStacks(dependencies, filter, stacks)) {
      result.add(stack)
      if (original.has(stack) || additions.has(stack)) continue
      additions.set(stack, { type: 'dependency', message: `stack ${relation} ${quote(cause.path)}` })
    }
  }
  const extended = [...result]
  for (const filter of filters.filter(isExclusion)) {
    for (const stack of findRelatedStacks(dependencies, filter, extended).keys()) result.delete(stack)
  }
  return { stacks: sortByPath(result), additions }
}

export function addWantedStacks(references: ReferenceResolver, selection: Selection): Selection {
  const stacks = new Set(selection.stacks)
  const additions = new Map(selection.additions)
  for (const [stack, cause] of references
    .createGraph('wanted_by', 'wants')
    .findReachable(selection.stacks, 'next')) {
    if (!stacks.has(stack))
      additions.set(stack, { type: 'wanted', message: `stack is wanted by ${quote(cause.path)}` })
    stacks.add(stack)
  }
  return { stacks: sortByPath(stacks), additions }
}
