// Path specs describe sets of repository files. They are built from paths that are fully or partly known.
import { once } from '../common/cache.js'
import { normalizeUnicode } from '../common/text.js'
import {
  type DirectoryEntries,
  type FileTree,
  NO_ENTRIES,
  PathOutsideRootError,
  type ResolvedPath
} from './file-tree.js'
import { createGlobMatcher, createGoGlobMatcher, isGlob } from './glob.js'
import {
  type ProjectPath,
  ROOT,
  type RepositoryPath,
  isWithin,
  replaceBackslashes,
  toRepositoryPath
} from './paths.js'

/** Replaces a substring that cannot be evaluated statically. No valid path contains this character. */
export const UNKNOWN_SEGMENT = '\0'

/** A test of NFC paths relative to a base directory. */
export interface PathPattern {
  /** Patterns with equal keys match the same paths. */
  readonly key: string
  /** The maximum number of segments in a matching path. */
  readonly depth: number
  /** Globs whose union includes every matching path. Used for output only. */
  readonly globs: readonly string[]
  /** Substrings of every matching path, by which an index can preselect candidates. */
  readonly literals: readonly string[]
  matches(relativePath: string): boolean
}

/** The files below `path` that match `pattern`. */
export interface GlobSpec {
  readonly kind: 'glob'
  readonly path: RepositoryPath
  readonly pattern: PathPattern
}

/** A `directory` spec also matches a file at `path`. The path does not have to exist. */
export type BoundedPathSpec =
  { readonly kind: 'file' | 'directory'; readonly path: RepositoryPath } | GlobSpec

export type PathSpec = BoundedPathSpec | { readonly kind: 'any' }

export const ANY_PATH: PathSpec = { kind: 'any' }

