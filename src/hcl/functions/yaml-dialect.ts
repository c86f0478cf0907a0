// Go's YAML libraries, which Terraform and Terramate use, accept some texts that YAML 1.2 forbids. This module
// rewrites such a text to standard YAML with the same value and the same line numbers.
import { checkSize } from '../values/value.js'

const DOCUMENT_MARKER = /(?:---|\.\.\.)(?=[ \t\n]|$)/y
const SPACES = / */y
const BLANKS = /[ \t]+/y
const REST_OF_LINE = /[^\n]*/y
const BLOCK_INDICATOR = /[-?:](?=[ \t\n]|$)/y
const BLOCK_SCALAR_HEADER = /[|>][-+\d]*/y
const ANCHOR_OR_ALIAS = /[&*][\w-]*/y
const TAG = /![^ \t\n]*/y
/** What follows the last character of a plain scalar on its line. */
const BLOCK_PLAIN_END = /:(?=[ \t\n]|$)|[ \t]#|\n|$/g
const FLOW_PLAIN_END = /:(?=[ \t\n]|$)|[ \t]#|[,?[\]{}\n]|$/g
const SINGLE_QUOTED_SPECIAL = /''|['\n]|$/g
const DOUBLE_QUOTED_SPECIAL = /\\.|["\n]|$/g

class DialectConverter {
  private position = 0
  private lineStart = 0
  private flowDepth = 0
  /** The columns of the enclosing block collections. */
  private readonly indents: number[] = []
  /** The column at which a mapping key could have started on this line. */
  private keyColumn: number | undefined
  private output = ''
  private copiedLength = 0

  constructor(private readonly text: string) {}

  convertText(): string {
    while (this.position < this.text.length) this.scanToken()
    return this.output + this.text.slice(this.copiedLength)
  }

  private get parentIndent(): number {
    return this.indents.at(-1) ?? -1
  }

  private scanToken(): void {
    const character = this.text[this.position] ?? ''
    const column = this.position - this.lineStart
    if (character === '\n') return this.startLine(this.flowDepth > 0)
    if (character === ' ' || character === '\t') return this.scanBlanks(column)
    if (character === '#') return this.scanComment()
    if (column === 0 && (this.skip(DOCUMENT_MARKER) || (character === '%' && this.skip(REST_OF_LINE)))) {
      this.indents.length = 0
      return
    }
    if (this.flowDepth === 0) {
      while (this.parentIndent > column) this.indents.pop()
      if (this.skip(BLOCK_INDICATOR)) {
        const indent = character === ':' ? (this.keyColumn ?? column) : column
        if (indent > this.parentIndent) this.indents.push(indent)
        this.keyColumn = undefined
        return
      }
      if (character === '|' || character === '>') return this.scanBlockScalar(column)
      this.keyColumn ??= column
    }
    this.scanNodeToken(character)
  }

  private scanNodeToken(character: string): void {
    if (character === '"') return this.scanQuotedScalar(DOUBLE_QUOTED_SPECIAL)
    if (character === "'") return this.scanQuotedScalar(SINGLE_QUOTED_SPECIAL)
    if (this.skip(ANCHOR_OR_ALIAS) || this.skip(TAG)) return
    if (character === '[' || character === '{') this.flowDepth++
    else if (character === ']' || character === '}') this.flowDepth = Math.max(0, this.flowDepth - 1)
    else if (this.flowDepth === 0 || !',?:'.includes(character)) return this.scanPlainScalar()
    this.position++
  }

  /** The library rejects a tab between tokens on a line with a flow collection. */
  private scanBlanks(column: number): void {
    const start = this.position
    this.skip(BLANKS)
    const isIndentation = column === 0 && this.flowDepth === 0
    if (!isIndentation) this.replace(start, this.position - start, ' '.repeat(this.position - start))
  }

  /** YAML 1.2 requires a space before a comment. */
  private scanComment(): void {
    if (this.position > this.lineStart) this.replace(this.position, 0, ' ')
    this.skip(REST_OF_LINE)
  }

  /** YAML 1.2 requires the header to be indented further than the parent collection. */
  private scanBlockScalar(column: number): void {
    if (column <= this.parentIndent) this.replace(this.position, 0, ' ')
    this.skip(BLOCK_SCALAR_HEADER)
    if (this.text[this.position] === '#') this.scanComment()
    do this.skip(REST_OF_LINE)
    while (this.enterContinuationLine(false))
  }

  private scanPlainScalar(): void {
    const start = this.position
    this.position++
    for (;;) {
      const terminator = this.search(this.flowDepth > 0 ? FLOW_PLAIN_END : BLOCK_PLAIN_END)
      if (terminator !== '\n' || !this.enterContinuationLine(true)) break
      this.skip(BLANKS)
      if (this.text[this.position] === '#') break
    }
    if (this.flowDepth === 0 || this.copiedLength > start) return
    // In YAML 1.2, neither `-` nor `a:` can be a whole scalar in a flow collection.
    const scalar = this.text.slice(start, this.position)
    if (scalar === '-' || scalar.endsWith(':'))
      this.replace(start, scalar.length, `'${scalar.replaceAll("'", "''")}'`)
  }

  private scanQuotedScalar(specialCharacters: RegExp): void {
    this.position++
    for (;;) {
      const special = this.search(specialCharacters)
      if (special === '\n') {
        this.startLine(true)
        continue
      }
      // YAML 1.2 has no escape for the apostrophe.
      if (special === "\\'") this.replace(this.position, 1, '')
      this.position += special.length
      if (special.length < 2) return
    }
  }

  /** Moves from the end of a line of a plain or block scalar to the next, if the scalar continues there. */
  private enterContinuationLine(needsIndent: boolean): boolean {
    const nextLine = this.position + 1
    if (nextLine >= this.text.length || this.matchLength(DOCUMENT_MARKER, nextLine) > 0) return false
    const indent = this.matchLength(SPACES, nextLine)
    if (this.flowDepth === 0 && indent <= this.parentIndent && this.text[nextLine + indent] !== '\n')
      return false
    this.startLine(needsIndent && (this.flowDepth > 0 || this.indents.length === 0))
    return true
  }

  /** YAML 1.2 requires the lines of quoted scalars and flow collections to be indented further than the parent. */
  private startLine(needsIndent: boolean): void {
    this.position++
    this.lineStart = this.position
    if (!needsIndent) this.keyColumn = undefined
    if (!needsIndent || this.matchLength(DOCUMENT_MARKER, this.position) > 0) return
    // At the top level, the library requires the indentation of the first line. After an anchor, it requires more.
    const requiredIndent = Math.max(
      this.parentIndent + 2,
      this.indents.length === 0 ? (this.keyColumn ?? 0) + 1 : 0
    )
    const missingIndent = requiredIndent - this.matchLength(SPACES, this.position)
    if (missingIndent > 0) this.replace(this.position, 0, ' '.repeat(missingIndent))
  }

  private matchLength(pattern: RegExp, position: number): number {
    pattern.lastIndex = position
    return pattern.test(this.text) ? pattern.lastIndex - position : 0
  }

  private skip(pattern: RegExp): boolean {
    const length = this.matchLength(pattern, this.position)
    this.position += length
    return length > 0
  }

  /** Moves to the next match of `pattern`, which also matches the end of the text, and returns it. */
  private search(pattern: RegExp): string {
    pattern.lastIndex = this.position
    const match = pattern.exec(this.text)
    this.position = match?.index ?? this.text.length
    return match?.[0] ?? ''
  }

  private replace(start: number, length: number, replacement: string): void {
    this.output += this.text.slice(this.copiedLength, start) + replacement
    this.copiedLength = start + length
    checkSize(this.output.length)
  }
}

/** Returns true if `text` can be valid YAML 1.2 with another value than in Go, where `[a:]` is `["a:"]`. */
export const mayDifferFromStandardYaml = (text: string): boolean => /[^"':\s]:[,[\]{}]/.test(text)

/** `text` must have LF line ends. */
export const convertToStandardYaml = (text: string): string => new DialectConverter(text).convertText()
