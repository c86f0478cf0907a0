// Converts HCL's JSON syntax to the syntax tree of the native syntax.
import { flatMapArray } from '../common/arrays.js'
import type { SourceFile } from '../common/errors.js'
import { type JsonBuilder, JsonSyntaxError, parseJsonText } from '../common/json-parser.js'
import { LIMITS, LimitExceededError } from '../common/limits.js'
import { normalizeUnicode } from '../common/text.js'
import { HclError } from '../hcl/error.js'
import type { Attribute, Block, Body, Expression, ObjectItem } from '../hcl/syntax/ast.js'
import { parseTemplate } from '../hcl/syntax/parse.js'

/**
 * Returns the number of labels of the block `type`, or undefined if `type` is an attribute: JSON alone does not
 * distinguish them. `keys` are those of its value, and `parentType` is the type of the enclosing block.
 */
export type BlockTypes = (
  type: string,
  depth: number,
  keys: readonly string[],
  parentType: string | undefined
) => number | undefined

function parseJsonString(source: SourceFile, rawValue: string, start: number): Expression {
  const value = normalizeUnicode(rawValue)
  const literal: Expression = { source, start, kind: 'literal', value }
  if (!value.includes('{') || !/[$%]\{/.test(value)) return literal
  try {
    return { ...parseTemplate({ path: source.path, text: value }), source, start }
  } catch (error) {
    // Descriptions, defaults and comments are plain text, and need not be valid templates.
    if (error instanceof HclError) return literal
    throw error
  }
}

function parseJsonExpression(source: SourceFile): Expression {
  const builder: JsonBuilder<Expression> = {
    createString: (value, start) => parseJsonString(source, value, start),
    createNumber: (text, start) => ({ source, start, kind: 'number', text }),
    createLiteral: (value, start) => ({ source, start, kind: 'literal', value }),
    createArray: (items, start) => ({ source, start, kind: 'tuple', items }),
    createObject: (entries, start) => ({
      source,
      start,
      kind: 'object',
      items: entries.map(({ key, keyStart, value }) => ({
        key: parseJsonString(source, key, keyStart),
        value,
        ambiguous: false
      }))
    })
  }
  try {
    return parseJsonText(source.text, builder, LIMITS.nesting.max)
  } catch (error) {
    if (!(error instanceof JsonSyntaxError)) throw error
    const position = { source, start: error.offset }
    if (error.kind === 'depth') throw new LimitExceededError('This code', LIMITS.nesting, position)
    throw new HclError(error.message, position)
  }
}

/** Returns the entries of an object, or of each object in an array, without the comment key `//`. */
function listEntries(node: Expression): (readonly [name: string, item: ObjectItem])[] {
  if (node.kind === 'tuple') return node.items.flatMap(listEntries)
  if (node.kind === 'literal' && node.value === null) return []
  if (node.kind !== 'object') throw new HclError('Invalid block: expected a JSON object.', node)
  return flatMapArray(node.items, (item) =>
    item.key.kind === 'literal' && item.key.value !== '//' ? [[String(item.key.value), item] as const] : []
  )
}

function convertToBody(node: Expression, blockTypes: BlockTypes, depth: number, parentType?: string): Body {
  const attributes: Attribute[] = []
  const blocks: Block[] = []
  const addBlocks = (
    type: string,
    labels: readonly string[],
    labelCount: number,
    content: Expression
  ): void => {
    if (content.kind === 'tuple') {
      for (const item of content.items) addBlocks(type, labels, labelCount, item)
    } else if (labels.length < labelCount) {
      for (const [label, { value }] of listEntries(content))
        addBlocks(type, [...labels, label], labelCount, value)
    } else {
      const { source, start } = content
      blocks.push({ source, start, type, labels, ...convertToBody(content, blockTypes, depth + 1, type) })
    }
  }
  for (const [name, { key, value }] of listEntries(node)) {
    const keys = value.kind === 'object' ? listEntries(value).map(([innerName]) => innerName) : []
    const labelCount = blockTypes(name, depth, keys, parentType)
    if (labelCount === undefined)
      attributes.push({ source: key.source, start: key.start, name, expression: value })
    else addBlocks(name, [], labelCount, value)
  }
  return { attributes, blocks }
}

export const parseJsonBody = (source: SourceFile, blockTypes: BlockTypes): Body =>
  convertToBody(parseJsonExpression(source), blockTypes, 0)
