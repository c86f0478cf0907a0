// Evaluates the `content` block of `generate_hcl`, including `tm_dynamic` blocks.
import { ErrorCollector } from '../hcl/eval/error-collector.js'
import { getOrInsertComputed } from '../common/cache.js'
import { ConfigError, type SourcePosition, quote, withErrorLocation } from '../common/errors.js'
import { LIMITS, LimitExceededError } from '../common/limits.js'
import { sortByKey } from '../common/sort.js'
import { evaluateExpression } from '../hcl/eval/evaluate.js'
import { evaluatePartially } from '../hcl/eval/partial.js'
import { reduceExpression } from '../hcl/eval/reduce.js'
import { TraceCache } from '../hcl/eval/trace-cache.js'
import { type Scope, withVariable } from '../hcl/eval/scope.js'
import type { StepLimiter } from '../hcl/eval/step-limiter.js'
import { convertToSyntax } from '../hcl/eval/to-syntax.js'
import { type Attribute, type Block, type Body, createLiteral, findAttribute } from '../hcl/syntax/ast.js'
import { isIdentifier } from '../hcl/syntax/scanner.js'
import { listElements } from '../hcl/values/access.js'
import { asString } from '../hcl/values/convert.js'
import { formatExpression, formatString, joinFormatted } from '../hcl/values/format.js'
import {
  type ResidualExpression,
  type Value,
  createRecord,
  getSortedEntries,
  isMapping
} from '../hcl/values/value.js'
import { readBoolean } from '../project/bundles/attributes.js'
import { readStringList } from '../project/fields.js'
import { getIteratorName } from '../project/map-block.js'
import { getSingleLabel } from '../project/schema.js'
import type { Evaluation, EvaluationMode } from './declaration.js'

export interface GeneratedAttribute extends Attribute<Value>, Evaluation {}

export interface GeneratedBody extends Evaluation {
  readonly attributes: readonly GeneratedAttribute[]
  readonly blocks: readonly GeneratedBlock[]
}

export interface GeneratedBlock extends GeneratedBody, SourcePosition {
  readonly type: string
  readonly labels: readonly string[]
}

/** The approximate memory of an attribute or a block apart from its text, in bytes. */
const ITEM_SIZE = 128
const STEPS_PER_BLOCK = 20

const getBodySize = ({ text, attributes, blocks }: GeneratedBody): number =>
  text.length + ITEM_SIZE * (1 + attributes.length + blocks.length)

const getText = ({ text }: Evaluation): string => text

export function createAttribute(
  name: string,
  expression: ResidualExpression,
  position: SourcePosition
): GeneratedAttribute {
  const { source, start } = position
  return {
    source,
    start,
    name,
    expression,
    text: `${name} = ${formatExpression(expression)}\n`,
    error: undefined
  }
}

export function createBody(
  attributes: readonly GeneratedAttribute[],
  blocks: readonly GeneratedBlock[],
  ownError?: Evaluation['error']
): GeneratedBody {
  const items = [...attributes, ...blocks]
  const error = ownError ?? items.find((item) => item.error)?.error
  return { attributes, blocks, text: joinFormatted(items, getText, ''), error }
}

export function createBlock(
  type: string,
  labels: readonly string[],
  { attributes, blocks, text, error }: GeneratedBody,
  { source, start }: SourcePosition
): GeneratedBlock {
  const header = type + joinFormatted(labels, (label) => ` ${formatString(label)}`, '')
  return { source, start, type, labels, attributes, blocks, text: `${header} {\n${text}}\n`, error }
}

