import { getOrInsertComputed, once } from '../common/cache.js'
import { ConfigError, Problem, type Warn, quote } from '../common/errors.js'
import { PathOutsideRootError } from '../fs/file-tree.js'
import { type ProjectPath, isWithin, listAncestors, resolvePath } from '../fs/paths.js'
import type { Project, Stack } from '../project/model.js'
import { Digraph } from './digraph.js'
import { hasAllTags, parseTagQuery } from './tags.js'

const TAG_PREFIX = 'tag:'

type IncomingRelation = 'after' | 'wanted_by'
type OutgoingRelation = 'before' | 'wants'

export const isTagReference = (reference: string): boolean => reference.startsWith(TAG_PREFIX)

export const sortByPath = (stacks: Iterable<Stack>): Stack[] => [...stacks].sort((a, b) => a.index - b.index)

function indexStacks(
  stacks: readonly Stack[],
  getKeys: (stack: Stack) => readonly string[]
): Map<string, Stack[]> {
  const index = new Map<string, Stack[]>()
  for (const stack of stacks)
    for (const key of getKeys(stack)) getOrInsertComputed(index, key, () => []).push(stack)
  return index
}

/**
 * Resolves the entries of `before`, `after`, `wants` and `wanted_by`. Equal targets give the identical array,
 * sorted by path, so callers may use the array as a key.
 */
export class ReferenceResolver {
  private readonly cache = new Map<string, readonly Stack[]>()
  private readonly queryErrors = new Map<string, Problem>()
  private readonly getTagIndex = once(() => indexStacks(this.project.stacks, ({ tags }) => tags))
  private readonly getParents = once(() => new Set(this.project.stacks.map(({ parent }) => parent)))
  private readonly getDirectoryIndex = once(() =>
    indexStacks(this.project.stacks, ({ path }) => listAncestors(path))
  )

  constructor(
    private readonly project: Project,
    private readonly warn: Warn
  ) {}

  /** An invalid `reference` gives no stack, and one warning for all the stacks that have it. */
  resolve(owner: Stack, reference: string): readonly Stack[] {
    if (isTagReference(reference))
      return getOrInsertComputed(this.cache, reference, () => this.resolveQuery(owner, reference))
    const path = resolvePath(owner.path, reference)
    return getOrInsertComputed(this.cache, path ?? `outside ${reference}`, () => {
      const result = path === undefined ? 'is outside the project' : this.resolveDirectory(path)
      if (typeof result !== 'string') return result
      this.warn(
        `Stack ${quote(owner.path)} refers to ${quote(reference)}, which ${result}. Correct or remove the reference.`,
        owner.declaredAt
      )
      return []
    })
  }

  /** Returns every stack at or below `directory`. */
  listStacksWithin(directory: ProjectPath): readonly Stack[] {
    const stack = this.project.findStack(directory)
    return stack && !this.getParents().has(stack) ? [stack] : (this.getDirectoryIndex().get(directory) ?? [])
  }

  /** Adds edges to `stack` from the stacks in its `incoming` list, and from it to those in its `outgoing` list. */
  addEdges(graph: Digraph, stack: Stack, incoming: IncomingRelation, outgoing: OutgoingRelation): void {
    graph.getNode(stack)
    for (const entry of stack[incoming])
      graph.addEdgesFromGroup(this.resolveOrThrow(stack, entry), stack, incoming)
    for (const entry of stack[outgoing])
      graph.addEdgesToGroup(stack, this.resolveOrThrow(stack, entry), outgoing)
  }

  /** Returns a graph of all stacks, with the edges of the two relations. */
  createGraph(incoming: IncomingRelation, outgoing: OutgoingRelation): Digraph {
    const graph = new Digraph()
    for (const stack of this.project.stacks) this.addEdges(graph, stack, incoming, outgoing)
    return graph
  }

  /** An order or a selection would be wrong if a malformed query counted as matching nothing. */
  private resolveOrThrow(owner: Stack, reference: string): readonly Stack[] {
    const stacks = this.resolve(owner, reference)
    const error = this.queryErrors.get(reference)
    if (error) throw error
    return stacks
  }

  /** Returns the stacks at or below `path`, or a phrase that says why `path` is invalid. */
  private resolveDirectory(path: ProjectPath): readonly Stack[] | string {
    const stacks = this.listStacksWithin(path)
    if (stacks.length > 0) return stacks
    try {
      const resolved = this.project.tree.resolve(path)
      if (resolved.kind === 'missing') return 'does not exist'
      if (resolved.kind !== 'directory') return 'is not a directory'
      if (resolved.links.length > 0) return 'leads through a symlink'
      return resolved.path.includes('/.') ? 'is in a dot directory' : this.listStacksWithin(resolved.path)
    } catch (error) {
      if (error instanceof PathOutsideRootError) return 'is outside the project'
      throw error
    }
  }

  private resolveQuery(owner: Stack, reference: string): readonly Stack[] {
    let query
    try {
      query = parseTagQuery(reference.slice(TAG_PREFIX.length))
    } catch (error) {
      if (!(error instanceof Problem)) throw error
      const message = `Stack ${quote(owner.path)} refers to ${quote(reference)}: ${error.message}`
      this.queryErrors.set(reference, new ConfigError(message, owner.declaredAt, { cause: error }))
      this.warn(message, owner.declaredAt)
      return []
    }
    const matches = query.flatMap((requiredTags) => {
      const candidateLists = requiredTags.map((tag) => this.getTagIndex().get(tag) ?? [])
      const shortestList = candidateLists.reduce((a, b) => (b.length < a.length ? b : a))
      return shortestList.filter((stack) => hasAllTags(stack, requiredTags))
    })
    const stacks = new Set<Stack>()
    let outermostMatch: Stack | undefined
    for (const match of sortByPath(matches)) {
      if (outermostMatch && isWithin(match.path, outermostMatch.path)) continue
      outermostMatch = match
      for (const stack of this.listStacksWithin(match.path)) stacks.add(stack)
    }
    return sortByPath(stacks)
  }
}
