import { EMPTY_ARRAY } from '../common/arrays.js'
import { getOrInsertComputed } from '../common/cache.js'
import { normalizeUnicode } from '../common/text.js'
import { ROOT, type RepositoryPath, getParentPath, isWithin } from '../fs/paths.js'
import type { Stack } from '../project/model.js'
import type { AnalysisContext } from './model.js'

export const TRIGGERS_DIRECTORY = '/.tmtriggers'

/** Maps paths to the stacks that own them. The owner of a file is the nearest stack above it. */
export class StackOwnership {
  /** In NFC. */
  readonly triggersDirectory: RepositoryPath
  private readonly stacksByDirectory: Map<RepositoryPath, readonly Stack[]>
  private readonly ownersByDirectory = new Map<RepositoryPath, readonly Stack[]>()

  constructor({ project, repository }: AnalysisContext) {
    this.triggersDirectory = normalizeUnicode(repository.toRepositoryPath(TRIGGERS_DIRECTORY))
    this.stacksByDirectory = Map.groupBy(project.stacks, ({ path }) =>
      normalizeUnicode(repository.toRepositoryPath(path))
    )
  }

  /** Returns more than one stack only if their paths differ in Unicode normalization alone. */
  listStacksAt(directory: RepositoryPath): readonly Stack[] {
    return this.stacksByDirectory.get(normalizeUnicode(directory)) ?? EMPTY_ARRAY
  }

  /** Returns the owners of the file at `normalizedPath`, which is in NFC. Trigger files have no owner. */
  listOwners(normalizedPath: RepositoryPath): readonly Stack[] {
    if (isWithin(normalizedPath, this.triggersDirectory)) return EMPTY_ARRAY
    return getOrInsertComputed(this.ownersByDirectory, getParentPath(normalizedPath), (parent) => {
      let directory = parent
      while (directory !== ROOT && !this.stacksByDirectory.has(directory))
        directory = getParentPath(directory)
      return this.stacksByDirectory.get(directory) ?? EMPTY_ARRAY
    })
  }
}

export const createStackOwnership = (context: AnalysisContext): StackOwnership => new StackOwnership(context)
