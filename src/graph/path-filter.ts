// The `paths` option: globs over stack directories.
import { createGlobMatcher } from '../fs/glob.js'
import type { ProjectPath } from '../fs/paths.js'

export interface PathRule {
  /** As the user wrote it. */
  readonly text: string
  readonly isExclusion: boolean
  readonly matches: (path: ProjectPath) => boolean
}

function createDirectoryMatcher(glob: string): PathRule['matches'] {
  const matches = createGlobMatcher(glob, { braces: true, globstar: true })
  // With the trailing slash, `live/**` also matches `live` itself.
  const suffix = glob.endsWith('**') ? '/' : ''
  return (path) => (path === '/' ? /^(\*\*)?$/.test(glob) : matches(path.slice(1) + suffix))
}

/** A pattern that matches none of `stackPaths` and ends in a name, not a wildcard, means the stacks below it. */
export function parsePathRule(text: string, stackPaths: readonly ProjectPath[]): PathRule {
  const isExclusion = text.startsWith('!')
  const glob = text.replace(/^!?\s*(\.?\/|\.$)*/, '').replace(/\/$/, '/**')
  const matches = createDirectoryMatcher(glob)
  if (/[*?]$/.test(glob) || stackPaths.some(matches)) return { text, isExclusion, matches }
  return { text, isExclusion, matches: createDirectoryMatcher(glob ? `${glob}/**` : '**') }
}

/** The last matching rule decides. With only exclusions, every other path is kept. */
export function matchesPathRules(path: ProjectPath, rules: readonly PathRule[]): boolean {
  const rule = rules.findLast(({ matches }) => matches(path))
  return rule ? !rule.isExclusion : rules.every(({ isExclusion }) => isExclusion)
}
