// Presents a stack, with its generated files and its commands, as a Terraform root module.
import { EMPTY_ARRAY, flatMapArray } from '../../common/arrays.js'
import { once } from '../../common/cache.js'
import {
  type ProjectPath,
  ROOT,
  type RepositoryPath,
  getParentPath,
  isOutsideProject,
  joinPath
} from '../../fs/paths.js'
import type { PathFilter } from '../../generate/model.js'
import type { Stack } from '../../project/model.js'
import { ModuleLoader, type StackLayout } from '../../terraform/loader.js'
import type { RootModule } from '../../terraform/model.js'
import { UNIT_FILES } from '../../terragrunt/file-names.js'
import type { AnalysisContext } from '../model.js'
import { listCommandWords } from './script.js'

export function createModuleLoader(context: AnalysisContext): ModuleLoader {
  const { project, repository, generator } = context
  const getRootFiles = once(() =>
    generator.listRootFiles().filter(({ path }) => project.tree.resolve(path).kind === 'missing')
  )
  const getChildren = once(() => Map.groupBy(project.stacks, ({ parent }) => parent?.path))
  const findEnclosingStack = (path: ProjectPath): Stack | undefined =>
    project.findStack(path) ?? (path === ROOT ? undefined : findEnclosingStack(getParentPath(path)))

  const layout: StackLayout = {
    listGeneratedFiles(directory, isSelected = () => true) {
      const path = repository.toProjectPath(directory)
      if (isOutsideProject(path)) return EMPTY_ARRAY
      const prefix = joinPath(path, '')
      const filter: PathFilter = (file) => file.startsWith(prefix) && isSelected(file.slice(prefix.length))
      const stack = findEnclosingStack(path)
      const stackFiles = stack ? generator.listUncommittedFiles(stack, filter) : []
      if (stackFiles.length === 0 && getRootFiles().length === 0) return EMPTY_ARRAY
      return stackFiles
        .concat(getRootFiles().filter((file) => filter(file.path)))
        .map((file) => ({ name: file.path.slice(prefix.length), content: file.content }))
    },
    listChildStacks(directory): RepositoryPath[] {
      const children = getChildren().get(repository.toProjectPath(directory)) ?? []
      return children.map(({ path }) => repository.toRepositoryPath(path))
    }
  }
  return new ModuleLoader(repository, layout, project.resources.parser)
}

/** Returns the root module in the directory of `stack`, or undefined if Terragrunt runs that directory. */
export function findStackRootModule(stack: Stack, context: AnalysisContext): RootModule | undefined {
  const { project, repository, generator } = context
  const directory = repository.toRepositoryPath(stack.path)
  const entries = repository.tree.list(directory)
  const isUnit =
    project.rootConfig.changeDetection.terragrunt !== 'off' &&
    (UNIT_FILES.some((name) => entries.has(name)) ||
      context
        .getShared(createModuleLoader)
        .layout.listGeneratedFiles(directory, (name) => UNIT_FILES.includes(name)).length > 0)
  if (isUnit) return undefined
  return {
    directory,
    ownerDirectory: directory,
    getCommandWords: () =>
      flatMapArray(generator.listCommandInputs(stack), (input) => listCommandWords(input, context))
  }
}
