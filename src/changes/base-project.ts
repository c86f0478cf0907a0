// Loads the project of a compared commit.
import { type Problem, formatLocation, formatTruncatedList, isRecoverable } from '../common/errors.js'
import { type RunContext, suppressWarnings } from '../common/run-context.js'
import { type DirectoryEntries, type FileStore, FileTree } from '../fs/file-tree.js'
import { ROOT, type RepositoryPath, getBaseName, joinPath, resolvePath } from '../fs/paths.js'
import { parseFile } from '../hcl/syntax/parse.js'
import { isTerramateFile } from '../project/config-loader.js'
import { type ProjectLoader, openProject } from '../project/load.js'
import type { Project, RepositoryLayout } from '../project/model.js'
import type { ChangedFile } from './model.js'

/** Each attempt loads the whole project. */
const MAX_LOAD_ATTEMPTS = 7

export interface BaseProjectSource {
  /** The loader of the working tree. A base project has the same options. */
  readonly loader: ProjectLoader
  readonly layout: RepositoryLayout
  readonly prepareProject: ((project: Project) => Promise<Project>) | undefined
  readonly runContext: RunContext
}

interface CommitFiles {
  readonly sha: string
  readonly files: readonly ChangedFile[]
  readonly store: FileStore
}

/** The files of a commit, of which `repairedPaths` are replaced by their state in the working tree. */
class RepairedFileStore implements FileStore {
  readonly repairedPaths = new Set<RepositoryPath>()

  constructor(
    private readonly store: FileStore,
    private readonly workingTree: FileTree
  ) {}

  list(directory: string): DirectoryEntries {
    const entries = this.store.list(directory)
    if (this.repairedPaths.size === 0) return entries
    const isDeleted = (path: string): boolean =>
      this.repairedPaths.has(path) && this.workingTree.resolve(path).kind !== 'file'
    return new Map(entries.entries().filter(([name]) => !isDeleted(joinPath(directory, name))))
  }

  read(file: string, maxBytes: number): Uint8Array {
    return this.repairedPaths.has(file) ? this.workingTree.readBytes(file) : this.store.read(file, maxBytes)
  }

  readLink(link: string): string {
    return this.store.readLink(link)
  }
}

export const formatLoadError = ({ where, message }: Problem): string =>
  where ? `${formatLocation(where)}: ${message}` : message

function hasSyntaxError(tree: FileTree, path: RepositoryPath): boolean {
  try {
    parseFile({ path, text: tree.readText(path) })
    return false
  } catch (error) {
    if (!isRecoverable(error)) throw error
    return true
  }
}

/** Returns the file that caused `error`, if it has changed since, and every changed file with a syntax error. */
function listRepairableFiles(
  error: Problem,
  tree: FileTree,
  prefix: RepositoryPath,
  files: readonly ChangedFile[]
): RepositoryPath[] {
  const errorFile = error.location?.file
  const errorPath = errorFile?.startsWith(ROOT) ? resolvePath(prefix, errorFile.slice(1)) : undefined
  const basePaths = files.filter(({ status }) => status !== 'added').map(({ path }) => path)
  if (errorPath === undefined || !basePaths.includes(errorPath)) return []
  const isInvalid = (path: RepositoryPath): boolean =>
    isTerramateFile(getBaseName(path)) && hasSyntaxError(tree, path)
  return basePaths.filter((path) => path === errorPath || isInvalid(path))
}

/**
 * Returns the project of `commit`, or the error that prevents loading it. A change that repairs an invalid base
 * must be able to pass, so an invalid file that has since been edited or deleted is taken from the working tree.
 */
export async function loadBaseProject(
  { loader, layout, prepareProject, runContext }: BaseProjectSource,
  commit: CommitFiles
): Promise<{ result: Project | Problem; repairedPaths: ReadonlySet<RepositoryPath> }> {
  const { prefix } = layout
  const store = new RepairedFileStore(commit.store, layout.tree)
  const repairedErrors: string[] = []
  for (let attempt = 1; ; attempt++) {
    const tree = new FileTree(store, layout.tree.fsRoot)
    try {
      const source = { ...loader, tree: tree.createSubtree(prefix), repository: { ...layout, tree } }
      const declaredProject = await openProject(source, suppressWarnings(runContext)).load()
      const project = (await prepareProject?.(declaredProject)) ?? declaredProject
      if (repairedErrors.length > 0) {
        runContext.warn(
          `The configuration at ${commit.sha} is invalid, so the invalid files were read from the working tree instead. A stack that only an invalid file declared is not in "deleted". ${formatTruncatedList(repairedErrors)}`
        )
      }
      return { result: project, repairedPaths: store.repairedPaths }
    } catch (error) {
      if (!isRecoverable(error)) throw error
      const remainingFiles = commit.files.filter(({ path }) => !store.repairedPaths.has(path))
      const paths =
        attempt < MAX_LOAD_ATTEMPTS ? listRepairableFiles(error, tree, prefix, remainingFiles) : []
      if (paths.length === 0) return { result: error, repairedPaths: store.repairedPaths }
      for (const path of paths) store.repairedPaths.add(path)
      repairedErrors.push(formatLoadError(error))
    }
  }
}
