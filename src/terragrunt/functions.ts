// Terragrunt's functions. Those that need a process, the environment or a cloud account have an unknown result.
import { isAbsolute } from 'node:path'
import { getOrInsertComputed } from '../common/cache.js'
import { quote } from '../common/errors.js'
import { PathOutsideRootError } from '../fs/file-tree.js'
import {
  ROOT,
  type RepositoryPath,
  getParentPath,
  getRelativePath,
  joinPath,
  listAncestors
} from '../fs/paths.js'
import { UNKNOWN_SEGMENT } from '../fs/path-spec.js'
import { FILE_FUNCTIONS } from '../hcl/abstract/file-references.js'
import { getAbstractFunction } from '../hcl/abstract/functions.js'
import {
  type AbstractCall,
  type AbstractValue,
  containsUnknown,
  createKnownValue,
  createUnknownValueError,
  forceAbstractValue,
  getStringCandidates,
  requireKnownValue
} from '../hcl/abstract/value.js'
import { HclError } from '../hcl/error.js'
import type { Arguments, HclFunction } from '../hcl/eval/scope.js'
import { encodeJson } from '../hcl/functions/json.js'
import { type LazyValue, createStringList, forceValue } from '../hcl/values/value.js'
import { createLazyObject, getLabel, isKnownAs, listAttributeEntries } from './blocks.js'
import { mergeDeeply } from './deep-merge.js'
import { listGlobMatches, splitGlob } from './glob.js'
import type { TerragruntConfig } from './model.js'

interface FunctionDefinition {
  readonly arity: HclFunction['arity']
  readonly call: (config: TerragruntConfig, args: Arguments) => LazyValue
}

/** The functions whose arguments name paths. */
export const PATH_FUNCTIONS: ReadonlySet<string> = new Set([
  ...FILE_FUNCTIONS,
  'find_in_parent_folders',
  'mark_as_read',
  'mark_glob_as_read',
  'read_terragrunt_config',
  'read_tfvars_file',
  'run_cmd',
  'sops_decrypt_file'
])

/** These read or decode data, which can be large. */
const DATA_FUNCTIONS = new Set(['file', 'fileset', 'csvdecode', 'jsondecode', 'yamldecode'])

const UNKNOWN_HOME_DIRECTORY = createUnknownValueError('the home directory')
const UNKNOWN_ENVIRONMENT_VARIABLE = createUnknownValueError('the result of get_env')

/** Stands for `get_env("HOME")` and `pathexpand("~")`. A path below it, such as that of an SSH key, is outside the repository. */
const HOME_DIRECTORY = `/home/${UNKNOWN_SEGMENT}`

const createMissingFileError = (rawPath: string): HclError =>
  new HclError(`${quote(rawPath)} does not exist. Correct the path, or add the file.`)

/** @throws PathOutsideRootError */
function resolveArgument(config: TerragruntConfig, rawPath: string): RepositoryPath {
  const path = config.files.tree.resolveProgramPath(config.directory, rawPath)
  if (path !== undefined) return path
  throw new PathOutsideRootError(`${quote(rawPath)} is outside the repository. Move the file into it.`)
}

function findInParentFolders({ files, directory }: TerragruntConfig, args: Arguments): string {
  const name = args.length > 0 ? args.getString(0) : ''
  const { foundPath } = files.searchParents(directory, name)
  if (foundPath !== undefined) return files.tree.toFsPath(foundPath)
  if (args.length > 1) return args.getString(1)
  const unit = quote(files.repository.toProjectPath(directory))
  throw new HclError(
    `No directory above ${unit} contains ${quote(name || 'terragrunt.hcl')}. Correct the name, or add the file.`
  )
}

/** Returns the directory of the included file that the optional label in `args` selects. */
function getIncludedDirectory(config: TerragruntConfig, args: Arguments): RepositoryPath {
  if (config.isStackFile) return config.directory
  if (config.includer) return getParentPath(config.file)
  const includes = config.listIncludes()
  if (includes.length === 0) return config.directory
  const label = args.length > 0 ? args.getString(0) : undefined
  const include =
    includes.length === 1 ? includes[0] : includes.find(({ block }) => getLabel(block) === label)
  if (!include)
    throw new HclError('The unit has several include blocks. Pass the label of one as the argument.')
  if (include.unknownReason) throw include.unknownReason
  return getParentPath(include.paths[0] ?? config.file)
}

