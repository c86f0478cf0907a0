// Finds the directories that are deployed by Terraform or Terragrunt but have no `stack` block.
import { formatTruncatedList, quote } from '../common/errors.js'
import { type RunContext, suppressWarnings } from '../common/run-context.js'
import { type ProjectPath, getParentPath, listAncestors } from '../fs/paths.js'
import { createAnalysisContext } from '../inputs/context.js'
import type { AnalysisContext } from '../inputs/model.js'
import type { DiscoveredStack, Project } from '../project/model.js'
import { findRootModules, hasTerraformFiles } from './terraform.js'
import { findUnits, hasTerragruntFiles } from './terragrunt.js'

export type DiscoveryKind = DiscoveredStack['kind']

const DESCRIPTIONS: Record<DiscoveryKind, string> = {
  terraform: 'Terraform root modules',
  terragrunt: 'Terragrunt units'
}

/** Returns the stacks among `directories`. A directory that is of both kinds is a Terragrunt unit. */
function findStacks(
  context: AnalysisContext,
  directories: readonly ProjectPath[],
  kinds: readonly DiscoveryKind[]
): DiscoveredStack[] {
  const candidates = directories.filter((path) => !context.project.findStack(path))
  const units = kinds.includes('terragrunt') ? findUnits(context, candidates) : []
  if (!kinds.includes('terraform')) return units
  const unitPaths = new Set(units.map(({ path }) => path))
  return units.concat(
    findRootModules(
      context,
      candidates.filter((path) => !unitPaths.has(path))
    )
  )
}

/** Returns `project` with a stack added for each root module or unit of `kinds` that has no `stack` block. */
export async function discoverStacks(
  project: Project,
  kinds: readonly DiscoveryKind[],
  runContext: RunContext
): Promise<Project> {
  const stacks = findStacks(await createAnalysisContext(project, runContext), project.directoryPaths, kinds)
  return stacks.length > 0 ? project.addDiscoveredStacks(stacks) : project
}

/**
 * Warns about each unit or root module that contains one of `unmatchedFiles`, which are the changed files that select
 * no stack. `enabledKinds` is the value of the `discover` option.
 */
export async function warnAboutUndiscoveredStacks(
  project: Project,
  unmatchedFiles: readonly ProjectPath[],
  enabledKinds: readonly DiscoveryKind[],
  runContext: RunContext
): Promise<void> {
  const kinds = (['terragrunt', 'terraform'] as const).filter((kind) => !enabledKinds.includes(kind))
  if (kinds.length === 0 || unmatchedFiles.length === 0) return
  const loadedDirectories = new Set(project.directoryPaths)
  const hasCode = (path: ProjectPath): boolean =>
    loadedDirectories.has(path) && (hasTerragruntFiles(project, path) || hasTerraformFiles(project, path))
  const directories = new Set<ProjectPath>()
  for (const directory of new Set(unmatchedFiles.map(getParentPath))) {
    const ancestors = listAncestors(directory)
    const codeDirectory = ancestors.some((path) => project.findStack(path))
      ? undefined
      : ancestors.find(hasCode)
    if (codeDirectory !== undefined) directories.add(codeDirectory)
  }
  if (directories.size === 0) return

  const stacks = findStacks(
    await createAnalysisContext(project, suppressWarnings(runContext)),
    [...directories],
    kinds
  )
  for (const [kind, group] of Map.groupBy(stacks, (stack) => stack.kind)) {
    const paths = formatTruncatedList(group.map(({ path }) => quote(path)))
    runContext.warn(
      `These ${DESCRIPTIONS[kind]} changed, but are not listed because they are not in a stack: ${paths}. Add a stack block to each, or add ${kind} to the discover option.`,
      group[0]?.declaredAt
    )
  }
}
