import { describe, test } from '@jest/globals'

const IS_WINDOWS = process.platform === 'win32'

export const describeOnPosix = IS_WINDOWS ? describe.skip : describe
export const testOnPosix = IS_WINDOWS ? test.skip : test
