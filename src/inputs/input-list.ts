// The flat `inputs` list of the stack JSON.
import { getOrInsertComputed, once } from '../common/cache.js'
import { compareUtf8 } from '../common/sort.js'
import { normalizeUnicode } from '../common/text.js'
import { type BoundedPathSpec, type PathSpec, escapeGlob, resolveInside } from '../fs/path-spec.js'
import { type ProjectPath, type RepositoryPath, joinPath, listAncestors } from '../fs/paths.js'
import type { Stack } from '../project/model.js'
import type { AnalysisContext, InputSet, InputType, StackInput } from './model.js'
import { createStackOwnership } from './ownership.js'
import { INPUT_POLICIES } from './policy.js'
import { createSymlinkResolver } from './symlinks.js'
import { visitInputs } from './traverse.js'

export const INPUT_KINDS = ['file', 'directory', 'glob', 'any'] as const

export interface InputJson {
  readonly type: InputType
  readonly kind: (typeof INPUT_KINDS)[number]
  /** Project-absolute. Null for the kind `any`. */
  readonly path: string | null
}

interface ListEntry {
  readonly json: InputJson
  /** The stacks that own every file of the entry. Empty if the type lists such entries nevertheless. */
  readonly owners: readonly Stack[]
}

const UNKNOWN_INPUT: InputJson = { type: 'unknown', kind: 'any', path: null }

/** Returns the project-absolute paths or globs that represent `spec` in output. */
export function formatSpec(spec: BoundedPathSpec, { repository }: AnalysisContext): ProjectPath[] {
  const path = repository.toProjectPath(spec.path)
  return spec.kind === 'glob' ? spec.pattern.globs.map((glob) => joinPath(escapeGlob(path), glob)) : [path]
}

/** Returns the specs that output shows for `input`: its own, its known files, and the targets of its symlinks. */
export function expandInput(
  { spec, owner, listKnownFiles }: StackInput,
  context: AnalysisContext
): readonly PathSpec[] {
  if (spec.kind === 'any' || owner) return [spec]
  const specs = context.getShared(createSymlinkResolver).expandSpec(spec)
  return listKnownFiles ? specs.concat(listKnownFiles().map((path) => ({ kind: 'file', path }))) : specs
}

/** Returns `file` for a `directory` spec whose path is a regular file. */
export function getSpecKind(spec: BoundedPathSpec, { repository }: AnalysisContext): InputJson['kind'] {
  const isFile = spec.kind === 'directory' && resolveInside(repository.tree, spec.path)?.kind === 'file'
  return isFile ? 'file' : spec.kind
}

/** Returns true if output omits the paths of `input` that the stack owns, because its directory covers them. */
export const omitsOwnFiles = ({ owner, source }: StackInput, type: InputType): boolean =>
  type === 'files' ? !owner : INPUT_POLICIES[type].excludesOwnFiles === true && source === undefined

function compareInputs(left: InputJson, right: InputJson): number {
  if (left.path === null || right.path === null)
    return Number(left.path === null) - Number(right.path === null)
  return (
    compareUtf8(left.path, right.path) ||
    compareUtf8(left.type, right.type) ||
    compareUtf8(left.kind, right.kind)
  )
}

/** Returns a function that flattens the input set of a stack. Equal entries are one object. */
export function createInputLister(context: AnalysisContext): (stack: Stack, set: InputSet) => InputJson[] {
  const { project, repository } = context
  const ownership = context.getShared(createStackOwnership)
  const jsonByKey = new Map<string, InputJson>()
  const entriesByType = new Map<InputType, Map<StackInput, readonly ListEntry[]>>()
  const listStackAncestors = once(
    () =>
      new Set(project.stacks.flatMap(({ path }) => listAncestors(repository.toRepositoryPath(path)).slice(1)))
  )

  function listOwners({ kind, path }: BoundedPathSpec): readonly Stack[] {
    if (kind === 'file') return ownership.listOwners(normalizeUnicode(path))
    const childPath: RepositoryPath = joinPath(normalizeUnicode(path), '*')
    return listStackAncestors().has(path) ? [] : ownership.listOwners(childPath)
  }

  function createEntries(input: StackInput, type: InputType): ListEntry[] {
    return expandInput(input, context).flatMap((spec) => {
      if (spec.kind === 'any') return { json: UNKNOWN_INPUT, owners: [] }
      const kind = getSpecKind(spec, context)
      const owners = omitsOwnFiles(input, type) ? listOwners(spec) : []
      return formatSpec(spec, context).map((path) => ({
        json: getOrInsertComputed(jsonByKey, `${type} ${kind} ${path}`, () => ({ type, kind, path })),
        owners
      }))
    })
  }

  return (stack, set) => {
    const inputs = new Set<InputJson>()
    visitInputs(set, {
      visitInput(input, type) {
        const entriesByInput = getOrInsertComputed(
          entriesByType,
          type,
          () => new Map<StackInput, ListEntry[]>()
        )
        for (const { json, owners } of getOrInsertComputed(entriesByInput, input, () =>
          createEntries(input, type)
        )) {
          if (!owners.includes(stack)) inputs.add(json)
        }
      },
      visitError({ message, where }) {
        repository.warnOnce(message, where ?? stack.declaredAt)
        inputs.add(UNKNOWN_INPUT)
      }
    })
    return [...inputs].sort(compareInputs)
  }
}
