import { LIMITS, LimitExceededError } from '../../common/limits.js'
import { type SourceFile, quote } from '../../common/errors.js'
import { HclError } from '../error.js'
import { createUnicodePattern } from './unicode.js'

const TAB = 9
export const NEWLINE = 10
const SPACE = 32
export const BANG = 33
export const QUOTE = 34
const HASH = 35
export const PERCENT = 37
export const AMPERSAND = 38
export const OPEN_PAREN = 40
export const CLOSE_PAREN = 41
export const STAR = 42
export const PLUS = 43
export const COMMA = 44
export const MINUS = 45
export const DOT = 46
export const SLASH = 47
export const COLON = 58
export const LESS = 60
export const EQUALS = 61
export const GREATER = 62
export const QUESTION = 63
export const OPEN_BRACKET = 91
export const BACKSLASH = 92
export const CLOSE_BRACKET = 93
export const OPEN_BRACE = 123
export const PIPE = 124
export const CLOSE_BRACE = 125
export const TILDE = 126
export const END = -1

const getUnicodeIdentifierPattern = createUnicodePattern(String.raw`[\p{ID_Start}_][\p{ID_Continue}-]*`, 'y')
const ASCII_IDENTIFIER = /[A-Za-z_][\w-]*/y
const BLANKS = /[ \t]*/y

export const isDigit = (code: number): boolean => code >= 48 && code <= 57

export const NOT_UTF8 = 'This file is not UTF-8. Save it as UTF-8.'

/** Returns the offset after the identifier at `start`, or `start` if no identifier begins there. */
function findIdentifierEnd(text: string, start: number): number {
  ASCII_IDENTIFIER.lastIndex = start
  const end = ASCII_IDENTIFIER.test(text) ? ASCII_IDENTIFIER.lastIndex : start
  if (end >= text.length || text.charCodeAt(end) < 128) return end
  getUnicodeIdentifierPattern().lastIndex = start
  return getUnicodeIdentifierPattern().test(text) ? getUnicodeIdentifierPattern().lastIndex : start
}

export const isIdentifier = (text: string): boolean =>
  text !== '' && findIdentifierEnd(text, 0) === text.length

/**
 * A cursor over HCL text. The parsers read characters from it directly, because a token list would account for
 * most of a run's allocations.
 */
export class Scanner {
  protected readonly text: string
  protected position = 0
  /** True inside brackets, where a newline is whitespace. Elsewhere a newline ends an item. */
  protected ignoresNewlines = false
  private depth = 0
  /** The nodes that count toward the limit for one file. */
  private limitedNodeCount = 0
  /** Attributes, object keys and splats. Each is accompanied by a limited node or is bounded by the file size. */
  protected auxiliaryNodeCount = 0

  constructor(protected readonly source: SourceFile) {
    this.text = source.text
  }

  get nodeCount(): number {
    return this.limitedNodeCount + this.auxiliaryNodeCount
  }

  /** Skips whitespace and comments, and returns the code of the next character without consuming it. */
  protected peekCharacter(ignoresNewlines = this.ignoresNewlines): number {
    const text = this.text
    let position = this.position
    while (position < text.length) {
      const code = text.charCodeAt(position)
      if (code === SPACE || code === TAB) {
        position++
        if (position < text.length && text.charCodeAt(position) === SPACE) {
          BLANKS.lastIndex = position
          BLANKS.test(text)
          position = BLANKS.lastIndex
        }
      } else if (code === NEWLINE && ignoresNewlines) {
        position++
      } else if (code === HASH || (code === SLASH && text.charCodeAt(position + 1) === SLASH)) {
        position = text.indexOf('\n', position)
        if (position < 0) break
      } else if (code === SLASH && text.charCodeAt(position + 1) === STAR) {
        const end = text.indexOf('*/', position + 2)
        if (end < 0) this.throwError('Unterminated comment. Close it with */.', position)
        position = end + 2
      } else {
        this.position = position
        return code
      }
    }
    this.position = text.length
    return END
  }

  protected takeCharacter(code: number): boolean {
    if (this.peekCharacter() !== code) return false
    this.position++
    return true
  }

  protected takeText(text: string): boolean {
    this.peekCharacter()
    if (!this.text.startsWith(text, this.position)) return false
    this.position += text.length
    return true
  }

  protected expectCharacter(code: number, description: string): void {
    if (!this.takeCharacter(code)) this.throwExpected(description)
  }

  /** Consumes and returns the identifier at the cursor. Returns the empty string if there is none. */
  protected takeIdentifier(): string {
    const start = this.position
    this.position = findIdentifierEnd(this.text, start)
    return this.text.slice(start, this.position)
  }

  protected expectIdentifier(description: string): string {
    this.peekCharacter()
    return this.takeIdentifier() || this.throwExpected(description)
  }

  protected takeKeyword(keyword: string): boolean {
    if (this.peekCharacter() !== keyword.charCodeAt(0)) return false
    const start = this.position
    if (this.takeIdentifier() === keyword) return true
    this.position = start
    return false
  }

  /** Enforces the node limit: a node takes up to 60 times the memory of its source text. */
  protected countNode(): void {
    if (++this.limitedNodeCount > LIMITS.syntaxNodes.max) {
      throw new LimitExceededError('This file', LIMITS.syntaxNodes, {
        source: this.source,
        start: this.position
      })
    }
  }

  /** Enforces the nesting limit and sets the newline mode. Returns the previous mode, for `leaveNesting`. */
  protected enterNesting(ignoresNewlines: boolean): boolean {
    if (++this.depth > LIMITS.nesting.max) {
      throw new LimitExceededError('This code', LIMITS.nesting, { source: this.source, start: this.position })
    }
    const outerMode = this.ignoresNewlines
    this.ignoresNewlines = ignoresNewlines
    return outerMode
  }

  protected leaveNesting(outerMode: boolean): void {
    this.depth--
    this.ignoresNewlines = outerMode
  }

  protected throwExpected(description: string): never {
    const code = this.text.codePointAt(this.position)
    if (code === 0xfffd || code === 0) this.throwError(NOT_UTF8)
    this.throwError(`Expected ${description}, but found ${this.describeCursor(code)}.`)
  }

  protected throwError(message: string, start = this.position): never {
    throw new HclError(message, { source: this.source, start })
  }

  private describeCursor(code: number | undefined): string {
    if (code === undefined) return 'the end of the file'
    if (code === NEWLINE) return 'the end of the line'
    const word = this.text.slice(this.position, findIdentifierEnd(this.text, this.position))
    if (word || (code > SPACE && code < 127)) return quote(word || String.fromCodePoint(code))
    const name = `U+${code.toString(16).toUpperCase().padStart(4, '0')}`
    return `the character ${name}. Use plain spaces, straight quotes, and LF or CRLF line ends`
  }
}
