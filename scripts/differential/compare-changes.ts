// Compares the changed stacks. Ours must equal the model's, and each difference from Terramate needs a known cause.
import type { ChangedStacks } from './compare-selection.js'
import {
  type Cause,
  type Edit,
  addsConfiguration,
  isIgnoreTrigger,
  isModeOnly,
  isQuotedByGit,
  listCauses
} from './edits.js'
import type { Stack } from './project-model.js'
import type { Query } from './query.js'
import type { QueryResults, SeedRun } from './seed-run.js'

/** `allCauses` also has the edits of only a file mode. */
function explainOnlyActual(
  stack: Stack,
  causes: readonly Cause[],
  allCauses: readonly Cause[]
): string | undefined {
  if (!stack.existsOnDisk) return 'Terramate misses a bundle stack that is not generated yet'
  if (allCauses.some(isIgnoreTrigger)) return 'only the mode of an ignore-change trigger differs'
  return causes.every(({ terramateLimitation }) => terramateLimitation)
    ? `Terramate misses ${causes[0]?.terramateLimitation}`
    : undefined
}

function explainOnlyExpected(
  stack: Stack,
  allCauses: readonly Cause[],
  edits: readonly Edit[]
): string | undefined {
  const ignoreTriggers = allCauses.filter(isIgnoreTrigger)
  if (ignoreTriggers.some(({ terramateLimitation }) => !terramateLimitation)) return undefined
  if (ignoreTriggers[0])
    return `Terramate misses an ignore-change trigger: ${ignoreTriggers[0].terramateLimitation}`
  if (allCauses.some(({ edit }) => isModeOnly(edit)))
    return 'only the mode of a file in the working tree differs'
  return stack.path === '/' && edits.some(isQuotedByGit)
    ? 'Terramate assigns a path that git quotes to the root stack'
    : undefined
}

function hasOnlyConfigReasons({ actual }: QueryResults, stack: Stack): boolean {
  const reasons = actual.stacks.find(({ path }) => path.absolute === stack.path)?.status?.change_reasons
  return reasons?.every(({ type }) => type === 'config') ?? false
}

/** Terramate keeps only one of several reasons, so messages are compared only if there is one cause. */
function compareReason(run: SeedRun, results: QueryResults, { path }: Stack, causes: readonly Cause[]): void {
  const isSingleCause = causes.length === 1 || causes.every(({ type }) => type === 'files')
  if (!isSingleCause || causes.some(({ terramateLimitation }) => terramateLimitation)) return
  const [expected, actual] = [results.expected.reasons.get(path), results.actual.reasons.get(path)]
  if (expected === actual) run.stats.recordEqual('reason')
  else
    run.recordFailure(
      'reason',
      results,
      `${path}: expected ${JSON.stringify(expected)}, got ${JSON.stringify(actual)}`
    )
}

/** `edits` excludes those for which change detection is disabled. */
export async function compareChanges(
  run: SeedRun,
  query: Query,
  edits: readonly Edit[]
): Promise<ChangedStacks | undefined> {
  const results = await run.runQuery(query)
  const { actual, expected } = results
  if (!actual.paths || !expected.paths)
    return void run.recordFailure('changed stack', results, 'a valid project is rejected')
  for (const stack of run.model.stacks) {
    const allCauses = listCauses(run.model, stack, edits)
    const causes = allCauses.filter(({ edit }) => !isModeOnly(edit))
    const [isInActual, isInExpected] = [actual.reasons.has(stack.path), expected.reasons.has(stack.path)]
    const recordFailure = (message: string): void =>
      run.recordFailure(
        'changed stack',
        results,
        `${stack.path} ${message}\n  edits:     ${JSON.stringify(edits)}`
      )
    // The model does not evaluate the base, which can have other sharing inputs or fail to load without an added
    // file. The scenario `generation` checks the reason `config` exactly.
    if (
      allCauses.length === 0 &&
      !isInExpected &&
      edits.some(addsConfiguration) &&
      hasOnlyConfigReasons(results, stack)
    ) {
      run.stats.recordKnownDifference('changed stack', 'Terramate misses an added configuration file')
    } else if (isInActual !== (causes.length > 0 && !causes.some(isIgnoreTrigger))) {
      recordFailure(
        isInActual
          ? `is selected without a cause: ${actual.reasons.get(stack.path)}`
          : 'has a cause but is not selected'
      )
    } else if (isInActual !== isInExpected) {
      const difference = isInActual
        ? explainOnlyActual(stack, causes, allCauses)
        : explainOnlyExpected(stack, allCauses, edits)
      if (difference) run.stats.recordKnownDifference('changed stack', difference)
      else recordFailure('differs for an undocumented reason')
    } else if (isInActual) {
      run.stats.recordEqual('changed stack')
      if (allCauses.length === causes.length && !(stack.path === '/' && edits.some(isQuotedByGit)))
        compareReason(run, results, stack, causes)
    }
  }
  const copiedPaths = expected.paths.filter((path) => expected.reasons.get(path)?.startsWith('stack has '))
  return {
    actual: run.model.getStacks(actual.paths),
    expected: run.model.getStacks(expected.paths),
    copiedStacks: run.model.getStacks(copiedPaths)
  }
}
