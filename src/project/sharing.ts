// Reads the `input` and `output` blocks of each stack, for the stack JSON and for data edges.
import { EMPTY_ARRAY } from '../common/arrays.js'
import { memoize, once } from '../common/cache.js'
import { ConfigError, Problem, type Warn, isRecoverable, quote } from '../common/errors.js'
import { sortByKey } from '../common/sort.js'
import { PathOutsideRootError } from '../fs/file-tree.js'
import type { Scope } from '../hcl/eval/scope.js'
import type { Block } from '../hcl/syntax/ast.js'
import type { ConfigLoader } from './config-loader.js'
import { readString } from './fields.js'
import type { SharedOutput, Sharing, Stack } from './model.js'
import { getRequiredAttribute, getSingleLabel } from './schema.js'
import type { ScopeFactory } from './scopes.js'

/** The stack that an input names, the error of its `from_stack_id`, or undefined if no stack has that id. */
type ProducerResult = Stack | Problem | undefined

export const isSharingBlock = ({ type }: Block): boolean => type === 'input' || type === 'output'

const describeBlock = (block: Block, stack: Stack): string =>
  `the ${block.type} ${quote(getSingleLabel(block))} of ${quote(stack.path)}`

/** Returns the string attribute `name` of `block`, or the error of its evaluation. */
function tryReadString(block: Block, name: string, stack: Stack, scope: Scope): string | Problem {
  try {
    return readString(getRequiredAttribute(block, name), scope)
  } catch (error) {
    if (!isRecoverable(error) || error instanceof PathOutsideRootError) throw error
    const message = `Cannot evaluate ${name} of ${describeBlock(block, stack)}: ${error.message}`
    return new ConfigError(message, error.where, { cause: error })
  }
}

export class SharingReader {
  private readonly getStacksById = once(() => new Map(this.stacks.map((stack) => [stack.id, stack])))

  constructor(
    private readonly configLoader: ConfigLoader,
    private readonly scopes: ScopeFactory,
    private readonly stacks: readonly Stack[],
    private readonly warn: Warn
  ) {}

  getSharing(stack: Stack): Sharing | undefined {
    if (!this.hasSharingBlocks(stack)) return undefined
    const inputs = this.listBlocks(stack, 'input')
    const outputs = this.listBlocks(stack, 'output')
    const scope = this.scopes.getStackScope(stack)
    const readBlock = (block: Block): SharedOutput => ({
      name: getSingleLabel(block),
      backend: this.warnIfError(tryReadString(block, 'backend', stack, scope)) ?? ''
    })
    const producers = this.resolveProducers(stack)
    return {
      outputs: sortByKey(outputs, getSingleLabel).map(readBlock),
      inputs: sortByKey(inputs, getSingleLabel).map((block) => ({
        ...readBlock(block),
        from: this.warnIfError(producers.get(block))
      }))
    }
  }

  listProducers(stack: Stack): readonly Stack[] {
    if (!this.hasSharingBlocks(stack)) return EMPTY_ARRAY
    const producers = new Set<Stack>()
    for (const producer of this.resolveProducers(stack).values()) {
      if (producer instanceof Problem) throw producer
      if (producer) producers.add(producer)
    }
    return [...producers]
  }

  private hasSharingBlocks({ path }: Stack): boolean {
    return this.configLoader.loadDirectory(path).blocks.some(isSharingBlock)
  }

  private listBlocks(stack: Stack, type: 'input' | 'output'): Block[] {
    return this.configLoader.loadDirectory(stack.path).blocks.filter((block) => block.type === type)
  }

  private readonly resolveProducers = memoize((stack: Stack): ReadonlyMap<Block, ProducerResult> => {
    const getScope = once(() => this.scopes.getStackScope(stack))
    return new Map(
      this.listBlocks(stack, 'input').map((block) => [block, this.findProducer(block, stack, getScope())])
    )
  })

  private findProducer(input: Block, stack: Stack, scope: Scope): ProducerResult {
    const id = tryReadString(input, 'from_stack_id', stack, scope)
    if (id instanceof Problem) return id
    const producer = this.getStacksById().get(id)
    if (!producer) {
      this.warn(
        `No stack has the id ${quote(id)}, which ${describeBlock(input, stack)} names. Ids are case-sensitive.`,
        input
      )
    }
    return producer
  }

  /** Returns `result`, or reports it as a warning and returns undefined if it is an error. */
  private warnIfError<T>(result: T | Problem): T | undefined {
    if (!(result instanceof Problem)) return result
    this.warn(result.message, result.where)
    return undefined
  }
}
