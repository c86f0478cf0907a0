// The paths that the function calls in one Terragrunt file name.
import { isAbsolute } from 'node:path'
import { EMPTY_ARRAY, flatMapArray } from '../common/arrays.js'
import { type Problem, addErrorLocation } from '../common/errors.js'
import { type BoundedPathSpec, resolvePathSpec } from '../fs/path-spec.js'
import { type RepositoryPath, getBaseName, getParentPath, listAncestors } from '../fs/paths.js'
import { createBindingScopes, filterUsedBindings } from '../hcl/abstract/bindings.js'
import { evaluateAbstract } from '../hcl/abstract/evaluate.js'
import {
  FILE_FUNCTIONS,
  type FileReference,
  type PathCandidate,
  listPathCandidates
} from '../hcl/abstract/file-references.js'
import { containsUnknown, isCodeError } from '../hcl/abstract/value.js'
import { isTerramateFile } from '../project/config-loader.js'
import { resolveFileReference } from '../terraform/file-inputs.js'
import type { FileInput } from '../terraform/model.js'
import { hasUnknownBaseDirectory, resolveCommandPaths } from './commands.js'
import { tryAnalyze } from './errors.js'
import { UNIT_FILES } from './file-names.js'
import { resolveGlobSpec } from './glob.js'
import type { PathReference, TerragruntConfig } from './model.js'

/** The result for one call. Units that include the same file receive the same object where it is equal for them. */
export interface ReferencedPaths {
  readonly reads: readonly FileInput[]
  /** Set if the call can name any path. */
  readonly unknownReason: Problem | undefined
  /** The files that a call of `read_terragrunt_config` can load. */
  readonly configFiles: readonly RepositoryPath[]
  /** The unit directory from which a relative path was resolved, if there is such a path. */
  readonly baseDirectory: RepositoryPath | undefined
}

function listCandidates(config: TerragruntConfig, reference: FileReference): readonly PathCandidate[] {
  if (reference.name !== 'mark_glob_as_read') return listPathCandidates(reference, config.scope)
  const path = reference.position.args.at(-1)
  const bindings = filterUsedBindings(reference.enclosingBindings, [path])
  return listPathCandidates({ ...reference, path, bindings }, config.scope)
}

/** An error in the code is ignored in a call that can fail or be skipped at run time. */
function findUnknownReason(
  reference: FileReference,
  candidates: readonly PathCandidate[]
): Problem | undefined {
  const { unknownReason } = candidates.find(({ text }) => hasUnknownBaseDirectory(text)) ?? {}
  if (!unknownReason || (reference.isGuarded && isCodeError(unknownReason))) return undefined
  return addErrorLocation(unknownReason, reference.position)
}

/**
 * Every candidate that does not exist is an input, because creating or deleting it changes the result. A directory
 * that is found is not: the code that uses the result names the files that matter.
 */
function resolveParentSearch({ files, directory }: TerragruntConfig, name: string): BoundedPathSpec[] {
  if (containsUnknown(name)) {
    const ancestors = listAncestors(getParentPath(directory))
    return ancestors.flatMap((ancestor) => resolvePathSpec(files.tree, ancestor, `./${name}`, 'file') ?? [])
  }
  const { missingPaths, foundPath } = files.searchParents(directory, name)
  const kind = name === '' || /\.(hcl|json|ya?ml|tfvars)$/.test(name) ? 'file' : 'directory'
  const specs = missingPaths.map((path): BoundedPathSpec => ({ kind, path }))
  if (foundPath !== undefined && files.getKind(foundPath) === 'file')
    specs.push({ kind: 'file', path: foundPath })
  return specs
}

/** The argument of `read_terragrunt_config` names a file, or a directory that contains a unit file. */
function resolveConfigPath({ files, directory }: TerragruntConfig, rawPath: string): BoundedPathSpec[] {
  const spec = resolvePathSpec(files.tree, directory, rawPath, 'file')
  if (!spec) return []
  const canBeDirectory =
    spec.kind === 'glob' ? !/\.(hcl|json)$/.test(rawPath) : files.getKind(spec.path) !== 'file'
  if (!canBeDirectory) return [spec]
  return [
    spec,
    ...UNIT_FILES.flatMap(
      (name) => resolvePathSpec(files.tree, directory, `${rawPath}/${name}`, 'file') ?? []
    )
  ]
}

