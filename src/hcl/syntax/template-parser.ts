import { shrinkArray } from '../../common/arrays.js'
import { UNDECODABLE } from '../../common/text.js'
import {
  BACKSLASH,
  CLOSE_BRACE,
  COMMA,
  NEWLINE,
  NOT_UTF8,
  OPEN_BRACE,
  QUOTE,
  Scanner,
  TILDE
} from './scanner.js'
import { normalizeString } from './unicode.js'
import type { Expression, Loop } from './ast.js'

interface TextToken {
  readonly kind: 'text'
  readonly start: number
  text: string
}

/** A part of a template before its directives are matched. A heredoc has one text token for each line. */
type TemplateToken =
  | TextToken
  | { readonly kind: 'value'; readonly start: number; readonly expression: Expression }
  | { readonly kind: 'if'; readonly start: number; readonly expression: Expression }
  | { readonly kind: 'for'; readonly start: number; readonly loop: Loop }
  | { readonly kind: 'else' | 'endif' | 'endfor'; readonly start: number }

interface TokenList {
  readonly list: TemplateToken[]
  /** True after `~}`, which removes the leading whitespace of the next text. */
  trimsNextText: boolean
  /** The index in `list` of the next token for `assembleParts`. */
  nextIndex: number
}

const PLAIN_ASCII = /[ !#&-[\]-~]*/y
const QUOTED_RUN = /[^"\\$%\n\r]*/y
const UNQUOTED_RUN = /[^$%\n]*/y
const UNICODE_ESCAPE = /u([\da-fA-F]{4})|U([\da-fA-F]{8})/y
const ESCAPES = new Map(Object.entries({ n: '\n', r: '\r', t: '\t', '"': '"', '\\': '\\' }))

/** Removes the indentation that all lines of a `<<-` heredoc share. Blank lines are ignored. */
function removeIndentation(tokens: readonly TemplateToken[]): void {
  const indented: TextToken[] = []
  let indent = Infinity
  let startsLine = true
  for (const token of tokens) {
    const text = token.kind === 'text' ? token.text : ''
    const rest = text.trimStart()
    if (startsLine && (rest !== '' || !text.endsWith('\n'))) {
      indent = Math.min(indent, text.length - rest.length)
      if (token.kind === 'text') indented.push(token)
    }
    startsLine = text.endsWith('\n')
  }
  for (const token of indented) token.text = token.text.slice(indent)
}

export const addWrapper = (expression: Expression, wrapper: '(' | '"'): Expression => ({
  ...expression,
  wrappers: (expression.wrappers ?? '') + wrapper
})

/** Parses quoted strings, heredocs and template files. */
export abstract class TemplateParser extends Scanner {
  protected abstract parseExpression(): Expression

  /** Parses the whole text as a template, as `templatefile` does. */
  parseWholeTemplate(): Expression {
    const tokens: TokenList = { list: [], trimsNextText: false, nextIndex: 0 }
    while (this.position < this.text.length) this.readLine(tokens, UNQUOTED_RUN)
    return this.finishTemplate(tokens, 0)
  }

  protected parseQuotedTemplate(): Expression {
    const { source, text } = this
    const start = this.position++
    PLAIN_ASCII.lastIndex = this.position
    PLAIN_ASCII.test(text)
    const end = PLAIN_ASCII.lastIndex
    if (text.charCodeAt(end) === QUOTE) {
      this.position = end + 1
      return { kind: 'literal', source, start, value: text.slice(start + 1, end) }
    }
    const tokens: TokenList = { list: [], trimsNextText: false, nextIndex: 0 }
    this.readLine(tokens, QUOTED_RUN)
    if (text.charCodeAt(this.position++) !== QUOTE) {
      this.throwError('Unterminated string. Close it with " on the same line, or use a heredoc.', start)
    }
    return this.finishTemplate(tokens, start)
  }

  protected parseHeredoc(): Expression {
    const { text, position: start } = this
    const isIndented = this.takeText('<<-')
    const marker = (isIndented || this.takeText('<<')) && this.takeIdentifier()
    if (!marker || text.charCodeAt(this.position++) !== NEWLINE) {
      this.throwError('Invalid heredoc: expected <<NAME directly followed by a newline.', start)
    }
    const tokens: TokenList = { list: [], trimsNextText: false, nextIndex: 0 }
    for (;;) {
      const lineEnd = text.indexOf('\n', this.position)
      if (lineEnd < 0) this.throwError(`Unterminated heredoc. Close it with ${marker} and a newline.`, start)
      if (text.slice(this.position, lineEnd).trim() === marker) {
        this.position = lineEnd
        if (isIndented) removeIndentation(tokens.list)
        return this.finishTemplate(tokens, start)
      }
      this.readLine(tokens, UNQUOTED_RUN)
    }
  }

  /** Parses the variables and the collection after the keyword `for`. */
  protected parseLoopHeader(): Loop {
    const first = this.expectIdentifier('a variable name after "for"')
    const second = this.takeCharacter(COMMA) ? this.expectIdentifier('a second variable name') : undefined
    if (!this.takeKeyword('in')) this.throwExpected('"in"')
    return { keyName: second && first, valueName: second ?? first, collection: this.parseExpression() }
  }

  /** Reads tokens up to a closing quote, or through the end of the line. `textPattern` matches text without special characters. */
  private readLine(tokens: TokenList, textPattern: RegExp): void {
    const text = this.text
    let start = this.position
    let literal = ''
    for (;;) {
      this.countNode()
      textPattern.lastIndex = this.position
      textPattern.test(text)
      const plain = text.slice(this.position, textPattern.lastIndex)
      if (plain.includes(UNDECODABLE)) this.throwError(NOT_UTF8)
      literal += plain
      this.position = textPattern.lastIndex
      const sign = text[this.position]
      if (sign === '$' || sign === '%') {
        if (text.charCodeAt(this.position + 1) === OPEN_BRACE) {
          this.addText(tokens, literal, start)
          this.readSequence(tokens, sign)
          literal = ''
          start = this.position
        } else {
          const escaped =
            text[this.position + 1] === sign && text.charCodeAt(this.position + 2) === OPEN_BRACE
          literal += escaped ? `${sign}{` : sign
          this.position += escaped ? 3 : 1
        }
      } else if (text.charCodeAt(this.position) === BACKSLASH) {
        literal += this.parseEscape()
      } else {
        if (textPattern === UNQUOTED_RUN && text.charCodeAt(this.position) === NEWLINE)
          literal += text[this.position++]
        return this.addText(tokens, literal, start)
      }
    }
  }

  private addText(tokens: TokenList, text: string, start: number): void {
    if (text !== '')
      tokens.list.push({ kind: 'text', start, text: tokens.trimsNextText ? text.trimStart() : text })
    tokens.trimsNextText = false
  }

  private parseEscape(): string {
    const start = this.position
    const simple = ESCAPES.get(this.text[start + 1] ?? '')
    if (simple) {
      this.position += 2
      return simple
    }
    UNICODE_ESCAPE.lastIndex = start + 1
    const digits = UNICODE_ESCAPE.exec(this.text)
    const code = parseInt(digits?.[1] ?? digits?.[2] ?? '', 16)
    if (!(code <= 0x10ffff) || (code >= 0xd800 && code <= 0xdfff)) {
      this.throwError('Invalid escape sequence. Write \\\\ for a backslash.', start)
    }
    this.position = UNICODE_ESCAPE.lastIndex
    return String.fromCodePoint(code)
  }

  /** Reads one `${…}` or `%{…}` sequence. */
  private readSequence(tokens: TokenList, sign: '$' | '%'): void {
    const start = this.position
    this.position += 2
    if (this.text.charCodeAt(this.position) === TILDE) {
      this.position++
      const previous = tokens.list.at(-1)
      if (previous?.kind === 'text') previous.text = previous.text.trimEnd()
    }
    const outerMode = this.enterNesting(true)
    tokens.list.push(
      sign === '$' ? { kind: 'value', start, expression: this.parseExpression() } : this.parseDirective(start)
    )
    tokens.trimsNextText = this.takeText('~}')
    if (!tokens.trimsNextText) this.expectCharacter(CLOSE_BRACE, `"}" to close ${sign}{`)
    this.leaveNesting(outerMode)
  }

  private parseDirective(start: number): TemplateToken {
    const kind = this.expectIdentifier('if, else, endif, for or endfor')
    if (kind === 'if') return { kind, start, expression: this.parseExpression() }
    if (kind === 'for') return { kind, start, loop: this.parseLoopHeader() }
    if (kind === 'else' || kind === 'endif' || kind === 'endfor') return { kind, start }
    return this.throwError(`Unknown template directive "${kind}". Write %%{ for a literal %{.`, start)
  }

  private finishTemplate(tokens: TokenList, start: number): Expression {
    const [first] = tokens.list
    if (first?.kind === 'value' && tokens.list.length === 1) return addWrapper(first.expression, '"')
    const template = this.assembleParts(tokens, start)
    const unmatched = tokens.list[tokens.nextIndex]
    if (unmatched)
      this.throwError(
        `Unexpected %{${unmatched.kind}}. Add its opening directive, or remove it.`,
        unmatched.start
      )
    return template
  }

  /** Combines the tokens up to the next closing directive into one expression of type string. */
  private assembleParts(tokens: TokenList, start: number): Expression {
    const { source } = this
    const parts: Expression[] = []
    let value = ''
    for (let token = tokens.list[tokens.nextIndex]; token; token = tokens.list[tokens.nextIndex]) {
      if (token.kind === 'else' || token.kind === 'endif' || token.kind === 'endfor') break
      tokens.nextIndex++
      if (token.kind === 'text') {
        value += token.text
        continue
      }
      if (value !== '') parts.push({ kind: 'literal', source, start, value: normalizeString(value) })
      value = ''
      if (token.kind === 'value') parts.push(token.expression)
      else if (token.kind === 'if' || token.kind === 'for') parts.push(this.assembleDirective(tokens, token))
    }
    const last: Expression = { kind: 'literal', source, start, value: normalizeString(value) }
    if (parts.length === 0) return last
    if (value !== '') parts.push(last)
    return { kind: 'template', source, start, parts: shrinkArray(parts) }
  }

  private assembleDirective(
    tokens: TokenList,
    opening: Extract<TemplateToken, { kind: 'if' | 'for' }>
  ): Expression {
    const { source } = this
    const { start } = opening
    const takeDirective = (kind: TemplateToken['kind']): boolean =>
      tokens.list[tokens.nextIndex]?.kind === kind && ++tokens.nextIndex > 0
    const outerMode = this.enterNesting(this.ignoresNewlines)
    const body = this.assembleParts(tokens, start)
    const whenFalse: Expression =
      opening.kind === 'if' && takeDirective('else')
        ? this.assembleParts(tokens, start)
        : { kind: 'literal', source, start, value: '' }
    if (!takeDirective(`end${opening.kind}`))
      this.throwError(`Unterminated directive. Close it with %{end${opening.kind}}.`, start)
    this.leaveNesting(outerMode)
    return opening.kind === 'if'
      ? { kind: 'conditional', source, start, condition: opening.expression, whenTrue: body, whenFalse }
      : { kind: 'templateFor', source, start, loop: opening.loop, body }
  }
}
