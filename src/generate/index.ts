// Evaluates what `terramate generate` would write, together with scripts and `run.env`. Nothing is written or run.
import { resolve } from 'node:path'
import { isRecoverable } from '../common/errors.js'
import { resolveInside } from '../fs/path-spec.js'
import { type ProjectPath, ROOT } from '../fs/paths.js'
import type { Project, Stack } from '../project/model.js'
import { applyGeneratedConfig } from './generated-config.js'
import type { CodeGenerator, ConfigValues, GeneratorOptions } from './model.js'
import { createOverlayTree } from './overlay-tree.js'

export { createComparisonFilter } from './comparison-filter.js'

/** A placeholder for the checkout path. It does not need to exist. */
const PORTABLE_ROOT = '/terramate-project'
const CHECKOUT_PATH_REFERENCE = /terramate\.root|tm_abspath/

export function loadCodeGenerator(project: Project, options: GeneratorOptions = {}): Promise<CodeGenerator> {
  const existsInTree = (path: ProjectPath): boolean =>
    (resolveInside(project.tree, path)?.kind ?? 'missing') !== 'missing'
  const { stacks = project.stacks, isCommitted = existsInTree, fetchesAllComponents = false } = options
  return applyGeneratedConfig(project, stacks, isCommitted, fetchesAllComponents)
}

/** The root stack's default name is that of the checkout. The code of components and `.tmgen` files is not searched. */
function canUseCheckoutPath(project: Project): boolean {
  const sources = new Set(project.directories.flatMap(({ blocks }) => blocks.map(({ source }) => source)))
  return (
    project.findStack(ROOT)?.raw.name === '' ||
    project.componentLoader !== undefined ||
    project.rootConfig.experiments.includes('tmgen') ||
    sources.values().some(({ text }) => CHECKOUT_PATH_REFERENCE.test(text))
  )
}

const hasErrors = (values: ConfigValues): boolean => values.values().some(({ error }) => error)

/**
 * As `generator.computeConfigValues`, but also independent of the values that are derived from the checkout path,
 * such as its base name. For that, the project is evaluated as if it were checked out at a fixed path.
 */
export async function computePortableValues(
  generator: CodeGenerator,
  stacks: readonly Stack[]
): Promise<Map<Stack, ConfigValues>> {
  const { project } = generator
  if (!canUseCheckoutPath(project)) return generator.computeConfigValues(stacks)
  const result = new Map<Stack, ConfigValues>()
  try {
    const portableProject = await project.reload(
      createOverlayTree(project.tree, new Map(), resolve(PORTABLE_ROOT))
    )
    const portableStacks = stacks.map((stack) => portableProject.findStack(stack.path) ?? stack)
    const { isCommitted } = generator
    const portableGenerator = await loadCodeGenerator(portableProject, {
      stacks: portableStacks,
      isCommitted
    })
    const valueLists = [...(await portableGenerator.computeConfigValues(portableStacks)).values()]
    for (const [index, stack] of stacks.entries()) {
      const values = valueLists[index]
      if (values && !hasErrors(values)) result.set(stack, values)
    }
  } catch (error) {
    if (!isRecoverable(error)) throw error
  }
  // Code that contains the literal checkout path fails at any other path.
  return new Map([
    ...result,
    ...(await generator.computeConfigValues(stacks.filter((stack) => !result.has(stack))))
  ])
}
