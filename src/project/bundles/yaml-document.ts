// Converts YAML, as Terramate reads a bundle instance, to HCL expressions with positions in the YAML file.
import {
  ConfigError,
  Problem,
  type SourceFile,
  type SourcePosition,
  type Warn,
  quote,
  resolveLocation,
  wrapError
} from '../../common/errors.js'
import { LIMITS, LimitExceededError } from '../../common/limits.js'
import {
  type ParsedYaml,
  type YamlCollection,
  type YamlNode,
  type YamlScalar,
  YamlSyntaxError,
  estimateNodeCount,
  forEachEntry,
  parseYaml
} from '../../hcl/functions/yaml-syntax.js'
import type { Expression } from '../../hcl/syntax/ast.js'
import { parseExpression } from '../../hcl/syntax/parse.js'
import { normalizeString } from '../../hcl/syntax/unicode.js'
import type { ConfigParser } from '../config-parser.js'
import { registerSourceMap } from './source-map.js'

/** A key of a mapping with its value. The position is the key's. */
export interface YamlEntry extends SourcePosition {
  readonly name: string
  readonly node: YamlNode
}

const HCL_TAG = '!hcl'
const TYPE_TAG = /^tag:yaml\.org,2002:(int|float|bool|null)$/
const KEYWORDS = new Map<string, boolean | null>([
  ...['', '~', 'null', 'Null', 'NULL'].map((keyword) => [keyword, null] as const),
  ...['true', 'True', 'TRUE'].map((keyword) => [keyword, true] as const),
  ...['false', 'False', 'FALSE'].map((keyword) => [keyword, false] as const)
])
const NUMBER_START = /^[-+.\d]/
const PREFIXED_INTEGER = /^([-+]?)0(x[\da-f]{1,16}|o?[0-7]{1,22}|b[01]{1,64})$/i
const DECIMAL = /^[-+]?(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i
const INFINITY = /^[-+]?\.(inf|Inf|INF)$/
const DATE = /^\d{4}-(0?[1-9]|1[0-2])-(0?[1-9]|[12]\d|3[01])($|[Tt ]\d\d?:\d\d?:\d\d?)/
const EMPTY_NODE: YamlScalar = { kind: 'scalar', start: undefined, tag: undefined, style: 'plain', text: '' }

/** Returns the decimal form of a plain scalar that Go's YAML reads as a number: `017` is 15, `1_000` is 1000. */
function toDecimalNumeral(text: string): string | undefined {
  const numeral = text.replaceAll('_', '')
  const [, sign, digits] = PREFIXED_INTEGER.exec(numeral) ?? []
  if (digits) return `${sign}${BigInt(/^\d/.test(digits) ? `0o${digits}` : `0${digits}`)}`
  // A numeral that overflows a double stays a string, as the abbreviated commit id 123e456 does.
  return DECIMAL.test(numeral) && Number.isFinite(Number(numeral)) ? numeral : undefined
}

function convertSyntaxError(
  { message, line, exceedsNestingLimit }: YamlSyntaxError,
  source: SourceFile
): Problem {
  const where = { file: source.path, line }
  if (exceedsNestingLimit) return new LimitExceededError('This YAML', LIMITS.nesting, where)
  // Text pasted from a web page looks correct, so the library's message would not help.
  const artifactMatch = /^```|(?:^ *|:)\u00a0/m.exec(source.text)
  if (!artifactMatch) return new ConfigError(`Invalid YAML: ${message}. Correct its syntax.`, where)
  const reason =
    artifactMatch[0] === '```' ? 'a Markdown fence. Remove it' : 'a no-break space. Replace it with a space'
  return new ConfigError(`Invalid YAML: the line contains ${reason}.`, { source, start: artifactMatch.index })
}

function parseInstanceFile(source: SourceFile): ParsedYaml {
  const { path, text } = source
  if (text.includes('\0'))
    throw new ConfigError('This file is not UTF-8 text. Save it as UTF-8.', { file: path })
  const limit = LIMITS.yamlNodes
  if (text.length * 2 >= limit.max && estimateNodeCount(text) > limit.max) {
    throw new LimitExceededError('This YAML', limit, { file: path })
  }
  try {
    return parseYaml(text)
  } catch (error) {
    throw error instanceof YamlSyntaxError ? convertSyntaxError(error, source) : error
  }
}

/** The first document of a file. */
export class YamlDocument {
  readonly root: YamlEntry
  private readonly source: SourceFile
  private aliasedLength = 0

  constructor(
    file: SourceFile,
    private readonly parser: ConfigParser,
    warn: Warn
  ) {
    const { text, documents, nodeCount } = parseInstanceFile(file)
    const source = { path: file.path, text }
    parser.chargeMemory(source, nodeCount)
    const ignored = documents.find(({ kind }, index) => index > 0 && kind === 'mapping')
    if (ignored) {
      const message = 'Terramate reads only the first YAML document of a file. Move this one to its own file.'
      warn(message, { source, start: ignored.start ?? 0 })
    }
    const node = documents[0] ?? EMPTY_NODE
    this.source = source
    this.root = { source, start: node.start ?? 0, name: 'document', node }
  }

  /** Lists the entries of a mapping. An empty value has none. */
  listEntries(entry: YamlEntry): YamlEntry[] {
    const { node, name } = entry
    if (node.kind === 'mapping') return this.listMappingEntries(node, entry)
    const value = this.toExpression(entry)
    if (value.kind === 'literal' && value.value === null) return []
    throw new ConfigError(
      `Invalid ${name}: expected a mapping. Write its keys below it, as name: value.`,
      entry
    )
  }

  /** Reads a string that is not an `!hcl` expression. */
  readString(entry: YamlEntry): string {
    const value = entry.node.tag === HCL_TAG ? undefined : this.toExpression(entry)
    if (value?.kind === 'literal' && typeof value.value === 'string') return value.value
    if (value?.kind === 'literal' && value.value === null) {
      throw new ConfigError(`${entry.name} is empty. Give it a value.`, entry)
    }
    throw new ConfigError(`Invalid ${entry.name}: expected a plain string. Quote it if necessary.`, entry)
  }

  toExpression(entry: YamlEntry, depth = 0): Expression {
    const { source, start, name, node } = entry
    if (depth >= LIMITS.nesting.max) throw new LimitExceededError('This YAML', LIMITS.nesting, entry)
    if (node.kind === 'sequence') {
      const items = node.children.map((child) =>
        this.toExpression({ source, start: child.start ?? start, name, node: child }, depth + 1)
      )
      return { source, start, kind: 'tuple', items }
    }
    if (node.kind !== 'mapping') return this.convertScalar(entry)
    if (node.tag === HCL_TAG)
      throw new ConfigError('YAML reads this !hcl expression as a mapping. Quote it.', entry)
    const items = this.listMappingEntries(node, entry).map((child) => ({
      key: { source, start: child.start, kind: 'literal' as const, value: child.name },
      value: this.toExpression(child, depth + 1),
      ambiguous: false
    }))
    return { source, start, kind: 'object', items }
  }

  private listMappingEntries(mapping: YamlCollection, where: SourcePosition): YamlEntry[] {
    const { source } = this
    const entries: YamlEntry[] = []
    forEachEntry(mapping, (key, node) => {
      const start = key.start ?? where.start
      entries.push({ source, start, name: normalizeString(this.resolveScalar(key, start).text), node })
    })
    return entries
  }

  private convertScalar(entry: YamlEntry): Expression {
    const { source, start, node } = entry
    const { text, tag, style } = this.resolveScalar(node, start)
    if (node.tag === HCL_TAG) return this.parseHcl(text, { source, start: node.start ?? start })
    if (tag ? TYPE_TAG.test(tag) : style === 'plain') {
      const keyword = KEYWORDS.get(text)
      if (keyword !== undefined) return { source, start, kind: 'literal', value: keyword }
      if (NUMBER_START.test(text)) {
        const numeral = toDecimalNumeral(text)
        if (numeral) return { source, start, kind: 'number', text: numeral }
        if (INFINITY.test(text)) return this.parseHcl(text.startsWith('-') ? '-1 / 0' : '1 / 0', entry)
        if (DATE.test(text))
          throw new ConfigError(`Terramate cannot read the date ${quote(text)}. Quote it.`, entry)
      }
    }
    return { source, start, kind: 'literal', value: normalizeString(text) }
  }

  /** As in Terramate, an alias can refer only to a scalar. Aliases therefore cannot grow exponentially. */
  private resolveScalar(node: YamlNode, start: number): YamlScalar {
    if (node.kind === 'scalar') return node
    const where = { source: this.source, start }
    if (node.kind !== 'alias') throw new ConfigError('Invalid key: expected a string. Quote it.', where)
    const { target } = node
    if (target?.kind !== 'scalar') {
      const reason = target
        ? 'a mapping or a list, which Terramate cannot read. Copy the value'
        : 'no anchor. Quote it'
      throw new ConfigError(`The alias ${quote(`*${node.name}`)} refers to ${reason}.`, where)
    }
    this.aliasedLength += target.text.length
    if (this.aliasedLength <= LIMITS.configurationFile.max) return target
    throw new LimitExceededError('This YAML, with its aliases expanded,', LIMITS.configurationFile, where)
  }

  private parseHcl(text: string, where: SourcePosition): Expression {
    const source = { path: where.source.path, text }
    try {
      // An expression has fewer nodes than characters.
      this.parser.chargeMemory(source, text.length)
      const expression = parseExpression(source)
      registerSourceMap(expression.source, () => resolveLocation(where))
      return expression
    } catch (error) {
      throw error instanceof Problem ? wrapError(error, { where }) : error
    }
  }
}
