// Provides the `PathFlow` of each module instance, and connects the flows of callers and callees.
import { getOrInsertComputed } from '../common/cache.js'
import { ROOT, type RepositoryPath, getRelativePath } from '../fs/paths.js'
import { type Block, findAttribute } from '../hcl/syntax/ast.js'
import type { KeyPart, ModuleInstance } from './instance.js'
import type { ModuleLoader } from './loader.js'
import type { TextFilter } from './module-file.js'
import { resolveLiteralSource } from './module-sources.js'
import { ParsedModule } from './parsed-module.js'
import { PathFlow, mayCreatePath, mayUseModuleOutput } from './path-flow.js'
import { mayContainPath } from './path-text.js'

/** Below this many modules, an output is assumed to be a path, so that the call stack cannot overflow. */
const MAX_OUTPUT_DEPTH = 20

export class PathFlowCache {
  private readonly loader: ModuleLoader
  private readonly sharedFlows = new Map<ParsedModule, Map<string, PathFlow>>()
  private readonly pathOutputs = new Map<RepositoryPath, boolean>()
  private outputDepth = 0

  constructor(loader: ModuleLoader) {
    this.loader = loader
  }

  readonly isPathText: TextFilter = (text) => mayContainPath(this.loader.repository.tree, text)

  /** The flow of every module in which no value can be a path. Most root modules are such. */
  private readonly emptyFlow = this.createFlow(new ParsedModule(ROOT, []), [])

  private readonly mayCreatePath: TextFilter = (text) => mayCreatePath(text, this.isPathText)

  getFlow(instance: ModuleInstance): PathFlow {
    return (instance.flow ??= this.findFlow(instance))
  }

  private findFlow(instance: ModuleInstance): PathFlow {
    const { module, caller, isShared } = instance
    instance.addKeyPart('path variables', this.readPathVariables)
    const pathVariables = this.listPathVariables(instance)
    const childStacks = caller ? [] : this.loader.layout.listChildStacks(module.directory)
    if (childStacks.length === 0) {
      if (isShared) return this.getSharedFlow(module, pathVariables)
      const hasPathSource = pathVariables.length > 0 || this.hasOwnPathSource(module)
      return hasPathSource ? this.createFlow(module, pathVariables) : this.emptyFlow
    }
    // A path into a child stack needs no `./` or `../`, and can be joined from segments.
    const names = new Set(childStacks.map((child) => getRelativePath(module.directory, child).split('/')[0]))
    const hasChildPath: TextFilter = (text) =>
      text.matchAll(/(?<=^|")[^"/\\\n]+(?=["/\\]|$)/g).some(([name]) => names.has(name))
    return this.createFlow(module, pathVariables, (text) => this.isPathText(text) || hasChildPath(text))
  }

  private hasOwnPathSource(module: ParsedModule): boolean {
    return (
      module.files.some((file) => file.mayMatchOutsideSources(this.mayCreatePath)) ||
      (module.mayMatch(mayUseModuleOutput) &&
        module.listBlocks('module').some((block) => this.hasPathOutput(module, block)))
    )
  }

  private readonly readPathVariables: KeyPart = (instance) => this.listPathVariables(instance).join()

  private listPathVariables({ caller, context }: ModuleInstance): readonly string[] {
    if (!caller) return context.inputs.listPathVariables(this.isPathText)
    return this.getFlow(caller.instance)
      .listCallArguments(caller.label)
      .map(({ attribute }) => attribute.name)
  }

  private getSharedFlow(module: ParsedModule, pathVariables: readonly string[]): PathFlow {
    const flows = getOrInsertComputed(this.sharedFlows, module, () => new Map<string, PathFlow>())
    return getOrInsertComputed(flows, pathVariables.join(), () => this.createFlow(module, pathVariables))
  }

  private createFlow(
    module: ParsedModule,
    pathVariables: readonly string[],
    isPathText = this.isPathText
  ): PathFlow {
    return new PathFlow(module, {
      pathVariables,
      isPathText,
      hasPathOutput: (block) => this.hasPathOutput(module, block)
    })
  }

  private hasPathOutput(caller: ParsedModule, block: Block): boolean {
    const { loader, pathOutputs } = this
    const source = findAttribute(block, 'source')?.expression
    if (source?.kind !== 'literal') return source !== undefined
    const directory = resolveLiteralSource(loader, caller.directory, String(source.value))
    if (directory === undefined) return false
    if (!pathOutputs.has(directory)) {
      if (this.outputDepth >= MAX_OUTPUT_DEPTH) return true
      // The provisional entry ends a cycle of modules.
      pathOutputs.set(directory, false)
      this.outputDepth++
      pathOutputs.set(directory, this.getSharedFlow(loader.loadSharedModule(directory), []).hasPathOutput())
      this.outputDepth--
    }
    return pathOutputs.get(directory) === true
  }
}
