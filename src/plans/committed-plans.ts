// A pull request can commit a plan file. It must never replace a plan that a job failed to write.
import { realpathSync, statSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { memoize } from '../common/cache.js'
import { isSystemError } from '../common/errors.js'
import type { RunContext } from '../common/run-context.js'
import { normalizeUnicode } from '../common/text.js'
import { findTopLevel } from '../git/checkout.js'
import { SYMLINK_MODE } from '../git/objects.js'
import { GitRepository } from '../git/repository.js'
import { type FsPath, type RepositoryPath, fromFsPath, listAncestors } from '../fs/paths.js'
import { DocumentError } from '../tfjson/document-error.js'
import { type PlanFiles, createPlanContext } from './plan-files.js'

/** Returns undefined unless `path` is a regular file. The plan reader reports the cause. */
function resolveRegularFile(path: FsPath): FsPath | undefined {
  try {
    return statSync(path).isFile() ? realpathSync.native(path) : undefined
  } catch (error) {
    if (isSystemError(error)) return undefined
    throw error
  }
}

/** Returns those of `names` that git tracks unmodified, or that a tracked symlink redirects. */
export async function findCommittedPlans(
  files: PlanFiles,
  names: readonly string[],
  runContext: RunContext
): Promise<Set<string>> {
  const plans = names.flatMap((name) => {
    const realFile = resolveRegularFile(resolve(files.directory, name))
    return realFile ? { name, realFile } : []
  })
  const committedNames = new Set<string>()
  // Each plan has its own top level, because a stack can be in a submodule.
  for (const [topLevel, group] of Map.groupBy(plans, ({ realFile }) => findTopLevel(dirname(realFile)))) {
    if (topLevel === undefined) continue
    const repository = new GitRepository(topLevel, runContext)
    const index = new Map(
      (await repository.listIndex()).map((entry) => [normalizeUnicode(entry.path), entry])
    )
    const isTrackedSymlink = memoize((path: RepositoryPath) => index.get(path)?.mode === SYMLINK_MODE)
    const trackedPlans: { name: string; path: RepositoryPath; id: string }[] = []
    for (const { name, realFile } of group) {
      const linkPath = fromFsPath(topLevel, join(files.directory, name))
      const path = fromFsPath(topLevel, realFile)
      const entry = path && index.get(normalizeUnicode(path))
      if (linkPath && listAncestors(normalizeUnicode(linkPath)).some(isTrackedSymlink))
        committedNames.add(name)
      else if (path && entry) trackedPlans.push({ name, path, id: entry.id })
    }
    const ids = await repository.hashFiles(trackedPlans.map(({ path }) => path))
    for (const [position, { name, id }] of trackedPlans.entries())
      if (ids[position] === id) committedNames.add(name)
  }
  return committedNames
}

export const createCommittedPlanError = (name: string): DocumentError =>
  new DocumentError(
    createPlanContext(name),
    'is committed to git, so no plan job of this run wrote it',
    'Remove committed plan files from the repository, and keep plans in a plans-directory outside the checkout.'
  )
