// The second step of the `config` reason: compares the evaluated configuration at each base commit and at HEAD.
import { getOrInsertComputed } from '../../common/cache.js'
import { Problem, formatLocation } from '../../common/errors.js'
import { LimitExceededError } from '../../common/limits.js'
import { type ProjectPath, getBaseName } from '../../fs/paths.js'
import { createComparisonFilter, loadCodeGenerator } from '../../generate/index.js'
import type {
  CodeGenerator,
  ComparisonFilter,
  ConfigValue,
  ConfigValues,
  GeneratedFile
} from '../../generate/model.js'
import { isProjectConfigFile, listRootFileInputs } from '../../inputs/analyzers/config.js'
import { type FileIndex, type FileList, mergeFileLists } from '../../inputs/file-index.js'
import type { AnalysisContext } from '../../inputs/model.js'
import type { Project, Stack } from '../../project/model.js'
import type { BaseSnapshot } from '../base-snapshot.js'

export interface ValueDifference {
  /** The value at HEAD, or at the base if HEAD has none. */
  readonly value: ConfigValue
  readonly isRemoved: boolean
  /** The evaluation error at HEAD or at the base. */
  readonly error: Problem | undefined
}

export interface StackComparison {
  /** The changed `config` inputs. */
  files: FileList
  /** By the key of the value. */
  readonly differences: Map<string, ValueDifference>
  /** True if a base commit does not have the stack. */
  isNew: boolean
  /** True if a base commit cannot be evaluated, or lacks a usable version of one of `files`. */
  isBaseUnknown: boolean
}

export interface ConfigComparison {
  readonly stacks: Map<Stack, StackComparison>
  /** The files with `context = root` whose value differs. */
  readonly rootDifferences: Map<string, ValueDifference>
}

interface BaseEvaluation {
  /** The stacks that the base has. */
  readonly valuesByPath: ReadonlyMap<ProjectPath, ConfigValues>
  readonly rootValues: ConfigValues
  /** The filter of `valuesByPath`. HEAD must be evaluated with it too. */
  readonly filter: ComparisonFilter | undefined
}

const NO_VALUES: ConfigValues = new Map()

const toConfigValues = (files: readonly GeneratedFile[]): ConfigValues =>
  new Map(
    files.map(({ path, digest, text, error, declaredAt }) => [
      path,
      { kind: 'file', name: path, digest, text, error, declaredAt }
    ])
  )

function addDifferences(
  baseValues: ConfigValues,
  values: ConfigValues,
  differences: Map<string, ValueDifference>
): void {
  for (const [key, value] of values) {
    const baseValue = baseValues.get(key)
    if (baseValue?.digest === value.digest) continue
    differences.set(key, { value, isRemoved: false, error: value.error ?? baseValue?.error })
  }
  for (const [key, value] of baseValues) {
    if (!values.has(key)) differences.set(key, { value, isRemoved: true, error: value.error })
  }
}

/** Evaluates `stacks` at a base commit. A limit is returned, because it must not block the change that fixes it. */
async function evaluateBase(
  baseProject: Project,
  stacks: readonly Stack[],
  headGenerator: CodeGenerator
): Promise<BaseEvaluation | Problem> {
  try {
    const baseStacks = stacks.flatMap(({ path }) => baseProject.findStack(path) ?? [])
    const generator = await loadCodeGenerator(baseProject, { stacks: baseStacks })
    const filter = createComparisonFilter(
      headGenerator.project,
      generator.project,
      baseStacks.map(({ path }) => path)
    )
    const values = await generator.computeConfigValues(baseStacks, filter)
    return {
      valuesByPath: new Map(baseStacks.map((stack) => [stack.path, values.get(stack) ?? NO_VALUES])),
      rootValues: toConfigValues(generator.listRootFiles()),
      filter
    }
  } catch (error) {
    if (error instanceof LimitExceededError) return error
    throw error
  }
}

/** Returns the stacks whose bundles at the base have changed files. HEAD's inputs lack a removed instance. */
function findBaseBundleCandidates(
  baseProject: Project,
  changedFiles: FileIndex,
  { project, repository }: AnalysisContext
): [Stack, FileList][] {
  return baseProject.stacks.flatMap(({ path, bundles }): [Stack, FileList][] => {
    const stack = bundles.length > 0 && project.findStack(path)
    if (!stack) return []
    const matchOrigin = (origin: ProjectPath): FileList =>
      changedFiles.matchSpec({ kind: 'directory', path: repository.toRepositoryPath(origin) })
    const files = mergeFileLists(bundles.flatMap(({ origins }) => origins).map(matchOrigin))
    return files.length > 0 ? [[stack, files]] : []
  })
}

