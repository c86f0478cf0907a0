import type { RepositoryPath } from '../../fs/paths.js'
import { type BoundedPathSpec, resolveInside } from '../../fs/path-spec.js'
import { type AnalysisContext, EMPTY_INPUT_SET, type InputAnalyzer, type StackInput } from '../model.js'

/** Returns the spec of `path`, which is a bundle instance file or part of a local definition. */
export function createDefinitionSpec(path: RepositoryPath, { repository }: AnalysisContext): BoundedPathSpec {
  return { kind: resolveInside(repository.tree, path)?.kind === 'file' ? 'file' : 'directory', path }
}

/** Returns the instance files and local definitions of a stack that `terramate generate` has not created yet. */
export const analyzeBundles: InputAnalyzer = (stack, context) => {
  if (stack.existsOnDisk) return EMPTY_INPUT_SET
  const inputs = stack.bundles.flatMap(({ origins, declaredAt }) =>
    origins.map((path): StackInput => {
      const spec = createDefinitionSpec(context.repository.toRepositoryPath(path), context)
      return { type: 'bundle', spec, declaredAt }
    })
  )
  return { inputs }
}
