// Writes YAML in Terraform's layout, which no option of the YAML library reproduces.
import { asString } from '../values/convert.js'
import { type Value, checkSize, isMapping, isSequence, getSortedEntries } from '../values/value.js'

const LINE_WIDTH = 80
const MAX_SIMPLE_KEY_BYTES = 128
const UNPRINTABLE = /[^\n -~\xa0-\ud7ff\ue000-\ufefe\uff00-\ufffd]/u
const ESCAPED = /["\\\u2028\u2029]|[^ -~\xa0-\ud7ff\ue000-\ufefe\uff00-\ufffd]/gu
/** Pairs of a character and the letter of its escape. */
const SHORT_ESCAPES = '\x000\x07a\bb\tt\nn\vv\ff\rr\x1be""\\\\\x85N\u2028L\u2029P'

function escapeCharacter(character: string): string {
  const shortEscapeIndex = SHORT_ESCAPES.indexOf(character)
  if (shortEscapeIndex >= 0) return `\\${SHORT_ESCAPES[shortEscapeIndex + 1]}`
  const codePoint = character.codePointAt(0) ?? 0
  const digits = codePoint.toString(16).toUpperCase()
  if (codePoint <= 0xff) return `\\x${digits.padStart(2, '0')}`
  return codePoint <= 0xffff ? `\\u${digits.padStart(4, '0')}` : `\\U${digits.padStart(8, '0')}`
}

/** Formats a value that is neither a string nor a non-empty collection. */
function formatLeaf(value: Value): string {
  if (isSequence(value)) return '[]'
  return isMapping(value) ? '{}' : asString(value ?? 'null')
}

function getChompingIndicator(text: string): string {
  if (!text.endsWith('\n')) return '-'
  return text === '\n' || text.endsWith('\n\n') ? '+' : ''
}

class YamlWriter {
  text = ''
  private column = 0

  writeValue(value: Value, indent: number, followsKey = false): void {
    if (isSequence(value) && value.items.length > 0) {
      const itemIndent = followsKey ? indent - 2 : indent
      value.items.forEach((item, index) => {
        if (followsKey || index > 0) this.startLine(itemIndent)
        this.writeText('- ')
        this.writeValue(item, itemIndent + 2)
      })
    } else if (isMapping(value) && value.entries.size > 0) {
      getSortedEntries(value).forEach(([key, item], index) => {
        if (followsKey || index > 0) this.startLine(indent)
        this.writeEntry(key, item, indent)
      })
    } else {
      if (followsKey) this.writeText(' ')
      if (typeof value === 'string') this.writeString(value, Math.max(indent, 2))
      else this.writeText(formatLeaf(value))
    }
  }

  startLine(indent: number): void {
    if (this.column > 0) this.text += '\n'
    this.column = 0
    this.writeText(' '.repeat(indent))
  }

  private writeEntry(key: string, value: Value, indent: number): void {
    const isSimpleKey = Buffer.byteLength(key) <= MAX_SIMPLE_KEY_BYTES && !/[\n\r\x85\u2028\u2029]/.test(key)
    if (isSimpleKey) {
      this.writeText(`"${key.replace(ESCAPED, escapeCharacter)}":`)
    } else {
      this.writeText('? ')
      this.writeString(key, indent + 2)
      this.startLine(indent)
      this.writeText(': ')
    }
    this.writeValue(value, indent + 2, isSimpleKey)
  }

  private writeString(text: string, indent: number): void {
    if (text.includes('\n') && !UNPRINTABLE.test(text) && !/ (\n|$)/.test(text))
      return this.writeBlockScalar(text, indent)
    this.writeText('"')
    const words = text.replace(ESCAPED, escapeCharacter).split(/(?<=[^ ]) (?!$)/)
    words.forEach((word, index) => {
      if (index > 0 && this.column > LINE_WIDTH) {
        this.startLine(indent)
        if (word.startsWith(' ')) this.writeText('\\')
      } else if (index > 0) {
        this.writeText(' ')
      }
      this.writeText(word)
    })
    this.writeText('"')
  }

  private writeBlockScalar(text: string, indent: number): void {
    this.writeText(`|${/^[ \n]/.test(text) ? '2' : ''}${getChompingIndicator(text)}`)
    for (const line of text.split('\n')) {
      this.text += '\n'
      this.column = 0
      if (line !== '') this.writeText(' '.repeat(indent) + line)
    }
  }

  private writeText(text: string): void {
    this.text += text
    this.column += text.length
    checkSize(this.text.length)
  }
}

export function encodeYaml(value: Value): string {
  const writer = new YamlWriter()
  writer.writeValue(value, 0)
  writer.startLine(0)
  const isPlainScalar = typeof value !== 'string' && !isSequence(value) && !isMapping(value)
  return isPlainScalar ? `${writer.text}...\n` : writer.text
}
