// The address of a Terraform state: the backend type, and the settings that identify one state in that backend.
import { flatMapArray } from '../common/arrays.js'
import { UNKNOWN_SEGMENT } from '../fs/path-spec.js'
import type { RepositoryPath } from '../fs/paths.js'
import { listElementThunks } from '../hcl/abstract/collections.js'
import { combineCandidates } from '../hcl/abstract/strings.js'
import {
  type AbstractValue,
  containsUnknown,
  createKnownValue,
  getStringCandidates,
  isAbstractList,
  selectElements
} from '../hcl/abstract/value.js'

export interface StateAddress {
  readonly type: string
  /** The settings that identify the store, such as a bucket. They can contain `UNKNOWN_SEGMENT`. */
  readonly store: readonly string[]
  /** Identifies the state in the store, such as a key. It can contain `UNKNOWN_SEGMENT`. */
  readonly name: string
  /** True if no setting is missing or unknown. */
  readonly isComplete: boolean
  /** The `workspace_key_prefix` of an `s3` backend, below which it stores the workspaces other than `default`. */
  readonly workspacePrefix?: string | undefined
}

/** Returns the candidates of the setting `name`, such as `key` or `workspaces.name`, or undefined if it is not set. */
export type SettingReader = (name: string) => readonly string[] | undefined

export interface AddressContext {
  /** Resolves the `path` of a local backend. Returns undefined if it is not in the repository. */
  resolveLocalPath(rawPath: string): RepositoryPath | undefined
  /** The candidates of the selected workspace. */
  readonly workspaces?: readonly string[] | undefined
}

interface Setting {
  readonly name: string
  readonly defaultValue?: string
  /** If true, the address is complete without the setting, which usually comes from the environment. */
  readonly isOptional?: boolean
  readonly normalize?: (value: string) => string
}

interface BackendSchema {
  readonly store: readonly Setting[]
  /** They are joined with `/`. */
  readonly name: readonly Setting[]
}

const DEFAULT_STATE_FILE = 'terraform.tfstate'
export const DEFAULT_WORKSPACE_PREFIX = 'env:'
const WORKSPACE_NAME = 'workspaces.name'
/** No backend accepts a longer setting. */
const MAX_SETTING_LENGTH = 4096

const trimSlashes = (value: string): string => value.replace(/^\/+/, '').replace(/(?<!\/)\/+$/, '')
const toLowerCase = (value: string): string => value.toLowerCase()

/** Removes the scheme, the credentials and the options, in which a reader can differ from the owner of a state. */
const normalizeConnectionUrl = (url: string): string =>
  url.replace(/^\w+:\/\/(?:[^/]*@)?/, '').replace(/\?.*/s, '')

const OBJECT_STORAGE: BackendSchema = {
  store: [{ name: 'bucket' }],
  name: [
    { name: 'prefix', defaultValue: 'env:', normalize: trimSlashes },
    { name: 'key', defaultValue: DEFAULT_STATE_FILE }
  ]
}

const SCHEMAS = new Map<string, BackendSchema>([
  [
    'azurerm',
    { store: [{ name: 'storage_account_name' }, { name: 'container_name' }], name: [{ name: 'key' }] }
  ],
  [
    'consul',
    {
      store: [{ name: 'address', isOptional: true, normalize: normalizeConnectionUrl }],
      name: [{ name: 'path', normalize: trimSlashes }]
    }
  ],
  ['cos', OBJECT_STORAGE],
  [
    'gcs',
    { store: [{ name: 'bucket' }], name: [{ name: 'prefix', defaultValue: '', normalize: trimSlashes }] }
  ],
  [
    'http',
    {
      store: [],
      name: [{ name: 'address', normalize: (url) => trimSlashes(url.replace(/(?<=\/\/)[^/]*@/, '')) }]
    }
  ],
  [
    'kubernetes',
    {
      store: [
        { name: 'config_context', isOptional: true },
        { name: 'namespace', defaultValue: 'default' }
      ],
      name: [{ name: 'secret_suffix' }]
    }
  ],
  ['local', { store: [], name: [{ name: 'path', defaultValue: DEFAULT_STATE_FILE }] }],
  [
    'oci',
    {
      store: [{ name: 'namespace' }, { name: 'bucket' }],
      name: [{ name: 'key', defaultValue: DEFAULT_STATE_FILE }]
    }
  ],
  ['oss', OBJECT_STORAGE],
  [
    'pg',
    {
      store: [{ name: 'conn_str', normalize: normalizeConnectionUrl }],
      name: [{ name: 'schema_name', defaultValue: 'terraform_remote_state' }]
    }
  ],
  [
    'remote',
    {
      store: [
        { name: 'hostname', defaultValue: 'app.terraform.io', normalize: toLowerCase },
        { name: 'organization', normalize: toLowerCase }
      ],
      name: [{ name: WORKSPACE_NAME }]
    }
  ],
  ['s3', { store: [{ name: 'bucket' }], name: [{ name: 'key' }] }]
])

