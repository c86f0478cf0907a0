import { normalizeNewlines } from '../../common/text.js'
import type { StepLimiter } from '../eval/step-limiter.js'
import { HclError } from '../error.js'
import { type Value, createObject, createSequence } from '../values/value.js'

const STEPS_PER_CHARACTER = 2
const FIELD = /(?:"((?:[^"]|"")*)"|([^",\n]*))(,|\n+|$)/y

function parseRows(text: string): string[][] {
  const rows: string[][] = []
  let row: string[] = []
  FIELD.lastIndex = text.search(/[^\n]|$/)
  while (FIELD.lastIndex < text.length || row.length > 0) {
    const [, quoted, unquoted = '', terminator] = FIELD.exec(text) ?? []
    if (terminator === undefined)
      throw new HclError(`Invalid CSV: row ${rows.length + 1} has an unexpected or unclosed quote.`)
    row.push(quoted?.replaceAll('""', '"') ?? unquoted)
    if (terminator !== ',') {
      rows.push(row)
      row = []
    }
  }
  return rows
}

export function decodeCsv(text: string, limiter: StepLimiter): Value {
  limiter.chargeSteps(text.length * STEPS_PER_CHARACTER)
  const [header, ...rows] = parseRows(normalizeNewlines(text))
  if (!header || new Set(header).size < header.length) {
    throw new HclError('Invalid CSV: expected a first row of distinct column names.')
  }
  const records = rows.map((row, index) => {
    if (row.length !== header.length) {
      throw new HclError(
        `Invalid CSV: expected ${header.length} fields in row ${index + 2}, but found ${row.length}.`
      )
    }
    return createObject(new Map(header.map((name, column) => [name, row[column] ?? ''])))
  })
  return createSequence('list', records, {
    kind: 'object',
    attributes: new Map(header.map((name) => [name, 'string']))
  })
}
