import { mkdirSync, mkdtempSync, readdirSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { OptionError, quote } from '../common/errors.js'
import type { RunContext } from '../common/run-context.js'
import { formatCount } from '../common/text.js'
import { type FsPath, toForwardSlashes } from '../fs/paths.js'
import type { RedactSettings } from '../options/plans.js'
import { toWriteError, writeFileAtomically } from '../output/files.js'
import { createCommittedPlanError, findCommittedPlans } from '../plans/committed-plans.js'
import { type PlanReadFailure, createFailuresError, toPlanReadFailure } from '../plans/failures.js'
import { PlanFiles, createPlanContext } from '../plans/plan-files.js'
import { redactPlan } from '../plans/redact.js'

/** The directory is uploaded as a whole, so it must contain nothing but the redacted plans. */
function createEmptyDirectory(directory: FsPath | undefined, { env }: RunContext): FsPath {
  const temporaryPrefix = join(env.RUNNER_TEMP || tmpdir(), 'redacted-plans-')
  try {
    if (directory === undefined) return mkdtempSync(temporaryPrefix)
    mkdirSync(directory, { recursive: true })
    if (readdirSync(directory).length === 0) return directory
  } catch (error) {
    throw toWriteError(quote(directory ?? temporaryPrefix), error)
  }
  throw new OptionError(`Invalid output-directory ${quote(directory)}: expected a new or empty directory.`)
}

/** Writes a redacted copy of every plan, at the same relative path. Returns the directory of the copies. */
export async function redactPlans(settings: RedactSettings, runContext: RunContext): Promise<string> {
  const files = new PlanFiles(settings.plansDirectory, settings.planFile)
  const names = files.listNames()
  const committedNames = await findCommittedPlans(files, names, runContext)
  const outputDirectory = createEmptyDirectory(settings.outputDirectory, runContext)
  const failures: PlanReadFailure[] = []
  for (const name of names) {
    // A copy outside the checkout would no longer be recognized as committed.
    if (committedNames.has(name)) {
      runContext.warn(`${createCommittedPlanError(name).summary} It is not copied.`)
      continue
    }
    try {
      const plan = redactPlan(files.readPlan(name), createPlanContext(name))
      writeFileAtomically(join(outputDirectory, name), [JSON.stringify(plan), '\n'])
    } catch (error) {
      failures.push(toPlanReadFailure(error))
    }
  }
  if (failures.length > 0) {
    throw createFailuresError(
      `Cannot redact ${formatCount(failures.length, 'plan')} in ${quote(files.directory)}.`,
      failures
    )
  }
  if (names.length === 0)
    runContext.warn(
      `Found no ${quote(settings.planFile)} in ${quote(files.directory)}, so there is nothing to redact.`
    )
  runContext.info(`Redacted ${formatCount(names.length - committedNames.size, 'plan')}`)
  return toForwardSlashes(outputDirectory)
}
