// Git's data model.
import type { RepositoryPath } from '../fs/paths.js'

export const SUBMODULE_MODE = '160000'
export const SYMLINK_MODE = '120000'
/** The mode of the side of a diff that lacks the path. */
export const ABSENT_MODE = '000000'

export const isObjectId = (text: string): boolean => /^([\da-f]{40}|[\da-f]{64})$/i.test(text)

/** Returns true for the id that git and GitHub write where there is no commit. */
export const isNullId = (text: string): boolean => /^0{40,}$/.test(text)

export const isRegularMode = (mode: string): boolean => mode.startsWith('100')

export interface GitObject {
  readonly id: string
  readonly content: Buffer
}

export interface Commit {
  readonly sha: string
  /** Includes the parents that a shallow clone lacks. */
  readonly parents: readonly string[]
  /** The committer date, in seconds since the epoch. */
  readonly committedAt: number
}

/** A file, a symlink or a submodule. */
export interface TreeEntry {
  readonly path: RepositoryPath
  readonly mode: string
  readonly id: string
}

export interface IndexEntry extends TreeEntry {
  /** True if a sparse checkout omits the file. */
  readonly isSkipped: boolean
}

export interface DiffEntry {
  readonly path: RepositoryPath
  readonly oldMode: string
  readonly newMode: string
  readonly oldId: string
  /** The null id for a file that differs on disk. */
  readonly newId: string
}

export type StatusEntry =
  | { readonly kind: 'untracked'; readonly path: RepositoryPath; readonly isRepository: boolean }
  | {
      readonly kind: 'unmerged'
      readonly path: RepositoryPath
      readonly headMode: string
      readonly workingMode: string
    }
  | {
      readonly kind: 'changed'
      readonly path: RepositoryPath
      /** Git's two status letters: the index against HEAD, and the working tree against the index. */
      readonly states: string
      readonly headMode: string
      readonly indexMode: string
      readonly workingMode: string
      readonly headId: string
      readonly indexId: string
    }
