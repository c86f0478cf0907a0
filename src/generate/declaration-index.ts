// Finds the declarations that apply to a stack, without evaluating them.
import { ErrorCollector } from '../hcl/eval/error-collector.js'
import { flatMapArray } from '../common/arrays.js'
import { getOrInsertComputed, memoize, once } from '../common/cache.js'
import { ROOT, createInheritedLookup, getBaseName, getParentPath } from '../fs/paths.js'
import type { FileTree } from '../fs/file-tree.js'
import { type Scope, withFunction } from '../hcl/eval/scope.js'
import { type Block, type Body, findAttribute, listNestedAttributes } from '../hcl/syntax/ast.js'
import { parseFile } from '../hcl/syntax/parse.js'
import { formatExpression } from '../hcl/values/format.js'
import type { ComponentInstance } from '../project/bundles/components-model.js'
import { isTerramateFile } from '../project/config-loader.js'
import { readString } from '../project/fields.js'
import type { Project, Stack } from '../project/model.js'
import { isSharingBlock } from '../project/sharing.js'
import {
  type CommandDeclaration,
  RuntimeEvaluator,
  listCommandDeclarations,
  mayDeclareCommands
} from './commands.js'
import { ContentEvaluator } from './content.js'
import type { Declaration } from './declaration.js'
import { createSourceFunction } from './functions.js'
import {
  type FileEvaluation,
  type GenerateBlock,
  GenerateDeclaration,
  type GenerateTarget,
  checkAssertion,
  hasRootContext,
  isGenerateBlock,
  listTmgenPaths,
  loadTmgenFile
} from './generate-blocks.js'
import { type GlobalDefinition, listGlobalDefinitions } from './global-graph.js'
import { createInputDeclaration, createSharingFileDeclaration } from './sharing.js'

export type FileDeclaration = Declaration<FileEvaluation>

/** Terramate reads the `vendor` block from this directory, or else from the root. */
export const VENDOR_CONFIG_DIRECTORY = '/.terramate'
const DEFAULT_HEADER_STYLE = '"//"'
const DEFAULT_VENDOR_DIRECTORY = '/modules'

const isStackGenerateBlock = (block: Block): boolean => isGenerateBlock(block) && !hasRootContext(block)

export const getComponentPrefix = (name: string): string => `component_${name}_`

/** The code of a component whose definition is not available could refer to any of these. */
const getUnknownComponentSyntax = once((): Body =>
  parseFile({ path: 'the component', text: 'values = [global, terramate.stack, bundle.input]' })
)

/** Keeps the first of the `items` that have the same key, which is the one from the nearest directory. */
function selectNearest<T>(items: readonly T[], getKey: (item: T) => string): readonly T[] {
  if (items.length < 2) return items
  const selected = new Map<string, T>()
  for (const item of items) getOrInsertComputed(selected, getKey(item), () => item)
  return [...selected.values()]
}

function createAssertDeclaration(block: Block): Declaration {
  return {
    kind: 'assert',
    name: block.source.path,
    declaredAt: block,
    syntax: [block],
    createScope: (stackScope) => stackScope,
    evaluate(scope) {
      const errors = new ErrorCollector(scope.limiter)
      errors.tryEvaluate(() => checkAssertion(block, scope))
      return errors.error && { text: '', error: errors.error }
    }
  }
}

function createComponentDeclaration({
  name,
  declaredAt,
  syntax,
  code,
  error,
  extendScope
}: ComponentInstance): Declaration {
  return {
    kind: 'component',
    name,
    declaredAt,
    syntax: error && !code ? [...syntax, getUnknownComponentSyntax()] : syntax,
    isExternal: true,
    createScope: extendScope,
    evaluate: () => error && { text: '', error }
  }
}

export class DeclarationIndex {
  readonly content = new ContentEvaluator()
  private readonly runtime = new RuntimeEvaluator()
  private readonly tmgenBlocks = new Map<FileTree, (path: string) => GenerateBlock>()

  constructor(private readonly project: Project) {}

