// Warnings about stacks that are marked changed because something cannot be evaluated. Each cause gets one.
import { getOrInsertComputed } from '../../common/cache.js'
import { type Problem, formatLocation, formatTruncatedList, quote } from '../../common/errors.js'
import type { RunContext } from '../../common/run-context.js'
import type { Stack } from '../../project/model.js'
import type { ConfigComparison } from './config-values.js'
import type { CauseMap } from './model.js'

type Occurrence = readonly [stack: Stack, message: string, where: Problem['where']]

/** Emits one warning for each distinct message and location. `formatEffect` gets a text such as `stack "/a" is`. */
function warnOncePerCause(
  occurrences: readonly Occurrence[],
  formatEffect: (stacksText: string) => string,
  runContext: RunContext
): void {
  const groups = new Map<string, { message: string; where: Problem['where']; stacks: Set<Stack> }>()
  for (const [stack, message, where] of occurrences) {
    const key = `${where && formatLocation(where)} ${message}`
    getOrInsertComputed(groups, key, () => ({ message, where, stacks: new Set<Stack>() })).stacks.add(stack)
  }
  for (const { message, where, stacks } of groups.values()) {
    const paths = formatTruncatedList(Array.from(stacks, ({ path }) => quote(path)))
    runContext.warn(
      `${message} ${formatEffect(stacks.size === 1 ? `stack ${paths} is` : `stacks ${paths} are`)}`,
      where
    )
  }
}

export function warnAboutUnknownPaths(causes: CauseMap, runContext: RunContext): void {
  const occurrences: Occurrence[] = []
  for (const [stack, stackCauses] of causes) {
    for (const { details } of stackCauses) {
      if (details.kind === 'unknown') occurrences.push([stack, details.reason, details.where])
    }
  }
  const formatEffect = (stacksText: string): string =>
    `A path depends on it, so ${stacksText} marked changed whenever any file changes. Use a constant path.`
  warnOncePerCause(occurrences, formatEffect, runContext)
}

export function warnAboutUnknownValues({ stacks }: ConfigComparison, runContext: RunContext): void {
  const occurrences: Occurrence[] = []
  for (const [stack, { differences }] of stacks) {
    for (const { error } of differences.values())
      if (error) occurrences.push([stack, error.message, error.where])
  }
  const formatEffect = (stacksText: string): string =>
    `The configuration cannot be compared by value, so ${stacksText} marked changed because a Terramate file changed.`
  warnOncePerCause(occurrences, formatEffect, runContext)
}
