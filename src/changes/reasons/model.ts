import type { SourceLocation, SourcePosition } from '../../common/errors.js'
import type { ProjectPath, RepositoryPath } from '../../fs/paths.js'
import type { FileList } from '../../inputs/file-index.js'
import { INPUT_TYPES } from '../../inputs/model.js'
import type { Stack } from '../../project/model.js'

/** The reasons of a stack are sorted in this order. */
export const REASON_TYPES = ['trigger', ...INPUT_TYPES, 'dependency', 'wanted'] as const

export type ReasonType = (typeof REASON_TYPES)[number]

/** An element of `status.change_reasons`. */
export interface ChangeReason {
  readonly message: string
  readonly type: ReasonType
  /** The first element of `files`, or null. */
  readonly file: string | null
  /** The first 20 changed files of the reason, sorted and project-absolute. */
  readonly files: readonly string[]
  readonly file_count: number
}

/** The changed stacks, each with at least one reason. */
export type ChangeReasons = ReadonlyMap<Stack, readonly ChangeReason[]>

/** A part of the evaluated configuration that differs between a base commit and HEAD. */
export interface ConfigDifference {
  readonly kind: 'file' | 'script' | 'environment' | 'input' | 'assert' | 'component'
  readonly name: string
  /** True if the part cannot be evaluated, and a file that it depends on changed. */
  readonly isUnknown: boolean
}

/** The module calls from a stack to a changed module, as a linked list that starts at the last call. */
export interface CallChain {
  readonly source: string
  readonly caller: CallChain | undefined
}

/** The data from which `formatChangeReason` builds the type and the message of a reason. */
export type CauseDetails =
  | { readonly kind: 'trigger' }
  | { readonly kind: 'own-files' }
  /** A submodule or a symlink at or above the stack directory. */
  | { readonly kind: 'container'; readonly path: RepositoryPath }
  | { readonly kind: 'removed-skip-file'; readonly path: RepositoryPath }
  | { readonly kind: 'symlink'; readonly link: RepositoryPath; readonly target: RepositoryPath }
  | { readonly kind: 'watch'; readonly path: RepositoryPath }
  | { readonly kind: 'module'; readonly calls: CallChain }
  | { readonly kind: 'read'; readonly reader: ProjectPath }
  | { readonly kind: 'unit-source'; readonly unit: RepositoryPath; readonly calls: CallChain }
  | { readonly kind: 'unit-path'; readonly unit: RepositoryPath; readonly path: RepositoryPath }
  | { readonly kind: 'config-values'; readonly differences: readonly ConfigDifference[] }
  /** A `config` input changed, and there are no base values to compare with. */
  | { readonly kind: 'config-files' }
  | { readonly kind: 'removed-bundle'; readonly instanceName: string }
  | { readonly kind: 'bundle-definition' }
  | { readonly kind: 'new-bundle' }
  | { readonly kind: 'unknown'; readonly reason: string; readonly where: SourceLocation | SourcePosition }
  | { readonly kind: 'deleted-producer'; readonly producer: ProjectPath }

/** One cause of the change of a stack. */
export interface ChangeCause {
  readonly details: CauseDetails
  /** The changed files of the cause, including `excludedFiles`. Stacks share this list. */
  readonly files: FileList
  /** The elements of `files` that do not count for this stack. */
  readonly excludedFiles?: FileList | undefined
}

/** The changed stacks, each with at least one cause. */
export type CauseMap = Map<Stack, ChangeCause[]>

/** The changed files that give an unchanged stack no reason, although a user may expect one. */
export interface DismissedChanges {
  /** The `ignore-change` trigger that hides the stack. */
  readonly triggerFile: ProjectPath | undefined
  /** Changed `config` inputs after which the stack has the same values. */
  readonly configFiles: readonly ProjectPath[]
  /** The changed files of the whole project that `ignore-paths` matches. */
  readonly ignoredFiles: readonly ProjectPath[]
}
