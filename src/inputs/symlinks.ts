import { getOrInsertComputed } from '../common/cache.js'
import { sortStrings } from '../common/sort.js'
import { normalizeUnicode } from '../common/text.js'
import { CACHE_DIRECTORIES } from '../fs/cache-directories.js'
import type { FileTree } from '../fs/file-tree.js'
import {
  type BoundedPathSpec,
  type GlobSpec,
  type PathPattern,
  canMatchBelow,
  getSpecKey,
  resolveInside
} from '../fs/path-spec.js'
import { type RepositoryPath, getRelativePath, joinPath } from '../fs/paths.js'
import type { AnalysisContext } from './model.js'

/** Returns the pattern for the paths below a symlink that `pattern` reaches at `linkPath`. */
const createLinkedPattern = (pattern: PathPattern, linkPath: string): PathPattern => ({
  key: `linked ${linkPath}\0${pattern.key}`,
  depth: pattern.depth - linkPath.split('/').length,
  globs: ['**'],
  literals: [],
  matches: (relativePath) => pattern.matches(`${linkPath}/${relativePath}`)
})

/** Expands path specs through the symlinks of a tree, so that matching compares only strings. */
export class SymlinkResolver {
  private readonly linksByDirectory = new Map<RepositoryPath, readonly RepositoryPath[]>()
  private readonly expansions = new Map<string, readonly BoundedPathSpec[]>()

  constructor(private readonly tree: FileTree) {}

  /** Returns the symlinks at any depth below `directory`, sorted, without the excluded subdirectories. */
  listLinks(
    directory: RepositoryPath,
    isExcluded?: (subdirectory: RepositoryPath) => boolean
  ): RepositoryPath[] {
    const links: RepositoryPath[] = []
    const queue = [directory]
    for (const parent of queue) {
      this.tree.list(parent).forEach((kind, name) => {
        if (kind === 'symlink') links.push(joinPath(parent, name))
        if (kind !== 'directory' || CACHE_DIRECTORIES.has(name)) return
        const subdirectory = joinPath(parent, name)
        if (!isExcluded?.(subdirectory)) queue.push(subdirectory)
      })
    }
    return links.length < 2 ? links : sortStrings(links)
  }

  /** Returns true if `expandSpec` has nothing to add to `spec`, which is the case for most specs. */
  isDirect(spec: BoundedPathSpec): boolean {
    const resolved = resolveInside(this.tree, spec.path)
    if (resolved?.path !== spec.path || resolved.links.length > 0) return false
    return spec.kind === 'file' || resolved.kind !== 'directory' || this.listReachableLinks(spec).length === 0
  }

  /** Returns `spec`, every symlink on its path or below it, and the targets of those symlinks. */
  expandSpec(spec: BoundedPathSpec): readonly BoundedPathSpec[] {
    if (this.isDirect(spec)) return [spec]
    return getOrInsertComputed(this.expansions, getSpecKey(spec), () => this.computeExpansion(spec))
  }

  private computeExpansion(rootSpec: BoundedPathSpec): BoundedPathSpec[] {
    const specs = new Map([[getSpecKey(rootSpec), rootSpec]])
    const traversedLinks = new Set<RepositoryPath>()
    const addSpec = (spec: BoundedPathSpec): void => void specs.set(getSpecKey(spec), spec)
    for (const spec of specs.values()) {
      const resolved = resolveInside(this.tree, spec.path)
      if (!resolved) continue
      for (const link of resolved.links) traversedLinks.add(link)
      if (resolved.path !== spec.path) {
        const isFile = spec.kind === 'directory' && resolved.kind === 'file'
        addSpec(isFile ? { kind: 'file', path: resolved.path } : { ...spec, path: resolved.path })
      } else if (spec.kind !== 'file' && resolved.kind === 'directory') {
        const isRootPattern =
          spec.kind === 'glob' && rootSpec.kind === 'glob' && spec.pattern === rootSpec.pattern
        for (const link of this.listReachableLinks(spec)) {
          // Patterns are rebased through one symlink only, because a symlink cycle would rebase them forever.
          if (isRootPattern) this.listLinkedSpecs(spec, link).forEach(addSpec)
          else addSpec({ kind: 'directory', path: link })
        }
      }
    }
    const expandedPaths = new Set(specs.values().map(({ kind, path }) => (kind === 'glob' ? '' : path)))
    for (const path of traversedLinks.difference(expandedPaths)) addSpec({ kind: 'file', path })
    return [...specs.values()]
  }

  private listReachableLinks(spec: BoundedPathSpec): readonly RepositoryPath[] {
    if (spec.kind === 'glob' && spec.pattern.depth === 1) return this.listLinks(spec.path, () => true)
    return getOrInsertComputed(this.linksByDirectory, spec.path, (directory) => this.listLinks(directory))
  }

  private listLinkedSpecs({ path, pattern }: GlobSpec, link: RepositoryPath): BoundedPathSpec[] {
    const linkPath = normalizeUnicode(getRelativePath(path, link))
    const specs: BoundedPathSpec[] = pattern.matches(linkPath) ? [{ kind: 'file', path: link }] : []
    const targetKind = resolveInside(this.tree, link)?.kind ?? 'file'
    if (targetKind !== 'file' && canMatchBelow(pattern, linkPath)) {
      specs.push({ kind: 'glob', path: link, pattern: createLinkedPattern(pattern, linkPath) })
    }
    return specs
  }
}

export const createSymlinkResolver = ({ repository }: AnalysisContext): SymlinkResolver =>
  new SymlinkResolver(repository.tree)
