import { flatMapArray } from '../common/arrays.js'
import { memoize, once } from '../common/cache.js'
import { collectReachable } from '../common/reachability.js'
import { resolveInside } from '../fs/path-spec.js'
import type { ProjectPath, RepositoryPath } from '../fs/paths.js'
import type { Block } from '../hcl/syntax/ast.js'
import { analyzeTerraform } from '../inputs/analyzers/terraform.js'
import { createModuleLoader } from '../inputs/analyzers/terraform-roots.js'
import type { AnalysisContext } from '../inputs/model.js'
import type { DiscoveredStack, Project } from '../project/model.js'
import { TERRAFORM_FILE_PATTERN } from '../terraform/module-file.js'
import { readRootModuleFacts } from '../terraform/root-facts.js'
import { collectUnitSources } from './terragrunt.js'

export const hasTerraformFiles = ({ tree }: Project, directory: ProjectPath): boolean =>
  tree
    .list(directory)
    .keys()
    .some((name) => TERRAFORM_FILE_PATTERN.test(name))

/** Returns the directories that declared stacks call, which includes the calls in their generated code. */
function listStackCallees(context: AnalysisContext): RepositoryPath[] {
  const stackSets = context.project.stacks.map((stack) => analyzeTerraform(stack, context))
  const sets = collectReachable(stackSets, ({ subsets }) => subsets ?? [])
  return flatMapArray([...sets], ({ inputs }) =>
    flatMapArray(inputs, ({ type, spec }) => {
      const resolved =
        type === 'module' && spec.kind === 'directory' && resolveInside(context.repository.tree, spec.path)
      return resolved ? [resolved.path] : []
    })
  )
}

const isEmptyBlock = ({ attributes, blocks }: Block): boolean => attributes.length + blocks.length === 0

/** Returns the directories among `candidates` that are root modules. */
export function findRootModules(
  context: AnalysisContext,
  candidates: readonly ProjectPath[]
): DiscoveredStack[] {
  const { project, repository } = context
  const loader = context.getShared(createModuleLoader)
  const getFacts = memoize((directory: RepositoryPath) => readRootModuleFacts(loader, directory))
  const getUnitSources = once(() => collectUnitSources(context))
  const getCalledDirectories = once(() => {
    const listCallees = (caller: RepositoryPath): RepositoryPath[] =>
      getFacts(caller)
        .listCallees()
        .filter((callee) => callee !== caller)
    const callers = project.directoryPaths
      .filter((path) => !project.findStack(path) && hasTerraformFiles(project, path))
      .map((path) => repository.toRepositoryPath(path))
    const callees = [...flatMapArray(callers, listCallees), ...listStackCallees(context), ...getUnitSources()]
    return collectReachable(callees, listCallees)
  })
  /** Returns the position of the code that makes `path` a root module. */
  const findRootDeclaration = (path: ProjectPath): DiscoveredStack['declaredAt'] | undefined => {
    const directory = repository.toRepositoryPath(path)
    const { backendBlocks, providerBlock, rootFileError } = getFacts(directory)
    // The source of a Terragrunt unit can have an empty `backend` block, which the unit fills in.
    const backendBlock = backendBlocks.find(
      (block) => !isEmptyBlock(block) || !getUnitSources().has(directory)
    )
    if (!backendBlock && (!(providerBlock ?? rootFileError) || getCalledDirectories().has(directory)))
      return undefined
    const block = backendBlock ?? providerBlock
    // A syntax error must not remove a root module from the list, or the job that would report it never runs.
    return block ? { source: block.source, start: block.start } : (rootFileError?.where ?? { file: path })
  }
  return flatMapArray(candidates, (path) => {
    const declaredAt = hasTerraformFiles(project, path) && findRootDeclaration(path)
    return declaredAt ? [{ path, kind: 'terraform', declaredAt }] : []
  })
}
