// One file of a Terraform module. It is parsed only as far as a text search shows that it is needed.
import { getOrInsertComputed } from '../common/cache.js'
import type { Problem, SourceFile } from '../common/errors.js'
import { FILE_FUNCTIONS, type FileReference, findFileReferences } from '../hcl/abstract/file-references.js'
import { isAnalysisError } from '../hcl/abstract/value.js'
import { type Attribute, type Block, type Body, findAttribute } from '../hcl/syntax/ast.js'
import { LazyBlock, parseFile } from '../hcl/syntax/parse.js'
import type { MemoryBudget } from '../project/memory-budget.js'
import { type BlockTypes, parseJsonBody } from './json-syntax.js'

/** Must be true for the text of every block that the caller needs, and of every file that contains such a block. */
export type TextFilter = (text: string) => boolean

export const TERRAFORM_FILE_PATTERN = /^[^.].*\.(tf|tofu)(\.json)?$/s

/** The JSON parser does not count nodes. Dense data has this ratio, and code has a higher one. */
const CHARACTERS_PER_JSON_NODE = 4

const EMPTY_BODY: Body = { attributes: [], blocks: [] }

/** An escape sequence can spell any name, so no text search can exclude a file that contains one. */
const UNICODE_ESCAPE = /\\[uU]/

/** Go's JSON encoder, and so `jsonencode`, escapes `<`, `>` and `&`. */
const HTML_ESCAPE = /\\u00(?:3c|3e|26)/g

