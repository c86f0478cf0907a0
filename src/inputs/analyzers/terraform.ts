// The `module` and `read` inputs of Terraform code.
import { getOrInsertComputed } from '../../common/cache.js'
import { Problem, type SourcePosition, quote } from '../../common/errors.js'
import { LimitExceededError } from '../../common/limits.js'
import { resolveInside } from '../../fs/path-spec.js'
import type { FileInput, RootModule } from '../../terraform/model.js'
import { TERRAFORM_FILE_PATTERN } from '../../terraform/module-file.js'
import type { ModuleSource } from '../../terraform/module-sources.js'
import { ReadCollector } from '../../terraform/reads.js'
import type { RepositoryView } from '../../terraform/repository-view.js'
import { type ModuleEdge, type ModuleNode, ModuleWalker } from '../../terraform/walker.js'
import { CACHE_DIRECTORY } from '../../terragrunt/file-names.js'
import {
  type AnalysisContext,
  EMPTY_INPUT_SET,
  type InputAnalyzer,
  type InputSet,
  type StackInput,
  createLazyInputSet,
  createUnknownInput
} from '../model.js'
import { createModuleLoader, findStackRootModule } from './terraform-roots.js'
import { listUnitRootModules } from './terragrunt-units.js'

const convertFileInput = ({ spec, position, unknownReason }: FileInput): StackInput =>
  unknownReason
    ? createUnknownInput(unknownReason.message, position)
    : { type: 'read', spec, declaredAt: position }

/** Warns if the code of the local module `source` cannot be read. */
export function warnAboutMissingModule(
  repository: RepositoryView,
  { text, spec }: Pick<ModuleSource, 'text' | 'spec'>,
  position: SourcePosition
): void {
  if (spec?.kind === 'glob') return
  const resolved = spec && resolveInside(repository.tree, spec.path)
  if (!resolved) {
    repository.warnOnce(
      `The module ${quote(text)} is outside the repository, so its changes are not detected. Move it into the repository, or use a versioned remote source.`,
      position
    )
  } else if (resolved.kind !== 'directory') {
    repository.warnOnce(
      `The module ${quote(repository.toProjectPath(resolved.path))} does not exist, so the modules that it calls are unknown. Correct the source, or check out the submodules.`,
      position
    )
  }
}

class RootModuleAnalyzer {
  private readonly repository: RepositoryView
  private readonly walker: ModuleWalker<readonly FileInput[]>
  private readonly inputSets = new WeakMap<ModuleNode<readonly FileInput[]>, InputSet>()

  constructor(context: AnalysisContext) {
    const loader = context.getShared(createModuleLoader)
    this.repository = context.repository
    this.walker = new ModuleWalker(loader, new ReadCollector(loader))
  }

  analyzeRoot(root: RootModule): InputSet {
    const node = this.walker.walkRoot(root)
    if (!(node instanceof Problem)) {
      // Only a source that several units use gives the same node again.
      if (root.directory === root.ownerDirectory) return this.convertNode(node)
      return getOrInsertComputed(this.inputSets, node, () => this.convertNode(node))
    }
    return {
      inputs: [
        createUnknownInput(
          node.message,
          node.where ?? { file: this.repository.toProjectPath(root.ownerDirectory) }
        )
      ]
    }
  }

  /** Returns only the calls of `root` whose source is a literal path. A missing module gives no warning. */
  analyzeLiteralCalls(root: RootModule): InputSet {
    const node = this.walker.walkRoot(root)
    const edges = node instanceof Problem ? [] : node.edges.filter(({ call }) => call.isLiteral)
    return { inputs: edges.flatMap((edge) => this.convertEdge(edge) ?? []) }
  }

  private convertEdge({ call, source, callee }: ModuleEdge<readonly FileInput[]>): StackInput | undefined {
    const { spec, text } = source
    const includes = callee && this.getCalleeSet(callee)
    return (
      spec && { type: 'module', spec, declaredAt: call.position, source: text, label: call.label, includes }
    )
  }

  private getCalleeSet(node: ModuleNode<readonly FileInput[]>): InputSet {
    return getOrInsertComputed(this.inputSets, node, () => createLazyInputSet(() => this.convertNode(node)))
  }

  private convertNode({ facts, edges, errors }: ModuleNode<readonly FileInput[]>): InputSet {
    const inputs: StackInput[] = []
    for (const edge of edges) {
      // Terragrunt downloads a remote source into its cache, so a module there is part of that source.
      if (edge.source.spec?.path.includes(`/${CACHE_DIRECTORY}/`)) continue
      if (!edge.callee) warnAboutMissingModule(this.repository, edge.source, edge.call.position)
      const input = this.convertEdge(edge)
      if (input) inputs.push(input)
    }
    for (const fileInput of facts) inputs.push(convertFileInput(fileInput))
    if (errors.length === 0) return inputs.length === 0 ? EMPTY_INPUT_SET : { inputs }
    // A file that exceeds a limit is valid code that can name any path.
    const limitErrors = errors.filter((error) => error instanceof LimitExceededError)
    return {
      inputs: inputs.concat(limitErrors.map(({ message, where }) => createUnknownInput(message, where))),
      errors: errors.filter((error) => !(error instanceof LimitExceededError))
    }
  }
}

const createRootModuleAnalyzer = (context: AnalysisContext): RootModuleAnalyzer =>
  new RootModuleAnalyzer(context)

/** Returns the module calls and the reads of `root`. Roots with the same source and values get the same set. */
export const analyzeRootModule = (root: RootModule, context: AnalysisContext): InputSet =>
  context.getShared(createRootModuleAnalyzer).analyzeRoot(root)

/** Returns the names of the variables that `root` declares. */
export function listVariableNames(root: RootModule, context: AnalysisContext): ReadonlySet<string> {
  const { module } = context
    .getShared(createModuleLoader)
    .loadRootModule(root, (text) => text.includes('variable'))
  return new Set(module.getLabeledBlocks('variable').keys())
}

export const analyzeTerraform: InputAnalyzer = (stack, context) => {
  const root = findStackRootModule(stack, context)
  if (root) return analyzeRootModule(root, context)
  // Terragrunt copies the .tf files of a unit into its source, where the Terragrunt analyzer resolves their calls.
  // Terramate resolves the same calls from the stack directory, and every stack that it selects must be selected.
  const directory = context.repository.toRepositoryPath(stack.path)
  const hasOwnCode = context.repository.tree
    .list(directory)
    .keys()
    .some((name) => TERRAFORM_FILE_PATTERN.test(name))
  if (
    !hasOwnCode ||
    listUnitRootModules(stack, context).some((unitRoot) => unitRoot.directory === directory)
  ) {
    return EMPTY_INPUT_SET
  }
  return context
    .getShared(createRootModuleAnalyzer)
    .analyzeLiteralCalls({ directory, ownerDirectory: directory })
}
