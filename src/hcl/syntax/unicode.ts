import { LIMITS, LimitExceededError } from '../../common/limits.js'
import { once } from '../../common/cache.js'
import { normalizeUnicode } from '../../common/text.js'

/** Compiles the pattern on first use. As a literal, each `\p{…}` would add up to 1 ms to the start-up time. */
export const createUnicodePattern = (source: string, flags = ''): (() => RegExp) =>
  once(() => new RegExp(source, `u${flags}`))

const MAY_NEED_NORMALIZATION = /[\u0300-\uffff]/
const getExcessMarksPattern = createUnicodePattern(String.raw`(?<!\p{M})\p{M}{${LIMITS.accents.max + 1}}`)

/** Converts `text` to NFC, as HCL does. The marks on one letter are limited, because sorting them takes quadratic time. */
export function normalizeString(text: string): string {
  if (!MAY_NEED_NORMALIZATION.test(text)) return text
  if (getExcessMarksPattern().test(text)) throw new LimitExceededError('A string', LIMITS.accents)
  return normalizeUnicode(text)
}