function readTerragruntConfig(config: TerragruntConfig, args: Arguments): LazyValue {
  const rawPath = args.getString(0)
  const file = config.files.findConfigFile(resolveArgument(config, rawPath))
  if (file !== undefined) return requireKnownValue(config.openConfig(file).expose())
  if (args.length > 1) return args.getOperand(1)
  throw createMissingFileError(rawPath)
}

function readTfvarsFile(config: TerragruntConfig, args: Arguments): string {
  const { files } = config
  const file = resolveArgument(config, args.getString(0))
  if (files.getKind(file) !== 'file') throw createMissingFileError(args.getString(0))
  const variableFile = config.openConfig(file)
  const variables = createLazyObject(
    'var',
    listAttributeEntries([{ body: variableFile.body, evaluator: variableFile }])
  )
  return encodeJson(forceValue(requireKnownValue(forceAbstractValue(variables))))
}

/** The pattern is the last argument, because a `--terragrunt-boundary` flag can precede it. */
function markGlobAsRead(config: TerragruntConfig, args: Arguments): LazyValue {
  const { directory, glob } = splitGlob(args.getString(args.length - 1))
  const paths = listGlobMatches(config, resolveArgument(config, directory), glob)
  return createStringList(paths.map((path) => config.files.tree.toFsPath(path)))
}

const defineNullary = (call: (config: TerragruntConfig) => LazyValue): FunctionDefinition => ({
  arity: [0, 0],
  call
})

const defineDirectory = (getDirectory: (config: TerragruntConfig) => RepositoryPath): FunctionDefinition =>
  defineNullary((config) => config.files.tree.toFsPath(getDirectory(config)))

const defineCommandList = (commands: string): FunctionDefinition =>
  defineNullary(() => createStringList(commands.split(' ')))

const defineIncludeFunction = (
  call: (config: TerragruntConfig, includedDirectory: RepositoryPath) => string
): FunctionDefinition => ({
  arity: [0, 1],
  call: (config, args) => call(config, getIncludedDirectory(config, args))
})

const DEFINITIONS = new Map<string, FunctionDefinition>([
  ['find_in_parent_folders', { arity: [0, 2], call: findInParentFolders }],
  ['read_terragrunt_config', { arity: [1, 2], call: readTerragruntConfig }],
  ['read_tfvars_file', { arity: [1, 1], call: readTfvarsFile }],
  ['mark_as_read', { arity: [1, 1], call: (_, args) => args.getString(0) }],
  ['mark_glob_as_read', { arity: [1, 3], call: markGlobAsRead }],
  ['get_repo_root', defineDirectory(() => ROOT)],
  ['get_terragrunt_dir', defineDirectory(({ directory }) => directory)],
  ['get_original_terragrunt_dir', defineDirectory(({ originalDirectory }) => originalDirectory)],
  ['get_path_from_repo_root', defineNullary(({ directory }) => getRelativePath(ROOT, directory))],
  ['get_path_to_repo_root', defineNullary(({ directory }) => getRelativePath(directory, ROOT))],
  [
    'get_parent_terragrunt_dir',
    defineIncludeFunction(({ files }, included) => files.tree.toFsPath(included))
  ],
  [
    'path_relative_to_include',
    defineIncludeFunction(({ directory }, included) => getRelativePath(included, directory))
  ],
  [
    'path_relative_from_include',
    defineIncludeFunction(({ directory }, included) => getRelativePath(directory, included))
  ],
  [
    'get_terraform_commands_that_need_vars',
    defineCommandList('apply console destroy import plan push refresh')
  ],
  [
    'get_terraform_commands_that_need_locking',
    defineCommandList('apply destroy import plan refresh taint untaint')
  ],
  ['get_terraform_commands_that_need_input', defineCommandList('apply import init plan refresh')],
  ['get_terraform_commands_that_need_parallelism', defineCommandList('apply plan destroy')]
])

export function getTerragruntFunction(config: TerragruntConfig, name: string): HclFunction {
  const definition = DEFINITIONS.get(name)
  if (!definition) return getAbstractFunction(name)
  return { arity: definition.arity, call: (args) => definition.call(config, args) }
}

