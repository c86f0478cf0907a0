// Loads modules from the repository, together with their generated files.
import { getOrInsertComputed, memoize } from '../common/cache.js'
import type { SourceFile } from '../common/errors.js'
import { sortByKey } from '../common/sort.js'
import { listInside, resolveInside } from '../fs/path-spec.js'
import { type RepositoryPath, getBaseName, joinPath } from '../fs/paths.js'
import { MemoryBudget } from '../project/memory-budget.js'
import type { RootModule, VirtualFile } from './model.js'
import { ModuleFile, TERRAFORM_FILE_PATTERN, type TextFilter } from './module-file.js'
import { ParsedModule } from './parsed-module.js'
import type { RepositoryView } from './repository-view.js'

/** What the Terramate project adds to the files on disk. */
export interface StackLayout {
  /** Returns the generated files below `directory` that are not on disk, if `isSelected` accepts their relative path. */
  listGeneratedFiles(
    directory: RepositoryPath,
    isSelected?: (name: string) => boolean
  ): readonly VirtualFile[]
  /** Returns the directories of the child stacks of the stack at `directory`. */
  listChildStacks(directory: RepositoryPath): readonly RepositoryPath[]
}

const MAX_CACHED_TEXT_LENGTH = 4_000_000

const isModuleFileName = (name: string): boolean => TERRAFORM_FILE_PATTERN.test(name) && !name.includes('/')

/** Returns `files` and `overlay`, sorted by name. A file of `overlay` replaces one with the same name. */
function overlayFiles(files: readonly ModuleFile[], overlay: readonly ModuleFile[]): ModuleFile[] {
  const isReplaced = ({ name }: ModuleFile): boolean => overlay.some((file) => file.name === name)
  const allFiles = overlay.length === 0 ? files : files.filter((file) => !isReplaced(file)).concat(overlay)
  return sortByKey(allFiles, ({ name }) => name)
}

export class ModuleLoader {
  readonly repository: RepositoryView
  readonly layout: StackLayout
  /** Returns the module in a directory whose path has no symlink. It is kept for other callers. */
  readonly loadSharedModule = memoize((directory: RepositoryPath): ParsedModule =>
    this.loadModule(directory, this.runBudget)
  )
  private readonly runBudget: MemoryBudget
  private lastOwnModule: ParsedModule | undefined
  private readonly sourcesByPath = new Map<RepositoryPath, SourceFile>()
  private cachedTextLength = 0
  private readonly sharedFiles = new Map<string, ModuleFile>()
  private readonly virtualFiles = new WeakMap<VirtualFile['content'], Map<string, ModuleFile>>()

  /** `runBudget` is charged for the syntax trees that stay in memory for the whole run. */
  constructor(repository: RepositoryView, layout: StackLayout, runBudget: MemoryBudget) {
    this.runBudget = runBudget
    this.repository = repository
    this.layout = layout
  }

  /**
   * Returns the module of `root`. Added files that `filter` excludes are omitted, so that the Terragrunt units
   * with one source can share a module.
   */
  loadRootModule(root: RootModule, filter: TextFilter): { module: ParsedModule; isShared: boolean } {
    const { ownerDirectory, virtualFiles = [] } = root
    const isShared = ownerDirectory !== root.directory
    const directory = resolveInside(this.repository.tree, root.directory)?.path ?? root.directory
    const module = isShared ? this.loadSharedModule(directory) : this.loadOwnModule(directory)
    if (!isShared && virtualFiles.length === 0) return { module, isShared }
    const addedFiles = overlayFiles(
      isShared ? this.loadOwnModule(ownerDirectory).files : [],
      this.loadVirtualFiles(virtualFiles, isModuleFileName)
    ).filter((file) => file.mayMatch(filter) || module.files.some(({ name }) => name === file.name))
    if (addedFiles.length === 0) return { module, isShared }
    return { module: new ParsedModule(directory, overlayFiles(module.files, addedFiles)), isShared: false }
  }

  /** Returns `path` with symlinks resolved, or undefined if it is neither a directory nor has generated files. */
  findModuleDirectory(path: RepositoryPath): RepositoryPath | undefined {
    const resolved = resolveInside(this.repository.tree, path)
    if (!resolved) return undefined
    const exists = resolved.kind === 'directory' || this.layout.listGeneratedFiles(resolved.path).length > 0
    return exists ? resolved.path : undefined
  }

  /** Returns the file at `path`, or undefined if there is no regular file. It is kept for other callers. */
  loadSharedFile(path: RepositoryPath): ModuleFile | undefined {
    const resolved = resolveInside(this.repository.tree, path)
    if (resolved?.kind !== 'file') return undefined
    const name = getBaseName(path)
    return getOrInsertComputed(this.sharedFiles, `${resolved.path}\0${name}`, () =>
      this.readFile(name, resolved.path, this.runBudget)
    )
  }

  /** Returns the files directly in `directory` whose names `isSelected` accepts. By default they have a budget of their own. */
  loadFiles(
    directory: RepositoryPath,
    isSelected: (name: string) => boolean,
    budget?: MemoryBudget
  ): ModuleFile[] {
    const files: ModuleFile[] = []
    listInside(this.repository.tree, directory).forEach((kind, name) => {
      if (kind === 'directory' || !isSelected(name)) return
      const path = joinPath(directory, name)
      const file =
        kind === 'file'
          ? this.readFile(name, path, (budget ??= new MemoryBudget()))
          : this.loadSharedFile(path)
      if (file) files.push(file)
    })
    return files
  }

  loadVirtualFiles(files: readonly VirtualFile[], isSelected: (name: string) => boolean): ModuleFile[] {
    if (files.length === 0) return []
    return files
      .filter(({ name }) => isSelected(name))
      .map(({ name, content }) => {
        const filesByName = getOrInsertComputed(
          this.virtualFiles,
          content,
          () => new Map<string, ModuleFile>()
        )
        return getOrInsertComputed(
          filesByName,
          name,
          () => new ModuleFile(name, () => content, new MemoryBudget())
        )
      })
  }

  /** There can be thousands of these, and retaining a syntax tree costs more time than parsing it again. */
  private loadOwnModule(directory: RepositoryPath): ParsedModule {
    if (this.lastOwnModule?.directory !== directory) this.lastOwnModule = this.loadModule(directory)
    return this.lastOwnModule
  }

  private readFile(name: string, path: RepositoryPath, budget: MemoryBudget): ModuleFile {
    return new ModuleFile(name, () => this.sourcesByPath.get(path) ?? this.readSource(path), budget)
  }

  /** Keeps the text for later analyses, up to a total size. */
  private readSource(path: RepositoryPath): SourceFile {
    const source = this.repository.readSource(path)
    this.cachedTextLength += source.text.length
    if (this.cachedTextLength <= MAX_CACHED_TEXT_LENGTH) this.sourcesByPath.set(path, source)
    return source
  }

  private loadModule(directory: RepositoryPath, budget?: MemoryBudget): ParsedModule {
    const files = this.loadFiles(directory, isModuleFileName, budget)
    const generatedFiles = this.loadVirtualFiles(
      this.layout.listGeneratedFiles(directory, isModuleFileName),
      isModuleFileName
    )
    return new ParsedModule(directory, overlayFiles(files, generatedFiles))
  }
}
