import type { RepositoryPath } from '../fs/paths.js'
import type { TreeEntry } from '../git/objects.js'

export interface ChangedFile {
  readonly path: RepositoryPath
  /** Relative to the base. An untracked file is `added`. */
  readonly status: 'added' | 'modified' | 'deleted'
  readonly isSubmodule: boolean
  /** The version at the base. Undefined if the file is added, or if there is no base. */
  readonly baseEntry?: TreeEntry | undefined
}

export interface BaseCommit {
  /** Undefined if every stack is selected, as on the first push. Every tracked file then counts as added. */
  readonly sha: string | undefined
  /** Completes the sentence "The base is": "the first parent of the pull request's merge". */
  readonly description: string
}

export interface ChangeSet {
  readonly base: BaseCommit
  /** The files that differ from any compared commit, sorted by path, each path once. */
  readonly files: readonly ChangedFile[]
}
