// Determines from the syntax which expressions of an included file have the same value for several units.
import { getOrInsertComputed } from '../common/cache.js'
import { type Attribute, type Body, type Expression, listChildExpressions } from '../hcl/syntax/ast.js'

/** What the value of an expression can depend on. Each level includes the lower ones. */
export const VARIANCE = {
  file: 0,
  parentDirectory: 1,
  /** The result of `read_terragrunt_config`. Whether that depends on the unit is known only from the file that is read. */
  readConfig: 2,
  unit: 3
} as const

/** The lowest variance of a call of these functions. */
const FUNCTION_VARIANCES = new Map<string, number>([
  ['find_in_parent_folders', VARIANCE.parentDirectory],
  ['read_terragrunt_config', VARIANCE.readConfig]
])

const UNIT_VARIABLES = new Set(['include', 'feature', 'values', 'local'])

/** These return the unit's directory, or resolve a relative argument from it. */
const UNIT_FUNCTIONS = new Set([
  'get_original_terragrunt_dir',
  'get_path_from_repo_root',
  'get_path_to_repo_root',
  'get_terragrunt_dir',
  'mark_glob_as_read',
  'path_relative_from_include',
  'path_relative_to_include',
  'read_tfvars_file'
])

/** Bounds the recursion through chains of locals. A deeper expression is treated as depending on the unit. */
const MAX_DEPTH = 400

const listLocals = ({ blocks }: Body): Attribute[] =>
  blocks.flatMap(({ type, attributes }) => (type === 'locals' ? attributes : []))

export class VarianceAnalyzer {
  private readonly localsByName: ReadonlyMap<string, readonly Attribute[]>
  private readonly variances = new Map<Expression, number>()

  constructor(body: Body) {
    this.localsByName = Map.groupBy(listLocals(body), ({ name }) => name)
  }

  /** Returns the highest `VARIANCE` of `expressions`. */
  getVariance(expressions: readonly Expression[], depth = 0): number {
    let variance: number = VARIANCE.file
    for (const expression of expressions) {
      if (variance === VARIANCE.unit) break
      variance = Math.max(variance, this.getExpressionVariance(expression, depth))
    }
    return variance
  }

  private getExpressionVariance(expression: Expression, depth: number): number {
    if (expression.kind === 'literal') return VARIANCE.file
    if (depth > MAX_DEPTH) return VARIANCE.unit
    return getOrInsertComputed(this.variances, expression, () => {
      // A local that refers to itself finds this provisional result.
      this.variances.set(expression, VARIANCE.unit)
      return this.computeVariance(expression, depth + 1)
    })
  }

  private computeVariance(expression: Expression, depth: number): number {
    if (expression.kind === 'variable')
      return UNIT_VARIABLES.has(expression.name) ? VARIANCE.unit : VARIANCE.file
    const children = listChildExpressions(expression)
    if (expression.kind === 'call' && UNIT_FUNCTIONS.has(expression.name)) return VARIANCE.unit
    if (expression.kind === 'call') {
      return Math.max(
        FUNCTION_VARIANCES.get(expression.name) ?? VARIANCE.file,
        this.getVariance(children, depth)
      )
    }
    if (
      expression.kind === 'traversal' &&
      expression.target.kind === 'variable' &&
      expression.target.name === 'local'
    ) {
      const [step] = expression.steps
      if (step?.kind !== 'member') return VARIANCE.unit
      const definitions = (this.localsByName.get(step.name) ?? []).map((local) => local.expression)
      return this.getVariance([...definitions, ...children.slice(1)], depth)
    }
    return this.getVariance(children, depth)
  }
}
