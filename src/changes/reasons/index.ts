// Change detection: changed files and stack inputs in, change reasons out.
import { getOrInsertComputed, once } from '../../common/cache.js'
import type { Problem } from '../../common/errors.js'
import { sortByKey, sortUnique } from '../../common/sort.js'
import { type ProjectPath, type RepositoryPath, getBaseName } from '../../fs/paths.js'
import { isProjectConfigFile } from '../../inputs/analyzers/config.js'
import {
  type FileList,
  type IndexedFile,
  NO_FILES,
  type RepositoryFile,
  createFileIndex,
  intersectFileLists,
  mergeFileLists
} from '../../inputs/file-index.js'
import { FileSelection } from '../../inputs/file-selection.js'
import type { InputModel } from '../../inputs/index.js'
import type { AnalysisContext } from '../../inputs/model.js'
import { INPUT_POLICIES } from '../../inputs/policy.js'
import type { BundleContribution, Stack } from '../../project/model.js'
import type { BaseSnapshot } from '../base-snapshot.js'
import { groupMatches } from './causes.js'
import {
  type ConfigComparison,
  type StackComparison,
  canAffectRootFiles,
  compareConfigValues
} from './config-values.js'
import { formatChangeReason, getCauseType } from './format.js'
import { type TriggerScope, applyIgnoreTriggers } from './ignore-change.js'
import { InputMatcher } from './matcher.js'
import {
  type CauseMap,
  type ChangeCause,
  type ChangeReason,
  type ChangeReasons,
  type DismissedChanges,
  REASON_TYPES
} from './model.js'
import { warnAboutOutdatedCode } from './outdated-code.js'
import { createRemovedSkipFileLookup } from './skip-files.js'
import { readTriggers } from './triggers.js'
import { warnAboutUnknownPaths, warnAboutUnknownValues } from './warnings.js'

export interface ChangeQuery {
  /** Sorted by path. */
  readonly files: readonly RepositoryFile[]
  readonly ignorePaths: readonly string[]
  /** Undefined if there is no base commit, so that `config` inputs count by file. */
  readonly snapshots?: readonly BaseSnapshot[]
  readonly listUncoveredPaths?: TriggerScope
  /** The stacks orphaned by removed bundle instances. */
  readonly orphans?: ReadonlyMap<Stack, readonly BundleContribution[]>
  /** The stacks that took data from deleted stacks, with the paths of those. */
  readonly consumers?: ReadonlyMap<Stack, readonly ProjectPath[]>
}

export interface ChangeReport {
  readonly reasons: ChangeReasons
  /** The changed files that `ignore-paths` does not match. */
  readonly includedFiles: readonly RepositoryFile[]
  /** Returns the elements of `includedFiles` that contribute to no reason. */
  readonly listUnmatchedFiles: () => ProjectPath[]
  readonly getDismissedChanges: (stack: Stack) => DismissedChanges
}

interface MatchResult {
  readonly changes: FileSelection
  readonly causes: CauseMap
  /** The stacks with changed `config` inputs. */
  readonly candidates: ReadonlyMap<Stack, FileList>
  readonly errors: ReadonlyMap<Stack, ReadonlySet<Problem>>
  /** Set once `candidates` have been compared with the base commits. */
  readonly comparison?: ConfigComparison
}

function addCause(causes: CauseMap, stack: Stack, cause: ChangeCause): void {
  getOrInsertComputed(causes, stack, () => []).push(cause)
}

function matchStacks(
  model: InputModel,
  files: readonly RepositoryFile[],
  ignorePaths: readonly string[],
  stacks: readonly Stack[] = model.context.project.stacks
): MatchResult {
  const { context } = model
  const { repository } = context
  const changes = FileSelection.create(createFileIndex(files, context), ignorePaths, context)
  const matcher = new InputMatcher(changes)
  const listRemovedSkipFiles = createRemovedSkipFileLookup(changes.includedFiles, repository.tree)
  const causes: CauseMap = new Map()
  const candidates = new Map<Stack, FileList>()
  const errors = new Map<Stack, ReadonlySet<Problem>>()
  // A change of the configuration can change generated files, with which the stacks are matched again.
  const expectsSecondMatch = files.some(({ path }) => isProjectConfigFile(getBaseName(path)))
  for (const stack of files.length > 0 ? stacks : []) {
    const { matches, errors: stackErrors } = matcher.matchSet(model.getInputSet(stack))
    const directory = repository.toRepositoryPath(stack.path)
    const removedSkipFiles = listRemovedSkipFiles(directory)
    if (stackErrors.size > 0) errors.set(stack, stackErrors)
    if (matches.length === 0 && removedSkipFiles.length === 0) {
      if (!expectsSecondMatch) model.releaseInputSet(stack)
      continue
    }
    const ownFiles = changes.includedFiles.listOwnedFiles(stack)
    const stackCauses = groupMatches(matches, { stack, directory, ownFiles, removedSkipFiles })
    if (stackCauses.length > 0) causes.set(stack, stackCauses)
    const configMatches = matches.filter(({ input }) => INPUT_POLICIES[input.type].isComparedByValue)
    if (configMatches.length > 0)
      candidates.set(stack, mergeFileLists(configMatches.map((match) => match.files)))
  }
  return { changes, causes, candidates, errors }
}

