// Workflows run `terraform destroy` on this result. A stack whose deletion is uncertain is excluded, and reported
// in a warning.
import { Problem, formatTruncatedList, quote } from '../../common/errors.js'
import { suppressWarnings } from '../../common/run-context.js'
import { sortUnique } from '../../common/sort.js'
import {
  type ProjectPath,
  type RepositoryPath,
  getParentPath,
  isOutsideProject,
  toProjectPath,
  toRepositoryPath
} from '../../fs/paths.js'
import { createAnalysisContext } from '../../inputs/context.js'
import type { AnalysisContext } from '../../inputs/model.js'
import type { BundleContribution, Project, Stack } from '../../project/model.js'
import { formatLoadError } from '../base-project.js'
import type { BaseSnapshot } from '../base-snapshot.js'
import type { GitChangeSet } from '../change-set.js'
import { BranchTips } from './branch-tips.js'
import { listFileNames, listRemainingUnitFiles } from './directories.js'
import { isLeftoverFile } from './file-kinds.js'
import type { DeletedStack, RemovalContext } from './model.js'
import { MoveDetector } from './moved-stacks.js'
import { findOrphanedStacks } from './orphans.js'
import type { PossibleRemovals } from './removal-check.js'
import { MAX_LISTED_STACKS, RemovalWarnings } from './warnings.js'

export interface RemovedStacks {
  readonly deleted: readonly DeletedStack[]
  /** For the base projects that have a deleted stack, newest first. */
  readonly baseAnalyses: ReadonlySet<AnalysisContext>
  /** The stacks of the working tree that a bundle instance orphaned, with the contributions that they lost. */
  readonly orphans: ReadonlyMap<Stack, readonly BundleContribution[]>
}

class RemovalCollector {
  readonly deleted: DeletedStack[] = []
  readonly baseAnalyses = new Set<AnalysisContext>()
  readonly orphans = new Map<Stack, readonly BundleContribution[]>()
  readonly warnings = new RemovalWarnings()
  /** A stack is classified once, by the newest commit that contains it. */
  private readonly classifiedPaths = new Set<ProjectPath>()
  private readonly classifiedChanges = new Set<string>()
  private readonly deletedDirectories = new Set<RepositoryPath>()
  private readonly branchTips: BranchTips
  private readonly project: Project

  constructor(
    private readonly analysis: AnalysisContext,
    private readonly changeSet: GitChangeSet
  ) {
    this.project = analysis.project
    this.branchTips = new BranchTips(changeSet)
  }

  /** Call it newest first. `newerSnapshot` is the compared commit that follows `snapshot`. */
  async addSnapshot(
    { snapshot, changes }: PossibleRemovals,
    newerSnapshot: BaseSnapshot | undefined
  ): Promise<void> {
    // After a series of failed runs, most commits differ from HEAD in the same way.
    if (changes.every(({ key }) => this.classifiedChanges.has(key))) return
    const baseProject = await snapshot.loadProject()
    if (baseProject instanceof Problem) {
      this.warnAboutInvalidBase(
        snapshot,
        baseProject,
        changes.map(({ path }) => getParentPath(path))
      )
      return
    }
    for (const { key, path } of changes)
      if (!baseProject.configLoader.isSkipped(getParentPath(path))) this.classifiedChanges.add(key)

    const { project, analysis, changeSet } = this
    const { layout } = changeSet
    this.addOrphans(baseProject)
    const missingStacks = baseProject.stacks.filter(({ path, id, existsOnDisk }) => {
      const stack = project.findStack(path)
      // Another stack may have taken the directory of one that moved.
      const isMissing = !stack?.existsOnDisk || (id !== null && id !== stack.id)
      return existsOnDisk && isMissing && !this.classifiedPaths.has(path)
    })
    for (const { path } of missingStacks) this.classifiedPaths.add(path)
    if (missingStacks.length === 0) return
    const baseAnalysis = await createAnalysisContext(baseProject, suppressWarnings(analysis.runContext))
    const context = { project, analysis, layout, changeSet, snapshot, baseProject, baseAnalysis }
    await this.addMissingStacks(context, missingStacks, newerSnapshot)
  }

  private addOrphans(baseProject: Project): void {
    for (const [stack, contributions] of findOrphanedStacks(baseProject, this.project)) {
      if (this.orphans.has(stack)) continue
      this.orphans.set(stack, contributions)
      const instances = contributions.map(({ instance }) => quote(instance.name)).join(', ')
      this.warnings.add('orphaned', `${quote(stack.path)} (of ${instances})`)
    }
  }

