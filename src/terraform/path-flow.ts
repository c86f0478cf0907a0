// A data-flow analysis that finds the arguments whose values can contain a repository path. Only those are
// evaluated, and blocks that cannot contain one are not parsed.
import { flatMapArray } from '../common/arrays.js'
import { getOrInsertComputed, once } from '../common/cache.js'
import { LIMITS } from '../common/limits.js'
import {
  type LoopBinding,
  filterUsedBindings,
  getForEachBindings,
  listBoundNames
} from '../hcl/abstract/bindings.js'
import {
  type Attribute,
  type Block,
  type Expression,
  findAttribute,
  listChildExpressions
} from '../hcl/syntax/ast.js'
import { type TextFilter, isProviderFunction } from './module-file.js'
import type { ParsedModule } from './parsed-module.js'

export interface PathArgument {
  readonly attribute: Attribute
  /** The directory from which a relative path in the attribute starts, if another argument sets one. */
  readonly workingDirectory?: Expression | undefined
  /** The enclosing loops that the attribute uses, outermost first. */
  readonly bindings: readonly LoopBinding[]
}

export interface PathFlowInputs {
  /** The variables to which the caller can pass a path. */
  readonly pathVariables: readonly string[]
  /** Tests a string literal, or the text of a block, for a part of a path. */
  readonly isPathText: TextFilter
  /** Returns true if an output of the module that `block` calls can be a path, whatever its arguments are. */
  hasPathOutput(block: Block): boolean
}

