// GitHub-flavored Markdown in which users' text is never markup.
import { truncateText } from '../../common/errors.js'
import { escapeControlCharacters } from '../../common/text.js'

/** GitHub drops a step's whole summary above 1 MiB. */
export const MAX_SUMMARY_BYTES = 1024 * 1024
export const MAX_TABLE_ROWS = 500

const MAX_TEXT_LENGTH = 400
/** An upper bound on the separators around one rendered item. */
const ITEM_OVERHEAD_BYTES = 8

/** Escapes users' `text` for a paragraph or a table cell. The result is one line of bounded length. */
export const escapeText = (text: string): string =>
  escapeControlCharacters(truncateText(text, MAX_TEXT_LENGTH)).replace(
    /[&<>\\`*_[\]|~#!$@]|:(?=\S)|(?<=www)\./gi,
    (character) => `&#${character.charCodeAt(0)};`
  )

/** As `escapeText`, in a code element, in which GitHub also creates no links or mentions. */
export const renderCode = (text: string): string => `<code>${escapeText(text)}</code>`

/** The cells must already be Markdown. */
export function renderTable(header: readonly string[], rows: readonly (readonly string[])[]): string {
  return [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n')
}

export const renderDetails = (title: string, body: string): string =>
  `<details><summary>${title}</summary>\n\n${body}\n\n</details>`

/** Renders the longest prefix of `items` that fits in `maxBytes`. */
export function renderWithinByteLimit<T, R extends string | readonly string[]>(
  items: readonly T[],
  maxBytes: number,
  render: (item: T) => R
): R[] {
  const results: R[] = []
  let byteCount = 0
  for (const item of items) {
    const result = render(item)
    byteCount +=
      Buffer.byteLength(typeof result === 'string' ? result : result.join(' | ')) + ITEM_OVERHEAD_BYTES
    if (byteCount > maxBytes) break
    results.push(result)
  }
  return results
}
