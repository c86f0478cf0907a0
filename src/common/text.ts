import { isUtf8 } from 'node:buffer'

const decoder = new TextDecoder()

/** Replaces bytes that are not valid UTF-8. U+FFFD alone is ambiguous, because a valid file can contain it. */
export const UNDECODABLE = '\ufffd\uffff'

const AFFECTED_BY_NORMALIZATION = /[\u0300-\uffff]/

/** Returns `text` in NFC, the form in which all paths and names are compared. */
export const normalizeUnicode = (text: string): string =>
  AFFECTED_BY_NORMALIZATION.test(text) ? text.normalize('NFC') : text

export const normalizeNewlines = (text: string): string =>
  text.includes('\r') ? text.replaceAll('\r\n', '\n') : text

/** Decodes UTF-8, removes a BOM and converts CRLF to LF, so that results do not depend on how a file was saved. */
export function decodeText(bytes: Uint8Array): string {
  const text = normalizeNewlines(decoder.decode(bytes))
  return text.includes('\ufffd') && !isUtf8(bytes) ? text.replaceAll('\ufffd', UNDECODABLE) : text
}

/** Returns the non-blank lines of `text`, trimmed. */
export const splitLines = (text: string): string[] =>
  text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean)

export const formatCount = (count: number, singular: string, plural = `${singular}s`): string =>
  `${count} ${count === 1 ? singular : plural}`

/** GitHub's runner executes `##[command]` anywhere in a line. In JSON, the escape decodes to the original text. */
export const escapeWorkflowCommands = (text: string): string => text.replaceAll('##[', '#\\u0023[')

/** Escapes line breaks, terminal control sequences, bidirectional overrides and workflow commands. */
export const escapeControlCharacters = (text: string): string =>
  escapeWorkflowCommands(text).replace(
    /[\p{Control}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu,
    (character) =>
      character === '\n' ? '\\n' : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`
  )