function resolveCandidate(
  config: TerragruntConfig,
  functionName: string,
  rawPath: string
): BoundedPathSpec[] {
  if (hasUnknownBaseDirectory(rawPath)) return []
  if (functionName === 'find_in_parent_folders') return resolveParentSearch(config, rawPath)
  if (functionName === 'read_terragrunt_config') return resolveConfigPath(config, rawPath)
  const spec =
    functionName === 'mark_glob_as_read'
      ? resolveGlobSpec(config, rawPath)
      : resolvePathSpec(config.files.tree, config.directory, rawPath, 'file')
  return spec ? [spec] : []
}

function resolveCommandCall(
  config: TerragruntConfig,
  { position, enclosingBindings }: FileReference
): ReferencedPaths {
  const { files, directory } = config
  const base = { tree: files.tree, directory, ownerDirectory: directory }
  const scopes = createBindingScopes(filterUsedBindings(enclosingBindings, position.args), config.scope)
  const specs = flatMapArray(scopes, (scope) =>
    flatMapArray(position.args, (argument) => resolveCommandPaths(evaluateAbstract(argument, scope), base))
  )
  const reads = specs.map((spec) => ({ spec, position }))
  return { reads, unknownReason: undefined, configFiles: EMPTY_ARRAY, baseDirectory: directory }
}

/** Returns the existing files that `spec` matches. Of those that a glob matches, only the valid configurations. */
function listConfigFiles({ files }: TerragruntConfig, spec: BoundedPathSpec): readonly RepositoryPath[] {
  if (spec.kind !== 'glob') return files.getKind(spec.path) === 'file' ? [spec.path] : EMPTY_ARRAY
  const isConfigFile = (file: RepositoryPath): boolean =>
    /\.hcl(\.json)?$/.test(file) &&
    !isTerramateFile(getBaseName(file)) &&
    tryAnalyze(() => files.loadBody(file)) !== undefined
  return files.view.files.listFiles(spec).filter(isConfigFile)
}

function resolveCall(config: TerragruntConfig, reference: FileReference): ReferencedPaths {
  const { name, position } = reference
  if (name === 'run_cmd') return resolveCommandCall(config, reference)
  const candidates = listCandidates(config, reference)
  const unknownReason = findUnknownReason(reference, candidates)
  if (FILE_FUNCTIONS.has(name)) {
    // In an included file, Terraform's functions resolve a relative path from that file, not from the unit.
    const base = { repository: config.files.view, directory: config.scope.files.directory }
    const reads = resolveFileReference(reference, config.scope, base)
    return { reads, unknownReason, configFiles: EMPTY_ARRAY, baseDirectory: undefined }
  }
  const specs = flatMapArray(candidates, ({ text }) => resolveCandidate(config, name, text))
  const isRelative = name !== 'find_in_parent_folders' && candidates.some(({ text }) => !isAbsolute(text))
  return {
    reads: specs.map((spec) => ({ spec, position })),
    unknownReason,
    configFiles:
      name === 'read_terragrunt_config'
        ? flatMapArray(specs, (spec) => listConfigFiles(config, spec))
        : EMPTY_ARRAY,
    baseDirectory: isRelative ? config.directory : undefined
  }
}

export function resolveReference(config: TerragruntConfig, reference: PathReference): ReferencedPaths {
  const paths = config.shareResult(reference, reference.operands, () => resolveCall(config, reference))
  const isValid = paths.baseDirectory === undefined || paths.baseDirectory === config.directory
  return isValid ? paths : resolveCall(config, reference)
}

/**
 * Returns the configurations that `config` loads with `read_terragrunt_config`.
 * @throws HclError if one of them has a syntax error
 */
export const listReadConfigs = (config: TerragruntConfig): TerragruntConfig[] =>
  flatMapArray(config.listReferences(), (reference) =>
    reference.name === 'read_terragrunt_config'
      ? resolveReference(config, reference).configFiles
      : EMPTY_ARRAY
  ).map((file) => config.openConfig(file))
