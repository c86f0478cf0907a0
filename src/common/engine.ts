// V8 settings that an action cannot pass on Node's command line.
import { getHeapSpaceStatistics, setFlagsFromString } from 'node:v8'

const MAX_YOUNG_GENERATION_BYTES = 32 * 1024 * 1024
const FIXED_YOUNG_GENERATION = '--semi-space-growth-factor=1'
const SHORT_RUN_FLAGS = `${FIXED_YOUNG_GENERATION} --no-turbofan`
const DEFAULT_FLAGS = '--semi-space-growth-factor=2 --turbofan'

let isTunedForShortRun = false

/** Parsing many plans makes V8 grow its young generation to 128 MiB, all of it garbage. This stops the growth. */
export function capYoungGeneration(): void {
  const space = getHeapSpaceStatistics().find(({ space_name }) => space_name === 'new_space')
  if (space && space.space_size >= MAX_YOUNG_GENERATION_BYTES) setFlagsFromString(FIXED_YOUNG_GENERATION)
}

/**
 * Tunes V8 for a process that lists stacks and exits. The library must not call this, because it shares its process.
 * A young generation that stays small uses about 25 MB less, and the top-tier compiler costs more time than it saves.
 */
export function tuneEngineForShortRun(): void {
  setFlagsFromString(SHORT_RUN_FLAGS)
  isTunedForShortRun = true
}

/** Runs `load`, which loads modules of Node. V8 accepts their precompiled code only under its default flags. */
export function withDefaultFlags<T>(load: () => T): T {
  if (!isTunedForShortRun) return load()
  setFlagsFromString(DEFAULT_FLAGS)
  try {
    return load()
  } finally {
    tuneEngineForShortRun()
  }
}