/** Adds the cause for changed `config` inputs whose values are not compared. */
function addConfigFileCause({ causes }: MatchResult, stack: Stack, files: FileList): void {
  const reportedFiles = (causes.get(stack) ?? [])
    .filter((cause) => ['files', 'bundle'].includes(getCauseType(cause)))
    .map((cause) => cause.files)
  const excludedFiles = intersectFileLists(mergeFileLists(reportedFiles), files)
  if (excludedFiles.length < files.length)
    addCause(causes, stack, { details: { kind: 'config-files' }, files, excludedFiles })
}

function addConfigCause(result: MatchResult, stack: Stack, comparison: StackComparison): void {
  const { files, isNew, isBaseUnknown } = comparison
  const differences = Array.from(comparison.differences.values(), ({ value: { kind, name }, error }) => ({
    kind,
    name,
    isUnknown: error !== undefined
  }))
  if (differences.length > 0)
    addCause(result.causes, stack, { details: { kind: 'config-values', differences }, files })
  else if (isBaseUnknown) addConfigFileCause(result, stack, files)
  else if (isNew && !result.causes.has(stack)) {
    addCause(result.causes, stack, {
      details: { kind: stack.existsOnDisk ? 'config-files' : 'new-bundle' },
      files
    })
  }
}

const createGeneratedFile = (path: RepositoryPath): RepositoryFile => ({
  path,
  isSubmodule: false,
  isGenerated: true
})

/** Returns `result`, or a new match in which the files with `context = root` at `rootPaths` count as changed. */
function includeRootFiles(
  result: MatchResult,
  rootPaths: readonly ProjectPath[],
  model: InputModel,
  { files, ignorePaths }: ChangeQuery
): MatchResult {
  const changedPaths = new Set(rootPaths.length > 0 ? files.map(({ path }) => path) : [])
  const generatedFiles = rootPaths
    .map((path) => model.context.repository.toRepositoryPath(path))
    .filter((path) => !changedPaths.has(path))
    .map(createGeneratedFile)
  if (generatedFiles.length === 0) return result
  return matchStacks(
    model,
    sortByKey([...files, ...generatedFiles], ({ path }) => path),
    ignorePaths
  )
}

/** Adds the causes of the unchanged stacks that use an uncommitted generated file of a changed stack. */
function addGeneratedFileReaders(
  { causes, candidates, comparison }: MatchResult,
  model: InputModel,
  { ignorePaths }: ChangeQuery
): void {
  const { project, repository, generator } = model.context
  if (candidates.size === 0 || causes.size === project.stacks.length) return
  const paths = [...candidates.keys()].flatMap((stack) => {
    const uncommittedPaths = generator.listUncommittedFiles(stack).map(({ path }) => path)
    const stackComparison = comparison?.stacks.get(stack)
    if (!stackComparison || stackComparison.isBaseUnknown || stackComparison.isNew) return uncommittedPaths
    return [...stackComparison.differences.values()]
      .filter(
        ({ value, isRemoved }) =>
          value.kind === 'file' && (isRemoved || uncommittedPaths.includes(value.name))
      )
      .map(({ value }) => value.name)
  })
  if (paths.length === 0) return
  const files = sortUnique(paths).map((path) => createGeneratedFile(repository.toRepositoryPath(path)))
  const unchangedStacks = project.stacks.filter((stack) => !causes.has(stack))
  for (const [stack, stackCauses] of matchStacks(model, files, ignorePaths, unchangedStacks).causes)
    causes.set(stack, stackCauses)
}

/** Matches the inputs, and decides the `config` candidates. */
async function findInputCauses(model: InputModel, query: ChangeQuery): Promise<MatchResult> {
  const { context } = model
  const firstResult = matchStacks(model, query.files, query.ignorePaths)
  const { allFiles, includedFiles } = firstResult.changes
  if (!query.snapshots) {
    const rootFiles = canAffectRootFiles(includedFiles, context) ? context.generator.listRootFiles() : []
    const result = includeRootFiles(
      firstResult,
      rootFiles.map(({ path }) => path),
      model,
      query
    )
    for (const [stack, configFiles] of result.candidates) addConfigFileCause(result, stack, configFiles)
    return result
  }
  const comparison = await compareConfigValues(
    firstResult.candidates,
    query.snapshots,
    includedFiles,
    context
  )
  await warnAboutOutdatedCode(comparison, allFiles, context)
  warnAboutUnknownValues(comparison, context.runContext)
  const result = includeRootFiles(firstResult, [...comparison.rootDifferences.keys()], model, query)
  for (const [stack, stackComparison] of comparison.stacks) addConfigCause(result, stack, stackComparison)
  return { ...result, comparison }
}

