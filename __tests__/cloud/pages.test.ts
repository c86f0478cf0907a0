import { expect, test } from '@jest/globals'
import * as fc from 'fast-check'
import { type Page, readAllRows } from '../../src/cloud/pages.js'

const createRows = (count: number) => Array.from({ length: count }, (_, index) => ({ key: `k${index}` }))
type Row = { key: string }

const createPage = (rows: Row[], number: number, size: number): Page<Row> => ({
  rows: rows.slice((number - 1) * size, number * size),
  total: rows.length,
  size
})

test('readAllRows returns every row for any page size cap and any reported total and size', async () => {
  const total = fc.constantFrom('true', 'absent', 'of the page')
  const size = fc.constantFrom('true', 'absent', 'requested')
  const [count, cap] = [fc.nat(60), fc.integer({ min: 1, max: 25 })]
  await fc.assert(
    fc.property(count, cap, cap, total, size, async (count, cap, requestedSize, total, size) => {
      // A client cannot detect a server that reports one short page as the whole list.
      fc.pre(total !== 'of the page' || size === 'true')
      const rows = createRows(count)
      const result = await readAllRows(async (number, pageSize) => {
        const page = createPage(rows, number, Math.min(pageSize, cap))
        return {
          rows: page.rows,
          total: { true: count, absent: 0, 'of the page': page.rows.length }[total],
          size: { true: page.size, absent: 0, requested: pageSize }[size]
        }
      }, requestedSize)
      expect(result).toEqual(rows)
    }),
    { seed: 7, numRuns: 500 }
  )
})

test('readAllRows misses no row when another is added, removed or moved between two requests', async () => {
  const change = fc.constantFrom('add', 'remove', 'move')
  const rowIndex = fc.nat(39)
  await fc.assert(
    fc.property(change, rowIndex, rowIndex, fc.nat(5), async (change, from, to, when) => {
      const rows = createRows(40)
      let requests = 0
      const result = await readAllRows(async (number, size) => {
        if (requests++ === when) {
          const moved = change === 'add' ? [{ key: 'new' }] : rows.splice(from, 1)
          if (change !== 'remove') rows.splice(to, 0, ...moved)
        }
        return createPage(rows, number, size)
      }, 7)
      expect(result).toEqual(expect.arrayContaining(rows))
    }),
    { seed: 7, numRuns: 500 }
  )
})

test('readAllRows reads each page once, and at most eight concurrently', async () => {
  const pageNumbers: number[] = []
  let [open, maxOpenCount] = [0, 0]
  await readAllRows(async (number, size) => {
    pageNumbers.push(number)
    maxOpenCount = Math.max(maxOpenCount, ++open)
    await new Promise(setImmediate)
    open--
    return createPage(createRows(195), number, size)
  }, 10)
  expect(maxOpenCount).toBe(8)
  expect(pageNumbers).toEqual(Array.from({ length: 20 }, (_, index) => index + 1))
})

test.each<[string, (number: number, size: number) => Page<Row>]>([
  ['ignores the page number', (_, size) => createPage(createRows(30), 1, size)],
  [
    'reports a total far above its row count',
    (number, size) => ({ ...createPage(createRows(30), number, size), total: 1e12 })
  ],
  ['sends no rows for its total', (_, size) => ({ rows: [], total: 3, size })],
  ['gives another total on each page', (number, size) => createPage(createRows(30 + number), number, size)]
])('readAllRows fails if the server %s', async (_, read) => {
  await expect(readAllRows(async (number, size) => read(number, size), 10)).rejects.toThrow(
    /incomplete or changing/
  )
})
