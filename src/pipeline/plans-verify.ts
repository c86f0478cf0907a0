import { join } from 'node:path'
import { PlanError, formatTruncatedList, quote } from '../common/errors.js'
import type { RunContext } from '../common/run-context.js'
import { formatCount, normalizeUnicode } from '../common/text.js'
import { getRelativeFsPath } from '../fs/paths.js'
import type { VerifySettings } from '../options/plans.js'
import { createCommittedPlanError, findCommittedPlans } from '../plans/committed-plans.js'
import { type PlanReadFailure, createFailuresError, toPlanReadFailure } from '../plans/failures.js'
import { MissingPlanError, PlanFiles, createPlanContext } from '../plans/plan-files.js'
import { type PlannedChange, listPlannedChanges } from '../plans/planned-changes.js'
import { type StackListEntry, readStackList } from '../plans/stack-list.js'
import { listUnreviewedChanges } from '../plans/verify.js'
import type { ProjectLocation } from './project-location.js'

const MAX_LISTED_CHANGES = 50
const UNREVIEWED_HINT =
  'The state or the code changed after the review. Re-run all jobs to review the new plans.'

/** Returns undefined if the plan is missing. */
function readChanges(files: PlanFiles, name: string): PlannedChange[] | undefined {
  try {
    return listPlannedChanges(files.readPlan(name), createPlanContext(name))
  } catch (error) {
    if (error instanceof MissingPlanError) return undefined
    throw error
  }
}

/** Maps the name of each listed stack's plan to the stack's entry. */
function readReviewedStacks(
  { workspace, root }: ProjectLocation,
  file: string,
  files: PlanFiles
): Map<string, StackListEntry> {
  const entries = readStackList(file)
  if (entries.some(({ isStale }) => isStale === undefined)) {
    throw new PlanError(
      `The stack list ${quote(file)} has no status.plan. Pass the \`file\` output of the plans action, not of the list action.`
    )
  }
  return new Map(
    entries.map((entry) => [
      normalizeUnicode(files.getName(getRelativeFsPath(workspace, join(root, entry.path)))),
      entry
    ])
  )
}

/** Throws unless every plan in `plansDirectory` has only the changes of its reviewed plan. Returns the plan count. */
export async function verifyPlans(
  location: ProjectLocation,
  settings: VerifySettings,
  runContext: RunContext
): Promise<number> {
  const files = new PlanFiles(settings.plansDirectory, settings.planFile)
  const reviewedFiles = new PlanFiles(settings.reviewedDirectory, settings.planFile)
  const entriesByName = readReviewedStacks(location, settings.file, files)
  // The plan of a deleted stack is not in the list, and that of a stack outside the workspace is not in the directory.
  const names = [
    ...new Set([...files.listNames(reviewedFiles.directory).map(normalizeUnicode), ...entriesByName.keys()])
  ]
  const committedNames = await findCommittedPlans(files, names, runContext)
  const committedReviewedNames = await findCommittedPlans(reviewedFiles, names, runContext)

  const failures: PlanReadFailure[] = []
  let planCount = 0
  for (const name of names) {
    const entry = entriesByName.get(name)
    if (committedNames.has(name) && !entry) continue
    try {
      if (committedNames.has(name)) throw createCommittedPlanError(name)
      const changes = readChanges(files, name)
      if (!changes) continue
      planCount++
      if (committedReviewedNames.has(name))
        throw createCommittedPlanError(join(reviewedFiles.directory, name))
      const reviewedChanges = readChanges(reviewedFiles, name)
      const unreviewed = listUnreviewedChanges(changes, reviewedChanges ?? [], entry?.isStale ?? false)
      if (unreviewed.length === 0) continue
      const cause = reviewedChanges ? 'has unreviewed changes' : 'has no reviewed plan in reviewed-directory'
      const summary = `${quote(name)} ${cause}: ${formatTruncatedList(unreviewed, MAX_LISTED_CHANGES)}.`
      failures.push({ path: entry?.path, summary, hint: UNREVIEWED_HINT })
    } catch (error) {
      failures.push(toPlanReadFailure(error, entry?.path))
    }
  }
  if (failures.length > 0)
    throw createFailuresError(`Verification failed for ${formatCount(failures.length, 'plan')}.`, failures)
  if (planCount === 0) {
    throw new PlanError(
      `Found no ${quote(settings.planFile)} to verify in ${quote(files.directory)}. Write each new plan to <plans-directory>/<dir>/<plan-file>.`
    )
  }
  runContext.info(`Verified ${formatCount(planCount, 'plan')}`)
  return planCount
}
