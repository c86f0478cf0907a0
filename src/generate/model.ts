import type { Problem, SourceFile, SourcePosition } from '../common/errors.js'
import type { ProjectPath } from '../fs/paths.js'
import type { FileRead } from '../hcl/eval/trace-cache.js'
import type { Body } from '../hcl/syntax/ast.js'
import type { ResidualExpression } from '../hcl/values/value.js'
import type { Project, Stack } from '../project/model.js'

export type PathFilter = (path: ProjectPath) => boolean

/** A file that `terramate generate` would write. */
export interface GeneratedFile {
  /** It can be in a subdirectory of the stack. */
  readonly path: ProjectPath
  readonly declaredAt: SourcePosition
  /** The code of an HCL file. Its node positions are in the declaring Terramate file, not in `path`. */
  readonly body: Body | undefined
  /** The content of a `generate_file` block. */
  readonly text: string | undefined
  /** `body`, or else the text. It is the same object on every access. */
  readonly content: Body | SourceFile
  /** Set if evaluation failed. `body` then has the values that could be evaluated, and the source code of the rest. */
  readonly error: Problem | undefined
  /** See `ConfigValue.digest`. */
  readonly digest: string
}

/** The `command` or `commands` attribute of a script job, or a variable of `terramate.config.run.env`. */
export interface CommandInput {
  readonly kind: 'script' | 'environment'
  readonly name: string
  readonly declaredAt: SourcePosition
  /** A literal, except for subexpressions that depend on `env` or cannot be evaluated. */
  readonly expression: ResidualExpression
}

/** What the evaluated configuration of a stack is computed from. */
export interface ConfigSources {
  /** The Terramate files and imports of these directories, and of their ancestors, apply. */
  readonly directories: readonly ProjectPath[]
  /** Further files and directories: `.tmgen` files, bundle instances, and local definitions. */
  readonly paths: readonly ProjectPath[]
  /** The paths that file functions access. They need not exist. */
  readonly reads: readonly FileRead[]
  /** True if it uses the list of stacks or looks up bundles, so that any Terramate file can affect it. */
  readonly dependsOnProject: boolean
}

export type ConfigValueKind = 'file' | 'script' | 'environment' | 'input' | 'assert' | 'component'

/** One part of the evaluated configuration of a stack. An `assert` or a `component` is one only if it fails. */
export interface ConfigValue {
  readonly kind: ConfigValueKind
  /** The project-absolute path of a file, the labels of a script, or the name of a variable, input or component. */
  readonly name: string
  /**
   * Differs exactly when the value differs. It does not depend on the checkout path, the time or the environment.
   * With `error`, it differs when a Terramate file or a data file that the value depends on differs.
   */
  readonly digest: string
  /** The content of a `generate_file` block. */
  readonly text?: string | undefined
  readonly error: Problem | undefined
  readonly declaredAt: SourcePosition
}

/** The keys identify kind and name, and are sorted. */
export type ConfigValues = ReadonlyMap<string, ConfigValue>

/** Returns false if `syntax`, from the Terramate files of a stack or its ancestors, has one value in two projects. */
export type ComparisonFilter = (stackPath: ProjectPath, syntax: readonly Body[]) => boolean

/** Evaluates generated code, scripts and `run.env` in memory. Its methods throw only `FatalError`s. */
export interface CodeGenerator {
  /** The evaluated project. It includes the generated Terramate files that are not committed. */
  readonly project: Project
  /** See `GeneratorOptions.isCommitted`. */
  readonly isCommitted: (path: ProjectPath) => boolean
  listFiles(stack: Stack): readonly GeneratedFile[]
  /** As `listFiles`, without the files that are committed or whose paths `filter` rejects. */
  listUncommittedFiles(stack: Stack, filter?: PathFilter): readonly GeneratedFile[]
  /** Lists the files of `generate_file` blocks with `context = root`. */
  listRootFiles(): readonly GeneratedFile[]
  /** Lists the paths that file functions access for `listRootFiles`. */
  listRootFileReads(): readonly FileRead[]
  listCommandInputs(stack: Stack): readonly CommandInput[]
  getConfigSources(stack: Stack): ConfigSources
  /** With `filter`, omits values that must be equal in the other project of a comparison. Use it for both projects. */
  computeConfigValues(stacks: readonly Stack[], filter?: ComparisonFilter): Promise<Map<Stack, ConfigValues>>
}

export interface GeneratorOptions {
  /** The stacks that will be queried. The default is all stacks. */
  readonly stacks?: readonly Stack[] | undefined
  /** If true, a remote component is fetched even for a stack that has its code committed. */
  readonly fetchesAllComponents?: boolean
  /** The default is whether the file exists in the project's tree. */
  readonly isCommitted?: ((path: ProjectPath) => boolean) | undefined
}
