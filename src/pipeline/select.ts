// Selects stacks: changed → Cloud filters → working directory and paths → tags → dependency filters → wants.
import type { CloudQueryResult } from '../cloud/model.js'
import { formatTruncatedList, quote } from '../common/errors.js'
import type { RunContext } from '../common/run-context.js'
import { isWithin } from '../fs/paths.js'
import { parsePathRule } from '../graph/path-filter.js'
import { type Selection, addWantedStacks, applyDependencyFilters } from '../graph/selection.js'
import type { ListSettings } from '../options/list-settings.js'
import type { Stack } from '../project/model.js'
import type { Changes, DeletedStack } from './changes.js'
import type { ProjectLocation } from './project-location.js'
import type { ProjectViews } from './project-views.js'
import {
  type StackFilter,
  createScopeFilters,
  createStatusFilters,
  warnAboutUnknownTags,
  warnAboutUnmatchedPaths
} from './stack-filters.js'

export interface SelectionSource {
  readonly location: ProjectLocation
  readonly settings: ListSettings
  readonly runContext: RunContext
  readonly views: ProjectViews
  readonly changes: Changes | undefined
  readonly cloud: CloudQueryResult | undefined
}

export interface StackSelection extends SelectionSource, Selection {
  /** In output order: by path, in run order or in reverse run order. */
  readonly stacks: readonly Stack[]
  readonly filters: readonly StackFilter[]
  /** In reverse run order. */
  readonly deletedStacks: readonly DeletedStack[]
}

function warnAboutMissingStacks({
  views: { project },
  location,
  settings,
  runContext,
  deletedStacks
}: StackSelection): void {
  const { workingDirectory } = location
  if (deletedStacks.length > 0 || project.stacks.some(({ path }) => isWithin(path, workingDirectory))) return
  const cause = project.configLoader.isSkipped(workingDirectory)
    ? ', which a dot directory or a .tmskip hides'
    : ''
  const hint = settings.discover.length > 0 ? '' : ' In a repository without Terramate files, set discover.'
  runContext.warn(
    `There is no stack in ${project.tree.toFsPath(workingDirectory)}${cause}. Check working-directory and root.${hint}`
  )
}

function warnAboutUngeneratedStacks({ stacks, runContext }: StackSelection): void {
  const ungeneratedStacks = stacks.filter(({ existsOnDisk }) => !existsOnDisk)
  if (ungeneratedStacks.length === 0) return
  const paths = formatTruncatedList(ungeneratedStacks.map(({ path }) => quote(path)))
  runContext.warn(
    `Bundles declare stacks that do not exist yet: ${paths}. Run terramate generate before using their dir.`,
    ungeneratedStacks[0]?.declaredAt
  )
}

async function extendSelection(
  { views, settings, runContext }: SelectionSource,
  stacks: readonly Stack[]
): Promise<Selection> {
  const { dependencyFilters, includeWanted } = settings
  const selection =
    dependencyFilters.length > 0
      ? applyDependencyFilters(
          (await views.loadGraph()).dependencies,
          stacks,
          dependencyFilters,
          runContext.warn
        )
      : { stacks, additions: new Map() }
  return includeWanted ? addWantedStacks(views.references, selection) : selection
}

async function sortForOutput(
  { views, settings }: SelectionSource,
  stacks: readonly Stack[]
): Promise<readonly Stack[]> {
  if (!settings.runOrder) return stacks
  const sortedStacks = (await views.loadGraph()).getRunOrder().sortStacks(stacks)
  return settings.reverse ? sortedStacks.reverse() : sortedStacks
}

export async function selectStacks(source: SelectionSource): Promise<StackSelection> {
  const { location, settings, runContext, views, changes, cloud } = source
  if (location.workingDirectoryError && !changes?.hasDeletedFilesIn(location.workingDirectory))
    throw location.workingDirectoryError

  const allDeletedStacks = changes?.listDeletedStacks(() => true) ?? []
  const knownStacks = views.project.stacks.concat(allDeletedStacks.map(({ stack }) => stack))
  const pathRules = settings.paths.map((text) =>
    parsePathRule(
      text,
      knownStacks.map(({ path }) => path)
    )
  )
  const listKnownTags = (): string[] =>
    [...knownStacks.map(({ tags }) => tags), ...(changes?.removedTags.values() ?? [])].flat()
  warnAboutUnknownTags(settings.tags, listKnownTags, runContext.warn)
  warnAboutUnmatchedPaths(pathRules, knownStacks, runContext.warn)

  const scopeFilters = createScopeFilters(
    location.workingDirectory,
    pathRules,
    settings.tags,
    changes?.removedTags
  )
  const filters = [...createStatusFilters(settings, changes, cloud), ...scopeFilters]
  const matchingStacks = views.project.stacks.filter((stack) =>
    filters.every(({ matches }) => matches(stack))
  )
  const { stacks, additions } = await extendSelection(source, matchingStacks)
  const selection: StackSelection = {
    ...source,
    stacks: await sortForOutput(source, stacks),
    additions,
    filters,
    deletedStacks: allDeletedStacks.filter(({ stack }) => scopeFilters.every(({ matches }) => matches(stack)))
  }
  warnAboutMissingStacks(selection)
  warnAboutUngeneratedStacks(selection)
  return selection
}
