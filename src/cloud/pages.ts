import { CloudError } from '../common/errors.js'

export interface Page<Row> {
  readonly rows: readonly Row[]
  /** The row count of all pages together, or 0 if the server does not report it. */
  readonly total: number
  /** The page size that the server reports, or 0. */
  readonly size: number
}

/** Page numbers start at 1. */
export type PageReader<Row> = (pageNumber: number, size: number) => Promise<Page<Row>>

interface KeyedRow {
  readonly key: string
}

const MAX_CONCURRENT_PAGES = 8
const MAX_PASSES = 5

/** Reads every page once, and returns them in order. */
async function readPages<Row extends KeyedRow>(
  readPage: PageReader<Row>,
  requestedSize: number
): Promise<Page<Row>[]> {
  const firstPage = await readPage(1, requestedSize)
  // A server can cap the page size without reporting it, so the first row count is taken as the size.
  const size = firstPage.rows.length
  const pages = [firstPage]
  const isShortPage = size < Math.min(requestedSize, firstPage.size || requestedSize)
  if (size === 0 || (size === firstPage.total && isShortPage)) return pages

  /** A server that ignores the page number repeats the previous page. */
  const isLastPage = ({ rows }: Page<Row>, previousPage: Page<Row> | undefined): boolean =>
    rows.length < size || rows.every((row, index) => row.key === previousPage?.rows[index]?.key)
  let lastPageNumber = Math.ceil(firstPage.total / size)
  let nextPageNumber = 2
  async function readRemainingPages(): Promise<void> {
    while (nextPageNumber <= lastPageNumber) {
      const pageNumber = nextPageNumber++
      const page = await readPage(pageNumber, size)
      pages[pageNumber - 1] = page
      if (isLastPage(page, pages[pageNumber - 2])) lastPageNumber = Math.min(lastPageNumber, pageNumber)
    }
  }
  await Promise.all(Array.from({ length: MAX_CONCURRENT_PAGES }, readRemainingPages))

  // Terramate never reads the total, so it may be wrong unnoticed. Reading continues after a full page.
  while (!isLastPage(pages.at(-1) ?? firstPage, pages.at(-2)))
    pages.push(await readPage(pages.length + 1, size))
  return pages
}

/** Returns the totals that the pages report, without those that are smaller than the rows read so far. */
function collectTotals<Row>(pages: readonly Page<Row>[]): Set<number> {
  const size = pages[0]?.rows.length ?? 0
  const consistentPages = pages.filter(({ rows, total }, index) => total >= index * size + rows.length)
  return new Set(consistentPages.map(({ total }) => total))
}

/**
 * Returns every row of a list that may change while it is read. A row that moves to a page that was already read
 * is missed. The totals or the count of distinct rows then disagree, and the list is read again.
 */
export async function readAllRows<Row extends KeyedRow>(
  readPage: PageReader<Row>,
  size: number
): Promise<Row[]> {
  const rowsByKey = new Map<string, Row>()
  let expectedTotal = 0
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const pages = await readPages(readPage, size)
    const [total = 0, ...otherTotals] = collectTotals(pages)
    // Passes with the same total are merged. After a change, a removed row would be counted in place of a missed one.
    if (total !== expectedTotal || otherTotals.length > 0) rowsByKey.clear()
    expectedTotal = total
    if (otherTotals.length > 0) continue
    for (const page of pages) for (const row of page.rows) rowsByKey.set(row.key, row)
    if (rowsByKey.size >= total) return [...rowsByKey.values()]
  }
  throw new CloudError(
    `Terramate Cloud's list of ${expectedTotal} stacks was incomplete or changing in each of ${MAX_PASSES} passes. ` +
      'Try again when fewer deployments are running.'
  )
}
