import type { RunContext } from '../common/run-context.js'
import { formatCount } from '../common/text.js'
import type { ListSettings } from '../options/list-settings.js'
import { StackSelectionResult } from './list-result.js'
import { openProjectAt } from './open-project.js'
import { createPhaseLogger } from './phases.js'
import type { ProjectLocation } from './project-location.js'
import { ProjectViews } from './project-views.js'
import { selectStacks } from './select.js'

export async function runList(
  location: ProjectLocation,
  settings: ListSettings,
  runContext: RunContext
): Promise<StackSelectionResult> {
  const logPhase = createPhaseLogger(runContext)
  const [changesModule, cloudModule] = await Promise.all([
    settings.changes && import('./changes.js'),
    settings.cloud && import('../cloud/index.js')
  ])

  // Git and Terramate Cloud start first, and work while the project loads.
  const loader = await openProjectAt(location, runContext, {
    discover: settings.discover,
    target: settings.cloud?.target
  })
  const pendingViews = Promise.resolve().then(async () => {
    const project = await loader.load()
    logPhase(`Loaded ${formatCount(project.stacks.length, 'stack')}`)
    return new ProjectViews(project, runContext)
  })
  const pendingInputModel = settings.changes && pendingViews.then((views) => views.loadInputModel())
  const [views, changes, cloud] = await Promise.all([
    pendingViews,
    settings.changes &&
      pendingInputModel &&
      changesModule?.detectChanges(
        loader,
        pendingInputModel,
        settings.changes,
        settings.outputFile,
        runContext
      ),
    settings.cloud && cloudModule?.queryCloud(loader, settings.cloud, runContext),
    pendingInputModel
  ])
  if (changes) logPhase(`Found ${formatCount(changes.reasons.size, 'changed stack')}`)
  if (cloud) logPhase('Read the statuses from Terramate Cloud')

  const selection = await selectStacks({ location, settings, runContext, views, changes, cloud })
  logPhase(`Selected ${formatCount(selection.stacks.length, 'stack')}`)
  return new StackSelectionResult(selection)
}
