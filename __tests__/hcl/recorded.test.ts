import fs from 'node:fs'
import { expect, test } from '@jest/globals'
import { HclError } from '../../src/hcl/error.js'
import { findTerraformFunction, findTerramateFunction } from '../../src/hcl/functions/index.js'
import { RECORDED, createFileAccess, evaluateToJson } from './evaluation.js'

const files = createFileAccess(JSON.parse(fs.readFileSync('__tests__/hcl/data/files.json', 'utf8')))

/** The results that differ from Terramate's. docs/reference/compatibility.md describes each kind. */
const DIFFERENCES = new Map([
  ['"${0 * -1}"', '0'],
  ['tm_jsonencode(-0)', '"0"'],
  ['true ? 1 : [nothing]', '1'],
  ['true ? [1] : ["a", nothing]', '[1]'],
  ['[for v in [] : v if nothing]', '[]'],
  ['[for k, v in [] : [k, v] if (tm_tobool("ab c") && tm_can(false) || tm_tobool(null))]', '[]'],
  ['tm_tolist([[1], null])', '[[1],null]'],
  ['tm_anytrue(tm_tolist(tm_setintersection([2, 1], [])))', 'false'],
  ['tm_anytrue(tm_setproduct(tm_reverse([]), tm_toset([1, "a"])))', 'false'],
  ['tm_length([1]) / tm_length([1, 2, 3])', `0.${'3'.repeat(154)}5`]
])

/** The parts of OpenTofu's language that Terramate lacks. In other disagreements, Terramate's result is expected. */
const TOFU_ONLY = /tm_nonsensitive|core::/

/** Terramate's own functions, and a value that the console does not show. */
const NOT_IN_TOFU = /tm_(issensitive|hclencode|tomlencode|slug)|^tm_sensitive/

function evaluateOrNull(expression: string, functions: typeof findTerramateFunction) {
  try {
    return evaluateToJson(`${expression}\n`, { files, getFunction: functions })
  } catch (error) {
    if (error instanceof HclError) return null
    throw error
  }
}

const listMismatches = (
  rows: (readonly [string, string | null])[],
  functions: typeof findTerramateFunction
) =>
  rows
    .map(([expression, expected]) => ({
      expression,
      expected,
      actual: evaluateOrNull(expression, functions)
    }))
    .filter(({ expected, actual }) => actual !== expected)

test('evaluateExpression returns the recorded results of Terramate, apart from the known differences', () => {
  expect(RECORDED.length).toBeGreaterThan(1500)
  const actual = listMismatches(
    RECORDED.map(([expression, terramate]) => [expression, terramate]),
    findTerramateFunction
  )
  expect(new Map(actual.map((row) => [row.expression, row.actual]))).toEqual(DIFFERENCES)
})

test('evaluateExpression with unprefixed functions returns the recorded results of OpenTofu', () => {
  const rows = RECORDED.filter(
    ([expression, ...recordedResults]) =>
      (recordedResults.length === 1 || TOFU_ONLY.test(expression)) && !DIFFERENCES.has(expression)
  )
    .filter(([expression]) => !NOT_IN_TOFU.test(expression))
    .map(
      ([expression, ...recordedResults]) =>
        [expression.replaceAll('tm_', ''), recordedResults.at(-1)!] as const
    )
  expect(rows.length).toBeGreaterThan(1500)
  expect(listMismatches(rows, findTerraformFunction)).toEqual([])
})
