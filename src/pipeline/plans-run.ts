import { join, resolve } from 'node:path'
import { PlanError, isSystemError, quote } from '../common/errors.js'
import type { RunContext } from '../common/run-context.js'
import { fromFsPath } from '../fs/paths.js'
import { loadCodeGenerator } from '../generate/index.js'
import { loadProjectGraph } from '../graph/index.js'
import type { RunSettings } from '../options/plans-workflow.js'
import { toWriteError } from '../output/files.js'
import { resolveListedStacks } from '../plans/stack-list.js'
import { StackRunner } from '../plans/workflow/stack-runner.js'
import { ToolExitError } from '../plans/workflow/tool-process.js'
import type { Stack } from '../project/model.js'
import { openProjectAt } from './open-project.js'
import type { ProjectLocation } from './project-location.js'

/** Plans or applies the stacks in `settings.dirs`, in order. */
export async function runStacks(
  location: ProjectLocation,
  settings: RunSettings,
  runContext: RunContext
): Promise<void> {
  const { command, destroy, discover } = settings
  const project = await (await openProjectAt(location, runContext, { discover })).load()
  const targets = settings.dirs.map((dir) => ({
    dir,
    path: fromFsPath(location.root, resolve(settings.checkoutDirectory, dir)) ?? dir
  }))
  const targetsByStack = resolveListedStacks(targets, project)
  const runner = new StackRunner(project, await loadCodeGenerator(project), settings, runContext)

  // The plans action decides whether such a stack is stale, and fails if it is not.
  const mayLackProducer = async (stack: Stack): Promise<boolean> =>
    (await loadProjectGraph(project, runContext)).dependencies.getProducers(stack).length > 0 &&
    runner.isValid(stack)

  const errors: string[] = []
  for (const [stack, [target]] of targetsByStack) {
    const directory = join(settings.plansDirectory, target?.dir ?? '')
    try {
      if (command === 'apply') await runner.applyStack(stack, directory)
      else await runner.planStack(stack, directory, command === 'preview')
    } catch (error) {
      if (isSystemError(error)) throw toWriteError(`the plan in ${quote(directory)}`, error)
      // Destroyed stacks are ordered. The stacks of any other batch are independent.
      if (!(error instanceof ToolExitError) || (destroy && command === 'apply')) throw error
      if (command === 'preview' && !destroy && (await mayLackProducer(stack))) {
        runContext.warn(
          `${error.message} It takes data from another stack, so it may have to be planned after that stack is applied.`
        )
      } else {
        errors.push(error.message)
      }
    }
  }
  if (errors.length > 0)
    throw new PlanError(`${errors.join('\n')}\nThe log above has the output of ${settings.tool}.`)
}
