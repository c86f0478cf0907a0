// The JSON parser for every caller that JSON.parse cannot serve: JSON.parse rounds numbers, drops repeated
// keys, has no depth limit, gives no offsets, and quotes the text (which may hold secrets) in its errors.

export interface JsonEntry<Value> {
  readonly key: string
  /** Offset of the key's opening quote. */
  readonly keyStart: number
  readonly value: Value
}

/** Builds the caller's representation of each value. `start` is the offset of the value's first character. */
export interface JsonBuilder<Value> {
  createString(value: string, start: number): Value
  /** `text` is the number as written. */
  createNumber(text: string, start: number): Value
  createLiteral(value: boolean | null, start: number): Value
  createArray(items: Value[], start: number): Value
  /** `entries` are in source order and include repeated keys. `path` is valid only during the call. */
  createObject(entries: JsonEntry<Value>[], start: number, path: JsonPath): Value
}

/** Object keys and array indexes from the top level to a value. */
export type JsonPath = readonly (string | number)[]

/** The message never quotes the text. Callers convert this error into one that names their document. */
export class JsonSyntaxError extends Error {
  /** `duplicate` is for builders that reject repeated keys. */
  readonly kind: 'unexpected' | 'trailing' | 'depth' | 'duplicate'
  readonly offset: number
  readonly path: JsonPath

  constructor(kind: JsonSyntaxError['kind'], expected: string, offset: number, path: JsonPath) {
    super(`Invalid JSON: expected ${expected}.`)
    this.kind = kind
    this.offset = offset
    this.path = path
  }
}

const WHITESPACE = /[ \t\r\n]*/y
// eslint-disable-next-line no-control-regex
const UNESCAPED_CHARACTERS = /[^"\\\x00-\x1f]*/y
const ESCAPE = /\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4})/y
const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y
const KEYWORD = /true|false|null/y

class JsonParser<Value> {
  private offset = 0
  private readonly path: (string | number)[] = []
  private readonly text: string
  private readonly builder: JsonBuilder<Value>
  private readonly maxDepth: number

  constructor(text: string, builder: JsonBuilder<Value>, maxDepth: number) {
    this.text = text
    this.builder = builder
    this.maxDepth = maxDepth
  }

  parseDocument(): Value {
    const value = this.parseValue()
    if (this.peekCharacter() !== undefined) this.throwError('the end of the text', 'trailing')
    return value
  }

  private parseValue(): Value {
    const first = this.peekCharacter()
    const start = this.offset
    if (first === '"') return this.builder.createString(this.parseString(), start)
    if (first === '{' || first === '[') {
      if (this.path.length >= this.maxDepth)
        this.throwError(`at most ${this.maxDepth} nesting levels`, 'depth')
      this.offset++
      if (first === '[') return this.builder.createArray(this.parseItems(), start)
      return this.builder.createObject(this.parseEntries(), start, this.path)
    }
    if (this.skipPattern(KEYWORD))
      return this.builder.createLiteral(first === 'n' ? null : first === 't', start)
    if (!this.skipPattern(NUMBER)) this.throwError('a value')
    return this.builder.createNumber(this.text.slice(start, this.offset), start)
  }

  private parseEntries(): JsonEntry<Value>[] {
    const entries: JsonEntry<Value>[] = []
    if (this.skipCharacter('}')) return entries
    do {
      if (this.peekCharacter() !== '"') this.throwError('a key in double quotes')
      const keyStart = this.offset
      const key = this.parseString()
      if (!this.skipCharacter(':')) this.throwError('":"')
      entries.push({ key, keyStart, value: this.parseChild(key) })
    } while (this.skipCharacter(','))
    return this.skipCharacter('}') ? entries : this.throwError('"," or "}"')
  }

  private parseItems(): Value[] {
    const items: Value[] = []
    if (this.skipCharacter(']')) return items
    do items.push(this.parseChild(items.length))
    while (this.skipCharacter(','))
    return this.skipCharacter(']') ? items : this.throwError('"," or "]"')
  }

  private parseChild(step: string | number): Value {
    this.path.push(step)
    const value = this.parseValue()
    this.path.pop()
    return value
  }

  private parseString(): string {
    const start = this.offset++
    let hasEscapes = false
    this.skipPattern(UNESCAPED_CHARACTERS)
    while (this.text[this.offset] !== '"') {
      if (!this.skipPattern(ESCAPE)) this.throwError('a string on one line, with valid escapes')
      hasEscapes = true
      this.skipPattern(UNESCAPED_CHARACTERS)
    }
    const end = ++this.offset
    return hasEscapes
      ? (JSON.parse(this.text.slice(start, end)) as string)
      : this.text.slice(start + 1, end - 1)
  }

  private skipPattern(pattern: RegExp): boolean {
    pattern.lastIndex = this.offset
    const matches = pattern.test(this.text)
    if (matches) this.offset = pattern.lastIndex
    return matches
  }

  private skipCharacter(character: string): boolean {
    const matches = this.peekCharacter() === character
    if (matches) this.offset++
    return matches
  }

  /** Skips whitespace, and returns the next character without consuming it. */
  private peekCharacter(): string | undefined {
    if (this.text.charCodeAt(this.offset) <= 0x20) this.skipPattern(WHITESPACE)
    return this.text[this.offset]
  }

  private throwError(expected: string, kind: JsonSyntaxError['kind'] = 'unexpected'): never {
    throw new JsonSyntaxError(kind, expected, this.offset, this.path)
  }
}

/**
 * Parses `text` as strict JSON, with at most `maxDepth` nested arrays and objects.
 * @throws JsonSyntaxError
 */
export function parseJsonText<Value>(text: string, builder: JsonBuilder<Value>, maxDepth: number): Value {
  return new JsonParser(text, builder, maxDepth).parseDocument()
}
