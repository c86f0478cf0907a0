// Recognizes stacks that moved. Each detector sees only the stacks that the earlier ones did not recognize.
import { getOrInsertComputed, memoize, once } from '../../common/cache.js'
import type { FileTree } from '../../fs/file-tree.js'
import {
  ROOT,
  type RepositoryPath,
  getBaseName,
  getParentPath,
  getRelativePath,
  joinPath,
  listAncestors,
  resolvePath,
  toProjectPath,
  toRepositoryPath
} from '../../fs/paths.js'
import type { Stack } from '../../project/model.js'
import { STACK_FILE } from '../../terragrunt/file-names.js'
import type { BaseSnapshot } from '../base-snapshot.js'
import { AddedCodeIndex } from './added-code.js'
import { findBackendUsers } from './backends.js'
import { type OwnCode, readOwnCode } from './code-text.js'
import { listFileNames, listOwnSubdirectories } from './directories.js'
import { findIdenticalTrees } from './identical-trees.js'
import type { RemovalContext } from './model.js'
import { indexStackIds } from './stack-ids.js'
import { findUnitSourceName } from './unit-sources.js'

/** For each moved stack, the directories that it moved to. There are several after a split. */
type Moves = Map<Stack, readonly RepositoryPath[]>

type Destinations = RepositoryPath | readonly RepositoryPath[] | undefined

export class MoveDetector {
  readonly moves: Moves = new Map()

  private readonly readOwnCode = memoize((directory: RepositoryPath): OwnCode =>
    readOwnCode(this.baseTree, directory, this.listGeneratedPaths(directory))
  )

  private readonly hasOwnResources = memoize(
    (newDirectory: RepositoryPath): boolean =>
      readOwnCode(this.context.layout.tree, newDirectory).blocks.length > 0
  )

  /** The submodules that were added or updated. */
  private readonly getChangedSubmodules = once(() => {
    const submodules = this.context.snapshot.files.filter(
      ({ isSubmodule, status }) => isSubmodule && status !== 'deleted'
    )
    return new Set(submodules.map(({ path }) => path))
  })

  private readonly getAddedCode = once((): AddedCodeIndex => {
    const { project, layout, snapshot } = this.context
    // Git reports no file inside a submodule, and no untracked file if those are disabled.
    const stackFiles = project.stacks
      .map((stack) => this.getDirectory(stack))
      .filter((directory) => this.isNewStack(directory) || this.findChangedSubmodule(directory) !== undefined)
      .flatMap((directory) => listFileNames(layout.tree, directory).map((name) => joinPath(directory, name)))
    const paths = [...new Set([...snapshot.files.map(({ path }) => path), ...stackFiles])]
    // `baseTree` takes a submodule's files from the working tree, so all of them must count as added.
    const basePaths = paths.filter((path) => this.findChangedSubmodule(path) === undefined)
    return new AddedCodeIndex(this.baseTree, basePaths, layout.tree, paths)
  })

  /** The stacks that the base does not have, by the name of their directory. */
  private readonly getNewStacksByName = once(() => {
    const directories = this.context.project.stacks.map((stack) => this.getDirectory(stack))
    return Map.groupBy(
      directories.filter((directory) => this.isNewStack(directory)),
      getBaseName
    )
  })

  constructor(
    private readonly context: RemovalContext,
    /** The files of `context.snapshot`. */
    private readonly baseTree: FileTree
  ) {}

  detectById(stacks: readonly Stack[]): void {
    const { project, layout, snapshot } = this.context
    if (stacks.every(({ id }) => id === null)) return
    const paths = snapshot.files.filter(({ status }) => status !== 'deleted').map(({ path }) => path)
    const directoriesById = indexStackIds(layout.tree, paths)
    for (const stack of project.stacks)
      if (stack.id !== null) directoriesById.set(stack.id.toLowerCase(), this.getDirectory(stack))
    this.addMoves(stacks, ({ id }) => (id === null ? undefined : directoriesById.get(id.toLowerCase())))
  }