/** Returns true if one of `changedFiles` is an input of a file with `context = root`. */
export const canAffectRootFiles = (changedFiles: FileIndex, context: AnalysisContext): boolean =>
  listRootFileInputs(context).some(
    ({ spec }) => spec.kind !== 'any' && changedFiles.matchSpec(spec).length > 0
  )

/** Returns true if the change can affect values that the `config` inputs of no stack at HEAD lead to. */
const canAffectOtherValues = (changedFiles: FileIndex, context: AnalysisContext): boolean =>
  changedFiles.files.some(({ path }) => isProjectConfigFile(getBaseName(path))) ||
  canAffectRootFiles(changedFiles, context)

/** Returns the entries of `comparison` for the candidates that have a changed file in `snapshot`, adding them. */
function addCandidates(
  comparison: ConfigComparison,
  candidates: Iterable<readonly [Stack, FileList]>,
  snapshot: BaseSnapshot
): Map<Stack, StackComparison> {
  const snapshotPaths = new Set(snapshot.files.map(({ path }) => path))
  const results = new Map<Stack, StackComparison>()
  for (const [stack, files] of candidates) {
    if (!files.some(({ path }) => snapshotPaths.has(path))) continue
    const result = getOrInsertComputed(comparison.stacks, stack, () => ({
      files,
      differences: new Map(),
      isNew: false,
      isBaseUnknown: false
    }))
    result.files = mergeFileLists([result.files, files])
    results.set(stack, result)
  }
  return results
}

/** Adds the differences between `snapshot` and HEAD to `comparison`. */
async function compareSnapshot(
  comparison: ConfigComparison,
  candidates: ReadonlyMap<Stack, FileList>,
  snapshot: BaseSnapshot,
  changedFiles: FileIndex,
  context: AnalysisContext
): Promise<void> {
  const { generator, runContext } = context
  const baseProject = await snapshot.loadProject()
  const bundleCandidates =
    baseProject instanceof Problem ? [] : findBaseBundleCandidates(baseProject, changedFiles, context)
  const results = addCandidates(comparison, [...candidates, ...bundleCandidates], snapshot)
  const stacks = [...results.keys()]
  const base =
    baseProject instanceof Problem ? baseProject : await evaluateBase(baseProject, stacks, generator)
  if (base instanceof Problem) {
    if (results.size === 0) return
    for (const result of results.values()) result.isBaseUnknown = true
    const location = base.where ? `${formatLocation(base.where)}: ` : ''
    runContext.warn(
      `Cannot evaluate the configuration at base commit ${snapshot.sha}, so every stack with a changed Terramate file is marked changed. ${location}${base.message}`
    )
    return
  }

  const commonStacks = stacks.filter(({ path }) => base.valuesByPath.has(path))
  const headValues = await generator.computeConfigValues(commonStacks, base.filter)
  // The base project takes submodules and its invalid files from the working tree, so their values seem equal.
  const repairedPaths = await snapshot.listRepairedPaths()
  for (const [stack, result] of results) {
    result.isBaseUnknown ||= result.files.some(
      ({ path, isSubmodule }) => isSubmodule || repairedPaths.has(path)
    )
    const baseValues = base.valuesByPath.get(stack.path)
    if (baseValues) addDifferences(baseValues, headValues.get(stack) ?? NO_VALUES, result.differences)
    else result.isNew = true
  }
  addDifferences(base.rootValues, toConfigValues(generator.listRootFiles()), comparison.rootDifferences)
}

/**
 * Compares the values of `candidates`, which are the stacks with changed `config` inputs, between each of
 * `snapshots` and HEAD. No base commit is loaded if the change cannot affect a value.
 */
export async function compareConfigValues(
  candidates: ReadonlyMap<Stack, FileList>,
  snapshots: readonly BaseSnapshot[],
  changedFiles: FileIndex,
  context: AnalysisContext
): Promise<ConfigComparison> {
  const comparison: ConfigComparison = { stacks: new Map(), rootDifferences: new Map() }
  if (candidates.size === 0 && !canAffectOtherValues(changedFiles, context)) return comparison
  for (const snapshot of snapshots)
    await compareSnapshot(comparison, candidates, snapshot, changedFiles, context)
  return comparison
}
