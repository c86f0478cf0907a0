import {
  type Validator,
  anyValueValidator,
  defineDynamic,
  defineList,
  defineMap,
  defineRecord,
  stringListValidator
} from './validators.js'
import { type JsonValue, type Named, isJsonArray, isJsonObject } from './values.js'

/** An argument. If both fields are absent, the expression calls a function and has no references. */
export interface ArgumentExpression {
  readonly constant_value?: JsonValue
  readonly references?: readonly string[] | null
}

/** A block's arguments and nested blocks by name, or labeled blocks by label. */
export interface BlockExpressions {
  readonly [name: string]: Expression
}

/** The JSON has no discriminator for these variants. `readExpression` identifies the variant. */
export type Expression = ArgumentExpression | BlockExpressions | readonly BlockExpressions[] | null

export type ExpressionMeaning =
  | { readonly kind: 'null' }
  | { readonly kind: 'constant'; readonly value: NonNullable<JsonValue> }
  | { readonly kind: 'unknown'; readonly references: readonly string[] }
  | { readonly kind: 'block'; readonly block: Named<Expression> }
  | { readonly kind: 'blocks'; readonly blocks: readonly Named<Expression>[] }

/** A single nested block is an object too, and may contain an argument or blocks named `references`. */
function isBlock(expression: unknown): expression is BlockExpressions {
  if (!isJsonObject(expression) || Object.hasOwn(expression, 'constant_value')) return false
  const members = Object.values(expression)
  const hasExpressions = (member: JsonValue): boolean =>
    isJsonObject(member) || (isJsonArray(member) && member.every(isJsonObject))
  return members.every(hasExpressions) && members.some((member) => !isJsonArray(member) || member.length > 0)
}

/** Classifies `expression`, and distinguishes an explicit `null` from a value that is unknown until references are resolved. */
export function readExpression(expression: Expression): ExpressionMeaning {
  if (expression === null) return { kind: 'null' }
  if (Array.isArray(expression)) return { kind: 'blocks', blocks: expression as readonly BlockExpressions[] }
  if (isBlock(expression)) return { kind: 'block', block: expression }
  const { constant_value: value, references } = expression as ArgumentExpression
  if (references?.length || value === undefined) return { kind: 'unknown', references: references ?? [] }
  return value === null ? { kind: 'null' } : { kind: 'constant', value }
}

const argumentValidator = defineRecord<ArgumentExpression>({
  constant_value: anyValueValidator,
  references: stringListValidator
})

export const expressionValidator: Validator<Expression> = defineDynamic<Expression>((value) => {
  if (value === null) return anyValueValidator as Validator<null>
  if (isJsonArray(value)) return blocksValidator
  return isBlock(value) ? expressionsValidator : argumentValidator
})

export const expressionsValidator: Validator<Named<Expression>> = defineMap(expressionValidator)
const blocksValidator = defineList(expressionsValidator)
