// The function calls that name a file, and the paths that they can name.
import { flatMapArray } from '../../common/arrays.js'
import type { Problem } from '../../common/errors.js'
import { UNKNOWN_SEGMENT } from '../../fs/path-spec.js'
import { type Body, type Expression, type ExpressionOf, listChildExpressions } from '../syntax/ast.js'
import { type LoopBinding, createBindingScopes, filterUsedBindings, getForEachBindings } from './bindings.js'
import { evaluateAbstract } from './evaluate.js'
import { FILE_DIGEST_FUNCTIONS } from './functions.js'
import { type AbstractScope, type AbstractValue, getStringCandidates, isAnalysisError } from './value.js'

export interface FileReference {
  /** The function's name, without `core::`. */
  readonly name: string
  readonly path: Expression | undefined
  /** The second argument of `fileset`. */
  readonly pattern: Expression | undefined
  readonly position: ExpressionOf<'call'>
  /** The enclosing loops that `path` and `pattern` use, outermost first. */
  readonly bindings: readonly LoopBinding[]
  /** All enclosing loops. */
  readonly enclosingBindings: readonly LoopBinding[]
  /** True inside `try`, `can`, a conditional or a `for`, where the call may fail or never run. */
  readonly isGuarded: boolean
}

export interface PathCandidate {
  /** May contain `UNKNOWN_SEGMENT`. */
  readonly text: string
  readonly pattern: string | undefined
  readonly unknownReason: Problem | undefined
}

/** Selects the functions whose calls are references. A `Set` of names has this type. */
export interface FunctionNames {
  has(name: string): boolean
}

/** Terraform's functions whose first argument is a path. */
export const FILE_FUNCTIONS: ReadonlySet<string> = new Set([
  ...FILE_DIGEST_FUNCTIONS,
  'file',
  'fileexists',
  'fileset',
  'templatefile'
])

/** The longest path that any supported system accepts. */
export const MAX_PATH_LENGTH = 32_767

class ReferenceFinder {
  readonly references: FileReference[] = []

  constructor(private readonly functionNames: FunctionNames) {}

  /** `outerBindings` are the loops around the block of `body`, and `bindings` include its own `for_each`. */
  visitBody(body: Body, outerBindings: readonly LoopBinding[], bindings: readonly LoopBinding[]): void {
    for (const { name, expression } of body.attributes)
      this.visitExpression(expression, name === 'for_each' ? outerBindings : bindings, false)
    for (const block of body.blocks) {
      const blockBindings = getForEachBindings(block)
      this.visitBody(block, bindings, blockBindings.length > 0 ? [...bindings, ...blockBindings] : bindings)
    }
  }

  visitExpression(node: Expression, enclosingBindings: readonly LoopBinding[], isGuarded: boolean): void {
    if (node.kind === 'literal' || node.kind === 'variable' || node.kind === 'number') return
    const name = node.kind === 'call' ? node.name.replace(/^core::/, '') : ''
    if (node.kind === 'call' && this.functionNames.has(name)) {
      const [path, secondArgument] = node.args
      const pattern = name.endsWith('fileset') ? secondArgument : undefined
      const bindings = filterUsedBindings(enclosingBindings, [path, pattern])
      this.references.push({ name, path, pattern, position: node, bindings, enclosingBindings, isGuarded })
    }
    const loop = node.kind === 'for' || node.kind === 'templateFor' ? node.loop : undefined
    const innerBindings = loop ? [...enclosingBindings, loop] : enclosingBindings
    const isGuard = name === 'try' || name === 'can' || node.kind === 'conditional' || node.kind === 'for'
    for (const child of listChildExpressions(node)) {
      const childBindings = child === loop?.collection ? enclosingBindings : innerBindings
      this.visitExpression(child, childBindings, isGuarded || isGuard)
    }
  }
}

/** Returns the calls of `functionNames` in `expression`. */
export function findExpressionReferences(
  expression: Expression,
  functionNames: FunctionNames
): FileReference[] {
  const finder = new ReferenceFinder(functionNames)
  finder.visitExpression(expression, [], false)
  return finder.references
}

/** Returns the calls of `functionNames` in `body`, at any depth. */
export function findFileReferences(body: Body, functionNames: FunctionNames): FileReference[] {
  const finder = new ReferenceFinder(functionNames)
  finder.visitBody(body, [], [])
  return finder.references
}

const listPathStrings = (value: AbstractValue): string[] =>
  getStringCandidates(value).filter(({ length }) => length <= MAX_PATH_LENGTH)

/** Returns the paths that `reference` can name in one iteration of its loops. */
export function listIterationCandidates(
  { path, pattern }: FileReference,
  scope: AbstractScope
): PathCandidate[] {
  const pathValue = path ? evaluateAbstract(path, scope) : { candidates: [''] }
  const patternValue = pattern && evaluateAbstract(pattern, scope)
  const patterns = patternValue ? listPathStrings(patternValue) : [undefined]
  const unknownReason = pathValue.unknownReason ?? patternValue?.unknownReason
  return flatMapArray(listPathStrings(pathValue), (text) =>
    patterns.map((pattern) => ({ text, pattern, unknownReason }))
  )
}

/** Returns every path that `reference` can name. If its loops exceed a limit, the path is unknown. */
export function listPathCandidates(reference: FileReference, scope: AbstractScope): PathCandidate[] {
  try {
    return scope.limiter.runExpression(() =>
      flatMapArray(createBindingScopes(reference.bindings, scope), (iterationScope) =>
        listIterationCandidates(reference, iterationScope)
      )
    )
  } catch (error) {
    if (!isAnalysisError(error)) throw error
    return [{ text: UNKNOWN_SEGMENT, pattern: undefined, unknownReason: error }]
  }
}