  /** `stacks` have no code left in their directories. */
  async detectByContent(stacks: readonly Stack[]): Promise<void> {
    const { changeSet, layout, snapshot } = this.context
    // A submodule that is not checked out looks empty, whatever has moved into it.
    this.addMoves(stacks, (stack) => this.findChangedSubmodule(this.getDirectory(stack)))
    const origins = new Set(this.excludeMoved(stacks).map((stack) => this.getDirectory(stack)))
    const identicalTrees = await findIdenticalTrees(changeSet.baseContext, layout.tree, snapshot, origins)
    this.addMoves(stacks, (stack) => identicalTrees.get(this.getDirectory(stack)))
    this.addMoves(stacks, (stack) => this.findCodeDestinations(stack, this.getAddedCode))
    const backendUsers = await findBackendUsers(this.context, this.excludeMoved(stacks))
    this.addMoves(stacks, (stack) => backendUsers.get(stack))
    this.addMoves(stacks, (stack) => this.findSettingsDestination(stack))
    this.addMoves(stacks, (stack) => this.findGeneratingStackFile(stack))
    this.detectByRenamedAncestor(stacks)
  }

  /**
   * Finds the stacks whose id or code is elsewhere in `laterSnapshot`, a commit after the base. Later edits can make a
   * move unrecognizable in the working tree. `isLive` rejects a destination that was itself deleted.
   */
  async detectInCommit(
    stacks: readonly Stack[],
    laterSnapshot: BaseSnapshot,
    isLive: (directory: RepositoryPath) => boolean
  ): Promise<void> {
    if (this.excludeMoved(stacks).length === 0) return
    const tree = await laterSnapshot.openTree()
    const paths = [
      ...new Set([...this.context.snapshot.files, ...laterSnapshot.files].map(({ path }) => path))
    ]
    const directoriesById = indexStackIds(tree, paths)
    const getAddedCode = once(() => new AddedCodeIndex(this.baseTree, paths, tree, paths))
    this.addMoves(stacks, (stack) => {
      const directory = stack.id === null ? undefined : directoriesById.get(stack.id.toLowerCase())
      return (directory === undefined ? this.findCodeDestinations(stack, getAddedCode) : [directory]).filter(
        isLive
      )
    })
  }

  /** Returns the directories that gained a resource of `stack`, although most of its code is deleted. */
  findPartialDestinations(stack: Stack): RepositoryPath[] {
    const { blocks } = this.readOwnCode(this.getDirectory(stack))
    const resourceBlocks = blocks.filter(([header]) => header?.startsWith('resource"'))
    if (resourceBlocks.length === 0) return []
    return [
      ...new Set(
        this.getAddedCode()
          .findMovedBlocks(resourceBlocks)
          .map(({ directory }) => directory)
      )
    ]
  }

  excludeMoved(stacks: readonly Stack[]): Stack[] {
    return stacks.filter((stack) => !this.moves.has(stack))
  }

  private addMoves(stacks: readonly Stack[], findDestinations: (stack: Stack) => Destinations): void {
    for (const stack of this.excludeMoved(stacks)) {
      const origin = this.getDirectory(stack)
      const destinations = [findDestinations(stack) ?? []].flat()
      // A submodule at the stack's own path is a destination, because the files are now in another repository.
      const isMove = destinations.some((path) => path !== origin || this.getChangedSubmodules().has(path))
      if (isMove) this.moves.set(stack, destinations)
    }
  }

  private getDirectory({ path }: Stack): RepositoryPath {
    return toRepositoryPath(path, this.context.layout.prefix)
  }

  /** A file of `generate_file` has no header. One that its own stack declares is not shared, and is omitted. */
  private listGeneratedPaths(directory: RepositoryPath): RepositoryPath[] {
    const { baseProject, baseAnalysis, layout } = this.context
    const stack = baseProject.findStack(toProjectPath(directory, layout.prefix))
    if (!stack) return []
    return baseAnalysis.generator
      .listFiles(stack)
      .filter(({ declaredAt }) => getParentPath(declaredAt.source.path) !== stack.path)
      .map(({ path }) => toRepositoryPath(path, layout.prefix))
  }

  private isNewStack(directory: RepositoryPath): boolean {
    const { project, baseProject, layout } = this.context
    const path = toProjectPath(directory, layout.prefix)
    return project.findStack(path) !== undefined && !baseProject.findStack(path)
  }