/** The name of a file function or the start of a provider function. A comment, or in JSON an escape, can adjoin it. */
const REFERENCE_TEXT =
  /(?:\b|\\[nrt])(?:template)?file\w*\s*[(/#\\]|templatestring\b|provider\s*(?:::|[/#\\])/

const SOURCE_ATTRIBUTE = /\bsource\b(?:(?:[ \t]*=|"[ \t]*:)[ \t]*"([^"$%\\\n]*)"(?=[ \t]*[\r\n},#]))?/g

const TOP_LEVEL_LABEL_COUNTS = new Map([
  ['action', 2],
  ['check', 1],
  ['data', 2],
  ['ephemeral', 2],
  ['locals', 0],
  ['module', 1],
  ['output', 1],
  ['provider', 1],
  ['resource', 2],
  ['terraform', 0],
  ['variable', 1]
])

/** The keys have the form `PARENT_TYPE TYPE`. */
const NESTED_LABEL_COUNTS = new Map([
  ['check data', 2],
  ['content dynamic', 1],
  ['data dynamic', 1],
  ['data lifecycle', 0],
  ['dynamic content', 0],
  ['resource dynamic', 1],
  ['resource lifecycle', 0],
  ['resource provisioner', 1],
  ['terraform backend', 1],
  ['terraform cloud', 0]
])

const countLabels: BlockTypes = (type, _depth, _keys, parentType) =>
  parentType === undefined
    ? TOP_LEVEL_LABEL_COUNTS.get(type)
    : NESTED_LABEL_COUNTS.get(`${parentType} ${type}`)

/** Every analysis needs the `module` blocks. */
const isLazyType = (type: string): boolean => type !== 'module'

export const isVariableFile = (name: string): boolean => /\.tfvars(?:\.json)?$/.test(name)

export const isProviderFunction = (name: string): boolean => name.startsWith('provider::')

/** The functions whose calls can read a file. */
export const READING_FUNCTIONS = {
  has: (name: string): boolean =>
    FILE_FUNCTIONS.has(name) || name === 'templatestring' || isProviderFunction(name)
}

export const mayContainReference: TextFilter = (text) => REFERENCE_TEXT.test(text)

/** Returns undefined if no text search can exclude the file `name`. */
function getSearchableText(name: string, rawText: string): string | undefined {
  if (!rawText.includes('\\')) return rawText
  const text = name.endsWith('.json')
    ? rawText.replace(HTML_ESCAPE, (escape) => JSON.parse(`"${escape}"`) as string)
    : rawText
  return UNICODE_ESCAPE.test(text) ? undefined : text
}

export class ModuleFile {
  readonly name: string
  /** Errors from reading or parsing. The list grows as more of the file is parsed. */
  readonly errors: Problem[] = []
  private readonly source: SourceFile | undefined
  /** The text to search. If it is undefined, every filter passes. */
  private readonly searchableText: string | undefined
  private readonly budget: MemoryBudget
  private parsedBlocks: Map<LazyBlock, boolean> | undefined
  private body: Body | undefined
  private references: readonly FileReference[] | undefined

  constructor(name: string, readContent: () => Body | SourceFile, budget: MemoryBudget) {
    this.name = name
    this.budget = budget
    const content = this.recordError(readContent) ?? EMPTY_BODY
    if ('blocks' in content) this.body = content
    else {
      this.source = content
      this.searchableText = getSearchableText(name, content.text)
    }
  }

  mayMatch(filter: TextFilter): boolean {
    return this.searchableText === undefined || filter(this.searchableText)
  }

  /** As `mayMatch`, but ignores the quoted `source` of each `module` block, whose value no expression can read. */
  mayMatchOutsideSources(filter: TextFilter): boolean {
    const text = this.searchableText
    if (text === undefined || !filter(text)) return text === undefined
    let remainingText = ''
    let offset = 0
    for (const block of this.getBody().blocks) {
      const source = block.type === 'module' ? findAttribute(block, 'source')?.expression : undefined
      if (source?.kind !== 'literal' || source.source.text !== text || text[source.start] !== '"') continue
      remainingText += text.slice(offset, source.start)
      offset = text.indexOf('"', source.start + 1)
    }
    return filter(remainingText + text.slice(offset))
  }

  /** Returns the top-level blocks that can pass `filter`, parsed. With `types`, only blocks of those types. */
  findBlocks(filter: TextFilter, types?: readonly string[]): Block[] {
    if (!this.mayMatch(filter)) return []
    return this.getBody().blocks.filter((block) => {
      if (types && !types.includes(block.type)) return false
      if (!(block instanceof LazyBlock)) return true
      if (this.searchableText !== undefined && !filter(block.text)) return false
      return this.parseBlock(block)
    })
  }

  /**
   * Returns a superset of the sources of the `module` blocks, found without parsing. Returns undefined if the word
   * `source` occurs other than as an attribute with a plain string.
   */
  scanModuleSources(): string[] | undefined {
    const text = this.searchableText
    if (text === undefined) return this.findBlocks(() => true, ['module']).length > 0 ? undefined : []
    if (!text.includes('module')) return []
    const sources: string[] = []
    for (const [, source] of text.matchAll(SOURCE_ATTRIBUTE)) {
      if (source === undefined) return undefined
      sources.push(source)
    }
    return sources
  }

  /** Returns the top-level attributes, which are the content of a variable file or a backend configuration. */
  getAttributes(): readonly Attribute[] {
    return this.getBody().attributes
  }

  /** Returns the calls of `READING_FUNCTIONS`. */
  getReferences(): readonly FileReference[] {
    return (this.references ??= findFileReferences(
      { attributes: [], blocks: this.findBlocks(mayContainReference) },
      READING_FUNCTIONS
    ))
  }

  private getBody(): Body {
    return (this.body ??= this.recordError(() => this.parseSource()) ?? EMPTY_BODY)
  }

  private parseSource(): Body {
    const { name, source, budget } = this
    if (!source) return EMPTY_BODY
    if (name.endsWith('.json')) {
      budget.chargeMemory(source, source.text.length / CHARACTERS_PER_JSON_NODE)
      return parseJsonBody(source, TERRAFORM_FILE_PATTERN.test(name) ? countLabels : () => undefined)
    }
    // The first charge throws before any parsing if the budget is already exhausted.
    budget.chargeMemory(source, 0)
    const body = parseFile(source, isLazyType)
    this.chargeNodes(source, body.nodeCount)
    return body
  }

  /** Returns false if `block` is invalid, or exceeds the memory budget. */
  private parseBlock(block: LazyBlock): boolean {
    return getOrInsertComputed(
      (this.parsedBlocks ??= new Map<LazyBlock, boolean>()),
      block,
      () =>
        this.recordError(() => {
          this.chargeNodes(block.source, 0)
          this.chargeNodes(block.source, block.nodeCount)
          return true
        }) ?? false
    )
  }

  private chargeNodes({ path }: SourceFile, nodeCount: number): void {
    this.budget.chargeMemory({ path, text: '' }, nodeCount)
  }

  private recordError<T>(work: () => T): T | undefined {
    try {
      return work()
    } catch (error) {
      if (!isAnalysisError(error)) throw error
      if (!this.errors.some(({ message }) => message === error.message)) this.errors.push(error)
      return undefined
    }
  }
}
