import { findDuplicateIndex, shrinkArray } from '../../common/arrays.js'
import type { SourceFile } from '../../common/errors.js'
import { normalizeNewlines } from '../../common/text.js'
import { HclError } from '../error.js'
import { ExpressionParser } from './expression-parser.js'
import { CLOSE_BRACE, END, EQUALS, LESS, NEWLINE, OPEN_BRACE, QUOTE } from './scanner.js'
import type { Attribute, Block, Body, Expression } from './ast.js'

/**
 * Matches text that cannot change the brace depth: anything except braces, comments, heredocs, and strings whose
 * interpolations contain one of those or a string. The bounded repetitions keep the regex engine's stack small.
 */
const SKIPPABLE_TEXT = /(?:[^{}"#/<]+|"[^"\\$%\n]*(?:\$\{[^{}"#/<]*\}[^"\\$%\n]*){0,20}"){0,500}/y

const HEREDOC_HEADER = /<<-?([A-Za-z_][\w-]*)\n/y
/** Matches a template sequence that can extend past its line, and so past the marker of a heredoc. */
const COMPLEX_SEQUENCE = /[$%]\{(?![^{}"#/<\n]*\})/

export type TypeFilter = (blockType: string) => boolean

export interface ParsedFile extends Body {
  /** The number of syntax nodes, as a measure of memory. It excludes the bodies of `LazyBlock`s. */
  readonly nodeCount: number
}

/** A block whose body was skipped. The body is parsed on first access, which can throw a syntax error. */
export class LazyBlock implements Block {
  private body: ParsedFile | undefined

  constructor(
    readonly source: SourceFile,
    readonly start: number,
    readonly type: string,
    readonly labels: readonly string[],
    private readonly bodyStart: number,
    private readonly end: number
  ) {}

  get text(): string {
    return this.source.text.slice(this.start, this.end)
  }

  get attributes(): Body['attributes'] {
    return this.getBody().attributes
  }

  get blocks(): Body['blocks'] {
    return this.getBody().blocks
  }

  /** The number of syntax nodes in the body, which this getter parses if necessary. */
  get nodeCount(): number {
    return this.getBody().nodeCount
  }

  /** Returns the body without retaining it, for a caller that reads it once. */
  parseBody(): ParsedFile {
    const parser = new BodyParser(this.source)
    const { attributes, blocks } = parser.parseBlockBody(this.bodyStart, this.start)
    return { attributes, blocks, nodeCount: parser.nodeCount }
  }

  private getBody(): ParsedFile {
    return (this.body ??= this.parseBody())
  }
}

class BodyParser extends ExpressionParser {
  constructor(
    source: SourceFile,
    private readonly isLazyType?: TypeFilter
  ) {
    super(source)
  }

  /** Parses items up to the character `closingCode`, which is not consumed. */
  parseBody(closingCode: number, blockStart: number): Body {
    const attributes: Attribute[] = []
    const blocks: Block[] = []
    for (let code = this.peekCharacter(true); code !== closingCode; code = this.peekCharacter(true)) {
      if (code === END) this.throwError('This block never ends. Close it with "}".', blockStart)
      const start = this.position
      const name = this.takeIdentifier() || this.throwExpected('an attribute or a block')
      if (this.takeCharacter(EQUALS)) attributes.push(this.parseAttribute(name, start))
      else blocks.push(this.parseBlock(name, start, closingCode === END))
      const next = this.peekCharacter()
      if (next !== NEWLINE && next !== END) this.throwExpected('a new line')
    }
    if (attributes.length > 1) this.rejectDuplicates(attributes)
    return { attributes: shrinkArray(attributes), blocks: shrinkArray(blocks) }
  }

  private parseAttribute(name: string, start: number): Attribute {
    this.auxiliaryNodeCount++
    return { source: this.source, start, name, expression: this.parseExpression() }
  }

  private parseBlock(type: string, start: number, isTopLevel: boolean): Block {
    this.countNode()
    const labels: string[] = []
    while (!this.takeCharacter(OPEN_BRACE)) labels.push(this.parseLabel())
    const { source, position: bodyStart } = this
    if (isTopLevel && this.isLazyType?.(type) && this.skipBody()) {
      return new LazyBlock(source, start, type, shrinkArray(labels), bodyStart, this.position)
    }
    const { attributes, blocks } = this.parseBlockBody(bodyStart, start)
    return { source, start, type, labels: shrinkArray(labels), attributes, blocks }
  }

  /** Parses from `bodyStart`, the offset after the opening brace, through the closing brace. */
  parseBlockBody(bodyStart: number, start: number): Body {
    this.position = bodyStart
    const outerMode = this.enterNesting(false)
    const next = this.peekCharacter()
    const body =
      next === NEWLINE || next === CLOSE_BRACE || next === END
        ? this.parseBody(CLOSE_BRACE, start)
        : this.parseSingleLineBody()
    this.expectCharacter(CLOSE_BRACE, '"}" after the only attribute of a single-line block')
    this.leaveNesting(outerMode)
    return body
  }

  /** Skips through the closing brace of a block. Returns false if there is none, so that parsing reports the error. */
  private skipBody(): boolean {
    let braceDepth = 1
    while (braceDepth > 0) {
      SKIPPABLE_TEXT.lastIndex = this.position
      SKIPPABLE_TEXT.test(this.text)
      this.position = SKIPPABLE_TEXT.lastIndex
      const code = this.peekCharacter(true)
      if (code === END) return false
      if (code === QUOTE) this.parseQuotedTemplate()
      else if (code === LESS && this.text.charCodeAt(this.position + 1) === LESS) this.skipHeredoc()
      else {
        if (code === OPEN_BRACE) braceDepth++
        else if (code === CLOSE_BRACE) braceDepth--
        this.position++
      }
    }
    return true
  }

  private skipHeredoc(): void {
    const { text } = this
    HEREDOC_HEADER.lastIndex = this.position
    const marker = HEREDOC_HEADER.exec(text)?.[1]
    const bodyStart = HEREDOC_HEADER.lastIndex
    const markerStart = marker ? text.indexOf(marker, bodyStart) : -1
    const lineStart = text.lastIndexOf('\n', markerStart) + 1
    const lineEnd = markerStart < 0 ? -1 : text.indexOf('\n', markerStart)
    const isLastLine = lineEnd >= 0 && text.slice(lineStart, lineEnd).trim() === marker
    if (isLastLine && !COMPLEX_SEQUENCE.test(text.slice(bodyStart, lineStart))) this.position = lineEnd
    else this.parseHeredoc()
  }

  private parseLabel(): string {
    this.auxiliaryNodeCount++
    if (this.peekCharacter() !== QUOTE)
      return this.takeIdentifier() || this.throwExpected('"=", a block label or "{"')
    const start = this.position
    const label = this.parseQuotedTemplate()
    if (label.kind === 'literal' && !label.wrappers) return String(label.value)
    return this.throwError(
      'Invalid block label: expected a literal string. Remove the template sequence.',
      start
    )
  }

  private parseSingleLineBody(): Body {
    const start = this.position
    const name = this.expectIdentifier('an attribute or "}"')
    this.expectCharacter(EQUALS, '"=" (a nested block must start on its own line)')
    return { attributes: [this.parseAttribute(name, start)], blocks: [] }
  }

  private rejectDuplicates(attributes: readonly Attribute[]): void {
    const duplicateIndex = findDuplicateIndex(attributes.map(({ name }) => name))
    const duplicate = duplicateIndex < 0 ? undefined : attributes[duplicateIndex]
    if (duplicate)
      this.throwError(
        `Duplicate attribute "${duplicate.name}". Remove one of the definitions.`,
        duplicate.start
      )
  }
}

const createParser = ({ path, text }: SourceFile, isLazyType?: TypeFilter): BodyParser =>
  new BodyParser({ path, text: normalizeNewlines(text) }, isLazyType)

/** The top-level blocks whose type `isLazyType` accepts are `LazyBlock`s. */
export function parseFile(source: SourceFile, isLazyType?: TypeFilter): ParsedFile {
  const { path, text } = source
  // With CR line ends, a comment on the first line would extend to the end of the file.
  if (!text.includes('\n') && /\r./.test(text))
    throw new HclError('The lines of this file end in CR alone. Save it with LF or CRLF line ends.', {
      file: path
    })
  const parser = createParser(source, isLazyType)
  const { attributes, blocks } = parser.parseBody(END, 0)
  return { attributes, blocks, nodeCount: parser.nodeCount }
}

export const parseExpression = (source: SourceFile): Expression => createParser(source).parseWholeExpression()

export const parseTemplate = (source: SourceFile): Expression => createParser(source).parseWholeTemplate()
