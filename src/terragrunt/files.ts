// The repository as Terragrunt sees it after `terramate generate` and `terragrunt stack generate`.
import { getOrInsertComputed } from '../common/cache.js'
import type { SourceFile } from '../common/errors.js'
import { type DirectoryEntries, type EntryKind, FileTree } from '../fs/file-tree.js'
import { resolveInside } from '../fs/path-spec.js'
import {
  ROOT,
  type RepositoryPath,
  getBaseName,
  getParentPath,
  joinPath,
  listAncestors,
  resolvePath
} from '../fs/paths.js'
import type { AbstractValue } from '../hcl/abstract/value.js'
import type { Body } from '../hcl/syntax/ast.js'
import type { ConfigParser } from '../project/config-parser.js'
import type { RepositoryLayout } from '../project/model.js'
import { type BlockTypes, parseJsonBody } from '../terraform/json-syntax.js'
import { RepositoryView } from '../terraform/repository-view.js'
import { UNIT_FILES } from './file-names.js'

/** Returns the content of the file `name`, if Terramate generates it in `directory` and it is not committed. */
export type GeneratedFileLookup = (directory: RepositoryPath, name: string) => Body | SourceFile | undefined

export interface FileSources {
  readonly repository: RepositoryView
  readonly layout: RepositoryLayout | undefined
  readonly parser: ConfigParser
  readonly findGeneratedFile: GeneratedFileLookup
}

export interface ParentSearchResult {
  /** The candidates that were tested before `foundPath`. */
  readonly missingPaths: readonly RepositoryPath[]
  readonly foundPath: RepositoryPath | undefined
}

/** Directories that Terragrunt generates as copies of other directories of `base`. */
interface Overlay {
  readonly base: TerragruntFiles
  readonly sourcesByDirectory: ReadonlyMap<RepositoryPath, RepositoryPath>
}

const TOP_LEVEL_LABEL_COUNTS = new Map([
  ['locals', 0],
  ['terraform', 0],
  ['dependencies', 0],
  ['dependency', 1],
  ['feature', 1]
])
const NESTED_BLOCK_TYPES = new Set(['extra_arguments', 'before_hook', 'after_hook', 'error_hook'])

/** `generate` and `remote_state` are also valid as attributes, so the JSON syntax needs no blocks for them. */
const getLabelCount: BlockTypes = (type, depth, keys) => {
  if (depth > 0) return NESTED_BLOCK_TYPES.has(type) ? 1 : undefined
  return type === 'include' ? Number(!keys.includes('path')) : TOP_LEVEL_LABEL_COUNTS.get(type)
}

/** Returns the path that `path` is a copy of, or undefined if `path` is not in a generated directory. */
function findOriginalPath({ sourcesByDirectory }: Overlay, path: RepositoryPath): RepositoryPath | undefined {
  for (let directory = path; directory !== ROOT; directory = getParentPath(directory)) {
    const source = sourcesByDirectory.get(directory)
    if (source !== undefined) return resolvePath(source, `.${path.slice(directory.length)}`)
  }
  return undefined
}

/** Returns the path in `overlay.base` that has the content of `path`. A copied file replaces an existing one. */
function toBasePath(overlay: Overlay, path: RepositoryPath): RepositoryPath {
  const originalPath = findOriginalPath(overlay, path)
  return originalPath !== undefined && overlay.base.getKind(originalPath) !== 'missing' ? originalPath : path
}

function createOverlayTree(overlay: Overlay): FileTree {
  const { tree } = overlay.base
  const addedEntries = new Map<RepositoryPath, Map<string, EntryKind>>()
  for (const directory of overlay.sourcesByDirectory.keys()) {
    for (const path of listAncestors(directory)) {
      if (tree.list(path).size > 0 || path === ROOT) break
      getOrInsertComputed(addedEntries, getParentPath(path), () => new Map()).set(
        getBaseName(path),
        'directory'
      )
    }
  }
  const listEntries = (directory: RepositoryPath): DirectoryEntries => {
    const originalPath = findOriginalPath(overlay, directory)
    const added = addedEntries.get(directory)
    if (originalPath === undefined && !added) return tree.list(directory)
    const copied = originalPath === undefined ? [] : tree.list(originalPath)
    return new Map([...tree.list(directory), ...copied, ...(added ?? [])])
  }
  return new FileTree(
    {
      list: listEntries,
      read: (file) => tree.readBytes(toBasePath(overlay, file)),
      readLink: (link) => tree.toFsPath(tree.resolve(toBasePath(overlay, link)).path)
    },
    tree.fsRoot
  )
}

