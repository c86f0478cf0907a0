// Compares lists and metadata. A difference counts as known only if the rules predict both answers.
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { ComparisonKind } from './comparison-stats.js'
import { RELATIONS, type Stack, listPaths } from './project-model.js'
import { type Query, UNFILTERED_QUERY } from './query.js'
import { DIFFERENCES, Rules, createOwnRules, createTerramateRules } from './rules.js'
import type { QueryResults, SeedRun } from './seed-run.js'

/** The stacks that each program lists with `--changed`. */
export interface ChangedStacks {
  readonly actual: readonly Stack[]
  readonly expected: readonly Stack[]
  /** Those of `expected` that own a changed file or have a trigger. Terramate holds these as copies. */
  readonly copiedStacks: readonly Stack[]
}

export const isSameList = (a: readonly Stack[] | undefined, b: readonly Stack[] | undefined): boolean =>
  isDeepStrictEqual(a && listPaths(a), b && listPaths(b))

/** Returns the first of DIFFERENCES that changes the outcome, either alone or by being the only one omitted. */
export function findRuleDifference(
  { model }: SeedRun,
  computeOutcome: (rules: Rules) => Stack[] | undefined
): string | undefined {
  const ownOutcome = computeOutcome(createOwnRules(model))
  const terramateOutcome = computeOutcome(createTerramateRules(model))
  if (isSameList(ownOutcome, terramateOutcome)) return undefined
  return DIFFERENCES.find((difference) => {
    const otherDifferences = DIFFERENCES.filter((candidate) => candidate !== difference)
    return (
      !isSameList(computeOutcome(new Rules(model, otherDifferences)), ownOutcome) ||
      !isSameList(computeOutcome(new Rules(model, [difference])), terramateOutcome)
    )
  })
}

export function recordOutcome(
  run: SeedRun,
  kind: ComparisonKind,
  results: QueryResults,
  findKnownDifference: () => string | undefined
): void {
  if (isDeepStrictEqual(results.actual.paths, results.expected.paths)) return run.stats.recordEqual(kind)
  const difference = findKnownDifference()
  if (difference) run.stats.recordKnownDifference(kind, difference)
  else run.recordFailure(kind, results, 'the answers differ for an undocumented reason')
}

export function findSelectionDifference(
  run: SeedRun,
  query: Query,
  changed: ChangedStacks | undefined
): string | undefined {
  const ownRules = createOwnRules(run.model)
  if (
    !isSameList(
      ownRules.selectStacks(query, changed?.actual),
      ownRules.selectStacks(query, changed?.expected)
    )
  )
    return 'the changed stacks differ, as counted under "changed stack"'
  return findRuleDifference(run, (rules) => rules.selectStacks(query, changed?.expected))
}

export async function compareList(
  run: SeedRun,
  kind: ComparisonKind,
  query: Query,
  changed?: ChangedStacks
): Promise<void> {
  const results = await run.runQuery(query)
  const predictions = [
    ['our rules', results.actual.paths, createOwnRules(run.model).selectStacks(query, changed?.actual)],
    [
      "Terramate's rules",
      results.expected.paths,
      createTerramateRules(run.model).selectStacks(query, changed?.expected)
    ]
  ] as const
  for (const [rulesName, paths, predictedStacks] of predictions) {
    if (!isDeepStrictEqual(paths, listPaths(predictedStacks)))
      return run.recordFailure(
        kind,
        results,
        `${rulesName} give ${JSON.stringify(listPaths(predictedStacks))}`
      )
  }
  recordOutcome(run, kind, results, () => findSelectionDifference(run, query, changed))
}

/**
 * The model cannot predict this answer. If a global fails, `terramate generate` and `terramate run` fail too, but
 * `terramate list` continues with the globals that it has evaluated so far. That answer is not a reference.
 */
export async function compareNestedGlobals(run: SeedRun, query: Query): Promise<void> {
  const results = await run.runQuery(query)
  const { actual, expected } = results
  // An error in any stack fails our query, but only the stacks in the working directory affect an answer.
  const directory = join(run.root, actual.paths ? query.directory : '/')
  const hasInvalidGlobals =
    !isDeepStrictEqual(actual.paths, expected.paths) &&
    (await run.programs.runTerramate(directory, ['debug', 'show', 'globals'])).hasFailed
  const difference = `we ${actual.paths ? 'evaluate' : 'reject'} globals that terramate generate rejects`
  recordOutcome(run, 'nested globals', results, () => (hasInvalidGlobals ? difference : undefined))
}

/** Compares the fields from `stack` blocks and bundles with `terramate debug show metadata`. */
export async function compareMetadata(run: SeedRun): Promise<void> {
  const [metadata, queryResult] = await Promise.all([
    run.programs.readTerramateMetadata(run.root),
    run.programs.queryLibrary(run.root, UNFILTERED_QUERY)
  ])
  const expectedRows = metadata?.map((fields) => [
    ...['path.absolute', 'id', 'name', 'description'].map((name) => fields.get(name) ?? null),
    ...['tags', ...RELATIONS].map((name) => (fields.get(name) as string[]).toSorted())
  ])
  const existingPaths = listPaths(run.model.existingStacks)
  const actualRows = queryResult.stacks
    .filter(({ path }) => existingPaths.includes(path.absolute))
    .map((stack) => [
      ...[stack.path.absolute, stack.id, stack.name, stack.description, stack.tags.toSorted()],
      ...RELATIONS.map((name) => stack[name].refs.map(({ ref }) => ref).sort())
    ])
  if (isDeepStrictEqual(actualRows, expectedRows)) return run.stats.recordEqual('metadata')
  const rowIndex = Math.max(
    0,
    actualRows.findIndex((row, index) => !isDeepStrictEqual(row, expectedRows?.[index]))
  )
  const lines = [
    'a stack differs',
    `Terramate: ${JSON.stringify(expectedRows?.[rowIndex])}`,
    `actual:    ${JSON.stringify(actualRows[rowIndex] ?? queryResult.messages)}`
  ]
  run.stats.recordFailure(run.seed, 'metadata', lines.join('\n  '))
}
