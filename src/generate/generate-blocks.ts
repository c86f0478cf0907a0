// `generate_hcl` and `generate_file` blocks, and `.tmgen` files.
import { ErrorCollector } from '../hcl/eval/error-collector.js'
import { getOrInsertComputed } from '../common/cache.js'
import {
  ConfigError,
  type Problem,
  type SourcePosition,
  isRecoverable,
  quote,
  withErrorLocation
} from '../common/errors.js'
import { sortStrings } from '../common/sort.js'
import type { FileTree } from '../fs/file-tree.js'
import { getBaseName, getParentPath, joinPath } from '../fs/paths.js'
import { type Scope, withFunction } from '../hcl/eval/scope.js'
import { evaluateExpression } from '../hcl/eval/evaluate.js'
import { type Block, type Body, findAttribute, isKeyword } from '../hcl/syntax/ast.js'
import { parseFile } from '../hcl/syntax/parse.js'
import { describeType } from '../hcl/values/value.js'
import { readBoolean } from '../project/bundles/attributes.js'
import { readString } from '../project/fields.js'
import { getRequiredAttribute } from '../project/schema.js'
import type { ContentEvaluator, GeneratedBody } from './content.js'
import type { Declaration, Evaluation, EvaluationMode } from './declaration.js'
import { HCL_EXPRESSION, createVendorFunction } from './functions.js'
import { withLets } from './lets.js'
import { matchesStackFilters } from './stack-filter.js'

const TMGEN_SUFFIX = '.tmgen'
const EMPTY_BODY: Body = { attributes: [], blocks: [] }

export interface FileEvaluation extends Evaluation {
  /** Undefined for `generate_file`, and for a file that failed in the mode `digest`. */
  readonly body: GeneratedBody | undefined
}

export interface GenerateBlock extends Block {
  /** Set for a `.tmgen` file that cannot be parsed. */
  readonly error?: Problem
}

/** Where a generate block applies, and what it can use there. */
export interface GenerateTarget {
  /** The stack's directory, or the root for `context = root`. */
  readonly directory: string
  /** True if the block belongs to an ancestor of `directory`. */
  readonly isInherited: boolean
  /** The prefix of `generate_hcl` labels. */
  readonly labelPrefix: string
  /** Replaces the block's own position, which for a remote component is not in the project. */
  readonly declaredAt?: SourcePosition | undefined
  /** The code that `extendScope` evaluates. */
  readonly syntax: readonly Body[]
  readonly extendScope: (stackScope: Scope) => Scope
  readonly content: ContentEvaluator
  readonly getVendorDirectory: () => string
}

export const isGenerateBlock = ({ type }: Block): boolean =>
  type === 'generate_hcl' || type === 'generate_file'

export function hasRootContext(block: Block): boolean {
  return block.type === 'generate_file' && isKeyword(findAttribute(block, 'context')?.expression, 'root')
}

export const listTmgenPaths = (tree: FileTree, directory: string): string[] =>
  sortStrings(
    tree
      .list(directory)
      .entries()
      .filter(([name, kind]) => name.endsWith(TMGEN_SUFFIX) && !name.startsWith('.') && kind !== 'directory')
      .map(([name]) => joinPath(directory, name))
  )

/** Parses the `.tmgen` file at `path` as the `generate_hcl` block that it stands for. */
export function loadTmgenFile(tree: FileTree, path: string): GenerateBlock {
  const labels = [getBaseName(path).slice(0, -TMGEN_SUFFIX.length)]
  let source = { path, text: '' }
  const createBlock = (body: Body): Block => {
    const content = { ...body, source, start: 0, type: 'content', labels: [] }
    return { source, start: 0, type: 'generate_hcl', labels, attributes: [], blocks: [content] }
  }
  try {
    source = { path, text: withErrorLocation({ file: path }, () => tree.readText(path)) }
    return createBlock(parseFile(source))
  } catch (error) {
    if (!isRecoverable(error)) throw error
    return { ...createBlock(EMPTY_BODY), error }
  }
}

/** Throws if the `assert` block fails, unless it is only a warning. */
export function checkAssertion(block: Block, scope: Scope): void {
  if (readBoolean(findAttribute(block, 'warning'), scope, false)) return
  if (readBoolean(getRequiredAttribute(block, 'assertion'), scope, true)) return
  throw new ConfigError(
    `Assertion failed: ${quote(readString(getRequiredAttribute(block, 'message'), scope))}.`,
    block
  )
}

