import { posix } from 'node:path'
import { getOrInsertComputed } from '../../common/cache.js'
import { quote } from '../../common/errors.js'
import { LIMITS, LimitExceededError } from '../../common/limits.js'
import { sortUnique } from '../../common/sort.js'
import { normalizeUnicode } from '../../common/text.js'
import type { FileTree } from '../../fs/file-tree.js'
import { createGlobMatcher } from '../../fs/glob.js'
import { getRelativePath, joinPath } from '../../fs/paths.js'
import type { Arguments } from '../eval/scope.js'
import type { StepLimiter } from '../eval/step-limiter.js'
import { type Sequence, createSequence } from '../values/value.js'
import { resolveRawPath } from './file-access.js'

const STEPS_PER_ENTRY = 4
/** The CPU time of the matcher is measured once for this many paths, because measuring costs more than matching. */
const PATHS_PER_MEASUREMENT = 256
const WILDCARD = /[*?[{\\]/

/** A directory entry that is a file, or a symlink that has not been followed. */
interface Candidate {
  readonly path: string
  /** From the directory in which the walk started. */
  readonly relativePath: string
  readonly isSymlink: boolean
}

interface FilesetCache {
  readonly walks: Map<string, readonly Candidate[]>
  readonly results: Map<string, Sequence>
}

const FILESET_CACHE = Symbol('filesets')

function listCandidates(tree: FileTree, start: string, maxDepth: number, limiter: StepLimiter): Candidate[] {
  const candidates: Candidate[] = []
  const visitDirectory = (directory: string, prefix: string, ancestors: readonly string[]): void => {
    const storedPath = tree.resolve(directory).path
    // A symlink to an ancestor would be followed without end.
    if (ancestors.includes(storedPath)) return
    const canDescend = ancestors.length + 1 < maxDepth
    for (const [name, listedKind] of tree.list(storedPath)) {
      limiter.chargeSteps(STEPS_PER_ENTRY)
      const path = joinPath(directory, name)
      const kind = listedKind === 'symlink' && canDescend ? tree.resolve(path).kind : listedKind
      if (kind === 'file' || kind === 'symlink') {
        candidates.push({ path, relativePath: prefix + name, isSymlink: kind === 'symlink' })
      } else if (kind === 'directory' && canDescend) {
        visitDirectory(path, `${prefix}${name}/`, [...ancestors, storedPath])
      }
    }
  }
  visitDirectory(start, '', [])
  return candidates
}

function filterCandidates(
  candidates: readonly Candidate[],
  pattern: string,
  limiter: StepLimiter
): Candidate[] {
  const isMatch = limiter.chargeCpuTime(() => createGlobMatcher(pattern, { braces: true, globstar: true }))
  const matches: Candidate[] = []
  for (let start = 0; start < candidates.length; start += PATHS_PER_MEASUREMENT) {
    const batch = candidates.slice(start, start + PATHS_PER_MEASUREMENT)
    matches.push(...limiter.chargeCpuTime(() => batch.filter(({ relativePath }) => isMatch(relativePath))))
    if (matches.length > LIMITS.globMatches.max)
      throw new LimitExceededError(quote(pattern), LIMITS.globMatches)
  }
  return matches
}

/** Implements `fileset`. Each directory is walked once, and each pattern is matched once, for all stacks. */
export function evaluateFileset(args: Arguments): Sequence {
  const { files, limiter } = args.scope
  const { tree } = files
  const base = resolveRawPath(args.getString(0), args.scope)
  const segments = posix.normalize(`./${args.getString(1)}`).split('/')
  // Without a wildcard the index is -1, and the pattern is the last segment.
  const pattern = segments.splice(segments.findIndex((segment) => WILDCARD.test(segment))).join('/')
  const start = resolveRawPath(segments.join('/'), args.scope, base)
  files.onRead?.(start, pattern)
  if (pattern.length > LIMITS.regex.max) throw new LimitExceededError('This pattern', LIMITS.regex)
  if (pattern === '') return createSequence('set', [], 'string')

  limiter.chargeSteps(pattern.length)
  const { walks, results } = tree.getDerived<FilesetCache>(FILESET_CACHE, () => ({
    walks: new Map(),
    results: new Map()
  }))
  return getOrInsertComputed(results, `${base}\0${start}\0${pattern}`, () => {
    const maxDepth = pattern.includes('**') ? Infinity : pattern.split('/').length
    const candidates = getOrInsertComputed(walks, `${maxDepth} ${start}`, () =>
      listCandidates(tree, start, maxDepth, limiter)
    )
    const paths = filterCandidates(candidates, pattern, limiter)
      .filter(({ path, isSymlink }) => !isSymlink || tree.resolve(path).kind === 'file')
      .map(({ path }) => normalizeUnicode(getRelativePath(base, path)))
    limiter.chargeSteps(paths.length * STEPS_PER_ENTRY)
    return createSequence('set', sortUnique(paths), 'string')
  })
}
