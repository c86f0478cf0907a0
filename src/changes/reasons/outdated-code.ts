// The warning about committed generated files that a change should have updated.
import { formatTruncatedList, quote } from '../../common/errors.js'
import { sortStrings } from '../../common/sort.js'
import { decodeText, normalizeUnicode } from '../../common/text.js'
import { resolveInside } from '../../fs/path-spec.js'
import type { ProjectPath, RepositoryPath } from '../../fs/paths.js'
import type { ConfigValue } from '../../generate/model.js'
import type { FileIndex } from '../../inputs/file-index.js'
import type { AnalysisContext } from '../../inputs/model.js'
import type { ConfigComparison, ValueDifference } from './config-values.js'

/** Returns the paths of the generated files whose value differs and whose content on disk cannot be that value. */
function listCandidatePaths(
  { stacks, rootDifferences }: ConfigComparison,
  context: AnalysisContext
): ProjectPath[] {
  const { project, generator } = context
  const paths: ProjectPath[] = []
  const existsOnDisk = (path: ProjectPath): boolean => resolveInside(project.tree, path)?.kind === 'file'
  // A change can also correct the configuration so that it matches a file that was outdated at the base.
  const isCurrent = ({ name: path, text }: ConfigValue): boolean =>
    text !== undefined && existsOnDisk(path) && decodeText(Buffer.from(text)) === project.tree.readText(path)
  const addPaths = (differences: Iterable<ValueDifference>): void => {
    for (const { value, isRemoved, error } of differences) {
      if (value.kind !== 'file' || error) continue
      if (isRemoved ? existsOnDisk(value.name) : !isCurrent(value)) paths.push(value.name)
    }
  }
  for (const [stack, { differences, isNew }] of stacks) {
    if (!stack.existsOnDisk) continue
    addPaths(differences.values())
    for (const { path, error } of isNew ? generator.listUncommittedFiles(stack) : []) {
      if (!error && !existsOnDisk(path)) paths.push(path)
    }
  }
  addPaths(rootDifferences.values())
  return paths
}

/** Warns about generated files that git does not ignore, whose value differs, and that are not in `changedFiles`. */
export async function warnAboutOutdatedCode(
  comparison: ConfigComparison,
  changedFiles: FileIndex,
  context: AnalysisContext
): Promise<void> {
  const { project, repository, runContext } = context
  const git = project.repository?.git
  const isUnchanged = (path: RepositoryPath): boolean =>
    changedFiles.matchSpec({ kind: 'file', path }).length === 0
  // Git rejects a path behind a symlink, and Terramate generates nothing there.
  const isDirect = (path: RepositoryPath): boolean => resolveInside(repository.tree, path)?.links.length === 0
  const candidatePaths = [...new Set(listCandidatePaths(comparison, context))]
    .map((path) => repository.toRepositoryPath(path))
    .filter((path) => isUnchanged(path) && isDirect(path))
  if (!git || candidatePaths.length === 0) return

  const trackedPaths = new Set(Array.from(git.getTrackedPaths(), normalizeUnicode))
  const ignoredPaths = await git.filterIgnored(
    candidatePaths.filter((path) => !trackedPaths.has(normalizeUnicode(path)))
  )
  const outdatedPaths = sortStrings(
    candidatePaths.filter((path) => !ignoredPaths.has(path)).map((path) => repository.toProjectPath(path))
  )
  const [file] = outdatedPaths
  if (file === undefined) return
  runContext.warn(
    `The configuration changes generated files that this change does not update: ${formatTruncatedList(outdatedPaths.map(quote))}. Run "terramate generate" and commit the result.`,
    { file }
  )
}
