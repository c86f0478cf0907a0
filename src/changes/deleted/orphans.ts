import type { BundleContribution, Project, Stack } from '../../project/model.js'

/** Maps each stack of `project` that a bundle instance orphaned to the contributions that it lost. */
export function findOrphanedStacks(baseProject: Project, project: Project): Map<Stack, BundleContribution[]> {
  const orphans = new Map<Stack, BundleContribution[]>()
  for (const { path, bundles } of baseProject.stacks) {
    const stack = project.findStack(path)
    if (!stack?.existsOnDisk) continue
    // Compared by class, because an instance that was renamed or moved still manages the stack.
    const removedContributions = bundles.filter(
      ({ enabled, definition }) =>
        enabled && !stack.bundles.some((contribution) => contribution.definition.class === definition.class)
    )
    if (removedContributions.length > 0) orphans.set(stack, removedContributions)
  }
  return orphans
}
