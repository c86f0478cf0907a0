// A reference implementation of selection and order, as the manual states them and as Terramate implements them.
import { posix } from 'node:path'
import { type ProjectModel, type Relation, type Stack, compareStacks, isWithin } from './project-model.js'
import type { Query } from './query.js'

/** The cases in which we derive other stacks or edges from a project than Terramate does. */
export const DIFFERENCES = [
  'a bundle stack is not generated yet',
  'a reference differs in Unicode normalization',
  'a reference leaves the project',
  'a Terragrunt dependency has no source or passes through a unit that is not a stack'
] as const
const [UNGENERATED_STACKS, UNICODE_NORMALIZATION, OUTSIDE_REFERENCES, HIDDEN_DATA] = DIFFERENCES

export type Difference = (typeof DIFFERENCES)[number]

export type Edge = readonly [from: Stack, to: Stack]

/** Returns the stacks that a path of at least one edge leads to from `starts`. */
export function findReachable(edges: readonly Edge[], starts: readonly Stack[]): Set<Stack> {
  const reachable = new Set(edges.filter(([from]) => starts.includes(from)).map(([, to]) => to))
  for (const stack of reachable) for (const [from, to] of edges) if (from === stack) reachable.add(to)
  return reachable
}

/** Kahn's algorithm with a first-in, first-out queue. Returns undefined if `edges` have a cycle. */
export function sortTopologically(stacks: readonly Stack[], edges: readonly Edge[]): Stack[] | undefined {
  let remainingEdges = edges
  const queue: Stack[] = []
  const enqueueReadyStacks = (): void => {
    const excluded = new Set([...queue, ...remainingEdges.map(([, to]) => to)])
    queue.push(...stacks.filter((stack) => !excluded.has(stack)).sort(compareStacks))
  }
  enqueueReadyStacks()
  for (const stack of queue) {
    remainingEdges = remainingEdges.filter(([from]) => from !== stack)
    enqueueReadyStacks()
  }
  return queue.length === stacks.length ? queue : undefined
}

const closesCycle = (edges: readonly Edge[], [from, to]: Edge): boolean =>
  from === to || findReachable(edges, [to]).has(from)

const matchesTagQuery = ({ tags }: Stack, tagQuery: string): boolean =>
  tagQuery.split(',').some((conjunction) => conjunction.split(':').every((tag) => tags.includes(tag)))

/** Nesting does not order the root stack. */
export const isOrderingAncestor = (ancestor: Stack, stack: Stack): boolean =>
  ancestor.path !== '/' && ancestor !== stack && isWithin(stack.path, ancestor.path)

/** With no `differences`, these are Terramate's rules. With all of them, they are ours. */
export class Rules {
  readonly stacks: readonly Stack[]

  constructor(
    model: ProjectModel,
    private readonly differences: readonly Difference[]
  ) {
    this.stacks = differences.includes(UNGENERATED_STACKS) ? model.stacks : model.existingStacks
  }

  /** `candidates` are the changed stacks, if the query selects only those. */
  selectStacks(
    { directory, tags, noTags, filters, includeWanted }: Query,
    candidates = this.stacks
  ): Stack[] {
    const matching = this.stacks.filter(
      (stack) =>
        candidates.includes(stack) &&
        isWithin(stack.path, directory) &&
        (tags.length === 0 || tags.some((tagQuery) => matchesTagQuery(stack, tagQuery))) &&
        !noTags.some((tagQuery) => matchesTagQuery(stack, tagQuery))
    )
    const applyFilters = (prefix: string, starts: readonly Stack[]): Stack[] =>
      filters
        .filter((filter) => filter.startsWith(prefix))
        .flatMap((filter) => this.listRelatedStacks(filter, starts))
    const retained = filters.some((filter) => filter.startsWith('only'))
      ? applyFilters('only', matching)
      : matching
    const extended = [...retained, ...applyFilters('include', matching)]
    const excluded = applyFilters('exclude', extended)
    const filtered = extended.filter((stack) => !excluded.includes(stack))
    const wantEdges = includeWanted
      ? this.stacks.flatMap((stack) => this.listReferenceEdges(stack, 'wanted_by', 'wants'))
      : []
    return [...new Set([...filtered, ...findReachable(wantEdges, filtered)])].sort(compareStacks)
  }

  /** Returns the edges of `before`, `after` and nesting in the whole project. */
  listDeclaredEdges(): Edge[] {
    return [...this.listExplicitEdges(), ...this.listNestingEdges()]
  }

  /** Returns the edges from sharing inputs and Terragrunt. */
  listDataEdges(): Edge[] {
    return this.stacks.flatMap((stack) => stack.dependencies.map(({ producer }): Edge => [producer, stack]))
  }

  /** Returns the data edges that do not contradict `before` and `after`. */
  listEffectiveDataEdges(): Edge[] {
    const explicitEdges = this.listExplicitEdges()
    return this.listDataEdges().filter((edge) => !closesCycle(explicitEdges, edge))
  }

