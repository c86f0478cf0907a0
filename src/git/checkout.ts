import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { FsPath } from '../fs/paths.js'

/** Returns the top level of the checkout that contains `start`, without starting git. */
export function findTopLevel(start: FsPath): FsPath | undefined {
  for (let directory: string = start; ; directory = dirname(directory)) {
    if (existsSync(join(directory, '.git'))) return directory
    if (dirname(directory) === directory) return undefined
  }
}
