import { type RunContext, suppressWarnings } from '../common/run-context.js'
import { FileTree } from '../fs/file-tree.js'
import { ROOT, fromFsPath } from '../fs/paths.js'
import { ReadAheadStore } from '../fs/read-ahead.js'
import { GitRepository } from '../git/repository.js'
import type { SharedSettings } from '../options/shared.js'
import { type ProjectLoader, type ProjectSource, openProject } from '../project/load.js'
import type { Project } from '../project/model.js'
import type { ProjectLocation } from './project-location.js'

export interface DiscoveringLoader extends ProjectLoader, Pick<SharedSettings, 'discover'> {
  /** Adds the discovered stacks to the project of another commit, as `load` does for the working tree. */
  readonly prepareProject: ((project: Project) => Promise<Project>) | undefined
}

async function openProjectSource(
  { root, topLevel }: ProjectLocation,
  runContext: RunContext
): Promise<ProjectSource> {
  if (topLevel === undefined)
    return { tree: new FileTree(new ReadAheadStore(root), root), repository: undefined }
  const git = new GitRepository(topLevel, runContext)
  const tree = new FileTree(await git.openWorkingTree(), topLevel)
  const prefix = fromFsPath(topLevel, root) ?? ROOT
  return { tree: tree.createSubtree(prefix), repository: { tree, prefix, git } }
}

/** Creates the run's one `GitRepository`, and reads the root configuration. */
export async function openProjectAt(
  location: ProjectLocation,
  runContext: RunContext,
  { target, discover }: Pick<SharedSettings, 'discover'> & Pick<ProjectSource, 'target'>
): Promise<DiscoveringLoader> {
  const loader = openProject({ ...(await openProjectSource(location, runContext)), target }, runContext)
  if (discover.length === 0) return { ...loader, discover, prepareProject: undefined }
  const { discoverStacks } = await import('../discovery/index.js')
  return {
    ...loader,
    discover,
    load: async () => discoverStacks(await loader.load(), discover, runContext),
    prepareProject: (project) => discoverStacks(project, discover, suppressWarnings(runContext))
  }
}