function evaluateFileContent(block: Block, scope: Scope): string {
  const attribute = getRequiredAttribute(block, 'content')
  const value = evaluateExpression(attribute.expression, scope)
  if (typeof value === 'string') return value
  throw new ConfigError(`Invalid content: expected a string, but found ${describeType(value)}.`, attribute)
}

/** Returns the normalized form of a label or a sharing `filename`, or undefined if it leaves its directory. */
export function normalizeOutputPath(rawPath: string): string | undefined {
  const segments = rawPath.split('/').filter((segment) => segment !== '' && segment !== '.')
  return segments.length === 0 || segments.includes('..') || rawPath.includes('\0')
    ? undefined
    : segments.join('/')
}

/** A placeholder for the path of a file whose label is invalid. */
export const createInvalidFileName = ({ labels }: Block): string =>
  encodeURIComponent(`"${labels.join(' ')}"`)

const outputPaths = new WeakMap<Block, string | undefined>()

function findOutputPath(block: Block): string | undefined {
  const [label = ''] = block.labels
  const isValid = block.labels.length === 1 && label.startsWith('/') === hasRootContext(block)
  return isValid ? normalizeOutputPath(label) : undefined
}

export class GenerateDeclaration implements Declaration<FileEvaluation> {
  readonly kind = 'file'
  readonly name: string
  readonly declaredAt: SourcePosition
  private readonly isLabelValid: boolean

  constructor(
    private readonly block: GenerateBlock,
    private readonly target: GenerateTarget
  ) {
    const outputPath = getOrInsertComputed(outputPaths, block, findOutputPath)
    const prefix = block.type === 'generate_hcl' ? target.labelPrefix : ''
    this.name = joinPath(target.directory, prefix + (outputPath ?? createInvalidFileName(block)))
    this.declaredAt = target.declaredAt ?? block
    this.isLabelValid = outputPath !== undefined
  }

  get syntax(): readonly Body[] {
    return [this.block, ...this.target.syntax]
  }

  get isPlainText(): boolean {
    return this.block.type === 'generate_file'
  }

  get isExternal(): boolean {
    return (
      this.target.syntax.length > 0 ||
      this.block.source.path.endsWith(TMGEN_SUFFIX) ||
      hasRootContext(this.block)
    )
  }

  createScope(stackScope: Scope): Scope {
    const { extendScope, getVendorDirectory } = this.target
    const vendor = createVendorFunction(getParentPath(this.name), getVendorDirectory)
    return withLets(withFunction(extendScope(stackScope), 'tm_vendor', vendor), this.block)
  }

  /** A filter or a condition that cannot be evaluated counts as true. */
  evaluate(scope: Scope, mode: EvaluationMode): FileEvaluation | undefined {
    const { block, target } = this
    const errors = new ErrorCollector(scope.limiter)
    const isFalse = (test: () => boolean): boolean => errors.tryEvaluate(test) === false
    if (isFalse(() => matchesStackFilters(block, target.directory, scope))) return undefined
    if (isFalse(() => readBoolean(findAttribute(block, 'condition'), scope, true))) return undefined
    if (target.isInherited && isFalse(() => readBoolean(findAttribute(block, 'inherit'), scope, true)))
      return undefined

    errors.error ??= block.error
    if (!this.isLabelValid) {
      const expected = hasRootContext(block) ? 'a project-absolute path' : 'a path relative to the stack'
      errors.error ??= new ConfigError(
        `Invalid ${block.type} label ${quote(block.labels.join(' '))}: expected ${expected}, without "..".`,
        block
      )
    }
    for (const nested of block.blocks) {
      if (nested.type === 'assert') errors.tryEvaluate(() => checkAssertion(nested, scope))
    }
    if (block.type === 'generate_file') {
      const text = errors.tryEvaluate(() => evaluateFileContent(block, scope)) ?? ''
      target.content.chargeItem(text.length, block, scope)
      return { text, plainText: errors.error ? undefined : text, body: undefined, error: errors.error }
    }

    const contentBlock = block.blocks.find(({ type }) => type === 'content')
    if (!contentBlock)
      errors.error ??= new ConfigError('Invalid generate_hcl block: expected a content block.', block)
    const contentScope = withFunction(scope, 'tm_hcl_expression', HCL_EXPRESSION)
    const evaluateContent = (): GeneratedBody =>
      target.content.evaluateBody(contentBlock ?? EMPTY_BODY, contentScope, mode)
    const body = errors.tryEvaluate(() =>
      withErrorLocation(block, () => scope.limiter.runExpression(evaluateContent))
    )
    return { text: body?.text ?? '', body, error: errors.error ?? body?.error }
  }
}
