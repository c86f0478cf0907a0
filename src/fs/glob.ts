import { once } from '../common/cache.js'
import { quote } from '../common/errors.js'
import { loadMinimatch } from '../common/lazy-modules.cjs'
import { LIMITS, LimitExceededError } from '../common/limits.js'
import { sortStrings } from '../common/sort.js'
import { normalizeUnicode } from '../common/text.js'
import type { FileTree } from './file-tree.js'
import { ROOT, joinPath } from './paths.js'

export interface GlobSyntax {
  /** Whether `{a,b}` lists alternatives. */
  readonly braces: boolean
  /** Whether `**` spans directories. */
  readonly globstar: boolean
}

export type GlobMatcher = (path: string) => boolean

export const isGlob = (text: string): boolean => /[*?[\\]/.test(text)

/** Returns the substrings that every match of `pattern` contains. The list can be incomplete. */
const listRequiredLiterals = (pattern: string): string[] =>
  /[[{\\]|\.\./.test(pattern) ? [] : pattern.split(/[*?/]/).filter((literal) => literal.length > 1)

/** Creates a matcher for `/`-separated paths. Wildcards match dot files. */
export function createGlobMatcher(rawPattern: string, { braces, globstar }: GlobSyntax): GlobMatcher {
  const description = `The pattern ${quote(rawPattern)}`
  if (rawPattern.length > LIMITS.regex.max) throw new LimitExceededError(description, LIMITS.regex)
  const pattern = normalizeUnicode(rawPattern)
  const getMatcher = once(
    () =>
      new (loadMinimatch().Minimatch)(pattern, {
        dot: true,
        nobrace: !braces,
        braceExpandMax: LIMITS.globAlternatives.max + 1,
        noglobstar: !globstar,
        noext: true,
        nonegate: true,
        nocomment: true,
        platform: 'linux'
      })
  )
  if (pattern.includes('{') && getMatcher().globSet.length > LIMITS.globAlternatives.max) {
    throw new LimitExceededError(description, LIMITS.globAlternatives)
  }
  // A substring search rejects most paths many times faster than the library does.
  const literals = listRequiredLiterals(pattern)
  return (rawPath) => {
    const path = normalizeUnicode(rawPath)
    return literals.every((literal) => path.includes(literal)) && getMatcher().match(path)
  }
}

/** Creates a matcher for Go's glob syntax, in which only `^` negates a character class. */
export const createGoGlobMatcher = (pattern: string): GlobMatcher =>
  createGlobMatcher(pattern.replaceAll('[!', '[\\!'), { braces: false, globstar: false })

/** Returns the sorted paths in `tree` that match `pattern`, an absolute pattern in Go's syntax. */
export function expandGoGlob(tree: FileTree, pattern: string): string[] {
  let paths = [ROOT]
  for (const segment of pattern.split('/').filter(Boolean)) {
    const matcher = isGlob(segment) ? createGoGlobMatcher(segment) : undefined
    paths = paths.flatMap((directory) => {
      const names = matcher ? sortStrings(tree.list(directory).keys().filter(matcher)) : [segment]
      return names.map((name) => joinPath(directory, name))
    })
    if (paths.length > LIMITS.globMatches.max)
      throw new LimitExceededError(quote(pattern), LIMITS.globMatches)
  }
  return paths.filter((path) => tree.resolve(path).kind !== 'missing')
}
