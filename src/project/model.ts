import type { SourceLocation, SourcePosition } from '../common/errors.js'
import type { FileTree } from '../fs/file-tree.js'
import type { ProjectPath, RepositoryPath } from '../fs/paths.js'
import type { GitRepository } from '../git/repository.js'
import type { FileAccess, Scope } from '../hcl/eval/scope.js'
import type { FileRead } from '../hcl/eval/trace-cache.js'
import type { ComponentLoader } from './bundles/components-model.js'
import type { ConfigLoader, DirectoryConfig } from './config-loader.js'
import type { RunResources } from './resources.js'
import type { RootConfig } from './root-config.js'

export const RELATIONS = ['before', 'after', 'wants', 'wanted_by'] as const
export const LIST_FIELDS = ['tags', ...RELATIONS, 'watch'] as const

export type Relation = (typeof RELATIONS)[number]
export type ListField = (typeof LIST_FIELDS)[number]

/** The fields that a `stack` block or a bundle can set. */
export interface StackFields extends Readonly<Record<ListField, readonly string[]>> {
  readonly name: string
  readonly description: string
}

export const EMPTY_STACK_FIELDS: StackFields = {
  name: '',
  description: '',
  tags: [],
  before: [],
  after: [],
  wants: [],
  wanted_by: [],
  watch: []
}

export interface WatchedFile {
  readonly path: ProjectPath
  readonly exists: boolean
}

/** A directory without a `stack` block that the `discover` option lists as a stack. */
export interface DiscoveredStack {
  readonly path: ProjectPath
  readonly kind: 'terraform' | 'terragrunt'
  readonly declaredAt: SourceLocation | SourcePosition
}

/** Its fields are those of its `stack` block merged with those of its bundles. Lists are sorted. */
export interface Stack extends StackFields {
  readonly path: ProjectPath
  readonly id: string | null
  /** Its index in `Project.stacks`. */
  readonly index: number
  /** The nearest stack in an ancestor directory. */
  readonly parent: Stack | undefined
  /** The fields of the `stack` block, without defaults and in the written order. */
  readonly raw: StackFields
  /** One for each entry of `watch`. */
  readonly watchedFiles: readonly WatchedFile[]
  readonly bundles: readonly BundleContribution[]
  /** The files that functions such as `tm_file` read for its `stack` block and its bundle instances. */
  readonly reads: readonly FileRead[]
  /** False if a bundle declares it and `terramate generate` has not created it yet. */
  readonly existsOnDisk: boolean
  readonly discovered: DiscoveredStack['kind'] | undefined
  /** The `stack` block, the bundle instance, or the file by which it was discovered. */
  readonly declaredAt: SourceLocation | SourcePosition
}

export interface DefinitionMetadata {
  readonly class: string
  readonly name: string
  readonly version: string
  readonly description: string
}

export interface BundleInstance {
  readonly name: string
  readonly uuid: string | null
  readonly alias: string
  readonly source: string
  readonly environment: string | null
}

/** What one bundle instance, in one environment, declares for one stack. */
export interface BundleContribution {
  /** The path of the stack. */
  readonly path: ProjectPath
  /** The stack's `condition`. A stack that exists receives the metadata even if it is false. */
  readonly enabled: boolean
  readonly instance: BundleInstance
  readonly definition: DefinitionMetadata
  readonly metadata: StackFields
  readonly declaredAt: SourceLocation | SourcePosition
  /** The files of the instance, and the directories and imported files of its local definitions. */
  readonly origins: readonly ProjectPath[]
  /** The files that functions such as `tm_file` read for the instance. */
  readonly reads: readonly FileRead[]
}

export interface Component {
  readonly instance: { readonly name: string; readonly source: string; readonly resolved_source: string }
  readonly definition: DefinitionMetadata
  readonly bundle: { readonly class: string; readonly alias: string; readonly uuid: string | null } | null
}

export interface SharedOutput {
  readonly name: string
  readonly backend: string
}

export interface SharedInput extends SharedOutput {
  /** Undefined if no stack has the id, or if the id cannot be evaluated. */
  readonly from: Stack | undefined
}

export interface Sharing {
  readonly outputs: readonly SharedOutput[]
  readonly inputs: readonly SharedInput[]
}

/** The git checkout that contains a project. */
export interface RepositoryLayout {
  /** The tree whose root is git's top level. */
  readonly tree: FileTree
  /** The project root in `tree`. It is `/` unless the `root` option is set. */
  readonly prefix: RepositoryPath
  readonly git: GitRepository
}

export interface Project {
  readonly tree: FileTree
  readonly repository: RepositoryLayout | undefined
  readonly resources: RunResources
  readonly configLoader: ConfigLoader
  readonly rootConfig: RootConfig
  /** The directories that contain Terramate files, parents first. */
  readonly directories: readonly DirectoryConfig[]
  /** Every directory except dot directories, symlinks and those under a `.tmskip`, parents first. */
  readonly directoryPaths: readonly ProjectPath[]
  /** Sorted by path. */
  readonly stacks: readonly Stack[]
  /** Undefined if the project has no bundles and no components. */
  readonly componentLoader: ComponentLoader | undefined
  findStack(path: ProjectPath): Stack | undefined
  /** Returns `global`, `terramate` and the functions for `stack`. `tm_try` catches the failure of a global. */
  getScope(stack: Stack): Scope
  /**
   * Returns the scope for the generated code of `stack`, or for `context = root` if it is undefined. `tm_try` does
   * not catch the failure of a global, and `tm_uuid` and `tm_timestamp` return constants. `onRead` receives the
   * file reads of the expressions, and of every global that they read.
   */
  createGenerationScope(stack: Stack | undefined, onRead?: FileAccess['onRead']): Scope
  /** Returns undefined if `stack` has no `input` or `output` block. An evaluation error is a warning. */
  getSharing(stack: Stack): Sharing | undefined
  /** Lists the stacks that the inputs of `stack` come from. Throws if an id cannot be evaluated. */
  listProducers(stack: Stack): readonly Stack[]
  /** Returns the active components, sorted by name, of those of `stacks` that have any. */
  loadComponents(stacks: readonly Stack[]): Promise<ReadonlyMap<Stack, readonly Component[]>>
  /** Returns a project that also has `stacks`. All of its `Stack` objects are new. No file is read again. */
  addDiscoveredStacks(stacks: readonly DiscoveredStack[]): Project
  /** Loads the project again from `tree`, without warnings. */
  reload(tree: FileTree): Promise<Project>
}
