import { EMPTY_ARRAY, flatMapArray, shrinkArray } from '../common/arrays.js'
import { getOrInsertComputed, once } from '../common/cache.js'
import { ConfigError, quote } from '../common/errors.js'
import { sortByKey } from '../common/sort.js'
import { type ProjectPath, ROOT, createInheritedLookup, getBaseName, joinPath } from '../fs/paths.js'
import { FileReadCollector } from '../hcl/eval/trace-cache.js'
import { type FileAccess, type Scope, withFunction } from '../hcl/eval/scope.js'
import type { ComponentInstance } from '../project/bundles/components-model.js'
import { mapErrorLocation } from '../project/bundles/source-map.js'
import { isTerramateFile } from '../project/config-loader.js'
import type { Project, Stack } from '../project/model.js'
import {
  DeclarationIndex,
  type FileDeclaration,
  VENDOR_CONFIG_DIRECTORY,
  getComponentPrefix
} from './declaration-index.js'
import { type Declaration, type Evaluation, evaluateDeclaration } from './declaration.js'
import { Digester } from './digest.js'
import { EffectAnalyzer, READS_FILES, READS_PARENT, READS_PROJECT, READS_VENDOR_CONFIG } from './effects.js'
import { EvaluatedFile, type FileServices } from './evaluated-file.js'
import { traceFileReads } from './fallback.js'
import { PARTIAL_TERNARY, addEmptyBundleFunctions } from './functions.js'
import type {
  CodeGenerator,
  CommandInput,
  ComparisonFilter,
  ConfigSources,
  ConfigValue,
  ConfigValues,
  GeneratedFile,
  PathFilter
} from './model.js'

/** Generates code from the Terramate files that `project` has. In its methods, no `stack` means `context = root`. */
export class ProjectGenerator implements CodeGenerator {
  private readonly index: DeclarationIndex
  private readonly digester: Digester
  private readonly components = new Map<Stack, readonly ComponentInstance[]>()
  private readonly uncommittedFiles = new Map<Stack, readonly EvaluatedFile[]>()
  /** Most `generate_file` blocks write data that no analysis reads, so they are evaluated when a filter selects them. */
  private readonly deferredDeclarations = new Map<Stack, readonly FileDeclaration[]>()
  /** Several analyzers ask for the commands of one stack in succession. */
  private lastCommands: { readonly stack: Stack; readonly inputs: readonly CommandInput[] } | undefined
  private readonly getEffectAnalyzer = once(() => new EffectAnalyzer(this.project.directories))
  private readonly listDirectoriesWithEffects = createInheritedLookup((directory) =>
    this.getEffectAnalyzer().mayHaveEffects(this.project.configLoader.loadDirectory(directory).blocks)
      ? [directory]
      : []
  )

  private readonly fileServices: FileServices = {
    convertBody: (body) => this.index.content.convertBodyToSyntax(body, this.project.resources.limiter),
    computeDigest: (declaration, result, stack) =>
      this.computeDigest(declaration, result, stack, this.createScope(stack))
  }

  constructor(
    readonly project: Project,
    readonly isCommitted: (path: ProjectPath) => boolean
  ) {
    this.index = new DeclarationIndex(project)
    this.digester = new Digester(project.tree.fsRoot, this.index.getHeaderStyle())
  }

  /**
   * Loads the components of `stacks`. Unless `fetchesAll` is true, a remote component is not fetched for a stack
   * that has its code committed, because the analyzers read that code from the tree.
   */
  async loadComponents(stacks: readonly Stack[], fetchesAll: boolean): Promise<void> {
    const { componentLoader, tree } = this.project
    if (!componentLoader) return
    const isCodeCommitted = ({ path }: Stack, component: string): boolean =>
      tree
        .list(path)
        .keys()
        .some(
          (name) => name.startsWith(getComponentPrefix(component)) && this.isCommitted(joinPath(path, name))
        )
    const instanceLists = await componentLoader.loadInstances(
      stacks.map((stack) => ({
        stackPath: stack.path,
        createScope: () => this.createScope(stack),
        shouldFetch: (component) => fetchesAll || !isCodeCommitted(stack, component)
      }))
    )
    for (const [index, stack] of stacks.entries()) this.components.set(stack, instanceLists[index] ?? [])
  }

