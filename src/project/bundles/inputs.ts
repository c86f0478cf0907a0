// Evaluates the inputs of a bundle or component instance.
import { once } from '../../common/cache.js'
import { ConfigError, type SourcePosition, quote, withErrorLocation } from '../../common/errors.js'
import { evaluateExpression, evaluateLazily } from '../../hcl/eval/evaluate.js'
import type { Scope } from '../../hcl/eval/scope.js'
import type { Attribute, Expression } from '../../hcl/syntax/ast.js'
import { type LazyValue, forceValue, isMapping, isSequence } from '../../hcl/values/value.js'
import { createTypeError } from '../fields.js'
import { LazyNamespace, wrapInValueObject } from '../lazy-namespace.js'
import { formatUnknownName } from '../schema.js'
import type { InputTypeChecker } from './input-type-checker.js'
import { getDeclaredType } from './input-types.js'
import type { MergedBlock } from './merged-block.js'
import type { BundleLookup } from './scheduler.js'

/** The inputs that an instance sets. */
export interface InputArguments {
  readonly attribute: Attribute | undefined
  /** The attributes of the `inputs` block, which override those of `attribute`. */
  readonly block: ReadonlyMap<string, Attribute> | undefined
  /** The instance. */
  readonly where: SourcePosition
}

export interface InputContext {
  /** The scope of the values that the instance sets, which cannot refer to other inputs. */
  readonly argumentScope: Scope
  readonly defaultScope: Scope
  readonly typeChecker: InputTypeChecker
  readonly findBundle: BundleLookup
}

interface InputValue {
  readonly value: LazyValue
  readonly where: SourcePosition
}

const evaluateInput = (expression: Expression | undefined, scope: Scope): InputValue | undefined =>
  expression && { value: evaluateLazily(expression, scope), where: expression }

/** In an object literal, each input is evaluated separately: it has its own line, and waits for no other's lookup. */
function readInputsAttribute(attribute: Attribute, scope: Scope): (name: string) => InputValue | undefined {
  const { expression } = attribute
  if (expression.kind === 'object') {
    const expressionsByName = new Map<string, Expression>()
    const hasConstantKeys = expression.items.every(
      ({ key, value }) =>
        key.kind === 'literal' && typeof key.value === 'string' && expressionsByName.set(key.value, value)
    )
    if (hasConstantKeys) return (name) => evaluateInput(expressionsByName.get(name), scope)
  }
  const inputs = evaluateExpression(expression, scope)
  if (!isMapping(inputs)) throw createTypeError(attribute, 'an object', inputs)
  return (name) => {
    const value = inputs.entries.get(name)
    return value === undefined ? undefined : { value, where: attribute }
  }
}

function applyDeclaredType(
  declaration: MergedBlock,
  name: string,
  input: LazyValue,
  context: InputContext
): LazyValue {
  const type = getDeclaredType(declaration)
  if (type.kind === 'any') return input
  const value = context.typeChecker.applyType(type, forceValue(input), name)
  if (type.kind !== 'bundle' || value === null) return value
  const [key, environment] = (isSequence(value) ? value.items : [value]).filter(
    (part) => typeof part === 'string'
  )
  return context.findBundle(type.class, key ?? '', environment)
}

/** Creates `namespaceName`, which is `bundle.input` or `component.input`, from the definition's `input` blocks. */
export function createInputNamespace(
  namespaceName: string,
  { attribute, block, where }: InputArguments,
  declarations: ReadonlyMap<string, MergedBlock>,
  context: InputContext
): LazyNamespace<MergedBlock> {
  block?.forEach((argument, name) => {
    if (declarations.has(name)) return
    throw new ConfigError(
      formatUnknownName('input', name, 'its definition', [...declarations.keys()]),
      argument
    )
  })
  const { argumentScope, defaultScope } = context
  const getAttributeReader = once(() => attribute && readInputsAttribute(attribute, argumentScope))
  return new LazyNamespace(namespaceName, declarations, (declaration, name) => {
    const input =
      evaluateInput(block?.get(name)?.expression, argumentScope) ??
      getAttributeReader()?.(name) ??
      evaluateInput(declaration.attributes.get('default')?.expression, defaultScope)
    if (!input) throw new ConfigError(`The input ${quote(name)} has no value and no default. Set it.`, where)
    const value = withErrorLocation(input.where, () =>
      applyDeclaredType(declaration, name, input.value, context)
    )
    return wrapInValueObject(`${namespaceName}.${name}`, value)
  })
}