  listFileDeclarations(stack: Stack, components: readonly ComponentInstance[]): FileDeclaration[] {
    // Terramate generates and runs nothing in a directory without a `stack` block.
    if (stack.discovered) return []
    const { path } = stack
    const ownBlocks = this.listDirectoryBlocks(this.project.tree, path, this.listBlocks(path))
    const inheritedBlocks = path === ROOT ? [] : this.listInheritedGenerateBlocks(getParentPath(path))
    if (ownBlocks.length + inheritedBlocks.length + components.length === 0)
      return this.listSharingFiles(path)
    const ownTarget = this.createTarget(path)
    const inheritedTarget = { ...ownTarget, isInherited: true }
    return [
      ...ownBlocks.map((block) => new GenerateDeclaration(block, ownTarget)),
      ...inheritedBlocks.map((block) => new GenerateDeclaration(block, inheritedTarget)),
      ...components.flatMap((component) => this.listComponentFiles(component, ownTarget)),
      ...this.listSharingFiles(path)
    ]
  }

  readonly listRootFileDeclarations = once((): FileDeclaration[] => {
    const blocks = new Set(this.project.directories.flatMap(({ blocks }) => blocks.filter(hasRootContext)))
    return Array.from(blocks, (block) => new GenerateDeclaration(block, this.createTarget(ROOT)))
  })

  /** A script or a variable of a nearer directory overrides one with the same name. */
  listCommandDeclarations(stack: Stack): readonly CommandDeclaration[] {
    return stack.discovered ? [] : this.selectNearestCommands(this.listInheritedCommands(stack.path))
  }

  /** Lists all declarations of `stack`. Those of the root stack include the files with `context = root`. */
  listDeclarations(stack: Stack, components: readonly ComponentInstance[]): Declaration[] {
    if (stack.discovered) return []
    const inputs = this.listBlocks(stack.path).filter(({ type }) => type === 'input')
    return [
      ...this.listFileDeclarations(stack, components),
      ...(stack.path === ROOT ? this.listRootFileDeclarations() : []),
      ...this.listCommandDeclarations(stack),
      ...inputs.map((block) => createInputDeclaration(block, this.runtime)),
      ...this.listInheritedAsserts(stack.path),
      ...components.map(createComponentDeclaration)
    ]
  }

  /** Returns false if no stack can generate a Terramate file, which needs no evaluation to find out. */
  readonly mayGenerateConfigFiles = once((): boolean => {
    const { componentLoader, directories, rootConfig } = this.project
    const generatesConfig = (block: Block): boolean =>
      isGenerateBlock(block) && block.labels.some((label) => isTerramateFile(getBaseName(label)))
    return (
      componentLoader !== undefined ||
      rootConfig.experiments.includes('tmgen') ||
      directories.some(({ blocks }) => blocks.some(generatesConfig))
    )
  })

  listTmgenPaths(tree: FileTree, directory: string): string[] {
    return this.project.rootConfig.experiments.includes('tmgen') ? listTmgenPaths(tree, directory) : []
  }

  listGlobals(stack: Stack | undefined): readonly GlobalDefinition[] {
    return stack ? this.listInheritedGlobals(stack.path) : []
  }

  private readonly listInheritedGlobals = createInheritedLookup((directory) =>
    this.listBlocks(directory).flatMap(listGlobalDefinitions)
  )

  private readonly listInheritedGenerateBlocks = createInheritedLookup((directory) =>
    this.listBlocks(directory).filter(isStackGenerateBlock)
  )

  /** Within a directory, a later block overrides an imported one. */
  private readonly listInheritedCommands = createInheritedLookup((directory) =>
    flatMapArray(this.listBlocks(directory).filter(mayDeclareCommands).reverse(), this.listBlockCommands)
  )

  /** Stacks that declare no command of their own share the argument. */
  private readonly selectNearestCommands = memoize((commands: readonly CommandDeclaration[]) =>
    selectNearest(commands, ({ kind, name }) => `${kind} ${name}`)
  )

