import { shrinkArray } from '../../common/arrays.js'
import {
  AMPERSAND,
  BANG,
  CLOSE_BRACE,
  CLOSE_BRACKET,
  CLOSE_PAREN,
  COLON,
  COMMA,
  DOT,
  END,
  EQUALS,
  GREATER,
  LESS,
  MINUS,
  NEWLINE,
  OPEN_BRACE,
  OPEN_BRACKET,
  OPEN_PAREN,
  PERCENT,
  PIPE,
  PLUS,
  QUESTION,
  QUOTE,
  SLASH,
  STAR,
  isDigit
} from './scanner.js'
import { normalizeString } from './unicode.js'
import { TemplateParser, addWrapper } from './template-parser.js'
import type { BinaryOperator, Expression, ObjectItem, Operation, TraversalStep } from './ast.js'

const PRECEDENCE: Readonly<Record<BinaryOperator, number>> = {
  '||': 1,
  '&&': 2,
  '==': 3,
  '!=': 3,
  '<': 4,
  '<=': 4,
  '>': 4,
  '>=': 4,
  '+': 5,
  '-': 5,
  '*': 6,
  '/': 6,
  '%': 6
}

const NUMBER = /\d+(?:\.\d+|\.(?=[eE][+-]?\d))?(?:[eE][+-]?\d+)?/y

/** Returns true if the object key at offset `start` is a variable with constant steps, and not in parentheses. */
const isBarePath = (key: Expression, start: number): boolean =>
  key.kind === 'traversal' &&
  key.target.kind === 'variable' &&
  key.target.start === start &&
  key.steps.every(
    (step) => step.kind === 'member' || (step.kind === 'index' && /literal|number/.test(step.key.kind))
  )

export class ExpressionParser extends TemplateParser {
  /** Parses the whole text as one expression. */
  parseWholeExpression(): Expression {
    this.ignoresNewlines = true
    const expression = this.parseExpression()
    if (this.peekCharacter() !== END) this.throwExpected('the end of the expression')
    return expression
  }

  protected parseExpression(): Expression {
    const first = this.parseOperand()
    // Most expressions end here. The early return saves calls while this code is not yet optimized.
    const next = this.text.charCodeAt(this.position)
    if (next === NEWLINE || next === COMMA || next === CLOSE_BRACKET) return first
    const condition = this.parseOperation(0, first)
    if (!this.takeCharacter(QUESTION)) return condition
    const outerMode = this.enterNesting(this.ignoresNewlines)
    const whenTrue = this.parseExpression()
    this.expectCharacter(COLON, '":" and the value for a false condition')
    const whenFalse = this.parseExpression()
    this.leaveNesting(outerMode)
    return {
      kind: 'conditional',
      source: this.source,
      start: condition.start,
      condition,
      whenTrue,
      whenFalse
    }
  }

  /** Parses the operators after `first` whose precedence is greater than `minPrecedence`. */
  private parseOperation(minPrecedence: number, first: Expression): Expression {
    let rest: Operation[] | undefined
    for (let operator = this.peekOperator(); operator; operator = this.peekOperator()) {
      if (PRECEDENCE[operator] <= minPrecedence) break
      this.position += operator.length
      rest ??= []
      rest.push({ operator, operand: this.parseOperation(PRECEDENCE[operator], this.parseOperand()) })
    }
    return rest
      ? { kind: 'operation', source: this.source, start: first.start, first, rest: shrinkArray(rest) }
      : first
  }

  private peekOperator(): BinaryOperator | undefined {
    switch (this.peekCharacter()) {
      case PLUS:
        return '+'
      case MINUS:
        return '-'
      case STAR:
        return '*'
      case SLASH:
        return '/'
      case PERCENT:
        return '%'
      case LESS:
        return this.isFollowedBy(EQUALS) ? '<=' : '<'
      case GREATER:
        return this.isFollowedBy(EQUALS) ? '>=' : '>'
      case EQUALS:
        return this.isFollowedBy(EQUALS) ? '==' : undefined
      case BANG:
        return this.isFollowedBy(EQUALS) ? '!=' : undefined
      case AMPERSAND:
        return this.isFollowedBy(AMPERSAND) ? '&&' : undefined
      case PIPE:
        return this.isFollowedBy(PIPE) ? '||' : undefined
      default:
        return undefined
    }
  }