  private findChangedSubmodule(directory: RepositoryPath): RepositoryPath | undefined {
    const submodules = this.getChangedSubmodules()
    return submodules.size > 0 ? listAncestors(directory).find((path) => submodules.has(path)) : undefined
  }

  /** A stack without resources in its own directory can have them in subdirectories, such as Terragrunt units. */
  private findCodeDestinations(stack: Stack, getAddedCode: () => AddedCodeIndex): RepositoryPath[] {
    const { baseProject, layout } = this.context
    const paths =
      this.readOwnCode(this.getDirectory(stack)).blocks.length > 0
        ? [stack.path]
        : listOwnSubdirectories(baseProject, stack)
    return paths.flatMap((path) => {
      const origin = toRepositoryPath(path, layout.prefix)
      const { blocks } = this.readOwnCode(origin)
      if (blocks.length === 0) return []
      return getAddedCode().findDestinations(blocks, (candidate) =>
        this.hasOtherUnitSource(origin, candidate)
      )
    })
  }

  /** Returns true if `origin` at the base and `candidate` in the working tree are units with different known sources. */
  private hasOtherUnitSource(origin: RepositoryPath, candidate: RepositoryPath): boolean {
    const baseName = findUnitSourceName(origin, this.context.baseAnalysis)
    return (
      baseName !== undefined &&
      (findUnitSourceName(candidate, this.context.analysis) ?? baseName) !== baseName
    )
  }

  /**
   * For a stack whose resources are all generated or included. Its destination is a new stack with all of its
   * settings. Without an id, the same directory name and half of the settings are enough.
   */
  private findSettingsDestination(stack: Stack): RepositoryPath | undefined {
    const directory = this.getDirectory(stack)
    const code = this.readOwnCode(directory)
    if (code.blocks.length > 0 || this.getNewStacksByName().size === 0) return undefined
    // A move keeps the id. Equal names do not outweigh that, because the stacks of all environments have them.
    const settings = stack.id === null ? [...code.names, ...code.settings] : code.settings
    const addedCode = this.getAddedCode()
    const destination = addedCode.findDirectory(settings, settings.length, (candidate) =>
      this.isNewStack(candidate)
    )
    if (destination !== undefined || stack.id !== null) return destination
    return this.getNewStacksByName()
      .get(getBaseName(directory))
      ?.find(
        (candidate) =>
          addedCode.countAddedLines(settings, candidate) * 2 >= settings.length &&
          !this.hasOwnResources(candidate)
      )
  }

  /** Terragrunt recreates a unit that a `terragrunt.stack.hcl` above it declares, usually with the same state. */
  private findGeneratingStackFile(stack: Stack): RepositoryPath | undefined {
    const { tree } = this.context.layout
    const directory = this.getDirectory(stack)
    return listAncestors(getParentPath(directory)).find((ancestor) => {
      if (tree.list(ancestor).get(STACK_FILE) !== 'file') return false
      const text = tree.readText(joinPath(ancestor, STACK_FILE))
      return text
        .matchAll(/^[ \t]*path\s*=\s*"([^"\n]+)"/gm)
        .some(([, path = '']) => resolvePath(ancestor, path) === directory)
    })
  }

  /** If `eu/app` moved to `europe/app`, then `eu` and `eu/db` moved to the new stacks `europe` and `europe/db`. */
  private detectByRenamedAncestor(stacks: readonly Stack[]): void {
    const renames = new Map<RepositoryPath, Set<RepositoryPath>>()
    for (const [stack, destinations] of this.moves) {
      for (let destination of destinations) {
        for (let origin = this.getDirectory(stack); ; origin = getParentPath(origin)) {
          getOrInsertComputed(renames, origin, () => new Set()).add(destination)
          if (origin === ROOT || getBaseName(origin) !== getBaseName(destination)) break
          destination = getParentPath(destination)
        }
      }
    }
    this.addMoves(stacks, (stack) => {
      const directory = this.getDirectory(stack)
      return listAncestors(directory)
        .flatMap((ancestor) =>
          [...(renames.get(ancestor) ?? [])].flatMap(
            (renamed) => resolvePath(renamed, getRelativePath(ancestor, directory)) ?? []
          )
        )
        .find((candidate) => this.isNewStack(candidate))
    })
  }
}
