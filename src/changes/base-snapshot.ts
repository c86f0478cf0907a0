import { once } from '../common/cache.js'
import type { Problem } from '../common/errors.js'
import { FileTree } from '../fs/file-tree.js'
import { type RepositoryPath, getBaseName } from '../fs/paths.js'
import type { CommitHistory } from '../git/commit-history.js'
import type { TreeEntry } from '../git/objects.js'
import { isTerramateFile, isYamlInstance } from '../project/config-loader.js'
import type { Project } from '../project/model.js'
import { type BaseProjectSource, loadBaseProject } from './base-project.js'
import type { ChangedFile } from './model.js'

/** A commit that the checkout is compared with. Each part is read on first use. */
export interface BaseSnapshot {
  readonly sha: string
  /** The files that differ between this commit and the working tree, sorted by path. */
  readonly files: readonly ChangedFile[]
  listEntries(): Promise<readonly TreeEntry[]>
  /** Returns the commit's files, from git's top level. */
  openTree(): Promise<FileTree>
  /** Returns the commit's project, or the error that prevents loading it. */
  loadProject(): Promise<Project | Problem>
  /** Returns the invalid files that `loadProject` takes from the working tree instead. */
  listRepairedPaths(): Promise<ReadonlySet<RepositoryPath>>
}

export interface SnapshotSource extends BaseProjectSource {
  readonly history: CommitHistory
}

/** The files that loading a project reads. They are read in one batch, while other work continues. */
function isLoaderInput({ path }: TreeEntry): boolean {
  const name = getBaseName(path)
  return isTerramateFile(name) || isYamlInstance(name) || /\.hcl(?:\.json)?$/.test(name)
}

export function createBaseSnapshot(
  source: SnapshotSource,
  sha: string,
  files: readonly ChangedFile[]
): BaseSnapshot {
  const { history, layout } = source
  const openStore = once(() => history.openCommit(sha, layout.tree, isLoaderInput))
  const loadProject = once(async () => loadBaseProject(source, { sha, files, store: await openStore() }))
  return {
    sha,
    files,
    listEntries: () => history.repository.listTree(sha),
    openTree: once(async () => new FileTree(await openStore(), layout.tree.fsRoot)),
    loadProject: async () => (await loadProject()).result,
    listRepairedPaths: async () => (await loadProject()).repairedPaths
  }
}
