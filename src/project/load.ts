import { type RunContext, suppressWarnings } from '../common/run-context.js'
import { sortStrings } from '../common/sort.js'
import type { FileTree } from '../fs/file-tree.js'
import { ROOT } from '../fs/paths.js'
import type { Bundles } from './bundles/index.js'
import { ConfigLoader, type DirectoryConfig, type DiscoveryResult } from './config-loader.js'
import type { DiscoveredStack, Project, RepositoryLayout } from './model.js'
import { type RunResources, createRunResources } from './resources.js'
import { type RootConfig, checkNestedSettings, readRootConfig } from './root-config.js'
import { ScopeFactory } from './scopes.js'
import { SharingReader } from './sharing.js'
import { type StackBlock, isStackType, readStackBlock } from './stack-block.js'
import { assembleStacks } from './stacks.js'

export interface ProjectSource {
  readonly tree: FileTree
  readonly repository: RepositoryLayout | undefined
  /** The value of `terramate.target`. */
  readonly target?: string | undefined
  /** Omitted for the first project of a run, and passed on to every further one. */
  readonly resources?: RunResources
}

/** A project of which only the root configuration is read, so that slow requests can start while the rest loads. */
export interface ProjectLoader extends ProjectSource {
  readonly resources: RunResources
  readonly rootConfig: RootConfig
  load(): Promise<Project>
}

const hasBundleBlocks = ({ blocks }: DirectoryConfig): boolean =>
  blocks.some(({ type }) => type === 'bundle' || type === 'component')

const usesBundles = ({ yamlFiles, directories }: DiscoveryResult): boolean =>
  yamlFiles.length > 0 || directories.some(hasBundleBlocks)

export function openProject(source: ProjectSource, runContext: RunContext): ProjectLoader {
  const { tree, repository, target, resources = createRunResources(runContext) } = source
  const configLoader = new ConfigLoader(
    tree,
    (file) => resources.parser.parseProjectFile(file, isStackType),
    runContext.warn
  )
  let stackBlocks: readonly StackBlock[] = []
  const listStackPaths = (): string[] => sortStrings(stackBlocks.map(({ path }) => path))
  const scopes = new ScopeFactory(configLoader, resources.limiter, target, listStackPaths)
  const rootConfig = readRootConfig(
    configLoader.loadDirectory(ROOT),
    scopes.createFunctionScope(ROOT),
    runContext.warn
  )

  function createProject(
    discovery: DiscoveryResult,
    bundles: Bundles | undefined,
    discoveredStacks: readonly DiscoveredStack[]
  ): Project {
    const contributions = bundles?.contributions ?? []
    const stacksByPath = assembleStacks(configLoader, {
      blocks: stackBlocks,
      contributions,
      discoveredStacks
    })
    const stacks = [...stacksByPath.values()]
    const sharing = new SharingReader(configLoader, scopes, stacks, runContext.warn)
    return {
      tree,
      repository,
      resources,
      configLoader,
      rootConfig,
      directories: discovery.directories,
      directoryPaths: discovery.directoryPaths,
      stacks,
      componentLoader: bundles?.componentLoader,
      findStack: (path) => stacksByPath.get(path),
      getScope: (stack) => scopes.getStackScope(stack),
      createGenerationScope: (stack, onRead) => scopes.createGenerationScope(stack, onRead),
      getSharing: (stack) => sharing.getSharing(stack),
      listProducers: (stack) => sharing.listProducers(stack),
      loadComponents: async (selectedStacks) => (await bundles?.loadComponents(selectedStacks)) ?? new Map(),
      addDiscoveredStacks: (additions) =>
        createProject(discovery, bundles, [...discoveredStacks, ...additions]),
      async reload(newTree) {
        const project = await openProject(
          { ...source, resources, tree: newTree },
          suppressWarnings(runContext)
        ).load()
        return discoveredStacks.length > 0 ? project.addDiscoveredStacks(discoveredStacks) : project
      }
    }
  }

  async function loadProject(): Promise<Project> {
    const discovery = await configLoader.discoverDirectories()
    stackBlocks = discovery.directories
      .map((directory) => {
        checkNestedSettings(directory, runContext.warn)
        scopes.globalResolver.checkDirectory(directory)
        return readStackBlock(directory, scopes)
      })
      .filter((block) => block !== undefined)
    if (!usesBundles(discovery)) return createProject(discovery, undefined, [])
    const { loadBundles } = await import('./bundles/index.js')
    return createProject(
      discovery,
      await loadBundles({ configLoader, discovery, scopes, resources, runContext }),
      []
    )
  }

  return { ...source, resources, rootConfig, load: loadProject }
}
