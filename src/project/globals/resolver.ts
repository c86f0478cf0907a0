import { flatMapArray } from '../../common/arrays.js'
import { checkAndMarkSeen, getOrInsertComputed, memoize } from '../../common/cache.js'
import { type ProjectPath, ROOT, getParentPath, listAncestors } from '../../fs/paths.js'
import type { StepLimiter } from '../../hcl/eval/step-limiter.js'
import type { Block } from '../../hcl/syntax/ast.js'
import type { ConfigLoader, DirectoryConfig } from '../config-loader.js'
import { checkBlock } from '../schema.js'
import {
  GLOBALS_SCHEMA,
  type GlobalsFragment,
  checkGlobalsLabels,
  groupFragmentsByName,
  isGlobalsBlock,
  listDefinitions,
  mergeFragments
} from './definitions.js'
import { type GlobalTree, buildGlobalTree } from './tree.js'

const STEPS_PER_FILE_LOOKUP = 1 / 32

function checkConflicts(blocks: readonly Block[]): void {
  // A single block cannot conflict with another, so its labels are not checked until a global is read.
  if (blocks.length < 2) return
  blocks.forEach(checkGlobalsLabels)
  mergeFragments(blocks)
}

/** Returns true in the usual case of an override: each tree has one definition, and both are of the same key. */
const overridesOnlyDefinition = (local: GlobalTree, inherited: GlobalTree): boolean =>
  local.definitions.length === 1 &&
  inherited.definitions.length === 1 &&
  local.definitions[0]?.id === inherited.definitions[0]?.id

/**
 * Finds the definitions of a global for a directory. Definitions are indexed per file and merged on demand, so
 * that memory does not grow with the number of directories that import a file.
 */
export class GlobalResolver {
  private readonly getFileIndex = memoize((file: ProjectPath) =>
    groupFragmentsByName(this.configLoader.loadFile(file))
  )
  /** The trees of directories that have been asked for as a parent. Leaf directories are not cached. */
  private readonly parentTrees = new Map<ProjectPath, Map<string, GlobalTree | undefined>>()
  /** The trees of globals that a single file defines. */
  private readonly fileTrees = new Map<readonly GlobalsFragment[], GlobalTree>()
  private readonly checkedImportLists = new Set<string>()

  constructor(
    private readonly configLoader: ConfigLoader,
    private readonly limiter: StepLimiter
  ) {}

  /** Rejects the `globals` blocks that Terramate rejects even if no expression reads them. */
  checkDirectory({ path, files, blocks }: DirectoryConfig): void {
    const globalsBlocks = blocks.filter(isGlobalsBlock)
    if (globalsBlocks.length === 0) return
    for (const block of globalsBlocks) if (block.blocks.length > 0) checkBlock(block, GLOBALS_SCHEMA)
    if (globalsBlocks.length === 1) return
    // Only files of one directory can conflict, so imported and local blocks are checked separately.
    const isLocal = (file: ProjectPath): boolean => getParentPath(file) === path
    checkConflicts(globalsBlocks.filter(({ source }) => isLocal(source.path)))
    if (checkAndMarkSeen(this.checkedImportLists, files.filter((file) => !isLocal(file)).join('\0'))) return
    checkConflicts(globalsBlocks.filter(({ source }) => !isLocal(source.path)))
  }

  /** Lists the top-level globals that `directory` and its ancestors define or unset. */
  listNames(directory: ProjectPath): Set<string> {
    const files = listAncestors(directory)
      .reverse()
      .flatMap((ancestor) => this.configLoader.loadDirectory(ancestor).files)
    const names = new Set(files.values().flatMap((file) => this.getFileIndex(file).keys()))
    this.limiter.chargeSteps(names.size)
    return names
  }

  findTree(directory: ProjectPath, name: string): GlobalTree | undefined {
    const inheritedTree = directory === ROOT ? undefined : this.findParentTree(getParentPath(directory), name)
    const fragmentLists = this.listFragmentsPerFile(directory, name)
    const [firstFragments] = fragmentLists
    if (!firstFragments) return inheritedTree
    const localTree =
      fragmentLists.length === 1
        ? getOrInsertComputed(this.fileTrees, firstFragments, () => this.buildLocalTree(name, firstFragments))
        : this.buildLocalTree(
            name,
            flatMapArray(fragmentLists, (fragments) => fragments)
          )
    if (!inheritedTree || overridesOnlyDefinition(localTree, inheritedTree)) return localTree
    this.limiter.chargeSteps(inheritedTree.definitions.length + localTree.definitions.length)
    return buildGlobalTree(name, [...inheritedTree.definitions, ...localTree.definitions])
  }

  private findParentTree(directory: ProjectPath, name: string): GlobalTree | undefined {
    const trees = getOrInsertComputed(
      this.parentTrees,
      directory,
      () => new Map<string, GlobalTree | undefined>()
    )
    return getOrInsertComputed(trees, name, () => this.findTree(directory, name))
  }

  private listFragmentsPerFile(directory: ProjectPath, name: string): (readonly GlobalsFragment[])[] {
    const { files } = this.configLoader.loadDirectory(directory)
    this.limiter.chargeSteps(1 + files.length * STEPS_PER_FILE_LOOKUP)
    const fragmentLists: (readonly GlobalsFragment[])[] = []
    for (const file of files) {
      const fragments = this.getFileIndex(file).get(name)
      if (fragments) fragmentLists.push(fragments)
    }
    return fragmentLists
  }

  private buildLocalTree(name: string, fragments: readonly GlobalsFragment[]): GlobalTree {
    const definitions = listDefinitions(fragments)
    this.limiter.chargeSteps(definitions.length)
    return buildGlobalTree(name, definitions)
  }
}
