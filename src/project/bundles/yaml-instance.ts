import { ConfigError, type Warn, quote, withErrorLocation } from '../../common/errors.js'
import type { FileTree } from '../../fs/file-tree.js'
import { type ProjectPath, getParentPath } from '../../fs/paths.js'
import type { Attribute } from '../../hcl/syntax/ast.js'
import type { ConfigParser } from '../config-parser.js'
import { formatUnknownName } from '../schema.js'
import type { BundleDeclaration, EnvironmentEntry } from './instances.js'
import { YamlDocument, type YamlEntry } from './yaml-document.js'

type Fields = ReadonlyMap<string, YamlEntry>

const REQUIRED_HEADER = new Map([
  ['apiVersion', 'terramate.io/cli/v1'],
  ['kind', 'BundleInstance']
])
const METADATA_KEYS = ['name', 'uuid']
const SETTINGS_KEYS = ['source', 'inputs']
/** Unknown top-level keys are allowed, but these are nested keys with missing or invalid indentation. */
const MISPLACED_KEY = /^(source|inputs|uuid)$|^\s/
const INSTANCE_NAME = /^[a-z]([a-z0-9_-]{0,253}[a-z0-9])?$/
const NO_FIELDS: Fields = new Map()

class InstanceReader {
  constructor(
    private readonly document: YamlDocument,
    private readonly warn: Warn
  ) {}

  readDeclaration(): BundleDeclaration {
    const { root } = this.document
    const topLevel = this.readFields(root)
    this.checkTopLevel(topLevel)
    const metadata = this.readFields(topLevel.get('metadata'), METADATA_KEYS)
    const spec = this.readFields(topLevel.get('spec'), SETTINGS_KEYS)
    const inputs = spec.get('inputs')
    const environments = this.readFields(topLevel.get('environments'))
    return {
      name: this.readName(metadata.get('name'), topLevel.get('metadata') ?? root),
      where: { source: root.source, start: root.start },
      directory: getParentPath(root.source.path),
      uuid: this.readStringAttribute(metadata.get('uuid')),
      source: this.readStringAttribute(spec.get('source')),
      inputs: inputs && this.document.listEntries(inputs).length > 0 ? this.readAttribute(inputs) : undefined,
      inputBlock: undefined,
      environments: Array.from(environments.values(), (entry) => this.readEnvironment(entry))
    }
  }

  private checkTopLevel(fields: Fields): void {
    REQUIRED_HEADER.forEach((expected, key) => {
      const entry = fields.get(key)
      const actual = entry && this.document.readString(entry)
      if (actual === expected) return
      const reason = actual === undefined ? `Missing ${key}` : `Invalid ${key} ${quote(actual)}`
      throw new ConfigError(
        `${reason}: expected "${key}: ${expected}". Rename the file if it is not a bundle instance.`,
        entry ?? this.document.root
      )
    })
    fields.forEach((entry, name) => {
      if (MISPLACED_KEY.test(name))
        this.warn(`Terramate ignores ${quote(name)} at the top level. Indent it with spaces.`, entry)
    })
  }

  private readEnvironment(entry: YamlEntry): EnvironmentEntry {
    const fields = this.readFields(entry, SETTINGS_KEYS)
    const inputs = this.readFields(fields.get('inputs'))
    return {
      id: entry.name,
      where: { source: entry.source, start: entry.start },
      source: this.readStringAttribute(fields.get('source')),
      inputBlock: new Map(Array.from(inputs, ([name, input]) => [name, this.readAttribute(input)]))
    }
  }

  private readName(entry: YamlEntry | undefined, metadata: YamlEntry): string {
    if (!entry) throw new ConfigError('Missing metadata.name in the bundle instance. Add it.', metadata)
    const name = this.document.readString(entry)
    if (INSTANCE_NAME.test(name)) return name
    const expected =
      'up to 255 lowercase letters and digits, starting with a letter, with - or _ only between them'
    throw new ConfigError(`Invalid name ${quote(name)}: expected ${expected}.`, entry)
  }

  private readFields(mapping: YamlEntry | undefined, knownKeys?: readonly string[]): Fields {
    if (!mapping) return NO_FIELDS
    const fields = new Map<string, YamlEntry>()
    for (const entry of this.document.listEntries(mapping)) {
      if (knownKeys && !knownKeys.includes(entry.name)) {
        const message = formatUnknownName('key', entry.name, quote(mapping.name), knownKeys)
        throw new ConfigError(`${message} Check its indentation.`, entry)
      }
      fields.set(entry.name, entry)
    }
    return fields
  }

  private readStringAttribute(entry: YamlEntry | undefined): Attribute | undefined {
    if (!entry) return undefined
    const { source, start, name } = entry
    return {
      source,
      start,
      name,
      expression: { source, start, kind: 'literal', value: this.document.readString(entry) }
    }
  }

  private readAttribute(entry: YamlEntry): Attribute {
    const { source, start, name } = entry
    return { source, start, name, expression: this.document.toExpression(entry) }
  }
}

export const readYamlDeclaration = (
  tree: FileTree,
  file: ProjectPath,
  parser: ConfigParser,
  warn: Warn
): BundleDeclaration =>
  withErrorLocation({ file }, () => {
    const document = new YamlDocument({ path: file, text: tree.readText(file) }, parser, warn)
    return new InstanceReader(document, warn).readDeclaration()
  })
