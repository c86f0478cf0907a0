// The `changed-files` option: a list of paths in place of a git diff.
import { resolve } from 'node:path'
import { OptionError, quote } from '../../common/errors.js'
import { findNearMiss } from '../../common/nearest-name.js'
import { sortUnique } from '../../common/sort.js'
import { resolveInside } from '../../fs/path-spec.js'
import {
  type FsPath,
  type RepositoryPath,
  fromFsPath,
  getBaseName,
  getParentPath,
  joinPath,
  replaceBackslashes,
  resolvePath
} from '../../fs/paths.js'
import type { RepositoryFile } from '../../inputs/file-index.js'
import type { AnalysisContext } from '../../inputs/model.js'
import { listDiskFiles } from '../../inputs/stored-files.js'

/** Resolves a path relative to `workspace`. An absolute path outside the checkout starts at the project root. */
function resolveListedPath(
  rawPath: string,
  workspace: FsPath,
  { repository }: AnalysisContext
): RepositoryPath {
  const text = replaceBackslashes(rawPath)
  const path = fromFsPath(repository.tree.fsRoot, resolve(workspace, text))
  if (path !== undefined) return path
  const projectPath = text.startsWith('/') ? resolvePath('/', text) : undefined
  if (projectPath !== undefined) return repository.toRepositoryPath(projectPath)
  throw new OptionError(
    `Invalid changed-files entry ${quote(rawPath)}: expected a path in ${repository.tree.fsRoot}, relative to ${workspace}.`
  )
}

/** Warns about a path that does not exist, since it is either deleted or misspelled. */
function warnAboutMissingPath(
  rawPath: string,
  path: RepositoryPath,
  { repository, runContext }: AnalysisContext
): void {
  let missingPath = path
  while (resolveInside(repository.tree, getParentPath(missingPath))?.kind === 'missing') {
    missingPath = getParentPath(missingPath)
  }
  const directory = getParentPath(missingPath)
  const names = resolveInside(repository.tree, directory) ? [...repository.tree.list(directory).keys()] : []
  const name = findNearMiss(getBaseName(missingPath), names)
  const suggestion =
    name && repository.toProjectPath(joinPath(directory, name) + path.slice(missingPath.length))
  runContext.warn(
    `The changed-files entry ${quote(rawPath)} does not exist, and counts as a deleted file.${suggestion ? ` Did you mean ${quote(suggestion)}?` : ''}`
  )
}

/**
 * Returns the paths in `line`. Other actions separate paths by spaces or commas, but a name can contain those too.
 * So `line` is split only if it does not exist, and one of its words is a file or all of them exist.
 */
function splitPathList(line: string, workspace: FsPath, { repository: { tree } }: AnalysisContext): string[] {
  if (line === '[]') return []
  const words = line.split(/[\s,]+/).filter(Boolean)
  if (words[0] === line) return words
  const getKind = (text: string): string => {
    const path = fromFsPath(tree.fsRoot, resolve(workspace, replaceBackslashes(text)))
    return (path && resolveInside(tree, path)?.kind) ?? 'missing'
  }
  const kinds = new Set(words.map(getKind))
  return getKind(line) === 'missing' && (kinds.has('file') || !kinds.has('missing')) ? words : [line]
}

/** A long list of deleted files gets warnings for the first entries only. */
const MAX_WARNINGS = 5

/** Returns the files that `lines` name, sorted. A directory stands for all files below it. */
export function resolveListedFiles(
  lines: readonly string[],
  workspace: FsPath,
  context: AnalysisContext
): RepositoryFile[] {
  const { tree } = context.repository
  const paths: RepositoryPath[] = []
  let warningCount = 0
  for (const rawPath of lines.flatMap((line) => splitPathList(line, workspace, context))) {
    const path = resolveListedPath(rawPath, workspace, context)
    const resolved = resolveInside(tree, path)
    const kind = resolved?.links.length === 0 ? resolved.kind : 'symlink'
    if (kind === 'missing' && warningCount++ < MAX_WARNINGS) warnAboutMissingPath(rawPath, path, context)
    const descendants = resolved && kind === 'directory' ? listDiskFiles(tree, resolved.path) : []
    for (const file of descendants.length > 0 ? descendants : [{ path }]) paths.push(file.path)
  }
  return sortUnique(paths).map((path) => ({ path, isSubmodule: false }))
}
