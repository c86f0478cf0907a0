import type { Problem, SourceFile, SourcePosition } from '../common/errors.js'
import type { PathSpec } from '../fs/path-spec.js'
import type { RepositoryPath } from '../fs/paths.js'
import type { AbstractValue } from '../hcl/abstract/value.js'
import type { Body } from '../hcl/syntax/ast.js'

/** A generated file that is not on disk. It replaces a file of the same name. */
export interface VirtualFile {
  /** Relative to the module directory, such as `main.tf`. */
  readonly name: string
  readonly content: Body | SourceFile
}

/** The `backend` and `config` of a Terragrunt `remote_state` block. */
export interface BackendSetting {
  readonly type: AbstractValue
  readonly config: AbstractValue
}

/** One invocation of Terraform: a stack, or a Terragrunt unit. */
export interface RootModule {
  /** Terraform's working directory. It does not have to exist. */
  readonly directory: RepositoryPath
  /** The directory of the stack or unit. If it is not `directory`, its files are copied over those of `directory`. */
  readonly ownerDirectory: RepositoryPath
  readonly virtualFiles?: readonly VirtualFile[] | undefined
  /** Returns the values that Terragrunt's `inputs` give to the variable `name`. */
  getVariableValues?(name: string): readonly AbstractValue[]
  /** Returns the names of the Terragrunt `inputs` whose values can contain a path. */
  listPathVariables?(): readonly string[]
  /** Returns the words of the commands that run Terraform, and `TF_VAR_name=value` for the environment. */
  getCommandWords?(): readonly string[]
  getBackend?(): BackendSetting | undefined
}

/** A path that the code at `position` reads. */
export interface FileInput {
  readonly spec: PathSpec
  readonly position: SourcePosition
  /** Set if `spec` has the kind `any`. */
  readonly unknownReason?: Problem | undefined
}
