// The input model: the paths that a stack depends on, independent of any diff.
import type { Problem, SourceLocation, SourcePosition } from '../common/errors.js'
import type { RunContext } from '../common/run-context.js'
import { ANY_PATH, type PathSpec } from '../fs/path-spec.js'
import type { RepositoryPath } from '../fs/paths.js'
import type { CodeGenerator } from '../generate/model.js'
import type { Project, Stack } from '../project/model.js'
import type { RepositoryView } from '../terraform/repository-view.js'

export const INPUT_TYPES = [
  'files',
  'watch',
  'module',
  'read',
  'terragrunt',
  'config',
  'bundle',
  'unknown'
] as const

export type InputType = (typeof INPUT_TYPES)[number]

export interface StackInput {
  readonly type: InputType
  readonly spec: PathSpec
  readonly declaredAt?: SourcePosition | SourceLocation | undefined
  /** The source string of a module call or a Terragrunt unit, as written. Only calls have one. */
  readonly source?: string | undefined
  /** The label of the `module` block, which distinguishes calls with the same `source`. */
  readonly label?: string | undefined
  /** The inputs that the code at `spec` adds, such as the calls and reads of a module. */
  readonly includes?: InputSet | undefined
  /** The directory of the Terragrunt unit, also for `includes`. Defaults to the stack directory. */
  readonly unit?: RepositoryPath | undefined
  /** Set on the input for a stack directory, which covers only the files that this stack owns. */
  readonly owner?: Stack | undefined
  /** Existing files that `spec` matches, which output lists as further inputs. Matching does not need them. */
  readonly listKnownFiles?: (() => readonly RepositoryPath[]) | undefined
  /** For the type `unknown`: a sentence that names the value that cannot be evaluated. */
  readonly unknownReason?: string | undefined
}

/** Sets are compared by identity and can form cycles. Stacks that share a module share its set. */
export interface InputSet {
  readonly inputs: readonly StackInput[]
  /** Sets whose inputs belong to this set too. */
  readonly subsets?: readonly InputSet[] | undefined
  /** Errors in code that could not be analyzed, so that `inputs` is incomplete. */
  readonly errors?: readonly Problem[] | undefined
}

export interface AnalysisContext {
  readonly project: Project
  readonly runContext: RunContext
  readonly repository: RepositoryView
  readonly generator: CodeGenerator
  /** Returns the result of `create`, which is called once for each context. Analyzers keep their caches here. */
  getShared<T>(create: (context: AnalysisContext) => T): T
}

export type InputAnalyzer = (stack: Stack, context: AnalysisContext) => InputSet

export const EMPTY_INPUT_SET: InputSet = { inputs: [] }

class LazyInputSet implements InputSet {
  private result: InputSet | undefined

  constructor(private readonly build: () => InputSet) {}

  get inputs(): InputSet['inputs'] {
    return this.getResult().inputs
  }

  get subsets(): InputSet['subsets'] {
    return this.getResult().subsets
  }

  get errors(): InputSet['errors'] {
    return this.getResult().errors
  }

  private getResult(): InputSet {
    this.result ??= this.build()
    return this.result
  }
}

/** Returns a set that calls `build` on first access, so that cycles and long chains need no recursion. */
export const createLazyInputSet = (build: () => InputSet): InputSet => new LazyInputSet(build)

export const createUnknownInput = (
  unknownReason: string,
  declaredAt?: StackInput['declaredAt']
): StackInput => ({
  type: 'unknown',
  spec: ANY_PATH,
  declaredAt,
  unknownReason
})
