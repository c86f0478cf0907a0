// Directory walks and text searches whose results every stack shares.
import { EMPTY_ARRAY } from '../common/arrays.js'
import { getOrInsertComputed, memoize } from '../common/cache.js'
import type { SourceFile } from '../common/errors.js'
import { sortStrings } from '../common/sort.js'
import { normalizeUnicode } from '../common/text.js'
import { CACHE_DIRECTORIES } from '../fs/cache-directories.js'
import type { FileTree } from '../fs/file-tree.js'
import {
  type BoundedPathSpec,
  type GlobSpec,
  canMatchBelow,
  getSpecKey,
  resolveInside
} from '../fs/path-spec.js'
import { type RepositoryPath, getRelativePath, joinPath } from '../fs/paths.js'
import { type FileReference, findExpressionReferences } from '../hcl/abstract/file-references.js'
import { isAnalysisError } from '../hcl/abstract/value.js'
import { parseTemplate } from '../hcl/syntax/parse.js'
import { READING_FUNCTIONS, TERRAFORM_FILE_PATTERN, mayContainReference } from './module-file.js'
import { mayContainPath } from './path-text.js'

/** Downloads, which can be large and are not the repository's source. */
const SKIPPED_DIRECTORIES = new Set([...CACHE_DIRECTORIES, 'node_modules'])

/** Returns `directory` and the directories below it that `shouldEnter` accepts. Symlinks are not followed. */
export function listDirectories(
  tree: FileTree,
  directory: RepositoryPath,
  shouldEnter: (path: RepositoryPath) => boolean
): RepositoryPath[] {
  const directories = resolveInside(tree, directory)?.kind === 'directory' ? [directory] : []
  for (const parent of directories) {
    tree.list(parent).forEach((kind, name) => {
      if (kind !== 'directory' || SKIPPED_DIRECTORIES.has(name)) return
      const path = joinPath(parent, name)
      if (shouldEnter(path)) directories.push(path)
    })
  }
  return directories
}

/** Returns the calls in the template `source` that can read a file. An invalid template has none. */
export function findTemplateReferences(source: SourceFile): readonly FileReference[] {
  if (!mayContainReference(source.text)) return EMPTY_ARRAY
  try {
    return findExpressionReferences(parseTemplate(source), READING_FUNCTIONS)
  } catch (error) {
    if (isAnalysisError(error)) return EMPTY_ARRAY
    throw error
  }
}

export class FileSearch {
  private readonly tree: FileTree
  private readonly readSource: (path: RepositoryPath) => SourceFile
  private readonly matchesBySpec = new Map<string, readonly RepositoryPath[]>()
  private readonly modulesBySpec = new Map<string, ReadonlySet<RepositoryPath>>()
  private readonly pathTextBySpec = new Map<string, boolean>()
  private readonly templatesBySpec = new Map<string, readonly (readonly FileReference[])[]>()
  private readonly filesetTags = new Map<RepositoryPath, number>()
  private readonly getTemplateReferences = memoize((path: RepositoryPath) => {
    const source = this.tryReadSource(path)
    return source ? findTemplateReferences(source) : EMPTY_ARRAY
  })

  constructor(tree: FileTree, readSource: (path: RepositoryPath) => SourceFile) {
    this.tree = tree
    this.readSource = readSource
  }

  /** Returns the regular files that a `file` or `glob` spec matches. */
  listFiles(spec: BoundedPathSpec): readonly RepositoryPath[] {
    const paths = spec.kind === 'glob' ? this.listMatches(spec) : [spec.path]
    return paths.filter((path) => resolveInside(this.tree, path)?.kind === 'file')
  }

  /** Returns the directories with Terraform files whose paths match `spec`, sorted. */
  listModules(spec: GlobSpec): ReadonlySet<RepositoryPath> {
    const { tree } = this
    const isModule = (path: RepositoryPath): boolean =>
      resolveInside(tree, path)?.kind === 'directory' &&
      tree
        .list(path)
        .keys()
        .some((name) => TERRAFORM_FILE_PATTERN.test(name))
    return getOrInsertComputed(
      this.modulesBySpec,
      getSpecKey(spec),
      () => new Set(this.listMatches(spec).filter(isModule))
    )
  }

  /** Returns true if the content of a file that `spec` matches can contain a repository path. */
  hasPathInContent(spec: BoundedPathSpec): boolean {
    return getOrInsertComputed(this.pathTextBySpec, getSpecKey(spec), () =>
      this.listFiles(spec).some((path) => mayContainPath(this.tree, this.tryReadSource(path)?.text ?? ''))
    )
  }

  /** Returns the references of each template that `spec` matches, if it has any. */
  listTemplates(spec: BoundedPathSpec): readonly (readonly FileReference[])[] {
    return getOrInsertComputed(this.templatesBySpec, getSpecKey(spec), () =>
      this.listFiles(spec)
        .map(this.getTemplateReferences)
        .filter((references) => references.length > 0)
    )
  }

  /** Returns the number that identifies the elements of a `fileset` of `directory`. */
  getFilesetTag(directory: RepositoryPath): number {
    return getOrInsertComputed(this.filesetTags, directory, () => this.filesetTags.size)
  }

  private listMatches(spec: GlobSpec): readonly RepositoryPath[] {
    const { tree } = this
    const { path: base, pattern } = spec
    return getOrInsertComputed(this.matchesBySpec, getSpecKey(spec), () =>
      sortStrings(
        listDirectories(tree, base, (path) => canMatchBelow(pattern, getRelativePath(base, path)))
          .flatMap((directory) =>
            Array.from(tree.list(directory).keys(), (name) => joinPath(directory, name))
          )
          .filter((path) => pattern.matches(normalizeUnicode(getRelativePath(base, path))))
      )
    )
  }

  private tryReadSource(path: RepositoryPath): SourceFile | undefined {
    try {
      return this.readSource(path)
    } catch (error) {
      if (isAnalysisError(error)) return undefined
      throw error
    }
  }
}