/** Code that cannot be analyzed fails the run, unless its stack is changed whatever that code contains. */
function reportErrors({ errors, causes }: MatchResult, { repository }: AnalysisContext): void {
  for (const [stack, stackErrors] of errors) {
    for (const error of stackErrors) {
      if (!causes.has(stack)) throw error
      repository.warnOnce(error.message, error.where ?? stack.declaredAt)
    }
  }
}

const compareCauses = (left: ChangeCause, right: ChangeCause): number =>
  REASON_TYPES.indexOf(getCauseType(left)) - REASON_TYPES.indexOf(getCauseType(right))

function createReport(
  causes: CauseMap,
  includedFiles: FileList,
  { project, repository }: AnalysisContext
): Omit<ChangeReport, 'getDismissedChanges'> {
  const reasons = new Map<Stack, ChangeReason[]>()
  for (const stack of project.stacks) {
    const stackCauses = causes.get(stack)
    if (stackCauses)
      reasons.set(
        stack,
        stackCauses.map((cause) => formatChangeReason(cause, repository))
      )
  }
  const listUnmatchedFiles = once((): ProjectPath[] => {
    const matchedLists = new Set(
      causes.values().flatMap((stackCauses) => stackCauses.map(({ files }) => files))
    )
    const matchedPaths = new Set<RepositoryPath>(
      matchedLists.values().flatMap((files) => files.map(({ path }) => path))
    )
    const isUnmatched = ({ path, isGenerated }: IndexedFile): boolean =>
      !isGenerated && !matchedPaths.has(path)
    return includedFiles.filter(isUnmatched).map(({ path }) => repository.toProjectPath(path))
  })
  return { reasons, includedFiles, listUnmatchedFiles }
}

/** Marks every stack changed, for a run that has no base commit. `files` are all tracked files. */
export function markAllStacksChanged(
  { context }: InputModel,
  files: readonly RepositoryFile[]
): ChangeReport {
  const index = createFileIndex(files, context)
  const causes: CauseMap = new Map()
  for (const stack of context.project.stacks) {
    const kind = stack.existsOnDisk ? 'own-files' : 'new-bundle'
    addCause(causes, stack, { details: { kind }, files: index.listOwnedFiles(stack) })
  }
  return {
    ...createReport(causes, index.files, context),
    listUnmatchedFiles: () => [],
    getDismissedChanges: () => ({ triggerFile: undefined, configFiles: [], ignoredFiles: [] })
  }
}

/** Returns the stacks that the files of `query` change, with the reasons. */
export async function findChangeReasons(model: InputModel, query: ChangeQuery): Promise<ChangeReport> {
  const { context } = model
  const result = await findInputCauses(model, query)
  addGeneratedFileReaders(result, model, query)
  const { causes, changes } = result
  const triggers = readTriggers(changes.allFiles, context)
  for (const [stack, stackTriggers] of triggers) {
    for (const { type, file } of stackTriggers) {
      if (type === 'changed') addCause(causes, stack, { details: { kind: 'trigger' }, files: [file] })
    }
  }
  for (const [stack, bundles] of query.orphans ?? []) {
    const files = result.comparison?.stacks.get(stack)?.files ?? NO_FILES
    for (const instanceName of new Set(bundles.map(({ instance }) => instance.name))) {
      addCause(causes, stack, { details: { kind: 'removed-bundle', instanceName }, files })
    }
  }
  reportErrors(result, context)
  for (const stackCauses of causes.values()) stackCauses.sort(compareCauses)
  const hiddenStacks = await applyIgnoreTriggers(causes, triggers, changes, query.listUncoveredPaths, context)
  warnAboutUnknownPaths(causes, context.runContext)
  for (const [stack, producers] of query.consumers ?? []) {
    for (const producer of producers)
      addCause(causes, stack, { details: { kind: 'deleted-producer', producer }, files: NO_FILES })
  }
  const { repository } = context
  const toPaths = (files: Iterable<IndexedFile>): ProjectPath[] =>
    Array.from(files, ({ path }) => repository.toProjectPath(path))
  const getDismissedChanges = (stack: Stack): DismissedChanges => {
    const triggerFile = hiddenStacks.get(stack)
    const includedPaths = new Set(changes.includedFiles.files.map(({ path }) => path))
    return {
      triggerFile: triggerFile && repository.toProjectPath(triggerFile),
      configFiles: triggerFile ? [] : toPaths(result.candidates.get(stack) ?? []),
      ignoredFiles: toPaths(changes.allFiles.files.filter(({ path }) => !includedPaths.has(path)))
    }
  }
  return { ...createReport(causes, changes.includedFiles.files, context), getDismissedChanges }
}
