// Script commands and `terramate.config.run.env`. They can read `env`, whose values differ between machines, so
// subexpressions that depend on it stay unevaluated.
import { ErrorCollector } from '../hcl/eval/error-collector.js'
import { withErrorLocation } from '../common/errors.js'
import { evaluateExpression } from '../hcl/eval/evaluate.js'
import { reduceExpression } from '../hcl/eval/reduce.js'
import { TraceCache } from '../hcl/eval/trace-cache.js'
import { resolveReference } from '../hcl/eval/resolve-reference.js'
import type { Scope } from '../hcl/eval/scope.js'
import {
  type Attribute,
  type Block,
  type Body,
  type Expression,
  createLiteral,
  isKeyword
} from '../hcl/syntax/ast.js'
import { type Reference, summarizeSyntax } from '../hcl/syntax/references.js'
import { createExpressionValue, formatExpression, formatValue, joinFormatted } from '../hcl/values/format.js'
import {
  type ResidualExpression,
  type Value,
  forceValue,
  isExpressionValue,
  isMapping,
  isSequence
} from '../hcl/values/value.js'
import type { Declaration, Evaluation } from './declaration.js'
import { withLets } from './lets.js'

export interface RuntimeAttribute extends Evaluation {
  readonly attribute: Attribute
  readonly expression: ResidualExpression
}

export interface CommandEvaluation extends Evaluation {
  readonly attributes: readonly RuntimeAttribute[]
}

export interface CommandDeclaration extends Declaration<CommandEvaluation> {
  readonly kind: 'script' | 'environment'
}

/** The approximate memory of a `RuntimeAttribute` apart from its text, in bytes. */
const RESULT_SIZE = 256

/** The variables that get their values only when a command runs. */
const RUNTIME_VARIABLES = new Set(['env', 'outputs'])

/** Returns the value of a `let` that `reference` reads if it depends on `env`, and is therefore an expression value. */
function findRuntimeLet(reference: Reference, scope: Scope): Value | undefined {
  if (reference.root !== 'let' || reference.isLoopVariable) return undefined
  const value = forceValue(
    resolveReference({ ...reference, keys: reference.keys.slice(0, 1) }, scope) ?? null
  )
  const members = reference.keys.length === 0 && isMapping(value) ? [...value.entries.values()] : [value]
  return members.some((member) => isExpressionValue(member)) ? value : undefined
}

function evaluateRuntimeExpression(
  expression: Expression,
  scope: Scope
): { expression: ResidualExpression; text: string } {
  const { references } = summarizeSyntax(expression)
  const lets = references
    .map((reference) => findRuntimeLet(reference, scope))
    .filter((value) => value !== undefined)
  const isConstant =
    lets.length === 0 &&
    !references.some(({ root, isLoopVariable }) => !isLoopVariable && RUNTIME_VARIABLES.has(root))
  const result = isConstant
    ? createLiteral(evaluateExpression(expression, scope), expression)
    : reduceExpression(expression, scope, {
        isStrict: true,
        isOpaque: (reference) => findRuntimeLet(reference, scope) !== undefined
      })
  // A reference such as `let.x.y` stays in the result, so the text also includes the lets themselves.
  const text = formatExpression(result) + joinFormatted(lets, (value) => ` # ${formatValue(value)}`, '')
  scope.limiter.chargeSize(text.length)
  return { expression: result, text }
}

function evaluateScriptLet(expression: Expression, scope: Scope): Value {
  const result = evaluateRuntimeExpression(expression, scope)
  if (result.expression.kind === 'literal') return result.expression.value
  return { ...createExpressionValue(result.expression), text: result.text, size: result.text.length }
}

/** Evaluates the attributes of scripts, `run.env` and sharing inputs for all stacks of a project. */
export class RuntimeEvaluator {
  private readonly cache = new TraceCache<RuntimeAttribute>(({ text }) => RESULT_SIZE + text.length)

  evaluateAttribute(attribute: Attribute, outerScope: Scope): RuntimeAttribute {
    return this.cache.getOrCompute(attribute, outerScope, (scope) => {
      const errors = new ErrorCollector(scope.limiter)
      const result = errors.tryEvaluate(() =>
        withErrorLocation(attribute, () => evaluateRuntimeExpression(attribute.expression, scope))
      )
      const { expression, text } = result ?? {
        expression: reduceExpression(attribute.expression, scope),
        text: ''
      }
      return { attribute, expression, text, error: errors.error }
    })
  }
}

/** Lists the text of each command, so that `command = a` and `commands = [a]` have the same canonical text. */
function formatCommands({ attribute, expression, text }: RuntimeAttribute): string {
  if (attribute.name === 'command') return `${text}\n`
  if (expression.kind !== 'literal' || !isSequence(expression.value)) return `${text}...\n`
  return joinFormatted(expression.value.items, (command) => `${formatValue(command)}\n`, '')
}

function createScriptDeclaration(block: Block, evaluator: RuntimeEvaluator): CommandDeclaration {
  const commandAttributes = block.blocks
    .filter(({ type }) => type === 'job')
    .flatMap(({ attributes }) => attributes.filter(({ name }) => name === 'command' || name === 'commands'))
  const body: Body = {
    attributes: commandAttributes,
    blocks: block.blocks.filter(({ type }) => type === 'lets')
  }
  return {
    kind: 'script',
    name: block.labels.join(' '),
    declaredAt: block,
    syntax: [body],
    createScope: (stackScope) => withLets(stackScope, block, evaluateScriptLet),
    evaluate(scope, mode) {
      const attributes = commandAttributes.map((attribute) => evaluator.evaluateAttribute(attribute, scope))
      const text = mode === 'digest' ? joinFormatted(attributes, formatCommands, '') : ''
      return { attributes, text, error: attributes.find(({ error }) => error)?.error }
    }
  }
}

/** A variable that is `unset` or null is not set, and also hides the variable of an ancestor directory. */
function createVariableDeclaration(attribute: Attribute, evaluator: RuntimeEvaluator): CommandDeclaration {
  return {
    kind: 'environment',
    name: attribute.name,
    declaredAt: attribute,
    syntax: [{ attributes: [attribute], blocks: [] }],
    createScope: (stackScope) => stackScope,
    evaluate(scope) {
      if (isKeyword(attribute.expression, 'unset')) return undefined
      const result = evaluator.evaluateAttribute(attribute, scope)
      if (result.expression.kind === 'literal' && result.expression.value === null) return undefined
      return { attributes: [result], text: result.text, error: result.error }
    }
  }
}

const listNestedBlocks = (blocks: readonly Block[], type: string): Block[] =>
  blocks.flatMap((block) => block.blocks.filter((nested) => nested.type === type))

export const mayDeclareCommands = ({ type }: Block): boolean => type === 'script' || type === 'terramate'

/** Lists the scripts and `run.env` variables of `block`, a top-level block that `mayDeclareCommands` accepts. */
export function listCommandDeclarations(block: Block, evaluator: RuntimeEvaluator): CommandDeclaration[] {
  if (block.type === 'script') return [createScriptDeclaration(block, evaluator)]
  return ['config', 'run', 'env']
    .reduce(listNestedBlocks, [block])
    .flatMap(({ attributes }) =>
      attributes.map((attribute) => createVariableDeclaration(attribute, evaluator))
    )
}
