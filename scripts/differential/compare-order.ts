// Compares run orders. Each must follow its own rules, and a difference must come from an edge that Terramate omits.
import { isDeepStrictEqual } from 'node:util'
import {
  type ChangedStacks,
  findRuleDifference,
  findSelectionDifference,
  isSameList,
  recordOutcome
} from './compare-selection.js'
import { type Stack, compareStacks, listPaths } from './project-model.js'
import type { Query } from './query.js'
import {
  type Edge,
  type Rules,
  createOwnRules,
  createTerramateRules,
  findReachable,
  sortTopologically
} from './rules.js'
import type { SeedRun } from './seed-run.js'

const formatStacks = (stacks: readonly Stack[]): string => JSON.stringify(listPaths(stacks))

/** Returns two stacks that `order` has in the opposite direction of a path in `edges`. */
function findViolatedEdge(order: readonly Stack[], edges: readonly Edge[]): Edge | undefined {
  for (const [index, stack] of order.entries()) {
    const successors = findReachable(edges, [stack])
    const earlierSuccessor = order.slice(0, index).find((candidate) => successors.has(candidate))
    if (earlierSuccessor) return [stack, earlierSuccessor]
  }
  return undefined
}

/** Checks our `order` against our rules, independently of Terramate's answer. */
function findOrderError(
  rules: Rules,
  selected: readonly Stack[],
  order: readonly Stack[] | undefined
): string | undefined {
  const edges = rules.resolveOrderEdges()
  if (!edges) return order && 'we do not report a cycle'
  if (!order) return 'we reject a project that has no cycle'
  if (!isSameList(order.toSorted(compareStacks), selected))
    return `our rules select ${formatStacks(selected)}`
  const violatedEdge = findViolatedEdge(order, edges)
  if (violatedEdge) return listPaths(violatedEdge).join(' must run before ')
  // Terramate's graph does not determine the ties if it contradicts our edges.
  const expectedOrder =
    selected.length === rules.stacks.length
      ? sortTopologically(selected, edges)
      : rules.computeSelectionOrder(selected, [], rules.listEffectiveDataEdges())
  if (!expectedOrder || findViolatedEdge(expectedOrder, edges) || isSameList(expectedOrder, order))
    return undefined
  return `Terramate's tie-breaking gives ${formatStacks(expectedOrder)}`
}

/** Returns true if our order drops a nesting edge. */
function overridesNesting(rules: Rules): boolean {
  const edges = rules.resolveOrderEdges() ?? []
  return !sortTopologically(rules.stacks, [...edges, ...rules.listDeclaredEdges()])
}

/** Describes the edge that Terramate omits, given two valid orders of the same stacks. */
function findOrderDifference(
  run: SeedRun,
  expectedOrder: readonly Stack[],
  copiedStacks: readonly Stack[]
): string | undefined {
  const [ownRules, terramateRules] = [createOwnRules(run.model), createTerramateRules(run.model)]
  if (
    !isSameList(terramateRules.computeSelectionOrder(expectedOrder), expectedOrder) &&
    copiedStacks.length > 0
  )
    return 'Terramate omits the children of a changed parent'
  if (findViolatedEdge(expectedOrder, terramateRules.listDeclaredEdges()))
    return 'Terramate violates an edge through a stack that is not selected'
  const difference = findRuleDifference(run, (rules) => rules.computeSelectionOrder(expectedOrder))
  if (difference) return difference
  if (findViolatedEdge(expectedOrder, ownRules.listDeclaredEdges()))
    return 'Terramate violates an edge through a stack that is not generated or not selected'
  if (overridesNesting(ownRules)) return 'a data edge overrides nesting'
  if (findViolatedEdge(expectedOrder, ownRules.resolveOrderEdges() ?? []))
    return 'Terramate violates a data edge'
  const orderWithData = ownRules.computeSelectionOrder(expectedOrder, [], ownRules.listEffectiveDataEdges())
  return isSameList(orderWithData, expectedOrder) ? undefined : 'a data edge breaks a tie'
}

export async function compareOrder(
  run: SeedRun,
  selectionQuery: Query,
  changed?: ChangedStacks
): Promise<void> {
  const query = { ...selectionQuery, runOrder: true }
  const results = await run.runQuery(query)
  const [ownRules, terramateRules] = [createOwnRules(run.model), createTerramateRules(run.model)]
  const actualOrder = results.actual.paths && run.model.getStacks(results.actual.paths)
  const kind = actualOrder && results.expected.paths ? 'order' : 'cycle'
  const orderError = findOrderError(ownRules, ownRules.selectStacks(query, changed?.actual), actualOrder)
  if (orderError) return run.recordFailure(kind, results, orderError)
  if (!actualOrder && !results.actual.messages.includes('cycle'))
    return run.recordFailure(kind, results, 'our error does not name a cycle')

  // With dependency filters, Terramate looks up every stack again, so it has no copies.
  const copiedStacks = changed && query.filters.length === 0 ? changed.copiedStacks : []
  const selected = terramateRules.selectStacks(query, changed?.expected)
  const expectedOrder = terramateRules.computeSelectionOrder(selected, copiedStacks)
  if (!isDeepStrictEqual(results.expected.paths, expectedOrder && listPaths(expectedOrder)))
    return run.recordFailure(
      kind,
      results,
      `Terramate's rules give ${expectedOrder ? formatStacks(expectedOrder) : 'a cycle'}`
    )

  recordOutcome(run, kind, results, () => {
    if (!expectedOrder) {
      if (overridesNesting(ownRules)) return 'a data edge overrides nesting'
      return (
        findRuleDifference(run, (rules) => rules.computeSelectionOrder(selected, copiedStacks)) ??
        findSelectionDifference(run, query, changed)
      )
    }
    if (!actualOrder)
      return sortTopologically(ownRules.stacks, ownRules.listDeclaredEdges())
        ? 'a cycle with data edges'
        : 'a cycle that Terramate does not reach'
    return isSameList(actualOrder.toSorted(compareStacks), selected)
      ? findOrderDifference(run, expectedOrder, copiedStacks)
      : findSelectionDifference(run, query, changed)
  })
}
