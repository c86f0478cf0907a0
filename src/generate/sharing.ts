// The `input` and `output` blocks of a stack, and the file that Terramate generates for each sharing backend.
import { ErrorCollector } from '../hcl/eval/error-collector.js'
import { ConfigError, quote } from '../common/errors.js'
import { joinPath } from '../fs/paths.js'
import type { Scope } from '../hcl/eval/scope.js'
import { type Block, type Body, createLiteral, findAttribute } from '../hcl/syntax/ast.js'
import { joinFormatted } from '../hcl/values/format.js'
import { readBoolean } from '../project/bundles/attributes.js'
import { readString } from '../project/fields.js'
import { getRequiredAttribute } from '../project/schema.js'
import type { RuntimeEvaluator } from './commands.js'
import { type GeneratedBlock, createAttribute, createBlock, createBody } from './content.js'
import type { Declaration } from './declaration.js'
import { type FileEvaluation, createInvalidFileName, normalizeOutputPath } from './generate-blocks.js'

/** The attributes of an `input` block that decide the value that the stack receives. */
const INPUT_ATTRIBUTES = ['backend', 'from_stack_id', 'value', 'mock']

const selectAttributes = (block: Block, names: readonly string[]): Body => ({
  attributes: names.map((name) => findAttribute(block, name)).filter((attribute) => attribute !== undefined),
  blocks: []
})

export function createInputDeclaration(block: Block, evaluator: RuntimeEvaluator): Declaration {
  const body = selectAttributes(block, INPUT_ATTRIBUTES)
  return {
    kind: 'input',
    name: block.labels.join(' '),
    declaredAt: block,
    syntax: [body],
    createScope: (stackScope) => stackScope,
    evaluate(scope) {
      const results = body.attributes.map((attribute) => evaluator.evaluateAttribute(attribute, scope))
      const text = joinFormatted(results, ({ attribute, text }) => `${attribute.name} = ${text}`, '\n')
      return { text, error: results.find(({ error }) => error)?.error }
    }
  }
}

/** An input becomes a `variable` block. The `value` of an output is copied without evaluation. */
function generateSharingBlock(block: Block, scope: Scope, errors: ErrorCollector): GeneratedBlock {
  const { source, start } = block
  const attributes = [
    block.type === 'input'
      ? createAttribute('type', { kind: 'variable', source, start, name: 'any' }, block)
      : createAttribute('value', getRequiredAttribute(block, 'value').expression, block)
  ]
  const sensitive = findAttribute(block, 'sensitive')
  const isSensitive = sensitive && errors.tryEvaluate(() => readBoolean(sensitive, scope, false))
  if (isSensitive !== undefined)
    attributes.push(createAttribute('sensitive', createLiteral(isSensitive, block), block))
  return createBlock(
    block.type === 'input' ? 'variable' : 'output',
    block.labels,
    createBody(attributes, []),
    block
  )
}

/**
 * Declares the file of the `sharing_backend` block `backend`.
 *
 * @param blocks The `input` and `output` blocks of the stack at `stackPath`.
 * @param constantScope The scope of the backend's `filename`, which cannot use variables.
 */
export function createSharingFileDeclaration(
  backend: Block,
  blocks: readonly Block[],
  stackPath: string,
  constantScope: Scope
): Declaration<FileEvaluation> {
  const pathErrors = new ErrorCollector(constantScope.limiter)
  const path = pathErrors.tryEvaluate(() => {
    const attribute = getRequiredAttribute(backend, 'filename')
    const filename = readString(attribute, constantScope)
    const normalized = normalizeOutputPath(filename)
    if (normalized !== undefined) return normalized
    throw new ConfigError(
      `Invalid filename ${quote(filename)}: expected a path relative to the stack.`,
      attribute
    )
  })
  return {
    kind: 'file',
    name: joinPath(stackPath, path ?? createInvalidFileName(backend)),
    declaredAt: backend,
    syntax: blocks.map((block) => selectAttributes(block, ['backend', 'sensitive'])),
    createScope: (stackScope) => stackScope,
    evaluate(scope) {
      const errors = new ErrorCollector(scope.limiter)
      const usesBackend = (block: Block): boolean => {
        const name = errors.tryEvaluate(() => readString(getRequiredAttribute(block, 'backend'), scope))
        return name === undefined || name === backend.labels[0]
      }
      const generated = ['input', 'output']
        .flatMap((type) => blocks.filter((block) => block.type === type && usesBackend(block)))
        .map((block) => generateSharingBlock(block, scope, errors))
      if (generated.length === 0) return undefined
      const body = createBody([], generated)
      return { body, text: body.text, error: pathErrors.error ?? errors.error }
    }
  }
}
