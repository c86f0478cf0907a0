import { setImmediate as yieldToEventLoop } from 'node:timers/promises'
import { flatMapArray, shrinkArray } from '../common/arrays.js'
import { checkAndMarkSeen, getOrInsertComputed } from '../common/cache.js'
import {
  ConfigError,
  type SourceFile,
  type Warn,
  addErrorLocation,
  quote,
  withErrorLocation
} from '../common/errors.js'
import { LIMITS, LimitExceededError } from '../common/limits.js'
import { sortStrings } from '../common/sort.js'
import type { FileTree } from '../fs/file-tree.js'
import { expandGoGlob } from '../fs/glob.js'
import {
  type ProjectPath,
  ROOT,
  getBaseName,
  getParentPath,
  isWithin,
  joinPath,
  listAncestors,
  resolvePath
} from '../fs/paths.js'
import type { Block, Body } from '../hcl/syntax/ast.js'
import { readImportSource } from './schema.js'
import { checkTopLevel } from './top-level.js'

/** The Terramate files of one directory, merged. */
export interface DirectoryConfig {
  readonly path: ProjectPath
  /** The blocks of `files`, in order. */
  readonly blocks: readonly Block[]
  /** The imported files, each after its own imports, and then the directory's files by name. */
  readonly files: readonly ProjectPath[]
}

export interface DiscoveryResult {
  /** Every directory that is not skipped, parents first. */
  readonly directoryPaths: readonly ProjectPath[]
  /** The directories that contain Terramate files, parents first. */
  readonly directories: readonly DirectoryConfig[]
  /** The YAML bundle instances, sorted. */
  readonly yamlFiles: readonly ProjectPath[]
}

export const SKIP_FILE = '.tmskip'

export const isTerramateFile = (name: string): boolean =>
  (name.endsWith('.tm.hcl') || name.endsWith('.tm')) && !name.startsWith('.')

export const isYamlInstance = (name: string): boolean => name.endsWith('.tm.yml') || name.endsWith('.tm.yaml')

/** Discovery is synchronous, so it yields at this interval to let concurrent git and HTTP requests proceed. */
const DIRECTORIES_PER_YIELD = 128

/** Matches the names of the files that loading reads, and some others. */
const CONFIG_FILE_HINT = /\.tm\b/

const isImportBlock = ({ type }: Block): boolean => type === 'import'

/** Loads the Terramate files of a tree. Each file is parsed once, regardless of how many directories import it. */
export class ConfigLoader {
  private readonly directories = new Map<ProjectPath, DirectoryConfig>()
  private readonly blocksByFile = new Map<ProjectPath, readonly Block[]>()
  private readonly filesByImportPattern = new Map<string, readonly ProjectPath[]>()

  constructor(
    readonly tree: FileTree,
    private readonly parseFile: (source: SourceFile) => Body,
    private readonly warn: Warn
  ) {}

  /** Loads any directory, including a skipped one. A missing directory is empty. */
  loadDirectory(path: ProjectPath): DirectoryConfig {
    return getOrInsertComputed(this.directories, path, this.readDirectory)
  }

  /** Returns the top-level blocks of `file`, without those that it imports. */
  loadFile(file: ProjectPath): readonly Block[] {
    return getOrInsertComputed(this.blocksByFile, file, this.readFile)
  }

  /** Returns true if `path` or an ancestor is a dot directory or a symlink, or contains a `.tmskip`. */
  isSkipped(path: ProjectPath): boolean {
    if (path === ROOT) return false
    return listAncestors(path)
      .reverse()
      .some(
        (ancestor) =>
          getBaseName(ancestor).startsWith('.') ||
          this.tree.list(getParentPath(ancestor)).get(getBaseName(ancestor)) === 'symlink' ||
          this.tree.list(ancestor).has(SKIP_FILE)
      )
  }

