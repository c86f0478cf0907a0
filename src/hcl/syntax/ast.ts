// The syntax tree. `Literal` is the type of a literal node's value: parsed code has scalars only, and partially
// evaluated code has any value there.
import type { SourcePosition } from '../../common/errors.js'

export type Scalar = string | boolean | null

export interface Body<Literal = Scalar> {
  readonly attributes: readonly Attribute<Literal>[]
  readonly blocks: readonly Block<Literal>[]
}

export interface Attribute<Literal = Scalar> extends SourcePosition {
  readonly name: string
  readonly expression: Expression<Literal>
}

export interface Block<Literal = Scalar> extends Body<Literal>, SourcePosition {
  readonly type: string
  readonly labels: readonly string[]
}

export type BinaryOperator = '||' | '&&' | '==' | '!=' | '<' | '<=' | '>' | '>=' | '+' | '-' | '*' | '/' | '%'

export type TraversalStep<Literal = Scalar> =
  | { readonly kind: 'member'; readonly name: string }
  | { readonly kind: 'index'; readonly key: Expression<Literal> }
  | { readonly kind: 'splat'; readonly each: readonly TraversalStep<Literal>[] }

export interface Loop<Literal = Scalar> {
  readonly keyName: string | undefined
  readonly valueName: string
  readonly collection: Expression<Literal>
}

export interface ObjectItem<Literal = Scalar> {
  readonly key: Expression<Literal>
  readonly value: Expression<Literal>
  /** True for a key such as `a.b`, which Terraform's `providers` argument needs but which cannot be evaluated. */
  readonly ambiguous: boolean
  /** True if `key` is a literal that was written as an identifier, without quotes. */
  readonly isBareKey?: boolean
}

export interface Operation<Literal = Scalar> {
  readonly operator: BinaryOperator
  readonly operand: Expression<Literal>
}

interface SyntaxNode<Kind extends string> extends SourcePosition {
  readonly kind: Kind
  /**
   * The enclosing syntax that has no node, innermost first: `(` for parentheses and `"` for a template with a
   * single interpolation, `"${x}"`. It does not affect the value, but Terramate keeps it in generated code.
   */
  readonly wrappers?: string | undefined
}

interface LiteralNode<Literal> extends SyntaxNode<'literal'> {
  readonly value: Literal
}

interface NumberNode extends SyntaxNode<'number'> {
  /** The source text, which keeps every digit. */
  readonly text: string
}

interface VariableNode extends SyntaxNode<'variable'> {
  readonly name: string
}

interface TupleNode<Literal> extends SyntaxNode<'tuple'> {
  readonly items: readonly Expression<Literal>[]
}

interface ObjectNode<Literal> extends SyntaxNode<'object'> {
  readonly items: readonly ObjectItem<Literal>[]
}

/** Concatenates `parts`. An `%{if}` directive is a conditional node with two templates as its results. */
interface TemplateNode<Literal> extends SyntaxNode<'template'> {
  readonly parts: readonly Expression<Literal>[]
}

/** A `%{for}` directive. */
interface TemplateForNode<Literal> extends SyntaxNode<'templateFor'> {
  readonly loop: Loop<Literal>
  readonly body: Expression<Literal>
}

interface CallNode<Literal> extends SyntaxNode<'call'> {
  readonly name: string
  readonly args: readonly Expression<Literal>[]
  /** True if `...` follows the last argument. */
  readonly expand: boolean
}

interface TraversalNode<Literal> extends SyntaxNode<'traversal'> {
  readonly target: Expression<Literal>
  readonly steps: readonly TraversalStep<Literal>[]
}

interface UnaryNode<Literal> extends SyntaxNode<'unary'> {
  readonly operator: '-' | '!'
  readonly operand: Expression<Literal>
}

/** Applies `rest` to `first` from left to right. It is a list so that a long sum does not form a deep tree. */
interface OperationNode<Literal> extends SyntaxNode<'operation'> {
  readonly first: Expression<Literal>
  readonly rest: readonly Operation<Literal>[]
}

interface ConditionalNode<Literal> extends SyntaxNode<'conditional'> {
  readonly condition: Expression<Literal>
  readonly whenTrue: Expression<Literal>
  readonly whenFalse: Expression<Literal>
}

/** Builds an object if it has a `key`, otherwise a tuple. */
interface ForNode<Literal> extends SyntaxNode<'for'> {
  readonly loop: Loop<Literal>
  readonly key: Expression<Literal> | undefined
  readonly value: Expression<Literal>
  readonly grouped: boolean
  readonly condition: Expression<Literal> | undefined
}

export type Expression<Literal = Scalar> =
  | LiteralNode<Literal>
  | NumberNode
  | VariableNode
  | TupleNode<Literal>
  | ObjectNode<Literal>
  | TemplateNode<Literal>
  | TemplateForNode<Literal>
  | CallNode<Literal>
  | TraversalNode<Literal>
  | UnaryNode<Literal>
  | OperationNode<Literal>
  | ConditionalNode<Literal>
  | ForNode<Literal>

