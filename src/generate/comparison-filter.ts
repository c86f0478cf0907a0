// Most edits to a global affect few declarations. Static analysis of two versions of a project finds the
// declarations whose values must be equal in both, so that neither version has to evaluate them.
import { getOrInsertComputed, memoize } from '../common/cache.js'
import { collectReachable } from '../common/reachability.js'
import { type ProjectPath, listAncestors } from '../fs/paths.js'
import type { Block, Body } from '../hcl/syntax/ast.js'
import { formatExpression } from '../hcl/values/format.js'
import type { Project } from '../project/model.js'
import { getOwnEffects } from './effects.js'
import {
  type GlobalDefinition,
  groupDependentGlobals,
  listGlobalDefinitions,
  listReferencedGlobals
} from './global-graph.js'
import type { ComparisonFilter } from './model.js'

type BlockLists = readonly [readonly Block[], readonly Block[]]

/** Compares two lists with `isEqual`. Items are identical if they come from a file that both versions share. */
const areListsEqual = <T>(a: readonly T[], b: readonly T[], isEqual: (a: T, b: T) => boolean): boolean =>
  a.length === b.length && a.every((item, index) => item === b[index] || isEqual(item, b[index] as T))

const getHeader = (body: Body | Block): string =>
  'type' in body ? JSON.stringify([body.type, body.labels]) : ''

/** Returns true if `a` and `b` differ at most in comments and whitespace. */
function isSameCode(a: Body, b: Body): boolean {
  return (
    getHeader(a) === getHeader(b) &&
    areListsEqual(
      a.attributes,
      b.attributes,
      (left, right) =>
        left.name === right.name && formatExpression(left.expression) === formatExpression(right.expression)
    ) &&
    areListsEqual(a.blocks, b.blocks, isSameCode)
  )
}

/** Lists the globals whose definitions differ between two versions of a directory. */
function listEditedGlobals([blocks, otherBlocks]: BlockLists): string[] {
  if (areListsEqual(blocks, otherBlocks, () => false)) return []
  const groupByName = (list: readonly Block[]): Map<string, GlobalDefinition[]> =>
    Map.groupBy(list.flatMap(listGlobalDefinitions), ({ name }) => name)
  const definitions = groupByName(blocks)
  const otherDefinitions = groupByName(otherBlocks)
  const isSameDefinition = (a: GlobalDefinition, b: GlobalDefinition): boolean =>
    a.source.path === b.source.path && isSameCode(a.body, b.body)
  return [...definitions.keys(), ...otherDefinitions.keys()].filter(
    (name) => !areListsEqual(definitions.get(name) ?? [], otherDefinitions.get(name) ?? [], isSameDefinition)
  )
}

/**
 * Creates a test of whether a global can have different values in the two versions of `directories`. That includes
 * a global without a definition, because a git-ignored file can define it from other globals.
 */
function createGlobalTest(directories: readonly BlockLists[]): (name: string) => boolean {
  const definitions = [...new Set(directories.flat(2))].flatMap(listGlobalDefinitions)
  const definedNames = new Set(definitions.map(({ name }) => name))
  const dependents = groupDependentGlobals(definitions)
  const changeableNames = collectReachable(
    [
      ...directories.flatMap(listEditedGlobals),
      ...definitions.filter(({ body }) => getOwnEffects(body) !== 0).map(({ name }) => name),
      ...dependents.keys().filter((name) => !definedNames.has(name))
    ],
    (name) => dependents.get(name) ?? []
  )
  return (name) => changeableNames.has(name) || !definedNames.has(name)
}

/** Creates the filter for comparing the stacks at `stackPaths` between `project` and `otherProject`. */
export function createComparisonFilter(
  project: Project,
  otherProject: Project,
  stackPaths: readonly ProjectPath[]
): ComparisonFilter {
  const getBlockLists = memoize((directory: ProjectPath): BlockLists => [
    project.configLoader.loadDirectory(directory).blocks,
    otherProject.configLoader.loadDirectory(directory).blocks
  ])
  const differsOnlyInGlobals = memoize((directory: ProjectPath): boolean => {
    const [blocks = [], otherBlocks = []] = getBlockLists(directory).map((list) =>
      list.filter(({ type }) => type !== 'globals')
    )
    return areListsEqual(blocks, otherBlocks, isSameCode)
  })
  const hasFixedMetadata = (version: Project, path: ProjectPath): boolean => {
    const stack = version.findStack(path)
    return stack !== undefined && stack.bundles.length === 0 && stack.reads.length === 0
  }
  const eligiblePaths = new Set(
    stackPaths.filter(
      (path) =>
        hasFixedMetadata(project, path) &&
        hasFixedMetadata(otherProject, path) &&
        listAncestors(path).every(differsOnlyInGlobals)
    )
  )
  const canGlobalDiffer = createGlobalTest(
    Array.from(new Set([...eligiblePaths].flatMap(listAncestors)), getBlockLists)
  )
  const results = new WeakMap<Body, boolean>()
  const canBodyDiffer = (body: Body): boolean =>
    getOrInsertComputed(
      results,
      body,
      () => getOwnEffects(body) !== 0 || listReferencedGlobals(body).some(canGlobalDiffer)
    )
  return (stackPath, syntax) => !eligiblePaths.has(stackPath) || syntax.some(canBodyDiffer)
}
