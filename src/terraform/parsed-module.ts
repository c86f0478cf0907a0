import { flatMapArray } from '../common/arrays.js'
import { getOrInsertComputed } from '../common/cache.js'
import type { Problem } from '../common/errors.js'
import type { RepositoryPath } from '../fs/paths.js'
import { type LoopBinding, getForEachBindings } from '../hcl/abstract/bindings.js'
import type { FileReference } from '../hcl/abstract/file-references.js'
import type { Attribute, Block } from '../hcl/syntax/ast.js'
import type { ModuleFile, TextFilter } from './module-file.js'

type LabeledBlockType = 'module' | 'output' | 'variable'

/**
 * The files of one Terraform module. Override files and `.tofu` files count beside the files that they replace,
 * because the program that runs the module is not known.
 */
export class ParsedModule {
  readonly directory: RepositoryPath
  readonly files: readonly ModuleFile[]
  private blocksByType: Map<LabeledBlockType, ReadonlyMap<string, readonly Block[]>> | undefined
  private locals: ReadonlyMap<string, readonly Attribute[]> | undefined

  constructor(directory: RepositoryPath, files: readonly ModuleFile[]) {
    this.directory = directory
    this.files = files
  }

  /** Returns the errors in the parts of the files that have been parsed so far. */
  listErrors(): Problem[] {
    return flatMapArray(this.files, ({ errors }) => errors)
  }

  listReferences(): FileReference[] {
    return flatMapArray(this.files, (file) => file.getReferences())
  }

  mayMatch(filter: TextFilter): boolean {
    return this.files.some((file) => file.mayMatch(filter))
  }

  findBlocks(filter: TextFilter, types: readonly string[]): Block[] {
    return flatMapArray(this.files, (file) => file.findBlocks(filter, types))
  }

  /** Returns every top-level block of `type`. */
  listBlocks(type: string): Block[] {
    return this.findBlocks((text) => text.includes(type), [type])
  }

  /** Returns the blocks of `type` by label. A label has several blocks if the module has override files. */
  getLabeledBlocks(type: LabeledBlockType): ReadonlyMap<string, readonly Block[]> {
    this.blocksByType ??= new Map()
    return getOrInsertComputed(this.blocksByType, type, () =>
      Map.groupBy(this.listBlocks(type), ({ labels }) => labels[0] ?? '')
    )
  }

  /** Returns the attributes `name` of the blocks with `type` and `label`, such as the `default` of a variable. */
  findAttributes(type: LabeledBlockType, label: string, name: string): Attribute[] {
    return flatMapArray(this.getLabeledBlocks(type).get(label) ?? [], ({ attributes }) =>
      attributes.filter((attribute) => attribute.name === name)
    )
  }

  /** Returns the `for_each` of the call `label`. That of an override file replaces the original. */
  getCallBindings(label: string): readonly LoopBinding[] {
    return flatMapArray(this.getLabeledBlocks('module').get(label) ?? [], getForEachBindings).slice(-1)
  }

  findLocal(name: string): readonly Attribute[] {
    this.locals ??= Map.groupBy(
      flatMapArray(this.listBlocks('locals'), ({ attributes }) => attributes),
      (attribute) => attribute.name
    )
    return this.locals.get(name) ?? []
  }
}