/** Lists the attributes that the `attributes` argument of `tm_dynamic` defines. */
function listDynamicAttributes(
  attribute: Attribute,
  scope: Scope,
  errors: ErrorCollector
): GeneratedAttribute[] {
  const partial = errors.tryEvaluate(() => evaluatePartially(attribute.expression, scope))
  const object = partial ?? reduceExpression(attribute.expression, scope)
  const expressions = new Map<string, ResidualExpression>()
  if (object.kind === 'literal' && isMapping(object.value)) {
    for (const [name, value] of getSortedEntries(object.value))
      expressions.set(name, createLiteral(value, attribute))
  } else if (object.kind === 'object') {
    for (const { key, value } of object.items) {
      errors.tryEvaluate(() =>
        expressions.set(
          withErrorLocation(key, () => asString(evaluateExpression(key, scope))),
          partial ? evaluatePartially(value, scope) : value
        )
      )
    }
  } else {
    throw new ConfigError('Invalid tm_dynamic attributes: expected an object or a map.', attribute)
  }
  return Array.from(expressions, ([name, expression]) => {
    if (isIdentifier(name)) return createAttribute(name, expression, expression)
    throw new ConfigError(
      `Invalid tm_dynamic attribute name ${quote(name)}: expected an identifier.`,
      attribute
    )
  })
}

/** Evaluates content for all stacks of a project, and reuses the parts that have the same inputs. */
export class ContentEvaluator {
  private readonly attributeCache = new TraceCache<GeneratedAttribute>(({ text }) => ITEM_SIZE + text.length)
  private readonly bodyCache = new TraceCache<GeneratedBody>(getBodySize)
  private readonly dynamicBlockCache = new TraceCache<GeneratedBody>(getBodySize)
  private readonly sortedAttributes = new WeakMap<Body, readonly Attribute[]>()
  private readonly syntaxBodies = new WeakMap<GeneratedBody['attributes'], Body>()
  private generatedSize = 0

  /** In the mode `digest`, throws the error of the first attribute that fails. */
  evaluateBody(body: Body, outerScope: Scope, mode: EvaluationMode): GeneratedBody {
    return this.bodyCache.getOrCompute(body, outerScope, (scope) => {
      const attributes = getOrInsertComputed(this.sortedAttributes, body, () =>
        sortByKey(body.attributes, ({ name }) => name)
      ).map((attribute) => this.evaluateAttribute(attribute, scope, mode))
      const blocks: GeneratedBlock[] = []
      let error: Evaluation['error']
      for (const block of body.blocks) {
        if (block.type === 'tm_dynamic') {
          const expansion = this.dynamicBlockCache.getOrCompute(block, scope, (tracedScope) =>
            this.expandDynamicBlock(block, tracedScope, mode)
          )
          scope.limiter.chargeSize(expansion.blocks.length * 8)
          for (const generated of expansion.blocks) blocks.push(generated)
          error ??= expansion.error
        } else {
          this.chargeItem(0, block, scope)
          blocks.push(createBlock(block.type, block.labels, this.evaluateBody(block, scope, mode), block))
        }
      }
      return createBody(attributes, blocks, error)
    })
  }

  /** Returns the same object for bodies that came from the same cache entry. */
  convertBodyToSyntax({ attributes, blocks }: GeneratedBody, limiter: StepLimiter): Body {
    // `createBlock` copies the fields of a cached body, so the `attributes` array identifies that body.
    return getOrInsertComputed(this.syntaxBodies, attributes, () => ({
      attributes: attributes.map(({ source, start, name, expression }) => ({
        source,
        start,
        name,
        expression: convertToSyntax(expression, limiter)
      })),
      blocks: blocks.map((block) => {
        const { source, start, type, labels } = block
        limiter.chargeSteps(STEPS_PER_BLOCK)
        return { source, start, type, labels, ...this.convertBodyToSyntax(block, limiter) }
      })
    }))
  }

  /** Counts one generated attribute, block or file with `textLength` characters of its own against the limits. */
  chargeItem(textLength: number, position: SourcePosition, { limiter }: Scope): void {
    limiter.chargeSize(ITEM_SIZE + textLength)
    this.generatedSize += ITEM_SIZE + textLength
    if (this.generatedSize > LIMITS.generatedCode.max) {
      throw new LimitExceededError('This project', LIMITS.generatedCode, position)
    }
  }

