// The paths that the hooks and the `extra_arguments` of a unit name.
import { flatMapArray } from '../common/arrays.js'
import { type SourcePosition, addErrorLocation } from '../common/errors.js'
import { ANY_PATH, type BoundedPathSpec, UNKNOWN_SEGMENT, resolvePathSpec } from '../fs/path-spec.js'
import type { RepositoryPath } from '../fs/paths.js'
import { listAbstractEntries, listElementThunks } from '../hcl/abstract/collections.js'
import { type AbstractValue, containsUnknown, getStringCandidates } from '../hcl/abstract/value.js'
import { splitShellWords } from '../terraform/command-line.js'
import type { FileInput } from '../terraform/model.js'
import {
  type ArgumentBase,
  findNamedFile,
  listNestedStrings,
  resolveArgumentPaths
} from '../terraform/path-arguments.js'
import {
  type Setting,
  findLastSetting,
  findSetting,
  isKnownAs,
  listBlocks,
  listEffectiveBlocks
} from './blocks.js'
import type { ScopedBlock, TerragruntConfig } from './model.js'

const HOOK_TYPES = ['before_hook', 'after_hook', 'error_hook']
/** The hooks of these commands run in the unit's directory, not in Terraform's. */
const UNIT_DIRECTORY_COMMANDS = new Set(['read-config', 'terragrunt-read-config', 'init-from-module'])
const VARIABLE_FILE_ATTRIBUTES = ['required_var_files', 'optional_var_files']
const ARGUMENT_VARIABLE_PREFIX = 'TF_CLI_ARGS'

/** Returns true if even the directory that `rawPath` starts from is unknown. */
export const hasUnknownBaseDirectory = (rawPath: string): boolean =>
  rawPath === UNKNOWN_SEGMENT || (rawPath.startsWith(UNKNOWN_SEGMENT) && rawPath.includes('/'))

const listStrings = (value: AbstractValue): string[] => listNestedStrings(value).map(({ text }) => text)

/** Returns the paths among the words of `command`. A word that does not look like a path counts if it names a file. */
export function resolveCommandPaths(command: AbstractValue, base: ArgumentBase): BoundedPathSpec[] {
  const { tree, directory } = base
  const specs = resolveArgumentPaths(command, base, true)
  for (const word of flatMapArray(listStrings(command), splitShellWords)) {
    const file = findNamedFile(tree, directory, word)
    if (file && !specs.some(({ path }) => path === file.path)) specs.push(file)
  }
  return specs
}

const createInputs = (specs: readonly BoundedPathSpec[], position: SourcePosition): FileInput[] =>
  specs.map((spec) => ({ spec, position }))

/** Returns the directories in which `hook` can run. `base` describes Terraform's working directory. */
function listHookDirectories(
  hook: ScopedBlock,
  { tree, directory, ownerDirectory }: ArgumentBase
): RepositoryPath[] {
  const commands = findSetting(hook, 'commands')
  const names = commands ? listStrings(commands.value) : []
  const defaults = new Set(
    names.map((name) => (UNIT_DIRECTORY_COMMANDS.has(name) ? ownerDirectory : directory))
  )
  const workingDirectory = findSetting(hook, 'working_dir')?.value
  const directories = (workingDirectory ? getStringCandidates(workingDirectory) : [])
    .filter((rawPath) => !containsUnknown(rawPath))
    .flatMap((rawPath) => tree.resolveProgramPath(ownerDirectory, rawPath) ?? [])
  if (directories.length > 0) return directories
  return defaults.size > 0 ? [...defaults] : [directory]
}

