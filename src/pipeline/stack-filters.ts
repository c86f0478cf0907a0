// The filters that narrow a selection, as data, so that `explain` can name the one that excludes a stack.
import type { CloudQueryResult } from '../cloud/model.js'
import { type Warn, quote } from '../common/errors.js'
import { sortUnique } from '../common/sort.js'
import { normalizeUnicode } from '../common/text.js'
import { type ProjectPath, ROOT, isWithin, listAncestors } from '../fs/paths.js'
import { type PathRule, matchesPathRules } from '../graph/path-filter.js'
import { type TagFilter, hasNoExcludedTag, matchesTagQuery } from '../graph/tags.js'
import type { ListSettings } from '../options/list-settings.js'
import { formatSuggestion } from '../options/values.js'
import type { Stack } from '../project/model.js'
import type { Changes } from './changes.js'

export interface StackFilter {
  readonly matches: (stack: Stack) => boolean
  /** Returns a sentence that says why the filter excludes `stack`. */
  readonly describeExclusion: (stack: Stack) => string
}

/** Returns the filters on a stack's state: changed, then Terramate Cloud. */
export function createStatusFilters(
  settings: ListSettings,
  changes: Changes | undefined,
  cloud: CloudQueryResult | undefined
): StackFilter[] {
  return [
    {
      matches: (stack) => !settings.changes?.filter || changes?.reasons.has(stack) === true,
      describeExclusion: () => 'The "changed" filter excludes it: it is not changed.'
    },
    {
      matches: (stack) => cloud?.matchesFilters(stack) ?? true,
      describeExclusion: () => 'A Terramate Cloud filter excludes it: its status does not match.'
    }
  ]
}

const formatTags = ({ tags }: Stack): string =>
  tags.length > 0 ? `its tags are ${tags.join(', ')}` : 'it has no tags'

/** Returns the filters on a stack's directory and tags, which also apply to deleted stacks. */
export function createScopeFilters(
  workingDirectory: ProjectPath,
  pathRules: readonly PathRule[],
  tags: TagFilter,
  removedTags: Changes['removedTags'] | undefined
): StackFilter[] {
  // A stack orphaned by a removed bundle instance still matches that bundle's tags.
  const addRemovedTags = (stack: Stack): Stack => {
    const extraTags = removedTags?.get(stack)
    return extraTags ? { ...stack, tags: sortUnique([...stack.tags, ...extraTags]) } : stack
  }
  const query = tags.anyOf.map((requiredTags) => requiredTags.join(':')).join(',')
  return [
    {
      matches: ({ path }) =>
        isWithin(path, workingDirectory) ||
        isWithin(normalizeUnicode(path), normalizeUnicode(workingDirectory)),
      describeExclusion: () => `It is outside the working directory ${quote(workingDirectory)}.`
    },
    {
      matches: ({ path }) => matchesPathRules(path, pathRules),
      describeExclusion({ path }) {
        const rule = pathRules.findLast(({ matches }) => matches(path))
        return `The "paths" filter excludes it: ${rule ? `it matches ${quote(rule.text)}` : 'it matches no pattern'}.`
      }
    },
    {
      matches: (stack) => matchesTagQuery(addRemovedTags(stack), tags),
      describeExclusion: (stack) =>
        `The "tags" filter excludes it: the query is ${quote(query)}, and ${formatTags(stack)}.`
    },
    {
      matches: (stack) => hasNoExcludedTag(addRemovedTags(stack), tags),
      describeExclusion: (stack) =>
        `The "no-tags" filter excludes it: the filter is ${quote(tags.noneOf.join(','))}, and ${formatTags(stack)}.`
    }
  ]
}

export function warnAboutUnknownTags(
  { anyOf, noneOf }: TagFilter,
  listKnownTags: () => readonly string[],
  warn: Warn
): void {
  if (anyOf.length + noneOf.length === 0) return
  const knownTags = new Set(listKnownTags())
  for (const [name, tags] of Object.entries({ tags: anyOf.flat(), 'no-tags': noneOf })) {
    for (const tag of new Set(tags).difference(knownTags))
      warn(`No stack has the tag ${quote(tag)}, which is in ${name}.${formatSuggestion(tag, knownTags)}`)
  }
}

export function warnAboutUnmatchedPaths(
  rules: readonly PathRule[],
  stacks: readonly Stack[],
  warn: Warn
): void {
  for (const { text, matches } of rules) {
    if (stacks.some(({ path }) => matches(path))) continue
    const directories = new Set(
      stacks.flatMap(({ path }) => listAncestors(path)).filter((path) => path !== ROOT)
    )
    const { prefix = '', suffix = '' } =
      /^!?\/?(?<prefix>[^*?[{]*?)(?<suffix>\/?[*?[{].*)?$/s.exec(text)?.groups ?? {}
    const candidates = [...directories].map((path) => path.slice(1) + suffix)
    const suggestion = prefix
      ? formatSuggestion(
          prefix + suffix,
          candidates.filter((candidate) => candidate !== prefix + suffix)
        )
      : ''
    warn(`The pattern ${quote(text)} in paths matches no stack directory.${suggestion}`)
  }
}
