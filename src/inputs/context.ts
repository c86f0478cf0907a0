import type { RunContext } from '../common/run-context.js'
import { loadCodeGenerator } from '../generate/index.js'
import type { GeneratorOptions } from '../generate/model.js'
import type { Project } from '../project/model.js'
import type { StackLayout } from '../terraform/loader.js'
import { RepositoryView } from '../terraform/repository-view.js'
import { createModuleLoader } from './analyzers/terraform-roots.js'
import type { AnalysisContext } from './model.js'

const GENERATING_BLOCK_TYPES = new Set(['generate_hcl', 'generate_file', 'component', 'input', 'output'])

/** Matches the names of the files that the analyzers read in most stacks. */
const ANALYZED_FILE_HINT = /\.(?:tf|tofu|tfvars)$|^terragrunt\.hcl$/

/** Returns true if `project` has anything from which Terramate can generate a file. */
function canGenerateFiles({ directories, stacks, rootConfig }: Project): boolean {
  return (
    rootConfig.experiments.includes('tmgen') ||
    directories.some(({ blocks }) => blocks.some(({ type }) => GENERATING_BLOCK_TYPES.has(type))) ||
    stacks.some(({ bundles }) => bundles.length > 0)
  )
}

export async function createAnalysisContext(
  project: Project,
  runContext: RunContext,
  generatorOptions?: GeneratorOptions
): Promise<AnalysisContext> {
  // Discovery analyzes a project before it has stacks.
  const directories = project.stacks.filter(({ existsOnDisk }) => existsOnDisk).map(({ path }) => path)
  project.tree.readAhead(directories.length > 0 ? directories : project.directoryPaths, ANALYZED_FILE_HINT)
  const sharedValues = new Map<unknown, unknown>()
  const listGeneratedFiles: StackLayout['listGeneratedFiles'] = (directory, isSelected) =>
    context.getShared(createModuleLoader).layout.listGeneratedFiles(directory, isSelected)
  const context: AnalysisContext = {
    project,
    runContext,
    repository: new RepositoryView(
      project,
      runContext.warn,
      canGenerateFiles(project) ? listGeneratedFiles : undefined
    ),
    generator: await loadCodeGenerator(project, generatorOptions),
    getShared<T>(create: (context: AnalysisContext) => T): T {
      if (!sharedValues.has(create)) sharedValues.set(create, create(context))
      return sharedValues.get(create) as T
    }
  }
  return context
}