  listFiles(stack: Stack): EvaluatedFile[] {
    return this.evaluateFiles(stack)
  }

  listUncommittedFiles(stack: Stack, filter: PathFilter = () => true): readonly GeneratedFile[] {
    let files = getOrInsertComputed(this.uncommittedFiles, stack, this.evaluateUncommittedCode)
    const deferred = this.deferredDeclarations.get(stack)
    if (deferred?.some(({ name }) => filter(name))) {
      const selected = deferred.filter(({ name }) => filter(name))
      files = sortByKey(files.concat(this.evaluateFiles(stack, selected)), ({ path }) => path)
      this.uncommittedFiles.set(stack, files)
      this.deferredDeclarations.set(
        stack,
        deferred.filter(({ name }) => !filter(name))
      )
    }
    return files.length === 0 ? files : files.filter(({ path }) => filter(path))
  }

  /** Lists the generated Terramate files of `stack` that are not committed. */
  listUncommittedConfigFiles(stack: Stack | undefined): EvaluatedFile[] {
    if (!this.index.mayGenerateConfigFiles()) return []
    const isUncommittedConfig = ({ name }: FileDeclaration): boolean =>
      isTerramateFile(getBaseName(name)) && !this.isCommitted(name)
    return this.evaluateFiles(stack, this.listFileDeclarations(stack).filter(isUncommittedConfig))
  }

  readonly listRootFiles = once(() => this.evaluateFiles(undefined))

  readonly listRootFileReads = once(() => this.getConfigSources(undefined).reads)

  listCommandInputs(stack: Stack): readonly CommandInput[] {
    if (this.lastCommands?.stack !== stack)
      this.lastCommands = { stack, inputs: this.evaluateCommands(stack) }
    return this.lastCommands.inputs
  }

  getConfigSources(stack: Stack | undefined): ConfigSources {
    if (stack && this.hasOnlyDirectorySources(stack))
      return { directories: [stack.path], paths: [], reads: [], dependsOnProject: false }
    const components = this.getComponents(stack)
    const bundles = stack && this.project.componentLoader?.getBundleDependencies(stack.path)
    const collector = new FileReadCollector()
    const getScope = once(() => this.createScope(stack, collector.onRead))
    for (const { path, pattern } of stack?.reads ?? []) collector.onRead(path, pattern)
    let effects = bundles?.hasLookups ? READS_PROJECT : 0
    const declarations = stack
      ? this.index.listDeclarations(stack, components)
      : this.index.listRootFileDeclarations()
    for (const declaration of declarations) {
      const declarationEffects = this.getEffectAnalyzer().getEffects(declaration.syntax)
      if (declarationEffects & READS_FILES)
        traceFileReads(declaration, getScope(), () => this.index.listGlobals(stack))
      effects |= declarationEffects
    }
    if (!stack) return { directories: [], paths: [], reads: collector.listReads(), dependsOnProject: true }

    const directories = new Set([stack.path, ...(bundles?.directories ?? [])])
    const { parent } = stack
    if (effects & READS_PARENT && parent && parent.bundles.length + parent.reads.length > 0) {
      // The metadata of the parent does not come only from Terramate files of the ancestor directories.
      effects |= READS_PROJECT
      for (const { path, pattern } of parent.reads) collector.onRead(path, pattern)
    }
    if (effects & READS_VENDOR_CONFIG) directories.add(VENDOR_CONFIG_DIRECTORY)
    const origins = [...stack.bundles, ...components].flatMap(({ origins }) => origins)
    return {
      directories: [...directories],
      paths: [...new Set([...this.index.listTmgenPaths(this.project.tree, stack.path), ...origins])],
      reads: collector.listReads(),
      dependsOnProject: (effects & READS_PROJECT) !== 0
    }
  }

  async computeConfigValues(
    stacks: readonly Stack[],
    filter?: ComparisonFilter
  ): Promise<Map<Stack, ConfigValues>> {
    const isIncomplete = (stack: Stack): boolean =>
      this.components.get(stack)?.some(({ isDeferred }) => isDeferred) ?? true
    await this.loadComponents(stacks.filter(isIncomplete), true)
    return new Map(stacks.map((stack) => [stack, this.computeStackValues(stack, filter)]))
  }