export class TerragruntFiles {
  readonly repository: RepositoryView
  /** As `repository`, with the generated directories. */
  readonly view: RepositoryView
  readonly tree: FileTree
  /** The results of functions that read or decode files, by call signature and then by first argument. */
  readonly callResults = new Map<string, Map<string, AbstractValue>>()
  private readonly bodies = new Map<RepositoryPath, Body>()
  private readonly searchesByName = new Map<string, Map<RepositoryPath, ParentSearchResult>>()

  constructor(
    private readonly sources: FileSources,
    private readonly overlay?: Overlay
  ) {
    const { repository } = sources
    const tree = overlay ? createOverlayTree(overlay) : repository.tree
    const layout = sources.layout && { ...sources.layout, tree }
    this.repository = repository
    this.view = overlay ? new RepositoryView({ tree, repository: layout }, repository.warn) : repository
    this.tree = tree
  }

  /** Returns a view in which each key of `sourcesByDirectory` is a copy of the directory that is its value. */
  addCopies(sourcesByDirectory: ReadonlyMap<RepositoryPath, RepositoryPath>): TerragruntFiles {
    return new TerragruntFiles(this.sources, { base: this, sourcesByDirectory })
  }

  /** Maps a path in a generated directory to the repository path that it is copied from. */
  toStoredPath(path: RepositoryPath): RepositoryPath {
    return this.overlay ? this.overlay.base.toStoredPath(toBasePath(this.overlay, path)) : path
  }

  getKind(path: RepositoryPath): EntryKind | 'missing' {
    const kind = resolveInside(this.tree, path)?.kind ?? 'missing'
    return kind === 'missing' && this.findGeneratedFile(path) ? 'file' : kind
  }

  /** Returns the path of the file `name` in `directory`, if it exists. */
  findFile(directory: RepositoryPath, name: string): RepositoryPath | undefined {
    const listedKind = this.tree.list(directory).get(name)
    const isFile = listedKind
      ? listedKind === 'file' || this.getKind(joinPath(directory, name)) === 'file'
      : this.sources.findGeneratedFile(directory, name) !== undefined
    return isFile ? joinPath(directory, name) : undefined
  }

  findUnitFile(directory: RepositoryPath): RepositoryPath | undefined {
    for (const name of UNIT_FILES) {
      const file = this.findFile(directory, name)
      if (file !== undefined) return file
    }
    return undefined
  }

  /** Resolves `path` as `read_terragrunt_config` does: a directory stands for its unit file. */
  findConfigFile(path: RepositoryPath): RepositoryPath | undefined {
    const kind = this.getKind(path)
    if (kind === 'directory') return this.findUnitFile(path)
    return kind === 'file' ? path : undefined
  }

  /** Each file is parsed once, however many units include it or are generated from it. */
  loadBody(file: RepositoryPath): Body {
    if (this.overlay) return this.overlay.base.loadBody(toBasePath(this.overlay, file))
    return getOrInsertComputed(this.bodies, file, () => {
      const content = this.findGeneratedFile(file) ?? this.repository.readSource(file)
      if ('blocks' in content) return content
      if (!file.endsWith('.json')) return this.sources.parser.parseProjectFile(content)
      return parseJsonBody(content, getLabelCount)
    })
  }

  /** Implements `find_in_parent_folders(name)` for a unit in `directory`. Sibling units share the result. */
  searchParents(directory: RepositoryPath, name: string): ParentSearchResult {
    if (directory === ROOT) return { missingPaths: [], foundPath: undefined }
    const searches = getOrInsertComputed(
      this.searchesByName,
      name,
      () => new Map<string, ParentSearchResult>()
    )
    return getOrInsertComputed(searches, getParentPath(directory), (parent) =>
      this.searchAncestors(parent, name)
    )
  }

  private searchAncestors(start: RepositoryPath, name: string): ParentSearchResult {
    const relativePaths = name === '' ? UNIT_FILES : [`./${name}`]
    const missingPaths: RepositoryPath[] = []
    for (const directory of listAncestors(start)) {
      for (const relativePath of relativePaths) {
        const path = resolvePath(directory, relativePath)
        if (path === undefined) continue
        if (this.getKind(path) !== 'missing') return { missingPaths, foundPath: path }
        missingPaths.push(path)
      }
    }
    // Searching for `.git` is an idiom for the top level, but the file tree hides that directory.
    return name === '.git'
      ? { missingPaths: [], foundPath: joinPath(ROOT, name) }
      : { missingPaths, foundPath: undefined }
  }

  private findGeneratedFile(path: RepositoryPath): Body | SourceFile | undefined {
    return this.sources.findGeneratedFile(getParentPath(path), getBaseName(path))
  }
}