const GLOB_TOKEN = /\*\*\/|[*?]|\{[^}]*\}|\[[^\]]*\]/g
const GLOB_CHARACTER = /[*?{[\\]/
const TRAILING_SEGMENTS = /(?:\/(?!\.\.?\/)[^/]+)+$/
/** Bounds the backtracking of TRAILING_SEGMENTS. */
const MAX_SUFFIX_LENGTH = 1024

/** Returns a string that is equal for equal specs. */
export const getSpecKey = (spec: BoundedPathSpec): string =>
  `${spec.path}\0${spec.kind === 'glob' ? spec.pattern.key : spec.kind}`

export const escapeGlob = (text: string): string => text.replace(/[*?{}[\]\\]/g, '\\$&')

/** Resolves `path` in `tree`. Returns undefined if a symlink leads out of the tree. */
export function resolveInside(tree: FileTree, path: string): ResolvedPath | undefined {
  try {
    return tree.resolve(path)
  } catch (error) {
    if (error instanceof PathOutsideRootError) return undefined
    throw error
  }
}

/** Lists `directory` in `tree`. Returns no entries if a symlink leads out of the tree. */
export const listInside = (tree: FileTree, directory: string): DirectoryEntries =>
  resolveInside(tree, directory) ? tree.list(directory) : NO_ENTRIES

/** Returns true if `pattern` can match a path below `relativeDirectory`. */
export const canMatchBelow = (pattern: PathPattern, relativeDirectory: string): boolean =>
  relativeDirectory.split('/').length < pattern.depth

/** Returns true if `text` consists of the two or more `literals`, in order, with any text between them. */
export function matchesLiterals(text: string, literals: readonly string[]): boolean {
  const prefix = literals[0] ?? ''
  const suffix = literals.at(-1) ?? ''
  if (!text.startsWith(prefix) || !text.endsWith(suffix)) return false
  let end = prefix.length
  for (const literal of literals.slice(1, -1)) {
    const start = text.indexOf(literal, end)
    if (start < 0) return false
    end = start + literal.length
  }
  return end <= text.length - suffix.length
}

/** Splits the absolute `path` before the segment that contains `index`. */
function splitBeforeSegment(path: string, index: number): [directory: string, remainder: string] {
  const separatorIndex = path.lastIndexOf('/', index)
  return [path.slice(0, separatorIndex) || ROOT, path.slice(separatorIndex + 1)]
}

function formatPartialGlob(literals: readonly string[], spansDirectories: boolean): string {
  if (!spansDirectories)
    return literals
      .map(escapeGlob)
      .join('*')
      .replace(/(?<!\\)\*{2,}/g, '*')
  // A glob has no wildcard that spans directories inside a segment, so only the known suffix is kept.
  return `**/*${escapeGlob(literals.at(-1) ?? '')}`
}

function createPartialPathSpec(
  path: RepositoryPath,
  kind: 'file' | 'directory',
  shouldSpan: (baseDirectory: RepositoryPath) => boolean
): GlobSpec {
  const [baseDirectory, remainder] = splitBeforeSegment(path, path.indexOf(UNKNOWN_SEGMENT))
  const literals = normalizeUnicode(remainder).split(UNKNOWN_SEGMENT)
  const spansDirectories = shouldSpan(baseDirectory)
  const minSegmentCount = remainder.split('/').length
  const maxSegmentCount = spansDirectories ? Infinity : minSegmentCount
  const matches = (relativePath: string): boolean => {
    if (kind === 'file' && spansDirectories) return matchesLiterals(relativePath, literals)
    const segments = relativePath.split('/')
    const lastCount = Math.min(maxSegmentCount, segments.length)
    for (let count = kind === 'file' ? segments.length : minSegmentCount; count <= lastCount; count++) {
      if (matchesLiterals(segments.slice(0, count).join('/'), literals)) return true
    }
    return false
  }
  const glob = formatPartialGlob(literals, spansDirectories)
  const pattern: PathPattern = {
    key: `partial ${kind} ${spansDirectories} ${remainder}`,
    depth: kind === 'file' ? maxSegmentCount : Infinity,
    globs: kind === 'file' ? [glob] : [glob, `${glob}/**`],
    literals,
    matches
  }
  return { kind: 'glob', path: baseDirectory, pattern }
}

/** Creates the spec of a file with known trailing segments in an unknown directory. */
function createSuffixSpec(partialPath: string): GlobSpec | undefined {
  const knownText = partialPath.slice(partialPath.lastIndexOf(UNKNOWN_SEGMENT) + 1)
  const suffix = TRAILING_SEGMENTS.exec(normalizeUnicode(knownText.slice(-MAX_SUFFIX_LENGTH)))?.[0]
  if (!suffix) return undefined
  const pattern: PathPattern = {
    key: `suffix ${suffix}`,
    depth: Infinity,
    globs: [`**${escapeGlob(suffix)}`],
    literals: [suffix.slice(1)],
    matches: (relativePath) => `/${relativePath}`.endsWith(suffix)
  }
  return { kind: 'glob', path: ROOT, pattern }
}

function createGlobPattern(
  syntax: 'fileset' | 'go',
  glob: string,
  createMatcher: () => (relativePath: string) => boolean
): PathPattern {
  const getMatcher = once(createMatcher)
  // Braces nest and a class can contain `]`, so only the text outside the outermost brackets is certain.
  const certainText = normalizeUnicode(glob).replace(/[{[\\](?:.*[}\]])?.?/gs, '*')
  return {
    key: `${syntax} ${glob}`,
    depth: syntax === 'fileset' && glob.includes('**') ? Infinity : glob.split('/').length,
    globs: [glob],
    literals: certainText.split(/[*?/]/).filter((literal) => literal !== '..'),
    matches: (relativePath) => getMatcher()(relativePath)
  }
}

/** Creates the spec of `glob`, in the syntax of `fileset`, relative to `directory`. */
export function createGlobSpec(directory: RepositoryPath, glob: string): GlobSpec {
  const createMatcher = (): PathPattern['matches'] =>
    createGlobMatcher(glob, { braces: true, globstar: true })
  return { kind: 'glob', path: directory, pattern: createGlobPattern('fileset', glob, createMatcher) }
}

/** Creates the spec of `projectGlob`, in the syntax of Go's `filepath.Glob`, for a project at `prefix`. */
export function createGoGlobSpec(projectGlob: ProjectPath, prefix: RepositoryPath): BoundedPathSpec {
  if (!isGlob(projectGlob)) return { kind: 'file', path: toRepositoryPath(projectGlob, prefix) }
  const [directory, glob] = splitBeforeSegment(projectGlob, projectGlob.search(/[*?[\\]/))
  const pattern = createGlobPattern('go', glob, () => createGoGlobMatcher(glob))
  return { kind: 'glob', path: toRepositoryPath(directory, prefix), pattern }
}

/**
 * Resolves `rawPath`, which can contain UNKNOWN_SEGMENT, for a program that runs in `directory`. Returns
 * undefined if the path is outside `tree`, or if too little of it is known.
 */
export function resolvePathSpec(
  tree: FileTree,
  directory: RepositoryPath,
  rawPath: string,
  kind: 'file' | 'directory',
  spansDirectories = false
): BoundedPathSpec | undefined {
  const text = replaceBackslashes(rawPath)
  if (text.startsWith('~') || !/[^\0/]/.test(text)) return undefined
  if (text.startsWith(`${UNKNOWN_SEGMENT}/`)) return kind === 'file' ? createSuffixSpec(text) : undefined
  const path = tree.resolveProgramPath(directory, text)
  if (path === undefined) return undefined
  if (!path.includes(UNKNOWN_SEGMENT)) return { kind, path }
  // In an ancestor of `directory`, an unknown part that spanned directories would match every sibling's files.
  const shouldSpan = (baseDirectory: RepositoryPath): boolean =>
    spansDirectories || !isWithin(directory, baseDirectory)
  return createPartialPathSpec(path, kind, shouldSpan)
}

/** Resolves the files that `fileset(rawPath, glob)` can return for a program that runs in `directory`. */
export function resolveFilesetSpec(
  tree: FileTree,
  directory: RepositoryPath,
  rawPath: string,
  glob: string
): BoundedPathSpec | undefined {
  const basePath = rawPath || '.'
  if ((basePath + glob).includes(UNKNOWN_SEGMENT)) {
    const partialPath = `${basePath}/${glob.replace(GLOB_TOKEN, UNKNOWN_SEGMENT)}`
    return resolvePathSpec(tree, directory, partialPath, 'file', glob.includes('**'))
  }
  const wildcardIndex = glob.search(GLOB_CHARACTER)
  if (wildcardIndex < 0) return resolvePathSpec(tree, directory, `${basePath}/${glob}`, 'file')
  const [literalPrefix, remainder] = splitBeforeSegment(`/${glob}`, wildcardIndex + 1)
  const path = tree.resolveProgramPath(directory, replaceBackslashes(basePath) + literalPrefix)
  return path === undefined ? undefined : createGlobSpec(path, remainder)
}