  private readonly evaluateUncommittedCode = (stack: Stack): readonly EvaluatedFile[] => {
    const declarations = this.listFileDeclarations(stack).filter(({ name }) => !this.isCommitted(name))
    const deferred = declarations.filter(({ isPlainText }) => isPlainText)
    if (deferred.length > 0) this.deferredDeclarations.set(stack, shrinkArray(deferred))
    return shrinkArray(
      this.evaluateFiles(
        stack,
        declarations.filter(({ isPlainText }) => !isPlainText)
      )
    )
  }

  private evaluateCommands(stack: Stack): readonly CommandInput[] {
    const declarations = this.index.listCommandDeclarations(stack)
    if (declarations.length === 0) return EMPTY_ARRAY
    const scope = this.createScope(stack)
    return flatMapArray(declarations, (declaration) => {
      const { kind, name } = declaration
      const attributes = evaluateDeclaration(declaration, scope, 'code')?.attributes ?? []
      return attributes.map(({ attribute, expression }) => ({
        kind,
        name,
        declaredAt: attribute,
        expression
      }))
    })
  }

  /** Returns true if the Terramate files of its directory and its ancestors are all that `stack` depends on. */
  private hasOnlyDirectorySources({ path, reads }: Stack): boolean {
    const { componentLoader, tree } = this.project
    return (
      !componentLoader &&
      reads.length === 0 &&
      path !== ROOT &&
      this.listDirectoriesWithEffects(path).length === 0 &&
      this.index.listTmgenPaths(tree, path).length === 0
    )
  }

  private getComponents(stack: Stack | undefined): readonly ComponentInstance[] {
    return (stack && this.components.get(stack)) ?? []
  }

  private computeStackValues(stack: Stack, filter: ComparisonFilter | undefined): ConfigValues {
    const getScope = once(() => this.createScope(stack))
    const values = new Map<string, ConfigValue>()
    for (const declaration of this.index.listDeclarations(stack, this.getComponents(stack))) {
      if (filter && !declaration.isExternal && !filter(stack.path, declaration.syntax)) continue
      const result = evaluateDeclaration(declaration, getScope(), 'digest')
      if (!result) continue
      const { kind, name, declaredAt } = declaration
      const key = `${kind} ${name}`
      const value = {
        kind,
        name,
        declaredAt,
        digest: this.computeDigest(declaration, result, stack, getScope()),
        text: result.plainText,
        error: mapErrorLocation(result.error)
      }
      const duplicate = values.get(key)
      values.set(key, duplicate ? this.mergeValues(duplicate, value) : value)
    }
    return new Map(sortByKey(values, ([key]) => key))
  }

  private mergeValues(first: ConfigValue, second: ConfigValue): ConfigValue {
    const message = `Two blocks declare the ${first.kind} ${quote(first.name)}. Rename one of them, or disable it.`
    const error = first.error ?? second.error ?? new ConfigError(message, second.declaredAt)
    return { ...first, digest: this.digester.combineDigests([first.digest, second.digest]), error }
  }

  private computeDigest(
    declaration: Declaration,
    result: Evaluation,
    stack: Stack | undefined,
    scope: Scope
  ): string {
    return this.digester.computeDigest(declaration, result, scope, () => this.index.listGlobals(stack))
  }

  private listFileDeclarations(stack: Stack | undefined): readonly FileDeclaration[] {
    return stack
      ? this.index.listFileDeclarations(stack, this.getComponents(stack))
      : this.index.listRootFileDeclarations()
  }

  /** Returns the files of the enabled `declarations`, sorted by path. */
  private evaluateFiles(
    stack: Stack | undefined,
    declarations = this.listFileDeclarations(stack)
  ): EvaluatedFile[] {
    if (declarations.length === 0) return []
    const scope = this.createScope(stack)
    const files: EvaluatedFile[] = []
    for (const declaration of declarations) {
      const result = evaluateDeclaration(declaration, scope, 'code')
      if (result) files.push(new EvaluatedFile(declaration, result, stack, this.fileServices))
    }
    return sortByKey(files, ({ path }) => path)
  }

  private createScope(stack: Stack | undefined, onRead?: FileAccess['onRead']): Scope {
    const { project } = this
    const scope = withFunction(project.createGenerationScope(stack, onRead), 'tm_ternary', PARTIAL_TERNARY)
    return project.componentLoader?.addBundleFunctions(scope) ?? addEmptyBundleFunctions(scope)
  }
}