  private evaluateAttribute(
    attribute: Attribute,
    outerScope: Scope,
    mode: EvaluationMode
  ): GeneratedAttribute {
    const { name, expression } = attribute
    return this.attributeCache.getOrCompute(attribute, outerScope, (scope) => {
      const errors = new ErrorCollector(scope.limiter)
      const result = errors.tryEvaluate(() => evaluatePartially(expression, scope))
      if (errors.error && mode === 'digest') throw errors.error
      const generated = createAttribute(name, result ?? reduceExpression(expression, scope), attribute)
      this.chargeItem(generated.text.length, attribute, scope)
      return result ? generated : { ...generated, error: errors.error }
    })
  }

  /** If `condition` or `for_each` fails, one block is generated, in which the iterator is unknown. */
  private expandDynamicBlock(block: Block, scope: Scope, mode: EvaluationMode): GeneratedBody {
    const errors = new ErrorCollector(scope.limiter)
    const type = errors.tryEvaluate(() => getSingleLabel(block))
    const isEnabled = errors.tryEvaluate(() => readBoolean(findAttribute(block, 'condition'), scope, true))
    if (type === undefined || isEnabled === false) return createBody([], [], errors.error)

    const forEach = findAttribute(block, 'for_each')
    const scopes = errors.tryEvaluate(() => {
      if (!forEach) return [scope]
      const iterator = getIteratorName(block, type)
      return withErrorLocation(forEach, () =>
        listElements(evaluateExpression(forEach.expression, scope))
      ).map(([key, value]) => withVariable(scope, iterator, createRecord({ key, value })))
    })
    const blocks = (scopes ?? [scope]).map((iterationScope) =>
      this.generateDynamicBlock(type, block, iterationScope, mode)
    )
    return createBody([], blocks, errors.error)
  }

  private generateDynamicBlock(
    type: string,
    block: Block,
    scope: Scope,
    mode: EvaluationMode
  ): GeneratedBlock {
    scope.limiter.chargeSteps(STEPS_PER_BLOCK)
    const errors = new ErrorCollector(scope.limiter)
    const labelsAttribute = findAttribute(block, 'labels')
    // Terraform analysis ignores a `module` or `resource` block without labels, so a failed label gets a stand-in.
    const labels = labelsAttribute
      ? (errors.tryEvaluate(() => readStringList(labelsAttribute, scope, 'allowed')) ??
        listUnknownLabels(labelsAttribute))
      : []
    const attributesAttribute = findAttribute(block, 'attributes')
    const attributes =
      (attributesAttribute &&
        errors.tryEvaluate(() => listDynamicAttributes(attributesAttribute, scope, errors))) ??
      []
    for (const attribute of attributes) this.chargeItem(attribute.text.length, block, scope)
    this.chargeItem(0, block, scope)

    const contentBlock = block.blocks.find((nested) => nested.type === 'content')
    const content = contentBlock ? this.evaluateBody(contentBlock, scope, mode) : createBody([], [])
    if (!contentBlock && !attributesAttribute) {
      errors.error ??= new ConfigError(
        'Invalid tm_dynamic block: expected a content block or attributes.',
        block
      )
    }
    const names = new Set(attributes.map(({ name }) => name))
    const duplicate = content.attributes.find(({ name }) => names.has(name))
    if (duplicate) {
      errors.error ??= new ConfigError(
        `Attribute ${quote(duplicate.name)} is set in both attributes and content of tm_dynamic. Remove one.`,
        duplicate
      )
    }
    const body = createBody(
      [...attributes, ...content.attributes],
      content.blocks,
      errors.error ?? content.error
    )
    return createBlock(type, labels, body, block)
  }
}

function listUnknownLabels({ expression }: Attribute): string[] {
  const items = expression.kind === 'tuple' ? expression.items : [expression]
  return items.map((item) => (item.kind === 'literal' ? String(item.value) : `unknown_${item.start}`))
}
