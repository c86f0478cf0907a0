import { spawnSync } from 'node:child_process'
import { describe } from '@jest/globals'

const isInstalled = spawnSync('tofu', ['version']).error === undefined

/** Skips its tests where `tofu` is not on the PATH, so that `npm test` needs only Node. `.ci/run` requires `tofu`. */
export const describeWithTofu = isInstalled ? describe : describe.skip