  private async addMissingStacks(
    context: RemovalContext,
    missingStacks: readonly Stack[],
    newerSnapshot: BaseSnapshot | undefined
  ): Promise<void> {
    const { project, snapshot, baseProject } = context
    const detector = new MoveDetector(context, await snapshot.openTree())
    detector.detectById(missingStacks)
    const stacksWithoutCode = missingStacks.filter(
      ({ path }) => !project.findStack(path) && listFileNames(project.tree, path).every(isLeftoverFile)
    )
    const removedStacks = this.excludeWithRemainingFiles(detector.excludeMoved(stacksWithoutCode), (stack) =>
      listRemainingUnitFiles(baseProject, stack, project.tree)
    )
    await detector.detectByContent(removedStacks)
    if (newerSnapshot)
      await detector.detectInCommit(
        removedStacks,
        newerSnapshot,
        (path) => !this.deletedDirectories.has(path)
      )

    const emptyStacks = this.excludeWithRemainingFiles(detector.excludeMoved(removedStacks), ({ path }) =>
      listFileNames(project.tree, path)
    )
    const stacks = await this.excludeLiveOnBranch(snapshot, emptyStacks, detector)
    for (const [{ path }, destinations] of detector.moves)
      this.warnings.add('moved', this.formatMove(path, destinations))
    for (const stack of stacks) {
      this.deleted.push({ stack, project: baseProject, sha: snapshot.sha })
      this.baseAnalyses.add(context.baseAnalysis)
      this.deletedDirectories.add(this.getDirectory(stack))
      const destinations = detector.findPartialDestinations(stack)
      if (destinations.length > 0) this.warnings.add('partlyMoved', this.formatMove(stack.path, destinations))
    }
  }

  private excludeWithRemainingFiles(
    stacks: readonly Stack[],
    listRemainingFiles: (stack: Stack) => string[]
  ): Stack[] {
    return stacks.filter((stack) => {
      const remainingFiles = listRemainingFiles(stack)
      if (remainingFiles.length === 0) return true
      this.warnings.add(
        'remainingFiles',
        `${quote(stack.path)} (${formatTruncatedList(remainingFiles.map(quote), 3)})`
      )
      return false
    })
  }

  private async excludeLiveOnBranch(
    snapshot: BaseSnapshot,
    stacks: readonly Stack[],
    detector: MoveDetector
  ): Promise<Stack[]> {
    if (stacks.length === 0) return []
    const { branchTips } = this
    const directories = stacks.map((stack) => this.getDirectory(stack))
    const tip = await branchTips.loadEventTip()
    const restoredDirectories = await branchTips.filterExisting(tip?.sha, directories)
    const addedDirectories = await branchTips.filterAddedOnOtherBranch(snapshot.sha, directories)
    const remainingStacks = stacks.filter((stack) => {
      const directory = this.getDirectory(stack)
      if (restoredDirectories.has(directory)) this.warnings.add('restored', quote(stack.path))
      else if (addedDirectories.has(directory)) this.warnings.add('addedOnOtherBranch', quote(stack.path))
      else return true
      return false
    })
    // A later push may have restored a stack in another directory.
    if (tip && tip.sha !== this.changeSet.baseContext.head.sha)
      await detector.detectInCommit(remainingStacks, tip, () => true)
    return detector.excludeMoved(remainingStacks)
  }

  private warnAboutInvalidBase(
    snapshot: BaseSnapshot,
    error: Problem,
    directories: readonly ProjectPath[]
  ): void {
    const { project } = this
    const missingDirectories = sortUnique(directories).filter(
      (path) => !project.findStack(path) && listFileNames(project.tree, path).length === 0
    )
    const consequence =
      missingDirectories.length > 0
        ? `these deleted directories are not in "deleted", although they may have been stacks: ${formatTruncatedList(missingDirectories.map(quote), MAX_LISTED_STACKS)}. Destroy them manually, or repair the configuration first and delete them afterwards`
        : 'moved stacks, and stacks that a removed bundle instance leaves behind, are not reported'
    this.analysis.runContext.warn(
      `The configuration at ${snapshot.sha} does not load, so ${consequence}. ${formatLoadError(error)}`
    )
  }

  private getDirectory({ path }: Stack): RepositoryPath {
    return toRepositoryPath(path, this.changeSet.layout.prefix)
  }

  private formatMove(origin: ProjectPath, destinations: readonly RepositoryPath[]): string {
    const formatDirectory = (directory: RepositoryPath): string => {
      const path = toProjectPath(directory, this.changeSet.layout.prefix)
      return quote(isOutsideProject(path) ? path.slice(1) : path)
    }
    return `${quote(origin)} to ${destinations.map(formatDirectory).join(' and ')}`
  }
}

/** Finds the stacks that were deleted or orphaned since any compared commit, and warns about those it excludes. */
export async function findRemovedStacks(
  analysis: AnalysisContext,
  changeSet: GitChangeSet,
  possibleRemovals: readonly PossibleRemovals[]
): Promise<RemovedStacks> {
  const collector = new RemovalCollector(analysis, changeSet)
  for (const [index, removals] of possibleRemovals.entries())
    await collector.addSnapshot(removals, possibleRemovals[index - 1]?.snapshot)
  collector.warnings.report(analysis.runContext)
  return collector
}
