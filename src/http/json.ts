/** Returns the members of a JSON object, and no members for any other value. */
export const getJsonFields = (value: unknown): Readonly<Record<string, unknown>> =>
  typeof value === 'object' && value !== null ? (value as Record<string, unknown>) : {}

/** Returns undefined for invalid JSON. The parser's error message would quote `text`, which can contain a token. */
export function tryParseJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}
