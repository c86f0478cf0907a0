// Parses the types of inputs. A type is read from the syntax of an expression, which is never evaluated.
import { getOrInsertComputed } from '../../common/cache.js'
import { ConfigError } from '../../common/errors.js'
import type { Expression, ExpressionOf } from '../../hcl/syntax/ast.js'
import type { MergedBlock } from './merged-block.js'

export type InputType =
  | { readonly kind: 'any' | 'string' | 'number' | 'bool' }
  | { readonly kind: 'list' | 'set' | 'map' | 'has'; readonly of: InputType }
  | { readonly kind: 'tuple' | 'any_of' | 'merged'; readonly parts: readonly InputType[] }
  | { readonly kind: 'object'; readonly attributes: ReadonlyMap<string, MergedBlock> }
  | {
      readonly kind: 'reference'
      readonly namespace: string
      readonly name: string
      readonly where: Expression
    }
  | { readonly kind: 'bundle'; readonly class: string }

type Attributes = ReadonlyMap<string, MergedBlock>

const TYPE_SYNTAX =
  'string, number, bool, any, object, list(T), set(T), map(T), tuple(T, …), any_of(T, …), ' +
  'has(A), A + B, bundle("class") or namespace.Name'

function parseTypeConstructor(
  { name, args }: ExpressionOf<'call'>,
  attributes: Attributes
): InputType | undefined {
  const [first] = args
  if (name === 'tuple' || name === 'any_of') {
    return { kind: name, parts: args.map((part) => parseType(part, attributes)) }
  }
  if (!first || args.length > 1) return undefined
  if (name === 'list' || name === 'set' || name === 'map' || name === 'has') {
    return { kind: name, of: parseType(first, attributes) }
  }
  if (name !== 'bundle') return undefined
  if (first.kind === 'variable') return { kind: name, class: first.name }
  return first.kind === 'literal' ? { kind: name, class: String(first.value) } : undefined
}

function tryParseType(expression: Expression, attributes: Attributes): InputType | undefined {
  switch (expression.kind) {
    case 'variable': {
      const { name } = expression
      if (name === 'object') return { kind: name, attributes }
      return name === 'any' || name === 'string' || name === 'number' || name === 'bool'
        ? { kind: name }
        : undefined
    }
    case 'literal': {
      const [, namespace, name] = /^([^.]+)\.(.+)$/.exec(String(expression.value)) ?? []
      return namespace && name ? { kind: 'reference', namespace, name, where: expression } : undefined
    }
    case 'traversal': {
      const { target, steps } = expression
      if (target.kind !== 'variable' || steps[0]?.kind !== 'member' || steps.length > 1) return undefined
      return { kind: 'reference', namespace: target.name, name: steps[0].name, where: expression }
    }
    case 'operation': {
      const { first, rest } = expression
      if (rest.some(({ operator }) => operator !== '+')) return undefined
      const parts = [first, ...rest.map(({ operand }) => operand)]
      return { kind: 'merged', parts: parts.map((part) => parseType(part, attributes)) }
    }
    case 'call':
      return parseTypeConstructor(expression, attributes)
    default:
      return undefined
  }
}

/** Every `object` in `expression` has the given `attributes`. */
function parseType(expression: Expression, attributes: Attributes): InputType {
  const type = tryParseType(expression, attributes)
  if (type) return type
  throw new ConfigError(`Invalid type: expected one of these, without quotes: ${TYPE_SYNTAX}.`, expression)
}

const typesByBlock = new WeakMap<MergedBlock, InputType>()

/** Returns the type of an `input`, `schema` or `attribute` block. */
export function getDeclaredType(block: MergedBlock): InputType {
  return getOrInsertComputed(typesByBlock, block, (): InputType => {
    const attributes = block.getBlocks('attribute')
    const typeAttribute = block.attributes.get('type')
    if (typeAttribute) return parseType(typeAttribute.expression, attributes)
    return attributes.size > 0 ? { kind: 'object', attributes } : { kind: 'any' }
  })
}
