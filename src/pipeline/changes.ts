// The change detection stage of the list pipeline. It is loaded only when an option needs it.
import { type GitChangeSet, findChanges } from '../changes/change-set.js'
import type { BaseCommit } from '../changes/model.js'
import { type ChangeReport, findChangeReasons, markAllStacksChanged } from '../changes/reasons/index.js'
import type { ChangeReasons, DismissedChanges } from '../changes/reasons/model.js'
import { isWrittenTrigger } from '../changes/reasons/triggers.js'
import type { RunContext } from '../common/run-context.js'
import { formatCount } from '../common/text.js'
import { type FsPath, type ProjectPath, isWithin } from '../fs/paths.js'
import type { InputModel } from '../inputs/index.js'
import type { ChangeDetectionSettings } from '../options/list-settings.js'
import type { Stack } from '../project/model.js'
import { type DeletedStack, findRemovals } from './deleted.js'
import type { DiscoveringLoader } from './open-project.js'

export type { DeletedStack }

export interface Changes {
  /** Undefined with `changedFiles`. */
  readonly base: BaseCommit | undefined
  readonly reasons: ChangeReasons
  /** The tags that stacks had from bundle instances that the change removed. Tag filters still match them. */
  readonly removedTags: ReadonlyMap<Stack, readonly string[]>
  /** Returns the changed files that select no stack. */
  listUnmatchedFiles(): ProjectPath[]
  getDismissedChanges(stack: Stack): DismissedChanges
  /** Returns the deleted stacks that pass `filter`, in reverse run order. */
  listDeletedStacks(filter: (stack: Stack) => boolean): DeletedStack[]
  /** Returns true if the change deleted a file at or below `directory`. */
  hasDeletedFilesIn(directory: ProjectPath): boolean
}

function createChanges(base: BaseCommit | undefined, report: ChangeReport): Changes {
  return {
    base,
    reasons: report.reasons,
    removedTags: new Map(),
    listUnmatchedFiles: report.listUnmatchedFiles,
    getDismissedChanges: report.getDismissedChanges,
    listDeletedStacks: () => [],
    hasDeletedFilesIn: () => false
  }
}

async function detectListedChanges(
  model: InputModel,
  paths: readonly string[],
  settings: ChangeDetectionSettings
): Promise<Changes> {
  const { resolveListedFiles } = await import('../changes/reasons/listed-files.js')
  const files = resolveListedFiles(paths, settings.workspace, model.context)
  const report = await findChangeReasons(model, { files, ignorePaths: settings.ignorePaths })
  return createChanges(undefined, report)
}

async function detectGitChanges(
  model: InputModel,
  changeSet: GitChangeSet,
  settings: ChangeDetectionSettings
): Promise<Changes> {
  const { project, runContext } = model.context
  const { base, snapshots } = changeSet
  const baseText = base.sha === undefined ? base.description : `${base.sha}, ${base.description}`
  runContext.info(`The base is ${baseText}: ${formatCount(changeSet.files.length, 'file')} changed`)
  const files = settings.writeTriggers
    ? changeSet.files.filter(({ path }) => !isWrittenTrigger(path))
    : changeSet.files
  const removals = await findRemovals(model.context, changeSet)
  const { orphans, consumers } = removals
  const report =
    base.sha === undefined
      ? markAllStacksChanged(model, files)
      : await findChangeReasons(model, {
          files,
          ignorePaths: settings.ignorePaths,
          snapshots,
          listUncoveredPaths: (triggerFile) => changeSet.listUncoveredPaths(triggerFile),
          orphans,
          consumers
        })

  const submodulePaths = new Set(
    report.includedFiles.filter((file) => file.isSubmodule).map(({ path }) => path)
  )
  if (submodulePaths.size > 0) {
    const { assertSubmodulesCheckedOut } = await import('../changes/submodules.js')
    await assertSubmodulesCheckedOut(
      project,
      changeSet,
      files.filter(({ path }) => submodulePaths.has(path)),
      runContext
    )
  }
  return {
    ...createChanges(base, report),
    removedTags: new Map(
      Array.from(orphans, ([stack, bundles]) => [stack, bundles.flatMap(({ metadata }) => metadata.tags)])
    ),
    listDeletedStacks: (filter) => removals.listDeletedStacks(filter),
    hasDeletedFilesIn: (directory) =>
      files.some(
        ({ path, status }) =>
          status === 'deleted' && isWithin(model.context.repository.toProjectPath(path), directory)
      )
  }
}

/** Starts git immediately, so that it runs while the project of `pendingModel` loads. */
export async function detectChanges(
  loader: DiscoveringLoader,
  pendingModel: Promise<InputModel>,
  settings: ChangeDetectionSettings,
  outputFile: FsPath | undefined,
  runContext: RunContext
): Promise<Changes> {
  const defaults = loader.rootConfig.changeDetection
  const options = {
    base: settings.base,
    token: settings.token,
    untracked: settings.untracked ?? defaults.untracked,
    uncommitted: settings.uncommitted ?? defaults.uncommitted,
    prepareProject: loader.prepareProject,
    outputFile
  }
  const { changedFiles } = settings
  const [changeSet, model] = await Promise.all([
    changedFiles ? undefined : findChanges(loader, options, runContext),
    pendingModel
  ])
  const changes = changeSet
    ? await detectGitChanges(model, changeSet, settings)
    : await detectListedChanges(model, changedFiles ?? [], settings)
  const unmatchedFiles = changes.listUnmatchedFiles()
  if (unmatchedFiles.length > 0) {
    const { warnAboutUndiscoveredStacks } = await import('../discovery/index.js')
    await warnAboutUndiscoveredStacks(model.context.project, unmatchedFiles, loader.discover, runContext)
  }
  return changes
}
