// What code generation needs to know about components and bundles.
import type { Problem } from '../../common/errors.js'
import type { FileTree } from '../../fs/file-tree.js'
import type { ProjectPath } from '../../fs/paths.js'
import type { Scope } from '../../hcl/eval/scope.js'
import type { Block, Body } from '../../hcl/syntax/ast.js'
import type { DirectoryConfig } from '../config-loader.js'
import type { SourceAddress } from './addresses.js'

export interface ComponentCode {
  readonly address: SourceAddress
  readonly directory: DirectoryConfig
  /** The tree that contains `directory`: the project's, or that of a remote source. */
  readonly tree: FileTree
}

/** One `component` block, as it applies to one stack. */
export interface ComponentInstance {
  readonly name: string
  readonly declaredAt: Block
  /** The instance's attributes and inputs, and the `define` blocks of its definition. */
  readonly syntax: readonly Body[]
  /** The project's files and directories that hold its definition and schemas. */
  readonly origins: readonly ProjectPath[]
  /** Undefined if its condition is false, or if its definition is deferred or not available. */
  readonly code: ComponentCode | undefined
  /** True if its definition is remote and was not fetched because of `ComponentRequest.shouldFetch`. */
  readonly isDeferred: boolean
  /** Why its condition, environment, definition or schemas are not available. */
  readonly error: Problem | undefined
  /** Adds `component`, `bundle`, and the bundle functions of the component's environment to `stackScope`. */
  readonly extendScope: (stackScope: Scope) => Scope
}

export interface ComponentRequest {
  readonly stackPath: ProjectPath
  readonly createScope: () => Scope
  /** Decides by its name whether a component with a remote source is loaded. */
  readonly shouldFetch: (name: string) => boolean
}

/** What the bundle instances of one stack are evaluated from, apart from their own files. */
export interface BundleDependencies {
  /** The directories whose globals the instances see. */
  readonly directories: readonly ProjectPath[]
  /** True if an instance looks up another bundle. */
  readonly hasLookups: boolean
}

export interface ComponentLoader {
  /** Returns the components of each request, sorted by name. */
  loadInstances(requests: readonly ComponentRequest[]): Promise<ComponentInstance[][]>
  getBundleDependencies(stackPath: ProjectPath): BundleDependencies
  /** Adds `tm_bundle` and `tm_bundles`, for code that is not in a component and so has no environment. */
  addBundleFunctions(scope: Scope): Scope
}