/** They can return a path although no argument contains one. */
const PATH_SOURCE_FUNCTIONS = new Set(['abspath', 'dirname', 'csvdecode', 'jsondecode', 'yamldecode'])
const PATH_SOURCE_TEXT = /\bpath\s*[.[/]|abspath/

/** They return the content of a file, a digest or a number, even if an argument contains a path. */
const NON_PATH_FUNCTION =
  /^(?:file(?!set)|template|sha\d|md5|base64|uuid|length$|contains$|can$|basename$|urlencode$)/

const RESOURCE_TYPES = ['resource', 'data', 'ephemeral', 'action', 'check', 'provider']

/** Terraform interprets these itself. `inline` is the command of a `remote-exec` provisioner. */
const RESOURCE_META_ARGUMENTS = new Set(['count', 'depends_on', 'for_each', 'inline', 'iterator', 'provider'])
const MODULE_META_ARGUMENTS = new Set(['count', 'depends_on', 'for_each', 'providers', 'source', 'version'])

/** For an argument, the argument of the same block that sets the directory from which its relative paths start. */
const DIRECTORY_ARGUMENTS = new Map([
  ['dockerfile', 'context'],
  ['program', 'working_dir']
])

const isExcludedBlock = ({ type, labels }: Block): boolean =>
  type === 'lifecycle' || type === 'assert' || (type === 'provisioner' && labels[0] === 'local-exec')

/** Returns false if no expression in `text` can create a path. It can still pass one on. */
export const mayCreatePath = (text: string, isPathText: TextFilter): boolean =>
  isPathText(text) ||
  (text.includes('path') && PATH_SOURCE_TEXT.test(text)) ||
  text.includes('dirname') ||
  text.includes('decode')

export const mayUseModuleOutput: TextFilter = (text) => /\bmodule\s*[.[/]/.test(text)

export class PathFlow {
  /** The arguments of resources, data sources and providers that can contain a path. */
  readonly listResourceArguments = once((): readonly PathArgument[] =>
    flatMapArray(this.module.findBlocks(this.mayUsePath, RESOURCE_TYPES), (block) =>
      this.findArguments(block, [])
    )
  )
  private readonly module: ParsedModule
  private readonly inputs: PathFlowInputs
  private readonly symbols = new Map<string, boolean>()
  private readonly bindings = new Map<LoopBinding, boolean>()
  private readonly callArguments = new Map<string, readonly PathArgument[]>()
  private depth = 0
  private readonly hasPathModule = once((): boolean =>
    this.module
      .getLabeledBlocks('module')
      .keys()
      .some((label) => this.isPathSymbol('module', label))
  )
  /** The variables whose default, or the default of an `optional` attribute, can contain a path. */
  private readonly getPathDefaults = once((): ReadonlySet<string | undefined> => {
    const isPathDefault = ({ name, expression }: Attribute): boolean =>
      (name === 'default' || name === 'type') && this.mayBePath(expression, [])
    const blocks = this.module.findBlocks(
      (text) => text.includes('variable') && this.inputs.isPathText(text),
      ['variable']
    )
    return new Set(
      blocks.filter(({ attributes }) => attributes.some(isPathDefault)).map(({ labels }) => labels[0])
    )
  })
  private readonly hasPathSymbol = once(
    (): boolean =>
      this.inputs.pathVariables.length > 0 ||
      this.getPathDefaults().size > 0 ||
      this.module.findBlocks(this.mayIntroducePath, ['locals']).length > 0
  )
  private readonly mayIntroducePath: TextFilter = (text) =>
    mayCreatePath(text, this.inputs.isPathText) || (mayUseModuleOutput(text) && this.hasPathModule())
  private readonly mayUsePath: TextFilter = (text) =>
    this.mayIntroducePath(text) || (/\b(?:local|var)\b/.test(text) && this.hasPathSymbol())

  constructor(module: ParsedModule, inputs: PathFlowInputs) {
    this.module = module
    this.inputs = inputs
  }

  /** Returns the arguments of the `module` blocks with `label` that can contain a path. */
  listCallArguments(label: string): readonly PathArgument[] {
    return getOrInsertComputed(this.callArguments, label, () => {
      const blocks = this.module.getLabeledBlocks('module').get(label) ?? []
      const bindings = this.module.getCallBindings(label)
      return flatMapArray(blocks, (block) => this.filterArguments(block, MODULE_META_ARGUMENTS, bindings))
    })
  }

  hasPathOutput(): boolean {
    return this.module
      .findBlocks(this.mayUsePath, ['output'])
      .some(({ attributes }) =>
        attributes.some(({ name, expression }) => name === 'value' && this.mayBePath(expression, []))
      )
  }

  /** Returns false if the value of `expression`, inside the loops `bindings`, cannot contain a path. */
  mayBePath(expression: Expression, bindings: readonly LoopBinding[]): boolean {
    switch (expression.kind) {
      case 'literal':
        return typeof expression.value === 'string' && this.inputs.isPathText(expression.value)
      case 'variable':
        return this.isPathVariable(expression.name, undefined, bindings)
      case 'traversal': {
        const { target, steps } = expression
        const key = steps[0]?.kind === 'member' ? steps[0].name : undefined
        return target.kind === 'variable'
          ? this.isPathVariable(target.name, key, bindings)
          : this.mayBePath(target, bindings)
      }
      case 'call': {
        const name = expression.name.replace(/^core::/, '')
        if (NON_PATH_FUNCTION.test(name) || isProviderFunction(name)) return false
        return PATH_SOURCE_FUNCTIONS.has(name) || this.mayAnyBePath(expression.args, bindings)
      }
      case 'conditional':
        return this.mayAnyBePath([expression.whenTrue, expression.whenFalse], bindings)
      case 'for': {
        const { loop, key, value } = expression
        return this.mayAnyBePath(key ? [key, value] : [value], [...bindings, loop])
      }
      case 'templateFor':
        return this.mayBePath(expression.body, [...bindings, expression.loop])
      case 'object':
      case 'template':
      case 'tuple':
        return this.mayAnyBePath(listChildExpressions(expression), bindings)
      case 'number':
      case 'operation':
      case 'unary':
        return false
    }
  }

  private mayAnyBePath(expressions: readonly Expression[], bindings: readonly LoopBinding[]): boolean {
    return expressions.some((expression) => this.mayBePath(expression, bindings))
  }

  private isPathVariable(name: string, key: string | undefined, bindings: readonly LoopBinding[]): boolean {
    const index = bindings.findLastIndex((binding) => listBoundNames(binding).includes(name))
    const binding = bindings[index]
    if (binding) {
      return getOrInsertComputed(this.bindings, binding, () =>
        this.mayBePath(binding.collection, bindings.slice(0, index))
      )
    }
    if (name !== 'local' && name !== 'var' && name !== 'module') return name === 'path'
    return key === undefined || this.isPathSymbol(name, key)
  }

  private isPathSymbol(namespace: 'local' | 'var' | 'module', name: string): boolean {
    const symbol = `${namespace}.${name}`
    const cachedResult = this.symbols.get(symbol)
    if (cachedResult !== undefined) return cachedResult
    // A longer chain of references would overflow the call stack, so evaluation decides.
    if (this.depth >= LIMITS.nesting.max) return true
    this.symbols.set(symbol, false)
    this.depth++
    try {
      const isPath = this.computeSymbol(namespace, name)
      this.symbols.set(symbol, isPath)
      return isPath
    } finally {
      this.depth--
    }
  }

  private computeSymbol(namespace: 'local' | 'var' | 'module', name: string): boolean {
    const { module, inputs } = this
    if (namespace === 'module') {
      const blocks = module.getLabeledBlocks('module').get(name) ?? []
      return blocks.some((block) => inputs.hasPathOutput(block)) || this.listCallArguments(name).length > 0
    }
    if (namespace === 'local')
      return module.findLocal(name).some(({ expression }) => this.mayBePath(expression, []))
    return inputs.pathVariables.includes(name) || this.getPathDefaults().has(name)
  }

  private filterArguments(
    block: Block,
    metaArguments: ReadonlySet<string>,
    bindings: readonly LoopBinding[]
  ): PathArgument[] {
    return flatMapArray(block.attributes, (attribute): PathArgument[] => {
      const { name, expression } = attribute
      const directoryName = DIRECTORY_ARGUMENTS.get(name)
      const workingDirectory =
        directoryName === undefined ? undefined : findAttribute(block, directoryName)?.expression
      const expressions = workingDirectory ? [expression, workingDirectory] : [expression]
      if (metaArguments.has(name) || !this.mayAnyBePath(expressions, bindings)) return []
      return [{ attribute, workingDirectory, bindings: filterUsedBindings(bindings, expressions) }]
    })
  }

  private findArguments(block: Block, outerBindings: readonly LoopBinding[]): PathArgument[] {
    if (isExcludedBlock(block)) return []
    const bindings = outerBindings.concat(getForEachBindings(block))
    return this.filterArguments(block, RESOURCE_META_ARGUMENTS, bindings).concat(
      flatMapArray(block.blocks, (nestedBlock) => this.findArguments(nestedBlock, bindings))
    )
  }
}
