// Finds the addresses of the backend of a root module.
import { flatMapArray } from '../common/arrays.js'
import { once } from '../common/cache.js'
import type { Problem } from '../common/errors.js'
import { UNKNOWN_SEGMENT } from '../fs/path-spec.js'
import { createAbstractObject } from '../hcl/abstract/collections.js'
import { evaluateAbstract } from '../hcl/abstract/evaluate.js'
import {
  type AbstractScope,
  type AbstractValue,
  createKnownValue,
  getStringCandidates
} from '../hcl/abstract/value.js'
import type { Block, Body } from '../hcl/syntax/ast.js'
import { ModuleInstance } from './instance.js'
import type { ModuleLoader } from './loader.js'
import type { RootModule } from './model.js'
import type { ModuleFile, TextFilter } from './module-file.js'
import type { ParsedModule } from './parsed-module.js'
import { RootInputs } from './root-inputs.js'
import {
  type AddressContext,
  type SettingReader,
  type StateAddress,
  createSettingReader,
  createStateAddresses
} from './state-address.js'
import { ValueKeyFormatter } from './value-key.js'

export interface RootBackends {
  readonly addresses: readonly StateAddress[]
  /** Errors from reading or parsing the files that can contain the backend. */
  readonly errors: readonly Problem[]
}

/** The conventional names of files for `-backend-config`. */
const BACKEND_FILE = /\.(?:tf)?backend$|(?:^|[/._-])backend[^/]*(?<!\.tm)\.(?:hcl|conf|config|tfvars)$/

/** The files for `-backend-config` in a directory such as `backends`, whose names are those of environments. */
const BACKEND_DIRECTORY_PATHS = ['hcl', 'conf', 'config', 'tfvars'].map(
  (extension) => `./backend${UNKNOWN_SEGMENT}/${UNKNOWN_SEGMENT}.${extension}`
)

const mayContainBackend: TextFilter = (text) => /\b(?:backend|cloud)\b(?![ \t]*=)/.test(text)

/** Returns the `backend` and `cloud` blocks of `module`. */
export const listBackendBlocks = (module: ParsedModule): Block[] =>
  flatMapArray(module.findBlocks(mayContainBackend, ['terraform']), ({ blocks }) =>
    blocks.filter(({ type }) => type === 'backend' || type === 'cloud')
  )

function evaluateBody({ attributes, blocks }: Body, scope: AbstractScope): AbstractValue {
  return createAbstractObject([
    ...attributes.map(({ name, expression }) => ({
      key: createKnownValue(name),
      value: () => evaluateAbstract(expression, scope)
    })),
    ...blocks.map((block) => ({ key: createKnownValue(block.type), value: () => evaluateBody(block, scope) }))
  ])
}

function readFromAll(readers: readonly SettingReader[], name: string): readonly string[] | undefined {
  const values = readers.flatMap((readSetting) => readSetting(name) ?? [])
  return values.length > 0 ? [...new Set(values)] : undefined
}

function loadConventionalFiles(inputs: RootInputs): ModuleFile[] {
  const { topLevelFiles, nestedFiles } = inputs.loadOwnFiles((name) => BACKEND_FILE.test(name))
  const files = topLevelFiles.concat(nestedFiles)
  if (files.length > 0 || !inputs.hasSubdirectoryWithPrefix('backend')) return files
  return inputs
    .loadNamedFiles(BACKEND_DIRECTORY_PATHS)
    .filter(({ name }) => !/\.tm\.hcl$|^terragrunt\./.test(name))
}

/**
 * Returns one reader for each way to complete `readBlock`. Options override the block. A file that only has a
 * conventional name might not be in use, so it supplies only the settings that the block lacks.
 */
function completeSettings(readBlock: SettingReader, inputs: RootInputs): SettingReader[] {
  const { backendSettings, backendFiles } = inputs.getOptions()
  const hasNamedFiles = backendFiles.length > 0
  const files = hasNamedFiles ? inputs.loadNamedFiles(backendFiles) : loadConventionalFiles(inputs)
  const fileReaders = files.map((file) =>
    createSettingReader(
      evaluateBody({ attributes: inputs.readAttributes(file), blocks: [] }, inputs.createConstantScope())
    )
  )
  if (fileReaders.length === 0) return [(name) => backendSettings.get(name) ?? readBlock(name)]
  // Each file can be an alternative to the others, such as one for each environment, or complement them.
  return fileReaders.map((readFile) => (name) => {
    const fileValues = hasNamedFiles
      ? (readFile(name) ?? readBlock(name))
      : (readBlock(name) ?? readFile(name))
    return backendSettings.get(name) ?? fileValues ?? readFromAll(fileReaders, name)
  })
}

/** Returns the addresses of a backend of `type` whose block or `remote_state` has the settings `config`. */
function completeAddresses(
  type: string,
  config: AbstractValue,
  inputs: RootInputs,
  context: AddressContext
): StateAddress[] {
  const readBlock = createSettingReader(config)
  const { backendSettings, backendFiles } = inputs.getOptions()
  const missingSettings: string[] = []
  const addresses = createStateAddresses(
    type,
    (name) => {
      const values = readBlock(name)
      if (!values) missingSettings.push(name)
      return values
    },
    context
  )
  if (missingSettings.length + backendSettings.size + backendFiles.length === 0) return addresses
  return flatMapArray(completeSettings(readBlock, inputs), (readSetting) =>
    createStateAddresses(type, readSetting, context)
  )
}

export function findRootBackends(root: RootModule, loader: ModuleLoader): RootBackends {
  const { tree } = loader.repository
  const { module } = loader.loadRootModule(root, () => true)
  const { directory } = module
  const inputs = new RootInputs(root, loader)
  const getScope = once(() => {
    const context = {
      loader,
      inputs,
      directory,
      keyFormatter: new ValueKeyFormatter(),
      hasOpenVariables: false
    }
    return new ModuleInstance(module, context).getScope('exact')
  })
  // Terragrunt runs Terraform in a copy of the source for each unit, so a relative path identifies the unit.
  const context: AddressContext = {
    resolveLocalPath: (rawPath) => tree.resolveProgramPath(root.ownerDirectory, rawPath)
  }

  const unitBackend = root.getBackend?.()
  const backends: (readonly [type: string, config: AbstractValue])[] = unitBackend
    ? getStringCandidates(unitBackend.type).map((type) => [type, unitBackend.config])
    : listBackendBlocks(module).map((block) => [
        block.labels[0] ?? block.type,
        evaluateBody(block, getScope())
      ])
  const errors = module.listErrors()
  if (!unitBackend && backends.length === 0 && errors.length === 0) {
    return { addresses: createStateAddresses('local', () => undefined, context), errors }
  }
  const addresses = flatMapArray(backends, ([type, config]) =>
    completeAddresses(type, config, inputs, context)
  )
  return { addresses, errors }
}