/** A name with an unknown part can be found in any ancestor, so the result has one partly known path for each. */
function findPartialName(
  config: TerragruntConfig,
  [name, fallback]: readonly AbstractValue[]
): AbstractValue | undefined {
  if (!name?.unknownReason) return undefined
  const { files, directory } = config
  const paths = getStringCandidates(name).flatMap((text) => {
    if (!containsUnknown(text)) return files.searchParents(directory, text).foundPath ?? []
    if (text === UNKNOWN_SEGMENT) return []
    return listAncestors(getParentPath(directory)).map((ancestor) => joinPath(ancestor, text))
  })
  const candidates: LazyValue[] = paths.map((path) => files.tree.toFsPath(path))
  if (candidates.length === 0 || name.candidates.includes(UNKNOWN_SEGMENT)) candidates.push(UNKNOWN_SEGMENT)
  return { candidates: [...candidates, ...(fallback?.candidates ?? [])], unknownReason: name.unknownReason }
}

/** A fast path for the call that nearly every unit makes. */
function findKnownName(
  { files, directory }: TerragruntConfig,
  args: readonly AbstractValue[]
): AbstractValue | undefined {
  const name = args.length === 1 ? args[0]?.candidates[0] : undefined
  const foundPath = typeof name === 'string' ? files.searchParents(directory, name).foundPath : undefined
  return foundPath === undefined ? undefined : createKnownValue(files.tree.toFsPath(foundPath))
}

/** Reuses the result of a call of one of `DATA_FUNCTIONS`, even inside an expression that depends on the unit. */
function callOnce(
  config: TerragruntConfig,
  name: string,
  args: readonly AbstractValue[],
  callDefault: AbstractCall
): AbstractValue {
  const texts = args.map(({ candidates, unknownReason }) => (unknownReason ? undefined : candidates[0]))
  const [text, ...options] = texts
  if (typeof text !== 'string' || !options.every((option) => typeof option === 'string'))
    return callDefault(args)
  const baseDirectory = FILE_FUNCTIONS.has(name) && !isAbsolute(text) ? config.scope.files.directory : ''
  const key = [name, baseDirectory, ...options].join(UNKNOWN_SEGMENT)
  const resultsByText = getOrInsertComputed(
    config.files.callResults,
    key,
    () => new Map<string, AbstractValue>()
  )
  const result = resultsByText.get(text) ?? callDefault(args)
  // An error has the position of its call, so it is not reused.
  if (!result.unknownReason) resultsByText.set(text, result)
  return result
}

function expandHomeDirectory([path]: readonly AbstractValue[]): AbstractValue | undefined {
  const texts = path ? getStringCandidates(path) : []
  const candidates = texts.map((text) => text.replace(/^~(?=\/|$)/, HOME_DIRECTORY))
  return texts.some((text) => text.startsWith('~'))
    ? { candidates, unknownReason: UNKNOWN_HOME_DIRECTORY }
    : undefined
}

/** Implements the functions whose result is useful even if their arguments are not fully known. */
export function callTerragruntFunction(
  config: TerragruntConfig,
  name: string,
  args: readonly AbstractValue[],
  callDefault: AbstractCall
): AbstractValue {
  switch (name) {
    case 'get_env':
      return {
        candidates: [
          ...(args[1]?.candidates ?? []),
          isKnownAs(args[0], 'HOME') ? HOME_DIRECTORY : UNKNOWN_SEGMENT
        ],
        unknownReason: UNKNOWN_ENVIRONMENT_VARIABLE
      }
    case 'pathexpand':
      return expandHomeDirectory(args) ?? callDefault(args)
    case 'deep_merge':
      return args
        .filter(({ candidates, unknownReason }) => unknownReason !== undefined || candidates[0] !== null)
        .reduce(mergeDeeply, createLazyObject('object', []))
    case 'mark_as_read':
      return args[0] ?? callDefault(args)
    case 'find_in_parent_folders':
      return findPartialName(config, args) ?? findKnownName(config, args) ?? callDefault(args)
    default:
      return DATA_FUNCTIONS.has(name) ? callOnce(config, name, args, callDefault) : callDefault(args)
  }
}