  async discoverDirectories(): Promise<DiscoveryResult> {
    const directoryPaths: ProjectPath[] = []
    const directories: DirectoryConfig[] = []
    const yamlFiles: ProjectPath[] = []
    const queue = [ROOT]
    let visitedCount = 0
    let levelEnd = 0
    for (const path of queue) {
      if (visitedCount === levelEnd) {
        levelEnd = queue.length
        this.tree.readAhead(queue.slice(visitedCount), CONFIG_FILE_HINT)
      }
      if (++visitedCount % DIRECTORIES_PER_YIELD === 0) await yieldToEventLoop()
      const entries = this.tree.list(path)
      const hasSkipFile = entries.has(SKIP_FILE)
      entries.forEach((kind, name) => {
        if (kind !== 'directory') {
          if (isYamlInstance(name)) yamlFiles.push(joinPath(path, name))
        } else if (!hasSkipFile && !name.startsWith('.')) {
          queue.push(joinPath(path, name))
        }
      })
      if (hasSkipFile && path !== ROOT) continue
      directoryPaths.push(path)
      const directory = this.loadDirectory(path)
      if (directory.files.length > 0) directories.push(directory)
    }
    return { directoryPaths, directories, yamlFiles: sortStrings(yamlFiles) }
  }

  private readonly readDirectory = (path: ProjectPath): DirectoryConfig => {
    const names: string[] = []
    this.tree.list(path).forEach((kind, name) => {
      if (kind !== 'directory' && isTerramateFile(name)) names.push(name)
    })
    const localFiles = sortStrings(names).map((name) => joinPath(path, name))
    const localBlocks = this.concatenateBlocks(localFiles)
    if (!localBlocks.some(isImportBlock)) return { path, blocks: localBlocks, files: localFiles }
    const importedFiles = new Set<ProjectPath>()
    this.addImports(localBlocks, importedFiles, [])
    const files = [...importedFiles, ...localFiles]
    return { path, blocks: this.concatenateBlocks(files), files }
  }

  private readonly readFile = (file: ProjectPath): readonly Block[] => {
    try {
      const body = this.parseFile({ path: file, text: this.tree.readText(file) })
      checkTopLevel(body, this.warn)
      return body.blocks
    } catch (error) {
      throw addErrorLocation(error, { file })
    }
  }

  private concatenateBlocks(files: readonly ProjectPath[]): readonly Block[] {
    return shrinkArray(flatMapArray(files, (file) => this.loadFile(file)))
  }

  /** Adds the files that `blocks` import, each after its own imports. `importers` is the chain that led here. */
  private addImports(
    blocks: readonly Block[],
    importedFiles: Set<ProjectPath>,
    importers: readonly ProjectPath[]
  ): void {
    let directImports: Set<ProjectPath> | undefined
    for (const block of blocks) {
      if (!isImportBlock(block)) continue
      directImports ??= new Set()
      const chain = [...importers, block.source.path]
      for (const file of withErrorLocation(block, () => this.resolveImport(block))) {
        if (checkAndMarkSeen(directImports, file)) {
          throw new ConfigError(`${quote(file)} is imported twice. Remove one import.`, block)
        }
        if (importedFiles.has(file)) continue
        if (chain.includes(file)) {
          const cycle = [...chain.slice(chain.indexOf(file)), file].join(' → ')
          throw new ConfigError(`Import cycle: ${cycle}. Remove one of these imports.`, block)
        }
        if (chain.length > LIMITS.nesting.max)
          throw new LimitExceededError('This import', LIMITS.nesting, block)
        this.addImports(this.loadFile(file), importedFiles, chain)
        importedFiles.add(file)
      }
    }
  }

  private resolveImport(block: Block): readonly ProjectPath[] {
    const source = readImportSource(block)
    const directory = getParentPath(block.source.path)
    const pattern = resolvePath(directory, source)
    if (!pattern) {
      throw new ConfigError(
        `The import ${quote(source)} is outside the project. Move the file into the project.`
      )
    }
    const files = getOrInsertComputed(this.filesByImportPattern, pattern, () =>
      this.expandImport(pattern, source)
    )
    const inheritedFile = files.find((file) => isWithin(directory, getParentPath(file)))
    if (!inheritedFile) return files
    throw new ConfigError(
      `Cannot import ${quote(inheritedFile)}: it is in this directory or an ancestor. Move it, or remove the import.`
    )
  }

  private expandImport(pattern: string, source: string): readonly ProjectPath[] {
    const files = expandGoGlob(this.tree, pattern)
    if (files.length === 0)
      throw new ConfigError(`The import ${quote(source)} matches no file. Correct its source.`)
    for (const file of files) {
      if (this.tree.resolve(file).kind === 'directory') {
        throw new ConfigError(
          `The import ${quote(source)} matches the directory ${quote(file)}: expected only files.`
        )
      }
      if (this.loadFile(file).some(({ type }) => type === 'stack')) {
        throw new ConfigError(
          `${quote(file)} contains a stack block, which cannot be imported. Move the block to another file.`
        )
      }
    }
    return files
  }
}