export type ExpressionOf<Kind extends Expression['kind'], Literal = Scalar> = Extract<
  Expression<Literal>,
  { readonly kind: Kind }
>

export const createLiteral = <Literal>(
  value: Literal,
  { source, start }: SourcePosition
): ExpressionOf<'literal', Literal> => ({ kind: 'literal', source, start, value })

export const findAttribute = (
  { attributes }: Pick<Body, 'attributes'>,
  name: string
): Attribute | undefined => attributes.find((attribute) => attribute.name === name)

/** Returns true if `expression` is the bare identifier `keyword`, such as `unset`. */
export const isKeyword = (expression: Expression | undefined, keyword: string): boolean =>
  expression?.kind === 'variable' && expression.name === keyword

/** Lists the attributes of `body` and of its nested blocks at any depth. */
export const listNestedAttributes = <Literal>(body: Body<Literal>): Attribute<Literal>[] =>
  body.attributes.concat(body.blocks.flatMap(listNestedAttributes))

/** Lists the index expressions in `steps`, including those inside splats. */
export function listStepKeys<Literal>(steps: readonly TraversalStep<Literal>[]): Expression<Literal>[] {
  return steps.flatMap((step) => {
    if (step.kind === 'member') return []
    return step.kind === 'index' ? [step.key] : listStepKeys(step.each)
  })
}

/** Lists the direct subexpressions of `expression`. */
export function listChildExpressions<Literal>(
  expression: Expression<Literal>
): readonly Expression<Literal>[] {
  switch (expression.kind) {
    case 'literal':
    case 'number':
    case 'variable':
      return []
    case 'tuple':
      return expression.items
    case 'object':
      return expression.items.flatMap(({ key, value }) => [key, value])
    case 'template':
      return expression.parts
    case 'templateFor':
      return [expression.loop.collection, expression.body]
    case 'call':
      return expression.args
    case 'traversal':
      return [expression.target, ...listStepKeys(expression.steps)]
    case 'unary':
      return [expression.operand]
    case 'operation':
      return [expression.first, ...expression.rest.map(({ operand }) => operand)]
    case 'conditional':
      return [expression.condition, expression.whenTrue, expression.whenFalse]
    case 'for': {
      const { loop, key, value, condition } = expression
      return [loop.collection, key, value, condition].filter((child) => child !== undefined)
    }
  }
}

type Transform<From, To> = (expression: Expression<From>) => Expression<To>

/** Copies `steps` with `transform` applied to each index expression. */
export function mapStepKeys<From, To>(
  steps: readonly TraversalStep<From>[],
  transform: Transform<From, To>
): TraversalStep<To>[] {
  return steps.map((step) => {
    if (step.kind === 'member') return step
    if (step.kind === 'index') return { kind: 'index', key: transform(step.key) }
    return { kind: 'splat', each: mapStepKeys(step.each, transform) }
  })
}

/**
 * Copies `expression` with `transform` applied to each direct subexpression. `transformLoopPart` replaces
 * `transform` for the subexpressions in which the variables of a loop are bound.
 */
export function mapChildExpressions<From, To>(
  expression: Exclude<Expression<From>, { readonly kind: 'literal' }>,
  transform: Transform<From, To>,
  transformLoopPart = transform
): Expression<To> {
  switch (expression.kind) {
    case 'number':
    case 'variable':
      return expression
    case 'tuple':
      return { ...expression, items: expression.items.map((item) => transform(item)) }
    case 'object': {
      const items = expression.items.map((item) => {
        const key = transform(item.key)
        const ambiguous = item.ambiguous && key.kind === 'traversal'
        return { key, value: transform(item.value), ambiguous, isBareKey: item.isBareKey }
      })
      return { ...expression, items }
    }
    case 'template':
      return { ...expression, parts: expression.parts.map((part) => transform(part)) }
    case 'templateFor': {
      const loop = { ...expression.loop, collection: transform(expression.loop.collection) }
      return { ...expression, loop, body: transformLoopPart(expression.body) }
    }
    case 'call':
      return { ...expression, args: expression.args.map((argument) => transform(argument)) }
    case 'traversal':
      return {
        ...expression,
        target: transform(expression.target),
        steps: mapStepKeys(expression.steps, transform)
      }
    case 'unary':
      return { ...expression, operand: transform(expression.operand) }
    case 'operation':
      return {
        ...expression,
        first: transform(expression.first),
        rest: expression.rest.map(({ operator, operand }) => ({ operator, operand: transform(operand) }))
      }
    case 'conditional':
      return {
        ...expression,
        condition: transform(expression.condition),
        whenTrue: transform(expression.whenTrue),
        whenFalse: transform(expression.whenFalse)
      }
    case 'for':
      return {
        ...expression,
        loop: { ...expression.loop, collection: transform(expression.loop.collection) },
        key: expression.key && transformLoopPart(expression.key),
        value: transformLoopPart(expression.value),
        condition: expression.condition && transformLoopPart(expression.condition)
      }
  }
}