  private isFollowedBy(code: number): boolean {
    return this.text.charCodeAt(this.position + 1) === code
  }

  /** Also skips the whitespace after the operand. */
  private parseOperand(): Expression {
    this.countNode()
    const code = this.peekCharacter()
    const { source, position: start } = this
    if (code === MINUS || code === BANG) {
      this.position++
      const outerMode = this.enterNesting(this.ignoresNewlines)
      const operand = this.parseOperand()
      this.leaveNesting(outerMode)
      return { kind: 'unary', source, start, operator: code === MINUS ? '-' : '!', operand }
    }
    const target = this.parseTerm(code)
    const next = this.peekCharacter()
    if (next !== DOT && next !== OPEN_BRACKET) return target
    const steps = this.parseSteps()
    return steps.length > 0 ? { kind: 'traversal', source, start, target, steps } : target
  }

  private parseTerm(code: number): Expression {
    if (code === QUOTE) return this.parseQuotedTemplate()
    if (code === OPEN_BRACKET) return this.parseTuple()
    if (code === OPEN_BRACE) return this.parseObject()
    if (code === OPEN_PAREN) return addWrapper(this.parseEnclosed(CLOSE_PAREN, '")"'), '(')
    if (code === LESS) return this.parseHeredoc()
    if (isDigit(code)) return this.parseNumber()
    const { source, position: start } = this
    const name = this.takeIdentifier() || this.throwExpected('a value')
    const next = this.peekCharacter()
    if (next === OPEN_PAREN || (next === COLON && this.isFollowedBy(COLON)))
      return this.parseCall(name, start)
    if (name === 'true' || name === 'false') return { kind: 'literal', source, start, value: name === 'true' }
    if (name === 'null') return { kind: 'literal', source, start, value: null }
    return { kind: 'variable', source, start, name }
  }

  private parseNumber(): Expression & { kind: 'number' } {
    const { source, text, position: start } = this
    NUMBER.lastIndex = start
    NUMBER.test(text)
    const end = NUMBER.lastIndex
    this.position = end
    if (text.charCodeAt(end) === DOT && isDigit(text.charCodeAt(end + 1)))
      this.throwError('Invalid number: expected at most one decimal point.', start)
    return { kind: 'number', source, start, text: text.slice(start, end) }
  }

  /** Parses one expression between the bracket at the cursor and the character `closingCode`. */
  private parseEnclosed(closingCode: number, description: string): Expression {
    this.position++
    const outerMode = this.enterNesting(true)
    const expression = this.parseExpression()
    this.expectCharacter(closingCode, description)
    this.leaveNesting(outerMode)
    return expression
  }

  private parseSteps(): readonly TraversalStep[] {
    const steps: TraversalStep[] = []
    for (;;) {
      if (this.peekCharacter() === OPEN_BRACKET) {
        steps.push(this.parseBracketStep())
      } else if (!this.takeDot()) {
        return shrinkArray(steps)
      } else if (this.takeCharacter(STAR)) {
        // The legacy splat `.*` applies only to the dotted steps after it.
        this.auxiliaryNodeCount++
        const each: TraversalStep[] = []
        while (this.takeDot()) each.push(this.parseDottedStep())
        steps.push({ kind: 'splat', each })
      } else {
        steps.push(this.parseDottedStep())
      }
    }
  }

  private takeDot(): boolean {
    return this.peekCharacter() === DOT && !this.isFollowedBy(DOT) && this.takeCharacter(DOT)
  }

  private parseDottedStep(): TraversalStep {
    this.countNode()
    if (!isDigit(this.peekCharacter()))
      return { kind: 'member', name: this.expectIdentifier('an attribute name') }
    const key = this.parseNumber()
    if (key.text.includes('.'))
      this.throwError('Write consecutive indexes in brackets, as in [0][1].', key.start)
    return { kind: 'index', key }
  }

