import { once } from '../../common/cache.js'
import type { StepLimiter } from '../eval/step-limiter.js'

/** Among the characters below the combining marks, only CR forms a grapheme with the next character. */
const MAY_COMBINE = /[\u0300-\uffff\r]/
const WINDOW_SIZE = 128
const STEPS_PER_CHARACTER = 4

const getSegmenter = once(() => new Intl.Segmenter('en'))

/** Splits `text` into graphemes, HCL's characters. Returns `text` itself if each code unit is one grapheme. */
export function splitGraphemes(text: string, limiter: StepLimiter): string | string[] {
  limiter.chargeSize(text.length)
  if (!MAY_COMBINE.test(text)) return text
  limiter.chargeSteps(text.length * STEPS_PER_CHARACTER)
  const graphemes: string[] = []
  // The time for each segment is linear in the input length, so the input is segmented one window at a time.
  for (let start = 0, width = WINDOW_SIZE; start < text.length;) {
    const part = text.slice(start, start + width)
    // The window may split a surrogate pair, and with it the last segment.
    const completeLength = start + width >= text.length ? part.length : width - 2
    let consumedLength = 0
    for (const { segment } of getSegmenter().segment(part)) {
      if (consumedLength >= WINDOW_SIZE || consumedLength + segment.length > completeLength) break
      graphemes.push(segment)
      consumedLength += segment.length
    }
    start += consumedLength
    width = consumedLength === 0 ? width * 2 : WINDOW_SIZE
  }
  return graphemes
}

export function sliceGraphemes(text: string, limiter: StepLimiter, start: number, count: number): string {
  const part = splitGraphemes(text, limiter).slice(start).slice(0, count)
  return typeof part === 'string' ? part : part.join('')
}
