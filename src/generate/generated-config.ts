// Generated Terramate files are input to the next run of `terramate generate`. If they are not committed, the
// project is loaded again with these files in memory, until they no longer change.
import { getOrInsertComputed } from '../common/cache.js'
import { ConfigError, type Problem, isRecoverable } from '../common/errors.js'
import { sortByKey } from '../common/sort.js'
import { type ProjectPath, getParentPath, listAncestors } from '../fs/paths.js'
import type { Project, Stack } from '../project/model.js'
import type { EvaluatedFile } from './evaluated-file.js'
import { ProjectGenerator } from './generator.js'
import type { CodeGenerator, ConfigSources, ConfigValue, ConfigValues } from './model.js'
import { createOverlayTree } from './overlay-tree.js'

/** Real projects need two passes. More than this many means that a file depends on its own content. */
const MAX_PASSES = 8

interface GeneratedConfig {
  readonly file: EvaluatedFile
  /** The stack that generates `file`, or undefined for `context = root`. */
  readonly producer: Stack | undefined
}

function listGeneratedConfigs(generator: ProjectGenerator, stacks: readonly Stack[]): GeneratedConfig[] {
  return [undefined, ...stacks].flatMap((producer) =>
    generator.listUncommittedConfigFiles(producer).map((file) => ({ file, producer }))
  )
}

/** A file that failed is left out, because the unevaluated code in it would have another meaning there. */
const collectContents = (configs: readonly GeneratedConfig[]): Map<ProjectPath, string> =>
  new Map(configs.filter(({ file }) => !file.error).map(({ file }) => [file.path, file.canonicalText]))

const haveSameEntries = (a: ReadonlyMap<string, string>, b: ReadonlyMap<string, string>): boolean =>
  a.size === b.size && a.entries().every(([path, text]) => b.get(path) === text)

/**
 * Adapts `generator`, whose project includes `configs`, to the stacks of the original project. A stack also
 * depends on whatever the generated Terramate files in its ancestor directories depend on.
 *
 * @param error Why `configs` could not be applied, if so.
 */
function adaptGenerator(
  generator: ProjectGenerator,
  configs: readonly GeneratedConfig[],
  error?: Problem
): CodeGenerator {
  const findStack = (stack: Stack): Stack => generator.project.findStack(stack.path) ?? stack
  const configsByDirectory = Map.groupBy(configs, ({ file }) => getParentPath(file.path))
  const listAppliedConfigs = ({ path }: Stack): GeneratedConfig[] =>
    listAncestors(path).flatMap((directory) => configsByDirectory.get(directory) ?? [])
  const sourcesByProducer = new Map<Stack | undefined, ConfigSources>()

  function getConfigSources(stack: Stack): ConfigSources {
    const producers = new Set([
      findStack(stack),
      ...listAppliedConfigs(stack).map(({ producer }) => producer)
    ])
    const sources = Array.from(producers, (producer) =>
      getOrInsertComputed(sourcesByProducer, producer, () => generator.getConfigSources(producer))
    )
    return {
      directories: [...new Set(sources.flatMap(({ directories }) => directories))],
      paths: [...new Set(sources.flatMap(({ paths }) => paths))],
      reads: sources.flatMap(({ reads }) => reads),
      dependsOnProject: sources.some(({ dependsOnProject }) => dependsOnProject)
    }
  }

  /** The effect of a file that was not applied is unknown, so the file itself counts as part of the configuration. */
  function addUnappliedConfigs(stack: Stack, values: ConfigValues): ConfigValues {
    const unapplied = listAppliedConfigs(stack)
      .filter(({ file }) => error ?? file.error)
      .map(({ file }): [string, ConfigValue] => [
        `file ${file.path}`,
        {
          kind: 'file',
          name: file.path,
          declaredAt: file.declaredAt,
          digest: file.digest,
          error: file.error ?? error
        }
      ])
    return unapplied.length === 0 ? values : new Map(sortByKey([...values, ...unapplied], ([key]) => key))
  }

  return {
    project: generator.project,
    isCommitted: generator.isCommitted,
    listFiles: (stack) => generator.listFiles(findStack(stack)),
    listUncommittedFiles: (stack, filter) => generator.listUncommittedFiles(findStack(stack), filter),
    listRootFiles: generator.listRootFiles,
    listRootFileReads: generator.listRootFileReads,
    listCommandInputs: (stack) => generator.listCommandInputs(findStack(stack)),
    getConfigSources,
    async computeConfigValues(stacks, filter) {
      const values = await generator.computeConfigValues(stacks.map(findStack), filter)
      return new Map(
        stacks.map((stack) => [stack, addUnappliedConfigs(stack, values.get(findStack(stack)) ?? new Map())])
      )
    }
  }
}

/** Creates the generator of `project` for `stacks`, with the uncommitted generated Terramate files applied. */
export async function applyGeneratedConfig(
  project: Project,
  stacks: readonly Stack[],
  isCommitted: (path: ProjectPath) => boolean,
  fetchesAllComponents: boolean
): Promise<CodeGenerator> {
  const paths = new Set(stacks.flatMap(({ path }) => listAncestors(path)))
  let currentProject = project
  let appliedContents: ReadonlyMap<ProjectPath, string> = new Map()
  for (let pass = 1; ; pass++) {
    const generator = new ProjectGenerator(currentProject, isCommitted)
    const producers = currentProject.stacks.filter(({ path }) => paths.has(path))
    await generator.loadComponents(producers, fetchesAllComponents)
    const configs = listGeneratedConfigs(generator, producers)
    if (configs.length === 0 && pass === 1) return generator
    const contents = collectContents(configs)
    if (haveSameEntries(contents, appliedContents)) return adaptGenerator(generator, configs)
    if (pass === MAX_PASSES) {
      const message = `Generated Terramate files still change after ${MAX_PASSES} passes. Remove their dependency on their own content.`
      return adaptGenerator(generator, configs, new ConfigError(message, configs[0]?.file.declaredAt))
    }
    try {
      currentProject = await project.reload(createOverlayTree(project.tree, contents, project.tree.fsRoot))
    } catch (error) {
      if (!isRecoverable(error)) throw error
      return adaptGenerator(generator, configs, error)
    }
    appliedContents = contents
  }
}