  private parseBracketStep(): TraversalStep {
    const start = this.position++
    if (!this.takeCharacter(STAR)) {
      this.position = start
      return { kind: 'index', key: this.parseEnclosed(CLOSE_BRACKET, '"]"') }
    }
    this.expectCharacter(CLOSE_BRACKET, '"]" after "[*"')
    const outerMode = this.enterNesting(this.ignoresNewlines)
    this.auxiliaryNodeCount++
    const each = this.parseSteps()
    this.leaveNesting(outerMode)
    return { kind: 'splat', each }
  }

  private parseCall(name: string, start: number): Expression {
    while (this.takeText('::')) name += `::${this.expectIdentifier('a function name after "::"')}`
    this.expectCharacter(OPEN_PAREN, '"(" after the name of the function')
    const outerMode = this.enterNesting(true)
    const args: Expression[] = []
    let expand = false
    while (this.peekCharacter() !== CLOSE_PAREN) {
      args.push(this.parseExpression())
      expand = this.takeText('...')
      if (expand || !this.takeCharacter(COMMA)) break
    }
    this.expectCharacter(CLOSE_PAREN, expand ? '")" after "..."' : '"," or ")"')
    this.leaveNesting(outerMode)
    return { kind: 'call', source: this.source, start, name, args: shrinkArray(args), expand }
  }

  private parseTuple(): Expression {
    const start = this.position++
    const outerMode = this.enterNesting(true)
    if (this.takeKeyword('for')) return this.parseForExpression(start, CLOSE_BRACKET, outerMode)
    const items: Expression[] = []
    while (this.peekCharacter() !== CLOSE_BRACKET) {
      items.push(this.parseExpression())
      if (!this.takeCharacter(COMMA)) break
    }
    this.expectCharacter(CLOSE_BRACKET, '"," or "]"')
    this.leaveNesting(outerMode)
    return { kind: 'tuple', source: this.source, start, items: shrinkArray(items) }
  }

  private parseObject(): Expression {
    const start = this.position++
    const outerMode = this.enterNesting(true)
    if (this.takeKeyword('for')) return this.parseForExpression(start, CLOSE_BRACE, outerMode)
    this.ignoresNewlines = false
    const items: ObjectItem[] = []
    while (this.peekCharacter(true) !== CLOSE_BRACE) {
      const keyStart = this.position
      const bareKey = this.parseBareKey()
      const key = bareKey ?? this.parseExpression()
      const ambiguous = !bareKey && isBarePath(key, keyStart)
      this.auxiliaryNodeCount++
      if (!this.takeCharacter(EQUALS)) this.expectCharacter(COLON, '"=" after the key')
      items.push({ key, value: this.parseExpression(), ambiguous, isBareKey: bareKey !== undefined })
      const next = this.peekCharacter()
      if (next === COMMA || next === NEWLINE) this.position++
      else if (next !== CLOSE_BRACE) this.throwExpected('",", a new line or "}"')
    }
    this.position++
    this.leaveNesting(outerMode)
    return { kind: 'object', source: this.source, start, items: shrinkArray(items) }
  }

  /** Parses an identifier that is a whole object key, and therefore a literal and not a variable. */
  private parseBareKey(): Expression | undefined {
    const { source, position: start } = this
    const value = this.takeIdentifier()
    const next = this.peekCharacter()
    if (value && (next === EQUALS || next === COLON) && !this.isFollowedBy(next)) {
      return { kind: 'literal', source, start, value: normalizeString(value) }
    }
    this.position = start
    return undefined
  }

  private parseForExpression(start: number, closingCode: number, outerMode: boolean): Expression {
    const loop = this.parseLoopHeader()
    this.expectCharacter(COLON, '":" after the collection')
    const key = closingCode === CLOSE_BRACE ? this.parseExpression() : undefined
    if (key && !this.takeText('=>')) this.throwExpected('"=>" after the key')
    const value = this.parseExpression()
    const grouped = key !== undefined && this.takeText('...')
    const condition = this.takeKeyword('if') ? this.parseExpression() : undefined
    this.expectCharacter(closingCode, `"${String.fromCharCode(closingCode)}" to close the for expression`)
    this.leaveNesting(outerMode)
    return { kind: 'for', source: this.source, start, loop, key, value, grouped, condition }
  }
}