/** Returns the values of `key` in `objects`. A nested block can be written as a list of one object. */
const selectSetting = (objects: readonly AbstractValue[], key: string): AbstractValue[] =>
  flatMapArray(objects, (object) => {
    const blocks = object.candidates.some(isAbstractList)
      ? listElementThunks(object).map((evaluate) => evaluate())
      : [object]
    return flatMapArray(blocks, (block) => selectElements(block, createKnownValue(key)))
  })

/** Returns a reader of the attributes of `config`. An attribute that is null is not set. */
export function createSettingReader(config: AbstractValue): SettingReader {
  return (name) => {
    const values = name.split('.').reduce(selectSetting, [config])
    const texts = flatMapArray(values, getStringCandidates)
    if (texts.length < 2) return texts.length === 0 ? undefined : texts
    // `merge` with an unknown object adds an unknown candidate, which would match nothing.
    const knownTexts = [...new Set(texts)].filter((text) => text !== UNKNOWN_SEGMENT)
    return knownTexts.length > 0 ? knownTexts : [UNKNOWN_SEGMENT]
  }
}

/** Returns the addresses that a backend of `rawType` can have. An unsupported type has none. */
export function createStateAddresses(
  rawType: string,
  readSetting: SettingReader,
  context: AddressContext
): StateAddress[] {
  const type = rawType === 'cloud' ? 'remote' : rawType
  const schema = SCHEMAS.get(type)
  if (!schema) return []
  // The remote backend can name a family of workspaces, which is a complete address although its name is a pattern.
  const prefixes =
    type === 'remote' && !readSetting(WORKSPACE_NAME) ? readSetting('workspaces.prefix') : undefined
  const suffixes = prefixes ? (context.workspaces ?? [UNKNOWN_SEGMENT]) : ['']
  const settings = schema.store.concat(schema.name)
  const explicitValues = settings.map(
    ({ name }) => (name === WORKSPACE_NAME ? prefixes : undefined) ?? readSetting(name)
  )
  const candidates = settings.map(({ defaultValue = UNKNOWN_SEGMENT, normalize }, index) =>
    (explicitValues[index] ?? [defaultValue]).map((value) => {
      if (value.length > MAX_SETTING_LENGTH) return UNKNOWN_SEGMENT
      return normalize ? normalize(value) : value
    })
  )
  const isDetermined = (value: string, index: number): boolean =>
    !containsUnknown(value) || (settings[index]?.isOptional === true && !explicitValues[index])

  const [workspacePrefix] = (type === 's3' ? readSetting('workspace_key_prefix') : undefined) ?? []

  return flatMapArray(combineCandidates(candidates), (values) => {
    const store = values.slice(0, schema.store.length)
    const rawName = values.slice(schema.store.length).join('/')
    const isLocalPath = type === 'local' && !rawName.startsWith(UNKNOWN_SEGMENT)
    const name = isLocalPath ? (context.resolveLocalPath(rawName) ?? formatOutsidePath(rawName)) : rawName
    const isComplete = values.every(isDetermined) && !containsUnknown(name)
    return suffixes.map((suffix) => ({ type, store, name: name + suffix, isComplete, workspacePrefix }))
  })
}

/** Only an absolute path outside the repository has the same meaning for every stack. */
const formatOutsidePath = (rawPath: string): string =>
  rawPath.startsWith('.') ? UNKNOWN_SEGMENT : `file://${rawPath}`

/** Returns `address` without the part by which a backend stores a workspace other than `default`. */
export function removeWorkspace(address: StateAddress, workspacePrefixes: Iterable<string>): StateAddress {
  const { type, name } = address
  if (type === 'azurerm') return { ...address, name: name.replace(/(?<=.)env:[^/]+$/, '') }
  if (type !== 's3')
    return { ...address, name: name.replace(/\/terraform\.tfstate\.d\/[^/]+(?=\/[^/]+$)/, '') }
  const [workspacePrefix] = [DEFAULT_WORKSPACE_PREFIX, ...workspacePrefixes]
    .filter((prefix) => name.startsWith(`${prefix}/`))
    .sort((a, b) => b.length - a.length)
  if (workspacePrefix === undefined) return address
  const key = name.slice(workspacePrefix.length + 1).replace(/^[^/]+\//, '')
  return { ...address, name: key, workspacePrefix }
}

/** Returns a string that is equal for equal addresses. */
export const formatAddressKey = ({ type, store, name }: StateAddress): string =>
  JSON.stringify([type, name, ...store])
