import type { Problem } from '../common/errors.js'
import type { RepositoryPath } from '../fs/paths.js'
import type { FileReference } from '../hcl/abstract/file-references.js'
import type { AbstractScope, AbstractThunk, AbstractValue } from '../hcl/abstract/value.js'
import type { Block, Body, Expression } from '../hcl/syntax/ast.js'
import type { TerragruntFiles } from './files.js'

/** Terragrunt code together with the scope that it is evaluated in. */
export interface ScopedBody<Code extends Body = Body> {
  readonly body: Code
  readonly evaluator: Evaluator
}

export type ScopedBlock = ScopedBody<Block>

export interface Evaluator {
  readonly scope: AbstractScope
  evaluate(expression: Expression): AbstractValue
}

/** One of the bodies that Terragrunt merges into a configuration. */
export interface ConfigLayer extends ScopedBody {
  /** How later layers are merged into this one. An `autoinclude` layer is always the last. */
  readonly kind: 'shallow' | 'deep' | 'autoinclude'
}

/** A call of a function that names a path. */
export interface PathReference extends FileReference {
  /** The expressions that determine which paths the call names. */
  readonly operands: readonly Expression[]
}

export interface Include {
  readonly block: Block
  /** The paths that the block can name, whether or not they exist. */
  readonly paths: readonly RepositoryPath[]
  readonly configs: readonly TerragruntConfig[]
  /** Set unless the block names exactly one existing file. */
  readonly unknownReason: Problem | undefined
}

/** What a `unit` or `stack` block adds to the directory that it generates. */
export interface GeneratedSettings {
  readonly getValues: AbstractThunk | undefined
  readonly autoinclude: ScopedBody | undefined
}

/** One Terragrunt file as one unit sees it. Its expressions are evaluated on demand. */
export interface TerragruntConfig extends Evaluator {
  readonly files: TerragruntFiles
  readonly file: RepositoryPath
  readonly body: Body
  /** The value of `get_terragrunt_dir()`. In an included file, it is the directory of the including file. */
  readonly directory: RepositoryPath
  /** The value of `get_original_terragrunt_dir()`: the directory of the unit whose evaluation reads this file. */
  readonly originalDirectory: RepositoryPath
  readonly includer: TerragruntConfig | undefined
  /** True for a stack file and for the files that it includes. */
  readonly isStackFile: boolean
  readonly generatedSettings: GeneratedSettings | undefined
  /** Returns the object by which another file sees this one. */
  expose(): AbstractValue
  listReferences(): readonly PathReference[]
  listIncludes(): readonly Include[]
  /** The path of the optional autoinclude file beside `file`, if Terragrunt looks for one. */
  getAutoincludePath(): RepositoryPath | undefined
  loadAutoinclude(): TerragruntConfig | undefined
  /** Returns the merged bodies in increasing order of precedence. */
  listLayers(): readonly ConfigLayer[]
  /** Loads `file` as `read_terragrunt_config` does, like a unit in the file's own directory. */
  openConfig(file: RepositoryPath): TerragruntConfig
  /**
   * Returns the result of `compute`, which may depend only on `expressions`. The result is reused for every unit
   * that includes this file and for which these expressions have the same values. `key` identifies the computation.
   */
  shareResult<Result>(key: object, expressions: readonly Expression[], compute: () => Result): Result
}
