// The inputs of a stack as a tree, for the `explain` command.
import { type SourceLocation, resolveLocation } from '../common/errors.js'
import { LIMITS } from '../common/limits.js'
import { normalizeUnicode } from '../common/text.js'
import { resolveInside } from '../fs/path-spec.js'
import type { Stack } from '../project/model.js'
import { DIRECTORY_CONFIG_PATTERN } from './analyzers/config.js'
import { type InputJson, expandInput, formatSpec, getSpecKind, omitsOwnFiles } from './input-list.js'
import {
  type AnalysisContext,
  INPUT_TYPES,
  type InputSet,
  type InputType,
  type StackInput,
  createUnknownInput
} from './model.js'
import { createStackOwnership } from './ownership.js'
import { getReasonType } from './traverse.js'

export interface InputNode extends InputJson {
  /** Where the input is declared. */
  readonly location: SourceLocation | undefined
  /** True for a module call or the source of a Terragrunt unit. */
  readonly isCall: boolean
  /** True if nothing exists at `path`, or at the base directory of a glob. */
  readonly isMissing: boolean
  /** The reason why a path is unknown, or a remark about a symlink. */
  readonly note: string | undefined
  readonly children: readonly InputNode[]
  /** True if the children are omitted, because another node of the tree lists them. */
  readonly isRepeated: boolean
}

/** Returns the inputs of `rootSet` and of its subsets. An error becomes an `unknown` input. */
function listDirectInputs(rootSet: InputSet): StackInput[] {
  const sets = new Set([rootSet])
  const inputs = new Set<StackInput>()
  for (const set of sets) {
    for (const input of set.inputs) inputs.add(input)
    for (const { message, where } of set.errors ?? []) inputs.add(createUnknownInput(message, where))
    for (const subset of set.subsets ?? []) sets.add(subset)
  }
  return [...inputs].sort((left, right) => INPUT_TYPES.indexOf(left.type) - INPUT_TYPES.indexOf(right.type))
}

/**
 * Returns a childless node for each path of `input`. The globs for the Terramate files of a directory are the same
 * for every stack and directory, so only the files that they match are listed.
 */
function createLeaves(
  input: StackInput,
  type: InputType,
  stack: Stack,
  context: AnalysisContext
): InputNode[] {
  const declaredAt = input.declaredAt ?? (type === 'watch' ? stack.declaredAt : undefined)
  const location = declaredAt && resolveLocation(declaredAt)
  const knownFiles = new Set(input.listKnownFiles?.())
  const ownership = context.getShared(createStackOwnership)
  const leaf = { type, location, isCall: input.source !== undefined, children: [], isRepeated: false }
  return expandInput(input, context).flatMap((spec, index): InputNode[] => {
    if (spec.kind === 'any')
      return [{ ...leaf, kind: 'any', path: null, isMissing: false, note: input.unknownReason }]
    if (spec.kind === 'glob' && spec.pattern === DIRECTORY_CONFIG_PATTERN) return []
    const kind = getSpecKind(spec, context)
    const isOwnFile = kind === 'file' && ownership.listOwners(normalizeUnicode(spec.path)).includes(stack)
    if (isOwnFile && !input.includes && omitsOwnFiles(input, type)) return []
    const isMissing = resolveInside(context.repository.tree, spec.path)?.kind === 'missing'
    const note = index > 0 && !knownFiles.has(spec.path) ? 'reached through a symlink' : undefined
    return formatSpec(spec, context).map((path) => ({ ...leaf, kind, path, isMissing, note }))
  })
}

export function buildInputTree(stack: Stack, rootSet: InputSet, context: AnalysisContext): InputNode[] {
  const expandedSets = new Set<InputSet>()
  const topLevelNodes: InputNode[] = []
  // Breadth first, so that each set is expanded at its smallest depth.
  const queue = [{ set: rootSet, nodes: topLevelNodes, isInUnit: false, depth: 0 }]
  for (const { set, nodes, isInUnit, depth } of queue) {
    for (const input of listDirectInputs(set)) {
      const { includes } = input
      const type = getReasonType(input, isInUnit)
      const [node, ...otherLeaves] = createLeaves(input, type, stack, context)
      if (!node) continue
      const children: InputNode[] = []
      const isRepeated = includes !== undefined && expandedSets.has(includes)
      nodes.push({ ...node, children, isRepeated: isRepeated && listDirectInputs(includes).length > 0 })
      for (const leaf of otherLeaves) nodes.push(leaf)
      if (!includes || isRepeated) continue
      expandedSets.add(includes)
      // Deeper inputs become siblings, so that a recursive renderer cannot overflow the call stack.
      const target = depth < LIMITS.nesting.max ? children : nodes
      queue.push({
        set: includes,
        nodes: target,
        isInUnit: isInUnit || type === 'terragrunt',
        depth: depth + 1
      })
    }
  }
  return topLevelNodes
}
