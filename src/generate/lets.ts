import { getOrInsertComputed } from '../common/cache.js'
import { evaluateExpression } from '../hcl/eval/evaluate.js'
import { type Scope, withVariable } from '../hcl/eval/scope.js'
import { withUncatchableErrors } from '../hcl/eval/uncatchable.js'
import { type Attribute, type Block, type Expression, isKeyword } from '../hcl/syntax/ast.js'
import { type LazyObject, type Value, createLazyRecord } from '../hcl/values/value.js'
import { LazyNamespace } from '../project/lazy-namespace.js'
import { evaluateMapBlock } from '../project/map-block.js'

type LetDefinitions = ReadonlyMap<string, Attribute | Block>

const NO_LETS = createLazyRecord('let', {})
const definitionsByBlock = new WeakMap<Block, LetDefinitions>()

function collectLetDefinitions(block: Block): LetDefinitions {
  const definitions = new Map<string, Attribute | Block>()
  for (const lets of block.blocks) {
    if (lets.type !== 'lets') continue
    for (const attribute of lets.attributes) {
      if (!isKeyword(attribute.expression, 'unset')) definitions.set(attribute.name, attribute)
    }
    for (const map of lets.blocks) definitions.set(map.labels[0] ?? '', map)
  }
  return definitions
}

/** Adds the variable `let`, with the `lets` blocks of `block`, to `outerScope`. Each let is evaluated on first use. */
export function withLets(
  outerScope: Scope,
  block: Block,
  evaluate: (expression: Expression, scope: Scope) => Value = evaluateExpression
): Scope {
  const definitions = getOrInsertComputed(definitionsByBlock, block, collectLetDefinitions)
  if (definitions.size === 0) return withVariable(outerScope, 'let', NO_LETS)
  const namespace: LazyObject = new LazyNamespace('let', definitions, (definition) =>
    'expression' in definition ? evaluate(definition.expression, scope) : evaluateMapBlock(definition, scope)
  )
  const scope = withVariable(outerScope, 'let', withUncatchableErrors(namespace))
  return scope
}
