// The files from which the evaluated configuration of a stack is computed.
import { memoize, once } from '../../common/cache.js'
import type { SourcePosition } from '../../common/errors.js'
import {
  type BoundedPathSpec,
  type PathPattern,
  createGlobSpec,
  createGoGlobSpec,
  resolveFilesetSpec
} from '../../fs/path-spec.js'
import {
  type ProjectPath,
  ROOT,
  type RepositoryPath,
  getBaseName,
  getParentPath,
  getRelativePath,
  resolvePath
} from '../../fs/paths.js'
import type { FileRead } from '../../hcl/eval/trace-cache.js'
import { findAttribute } from '../../hcl/syntax/ast.js'
import { SKIP_FILE, isTerramateFile, isYamlInstance } from '../../project/config-loader.js'
import { readImportSource } from '../../project/schema.js'
import type { AnalysisContext, InputAnalyzer, InputSet, StackInput } from '../model.js'
import { createDefinitionSpec } from './bundle.js'

/** Returns true for the name of a file that can declare or hide stacks, bundle instances or generated code. */
export const isProjectConfigFile = (name: string): boolean =>
  isTerramateFile(name) || isYamlInstance(name) || name === SKIP_FILE

/** A pattern, unlike a list of files, also matches the files that a change deleted. */
export const DIRECTORY_CONFIG_PATTERN: PathPattern = {
  key: 'directory configuration',
  depth: 1,
  globs: ['*.tm', '*.tm.hcl'],
  literals: ['.tm'],
  matches: (relativePath) => !relativePath.includes('/') && isTerramateFile(relativePath)
}

const TMGEN_PATTERN = createGlobSpec(ROOT, '*.tmgen').pattern

const PROJECT_CONFIG_PATTERN: PathPattern = {
  key: 'project configuration',
  depth: Infinity,
  globs: ['**/*.tm', '**/*.tm.hcl', '**/*.tm.yml', '**/*.tm.yaml', `**/${SKIP_FILE}`],
  literals: ['.tm'],
  matches: (relativePath) => isProjectConfigFile(getBaseName(relativePath))
}

/** Builds the parts of `config` input sets. Those that stacks share are built once. */
class ConfigInputs {
  /** Returns the set of `directory`, followed by those of its ancestors. Sibling stacks share the latter. */
  readonly getInheritedSet = memoize((directory: ProjectPath): InputSet => {
    return { inputs: this.listDirectoryInputs(directory), subsets: this.listParentSets(directory) }
  })

  readonly getProjectSet = once((): InputSet => ({
    inputs: [{ type: 'config', spec: this.createPatternSpec(ROOT, PROJECT_CONFIG_PATTERN) }]
  }))

  readonly getDefinitionInput = memoize((path: ProjectPath): StackInput => {
    const { context } = this
    return { type: 'config', spec: createDefinitionSpec(context.repository.toRepositoryPath(path), context) }
  })

  private readonly getFileInput = memoize((path: ProjectPath): StackInput => ({
    type: 'config',
    spec: { kind: 'file', path: this.context.repository.toRepositoryPath(path) }
  }))

  constructor(private readonly context: AnalysisContext) {}

  listDirectoryInputs(directory: ProjectPath): StackInput[] {
    const { project, repository } = this.context
    const { files, blocks } = project.configLoader.loadDirectory(directory)
    const listFilesIn = (spec: BoundedPathSpec): RepositoryPath[] =>
      files
        .map((file) => repository.toRepositoryPath(file))
        .filter((file) => spec.kind === 'glob' && spec.pattern.matches(getRelativePath(spec.path, file)))
    const createInput = (spec: BoundedPathSpec, declaredAt?: SourcePosition): StackInput => ({
      type: 'config',
      spec,
      declaredAt,
      listKnownFiles: () => listFilesIn(spec)
    })
    const inputs = [createInput(this.createPatternSpec(directory, DIRECTORY_CONFIG_PATTERN))]
    for (const block of blocks) {
      if (block.type !== 'import') continue
      const glob = resolvePath(getParentPath(block.source.path), readImportSource(block))
      if (glob) inputs.push(createInput(createGoGlobSpec(glob, repository.toRepositoryPath(ROOT)), block))
    }
    return inputs
  }

  listParentSets(directory: ProjectPath): InputSet[] {
    return directory === ROOT ? [] : [this.getInheritedSet(getParentPath(directory))]
  }

  createReadInput({ path, pattern }: FileRead): StackInput {
    if (pattern === undefined) return this.getFileInput(path)
    const { repository } = this.context
    const directory = repository.toRepositoryPath(path)
    const spec = resolveFilesetSpec(repository.tree, directory, '.', pattern)
    return { type: 'config', spec: spec ?? { kind: 'directory', path: directory } }
  }

  createPatternSpec(directory: ProjectPath, pattern: PathPattern): BoundedPathSpec {
    return { kind: 'glob', path: this.context.repository.toRepositoryPath(directory), pattern }
  }
}

const createConfigInputs = (context: AnalysisContext): ConfigInputs => new ConfigInputs(context)

export const analyzeConfig: InputAnalyzer = (stack, context) => {
  const configInputs = context.getShared(createConfigInputs)
  const { directories, paths, reads, dependsOnProject } = context.generator.getConfigSources(stack)
  const inputs = paths.map(configInputs.getDefinitionInput)
  for (const read of reads) inputs.push(configInputs.createReadInput(read))
  // `paths` lacks the .tmgen files that the change deleted.
  if (context.project.rootConfig.experiments.includes('tmgen')) {
    inputs.push({ type: 'config', spec: configInputs.createPatternSpec(stack.path, TMGEN_PATTERN) })
  }
  const subsets: InputSet[] = []
  for (const directory of directories) {
    if (directory === stack.path) {
      // A shared set for each stack directory would be retained, although most have no other user.
      for (const input of configInputs.listDirectoryInputs(directory)) inputs.push(input)
      subsets.push(...configInputs.listParentSets(directory))
    } else subsets.push(configInputs.getInheritedSet(directory))
  }
  if (dependsOnProject) subsets.push(configInputs.getProjectSet())
  return { inputs, subsets }
}

/** Returns the inputs of the `generate_file` blocks with `context = root`, which belong to no stack. */
export function listRootFileInputs(context: AnalysisContext): StackInput[] {
  const configInputs = context.getShared(createConfigInputs)
  const directoryInputs = context.project.directories
    .filter(({ blocks }) =>
      blocks.some((block) => block.type === 'generate_file' && findAttribute(block, 'context'))
    )
    .flatMap(({ path }) => configInputs.listDirectoryInputs(path))
  return [
    ...directoryInputs,
    ...context.generator.listRootFileReads().map((read) => configInputs.createReadInput(read))
  ]
}
