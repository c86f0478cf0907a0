// Checks the structure of blocks: labels, attribute names and nested block types. Nothing is evaluated.
import { ConfigError, type Warn, formatLocation, formatTruncatedList, quote } from '../common/errors.js'
import { findNearMiss } from '../common/nearest-name.js'
import { formatCount } from '../common/text.js'
import { getParentPath } from '../fs/paths.js'
import { type Attribute, type Block, findAttribute } from '../hcl/syntax/ast.js'

export interface BlockSchema {
  /** The number of labels. If undefined, `checkBlock` accepts any number. */
  readonly labels?: number
  /** The allowed attributes. */
  readonly attributes?: readonly string[] | 'any'
  readonly required?: readonly string[]
  /** The allowed nested blocks, by type. */
  readonly blocks?: Readonly<Record<string, BlockSchema>>
  /** If true, an unknown attribute is only a warning, because it cannot affect a stack. */
  readonly warnsAboutUnknownAttributes?: boolean
  /** If true, any attribute and any nested block is allowed. */
  readonly opaque?: boolean
}

/** Returns the message for a `name` that is not one of `knownNames`. `kind` is a noun such as "attribute". */
export function formatUnknownName(
  kind: string,
  name: string,
  container: string,
  knownNames: readonly string[]
): string {
  const prefix = `Unknown ${kind} ${quote(name)} in ${container}`
  const nearMiss = findNearMiss(name, knownNames)
  if (nearMiss !== undefined) return `${prefix}. Did you mean ${quote(nearMiss)}?`
  if (knownNames.length === 0) return `${prefix}: expected none. Remove it.`
  return `${prefix}: expected one of ${formatTruncatedList(knownNames.map(quote), 12)}.`
}

export const createMissingAttributeError = (type: string, name: string, block: Block): ConfigError =>
  new ConfigError(`Missing attribute ${quote(name)} in the ${type} block. Add it.`, block)

export function createLabelCountError(type: string, expectedCount: number, block: Block): ConfigError {
  const example = `${type}${' "name"'.repeat(expectedCount)} { … }`
  return new ConfigError(
    `Invalid ${type} block: expected ${formatCount(expectedCount, 'label')}, as in ${example}.`,
    block
  )
}

export function getRequiredAttribute(block: Block, name: string): Attribute {
  const attribute = findAttribute(block, name)
  if (!attribute) throw createMissingAttributeError(block.type, name, block)
  return attribute
}

export function getSingleLabel(block: Block): string {
  const [label] = block.labels
  if (label === undefined || block.labels.length > 1) throw createLabelCountError(block.type, 1, block)
  return label
}

export function readImportSource(block: Block): string {
  const { expression } = getRequiredAttribute(block, 'source')
  if (expression.kind === 'literal' && typeof expression.value === 'string') return expression.value
  throw new ConfigError(
    'Invalid import source: expected a plain string without variables or functions.',
    expression
  )
}

/** Rejects the attributes of `block` that `schema` does not allow, or reports them to `warn` if it is given. */
export function checkAttributeNames(block: Block, type: string, schema: BlockSchema, warn?: Warn): void {
  const { attributes: knownNames = [] } = schema
  if (knownNames === 'any') return
  for (const attribute of block.attributes) {
    if (knownNames.includes(attribute.name)) continue
    const message = formatUnknownName('attribute', attribute.name, `the ${type} block`, knownNames)
    if (!warn) throw new ConfigError(message, attribute)
    warn(message, attribute)
  }
}

/** Returns the schema for `block`, a block of type `nestedType` inside a block of type `type`. */
export function getNestedSchema(
  { blocks = {} }: BlockSchema,
  type: string,
  nestedType: string,
  block: Block
): BlockSchema {
  const schema = Object.hasOwn(blocks, nestedType) ? blocks[nestedType] : undefined
  if (schema) return schema
  throw new ConfigError(
    formatUnknownName('block', nestedType, `the ${type} block`, Object.keys(blocks)),
    block
  )
}

/** Throws a `ConfigError` unless `block` and its nested blocks conform to `schema`. */
export function checkBlock(block: Block, schema: BlockSchema): void {
  const { type } = block
  if (schema.labels !== undefined && block.labels.length !== schema.labels) {
    throw createLabelCountError(type, schema.labels, block)
  }
  if (!schema.opaque) {
    checkAttributeNames(block, type, schema)
    for (const nested of block.blocks) checkBlock(nested, getNestedSchema(schema, type, nested.type, nested))
  }
  if (schema.required) for (const name of schema.required) getRequiredAttribute(block, name)
}

/** Adds `attributes` to `merged`. An attribute may override only one that was declared in another directory. */
export function mergeAttributes(merged: Map<string, Attribute>, attributes: readonly Attribute[]): void {
  for (const attribute of attributes) {
    const previous = merged.get(attribute.name)
    if (previous && getParentPath(previous.source.path) === getParentPath(attribute.source.path)) {
      const message = `${quote(attribute.name)} is already set at ${formatLocation(previous)}. Remove one of them.`
      throw new ConfigError(message, attribute)
    }
    merged.set(attribute.name, attribute)
  }
}
