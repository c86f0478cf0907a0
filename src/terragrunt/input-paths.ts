// The repository paths among the `inputs` of a unit, and among the `values` of a unit whose code is remote.
import { flatMapArray } from '../common/arrays.js'
import { getOrInsertComputed } from '../common/cache.js'
import type { SourcePosition } from '../common/errors.js'
import { sortStrings } from '../common/sort.js'
import type { FileTree } from '../fs/file-tree.js'
import type { BoundedPathSpec } from '../fs/path-spec.js'
import { type RepositoryPath, getParentPath, joinPath, listAncestors } from '../fs/paths.js'
import { listAbstractEntries } from '../hcl/abstract/collections.js'
import {
  type AbstractValue,
  containsUnknown,
  createKnownValue,
  getStringCandidates
} from '../hcl/abstract/value.js'
import type { LazyValue } from '../hcl/values/value.js'
import { isTerramateFile } from '../project/config-loader.js'
import type { FileInput } from '../terraform/model.js'
import { listNestedStrings, resolveArgumentPaths } from '../terraform/path-arguments.js'
import { mayContainPath } from '../terraform/path-text.js'
import { findMember, findSetting } from './blocks.js'
import type { DependencyPath } from './dependencies.js'
import { GENERATED_DIRECTORY, STACK_FILE } from './file-names.js'
import type { TerragruntConfig } from './model.js'

const listPathStrings = (tree: FileTree, value: AbstractValue): string[] =>
  listNestedStrings(value)
    .map(({ text }) => text)
    .filter((text) => mayContainPath(tree, text))

/** Returns true if `path` is, or will be, the directory of a unit or a stack file. */
const isConfigDirectory = ({ files }: TerragruntConfig, path: RepositoryPath): boolean =>
  path.includes(`/${GENERATED_DIRECTORY}/`) ||
  files.findUnitFile(path) !== undefined ||
  files.findFile(path, STACK_FILE) !== undefined

function resolveValuePaths(unit: TerragruntConfig): BoundedPathSpec[] {
  const values = unit.generatedSettings?.getValues?.()
  const { directory, files } = unit
  return values
    ? resolveArgumentPaths(values, { tree: files.tree, directory, ownerDirectory: directory }, false)
    : []
}

/** Catalogs pass the `config_path` of a dependency in `values`, so a value that names a unit is assumed to be one. */
export function listValueDependencyPaths(unit: TerragruntConfig): DependencyPath[] {
  const position = { source: { path: unit.file, text: '' }, start: 0 }
  return resolveValuePaths(unit)
    .filter(({ kind, path }) => kind === 'directory' && isConfigDirectory(unit, path))
    .map(({ path }) => ({ kind: 'data', rawPath: path, path, position, isOptional: true }))
}

/** Returns the `.hcl` files that a unit whose code is remote can read with `find_in_parent_folders`. */
export function listAncestorConfigFiles({ files, directory }: TerragruntConfig): RepositoryPath[] {
  const isSharedConfig = (name: string): boolean =>
    name.endsWith('.hcl') && !name.startsWith('.') && !isTerramateFile(name) && name !== STACK_FILE
  return flatMapArray(listAncestors(getParentPath(directory)), (ancestor) =>
    sortStrings(files.tree.list(ancestor).keys().filter(isSharedConfig)).map((name) =>
      joinPath(ancestor, name)
    )
  )
}

/** Returns the position of the `inputs` attribute that gives the input `name` its value. */
function findInputPosition(unit: TerragruntConfig, name: string): SourcePosition | undefined {
  const settings = unit.listLayers().flatMap((layer) => findSetting(layer, 'inputs') ?? [])
  return (settings.findLast(({ value }) => findMember(value, name)) ?? settings.at(-1))?.position
}

/** An entry of `inputs` whose value can contain a repository path. */
export interface PathInput {
  readonly name: string
  /** The strings, at any depth of the value, that can contain a path. */
  readonly strings: readonly string[]
}

/** Returns the paths in `pathInputs` that `isUsed` accepts, for Terraform running in `directory`. */
export function listInputReads(
  unit: TerragruntConfig,
  pathInputs: readonly PathInput[],
  directory: RepositoryPath,
  isUsed: (name: string, spec: BoundedPathSpec) => boolean
): FileInput[] {
  const base = { tree: unit.files.tree, directory, ownerDirectory: unit.directory }
  return flatMapArray(pathInputs, ({ name, strings }) => {
    const specs = resolveArgumentPaths({ candidates: strings }, base, false).filter(
      (spec) => containsUnknown(name) || isUsed(name, spec)
    )
    const position = specs.length > 0 ? findInputPosition(unit, name) : undefined
    return position ? specs.map((spec) => ({ spec, position })) : []
  })
}

/** Returns the paths in the `values` of a generated unit, other than its assumed dependencies. */
export const listValueReads = (unit: TerragruntConfig, position: SourcePosition): FileInput[] =>
  resolveValuePaths(unit)
    .filter(({ kind, path }) => kind !== 'directory' || !isConfigDirectory(unit, path))
    .map((spec) => ({ spec, position }))

export class PathInputFinder {
  /** Many units pass on the same large value from an included file, so each collection is searched once. */
  private readonly pathStringsByCollection = new WeakMap<object, readonly string[]>()

  listPathInputs(tree: FileTree, inputs: AbstractValue): PathInput[] {
    return flatMapArray(listAbstractEntries(inputs), ({ key, value }) => {
      const strings = flatMapArray(value().candidates, (candidate) => this.findPathStrings(tree, candidate))
      return strings.length === 0 ? [] : [{ name: getStringCandidates(key)[0] ?? '', strings }]
    })
  }

  private findPathStrings(tree: FileTree, candidate: LazyValue): readonly string[] {
    if (typeof candidate === 'string') return mayContainPath(tree, candidate) ? [candidate] : []
    if (typeof candidate !== 'object' || candidate === null) return []
    return getOrInsertComputed(this.pathStringsByCollection, candidate, () =>
      listPathStrings(tree, createKnownValue(candidate))
    )
  }
}