function resolveHook(hook: ScopedBlock, base: ArgumentBase): FileInput[] {
  const command = findSetting(hook, 'execute')
  if (!command || isKnownAs(findSetting(hook, 'if')?.value, 'false')) return []
  const specs = flatMapArray(listHookDirectories(hook, base), (directory) =>
    resolveCommandPaths(command.value, { ...base, directory })
  )
  const inputs = createInputs(specs, command.position)
  const workingDirectory = findSetting(hook, 'working_dir')
  if (!workingDirectory) return inputs
  // A command such as `make` reads its working directory without naming a file.
  const directorySpecs = resolveArgumentPaths(
    workingDirectory.value,
    { ...base, directory: base.ownerDirectory },
    false
  )
  return inputs.concat(createInputs(directorySpecs, workingDirectory.position))
}

function resolveVariableFiles({ value, position }: Setting, { tree, directory }: ArgumentBase): FileInput[] {
  return flatMapArray(listElementThunks(value), (getElement) => {
    const element = getElement()
    return flatMapArray(getStringCandidates(element), (rawPath): FileInput[] => {
      if (element.unknownReason && hasUnknownBaseDirectory(rawPath)) {
        return [
          { spec: ANY_PATH, position, unknownReason: addErrorLocation(element.unknownReason, position) }
        ]
      }
      const spec = resolvePathSpec(tree, directory, rawPath, 'file')
      return spec ? [{ spec, position }] : []
    })
  })
}

function resolveExtraArguments(block: ScopedBlock, base: ArgumentBase): FileInput[] {
  const resolveAttribute = (name: string): FileInput[] => {
    const setting = findSetting(block, name)
    if (!setting) return []
    if (VARIABLE_FILE_ATTRIBUTES.includes(name)) return resolveVariableFiles(setting, base)
    return createInputs(resolveArgumentPaths(setting.value, base, true), setting.position)
  }
  return flatMapArray([...VARIABLE_FILE_ATTRIBUTES, 'arguments', 'env_vars'], resolveAttribute)
}

/** Returns the paths that the commands of `unit` name, when Terraform runs in `directory`. */
export function listCommandReads(unit: TerragruntConfig, directory: RepositoryPath): FileInput[] {
  const base: ArgumentBase = { tree: unit.files.tree, directory, ownerDirectory: unit.directory }
  const terraformBlocks = listBlocks(unit.listLayers(), 'terraform')
  const hooks = flatMapArray(HOOK_TYPES, (type) => listEffectiveBlocks(terraformBlocks, type))
  const binary = findLastSetting(unit.listLayers(), 'terraform_binary')
  return [
    ...flatMapArray(hooks, (hook) => resolveHook(hook, base)),
    ...flatMapArray(listEffectiveBlocks(terraformBlocks, 'extra_arguments'), (block) =>
      resolveExtraArguments(block, base)
    ),
    ...(binary ? createInputs(resolveArgumentPaths(binary.value, base, false), binary.position) : [])
  ]
}

function listEnvironmentWords(variables: AbstractValue): string[] {
  return flatMapArray(listAbstractEntries(variables), ({ key, value }) => {
    const [name = ''] = getStringCandidates(key)
    const texts = getStringCandidates(value())
    return name.startsWith(ARGUMENT_VARIABLE_PREFIX)
      ? flatMapArray(texts, splitShellWords)
      : texts.map((text) => `${name}=${text}`)
  })
}

/** Returns the arguments that `unit` passes to Terraform, and its environment variables as `NAME=value`. */
export function listCommandWords(unit: TerragruntConfig): string[] {
  return flatMapArray(
    listEffectiveBlocks(listBlocks(unit.listLayers(), 'terraform'), 'extra_arguments'),
    (block) => {
      const listValues = (name: string): string[] => {
        const setting = findSetting(block, name)
        return setting ? listStrings(setting.value) : []
      }
      const environment = findSetting(block, 'env_vars')
      return [
        ...listValues('arguments'),
        ...flatMapArray(VARIABLE_FILE_ATTRIBUTES, listValues).map((path) => `-var-file=${path}`),
        ...(environment ? listEnvironmentWords(environment.value) : [])
      ]
    }
  )
}