  /**
   * Returns the edges of our run order, or undefined for a cycle. In descending priority, they are those of
   * `before` and `after`, data edges, and nesting. Only a data edge can override nesting.
   */
  resolveOrderEdges(): Edge[] | undefined {
    const [explicitEdges, dataEdges, nestingEdges] = [
      this.listExplicitEdges(),
      this.listDataEdges(),
      this.listNestingEdges()
    ]
    const unopposedNesting = nestingEdges.filter((edge) => !closesCycle(dataEdges, edge))
    if (!sortTopologically(this.stacks, [...explicitEdges, ...unopposedNesting])) return undefined
    const edges = [...explicitEdges, ...this.listEffectiveDataEdges()]
    if (!sortTopologically(this.stacks, edges)) return undefined
    for (const edge of nestingEdges) if (!closesCycle(edges, edge)) edges.push(edge)
    return edges
  }

  /**
   * Returns the order of the graph that Terramate builds from `selected`, with those of `extraEdges` that lie
   * inside it. Terramate omits the children of a stack in `copiedStacks` if a reference reaches that stack first.
   */
  computeSelectionOrder(
    selected: readonly Stack[],
    copiedStacks: readonly Stack[] = [],
    extraEdges: readonly Edge[] = []
  ): Stack[] | undefined {
    const visited = new Set<Stack>()
    const edges: Edge[] = []
    const visitStack = (stack: Stack, isReferenced: boolean): void => {
      if (visited.has(stack)) return
      visited.add(stack)
      const ordersChildren = selected.includes(stack) && !(isReferenced && copiedStacks.includes(stack))
      const children = selected.filter((child) => ordersChildren && isOrderingAncestor(stack, child))
      const stackEdges = [
        ...this.listReferenceEdges(stack, 'after', 'before'),
        ...children.flatMap(({ path }) => this.listStacksWithin(path)).map((child): Edge => [stack, child])
      ]
      edges.push(...stackEdges)
      for (const neighbor of stackEdges.flat()) visitStack(neighbor, true)
    }
    for (const stack of selected.toSorted(compareStacks)) visitStack(stack, false)
    edges.push(...extraEdges.filter((edge) => edge.every((stack) => visited.has(stack))))
    return sortTopologically([...visited], edges)?.filter((stack) => selected.includes(stack))
  }

  private listExplicitEdges(): Edge[] {
    return this.stacks.flatMap((stack) => this.listReferenceEdges(stack, 'after', 'before'))
  }

  /** In descending priority: the deepest stack first, and for each stack its nearest ancestor first. */
  private listNestingEdges(): Edge[] {
    return this.stacks.toReversed().flatMap((stack) =>
      this.stacks
        .filter((ancestor) => isOrderingAncestor(ancestor, stack))
        .reverse()
        .map((ancestor): Edge => [ancestor, stack])
    )
  }

  private listStacksWithin(directory: string): Stack[] {
    const normalizePath = (path: string): string =>
      this.differences.includes(UNICODE_NORMALIZATION) ? path.normalize() : path
    return this.stacks.filter(({ path }) => isWithin(normalizePath(path), normalizePath(directory)))
  }

  private resolveReference(owner: Stack, reference: string): Stack[] {
    if (reference.startsWith('tag:')) {
      const taggedStacks = this.stacks.filter((stack) =>
        matchesTagQuery(stack, reference.slice('tag:'.length))
      )
      return taggedStacks.flatMap(({ path }) => this.listStacksWithin(path))
    }
    const isOutside = posix.join(owner.path.slice(1), reference).split('/')[0] === '..'
    if (isOutside && this.differences.includes(OUTSIDE_REFERENCES)) return []
    return this.listStacksWithin(posix.resolve(owner.path, reference.normalize()))
  }

  private listReferenceEdges(stack: Stack, incoming: Relation, outgoing: Relation): Edge[] {
    const resolveRelation = (relation: Relation): Stack[] =>
      stack[relation].flatMap((reference) => this.resolveReference(stack, reference))
    return [
      ...resolveRelation(incoming).map((source): Edge => [source, stack]),
      ...resolveRelation(outgoing).map((target): Edge => [stack, target])
    ]
  }

  private listRelatedStacks(filter: string, starts: readonly Stack[]): Stack[] {
    const kinds = this.differences.includes(HIDDEN_DATA) ? ['data', 'hidden data'] : ['data']
    const edges = this.stacks.flatMap((stack) =>
      stack.dependencies
        .filter(({ kind }) => kinds.includes(kind))
        .map(({ producer }): Edge => (filter.endsWith('dependents') ? [producer, stack] : [stack, producer]))
    )
    return starts.flatMap((start) =>
      filter.includes('-all-')
        ? [...findReachable(edges, [start])].filter((stack) => stack !== start)
        : edges.filter(([from]) => from === start).map(([, to]) => to)
    )
  }
}

export const createOwnRules = (model: ProjectModel): Rules => new Rules(model, DIFFERENCES)
export const createTerramateRules = (model: ProjectModel): Rules => new Rules(model, [])

/** Returns true if the declared edges and all data edges together have no cycle. */
export function isAcyclic(model: ProjectModel): boolean {
  const rules = createOwnRules(model)
  return (
    sortTopologically(model.stacks, [...rules.listDeclaredEdges(), ...rules.listDataEdges()]) !== undefined
  )
}