  private readonly listBlockCommands = memoize((block: Block) => listCommandDeclarations(block, this.runtime))

  private readonly listInheritedAsserts = createInheritedLookup((directory) =>
    this.listBlocks(directory)
      .filter(({ type }) => type === 'assert')
      .map(createAssertDeclaration)
  )

  private readonly listInheritedBackends = createInheritedLookup((directory) =>
    this.listBlocks(directory).filter(({ type }) => type === 'sharing_backend')
  )

  private readonly getVendorDirectory = once((): string => {
    const attribute = [VENDOR_CONFIG_DIRECTORY, ROOT]
      .flatMap((directory) => this.listBlocks(directory))
      .filter(({ type }) => type === 'vendor')
      .map((block) => findAttribute(block, 'dir'))
      .find((dir) => dir !== undefined)
    return (
      (attribute && readString(attribute, this.project.createGenerationScope(undefined))) ||
      DEFAULT_VENDOR_DIRECTORY
    )
  })

  /** Returns the code of the setting that selects the comment marker in the header of generated HCL files. */
  getHeaderStyle(): string {
    const attribute = this.listBlocks(ROOT)
      .filter(({ type }) => type === 'terramate')
      .flatMap(listNestedAttributes)
      .findLast(({ name }) => name === 'hcl_magic_header_comment_style')
    return attribute ? formatExpression(attribute.expression) : DEFAULT_HEADER_STYLE
  }

  private listBlocks(directory: string): readonly Block[] {
    return this.project.configLoader.loadDirectory(directory).blocks
  }

  private createTarget(directory: string): GenerateTarget {
    const { content, getVendorDirectory } = this
    const extendScope = (stackScope: Scope): Scope => stackScope
    return {
      directory,
      isInherited: false,
      labelPrefix: '',
      syntax: [],
      extendScope,
      content,
      getVendorDirectory
    }
  }

  /** Lists the generate blocks among `blocks`, and those that the `.tmgen` files of `directory` stand for. */
  private listDirectoryBlocks(tree: FileTree, directory: string, blocks: readonly Block[]): GenerateBlock[] {
    const generateBlocks = blocks.filter(isStackGenerateBlock)
    const tmgenPaths = this.listTmgenPaths(tree, directory)
    if (tmgenPaths.length === 0) return generateBlocks
    const loadTmgen = getOrInsertComputed(this.tmgenBlocks, tree, () =>
      memoize((path: string) => loadTmgenFile(tree, path))
    )
    return generateBlocks.concat(tmgenPaths.map(loadTmgen))
  }

  private listComponentFiles(component: ComponentInstance, stackTarget: GenerateTarget): FileDeclaration[] {
    const { code, name, syntax } = component
    if (!code) return []
    const source = createSourceFunction(stackTarget.directory, code.address)
    // The files of a component share its inputs, which are evaluated once for each stack scope.
    const scopes = new WeakMap<Scope, Scope>()
    const target: GenerateTarget = {
      ...stackTarget,
      labelPrefix: getComponentPrefix(name),
      declaredAt: code.address.remote === undefined ? undefined : component.declaredAt,
      syntax,
      extendScope: (stackScope) =>
        getOrInsertComputed(scopes, stackScope, () =>
          withFunction(component.extendScope(stackScope), 'tm_source', source)
        )
    }
    const { path, blocks } = code.directory
    return this.listDirectoryBlocks(code.tree, path, blocks).map(
      (block) => new GenerateDeclaration(block, target)
    )
  }

  private listSharingFiles(stackPath: string): FileDeclaration[] {
    const blocks = this.listBlocks(stackPath).filter(isSharingBlock)
    if (blocks.length === 0) return []
    return selectNearest(this.listInheritedBackends(stackPath), ({ labels }) => labels.join(' ')).map(
      (backend) =>
        createSharingFileDeclaration(
          backend,
          blocks,
          stackPath,
          this.project.createGenerationScope(undefined)
        )
    )
  }
}
