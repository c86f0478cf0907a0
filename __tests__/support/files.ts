import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { afterAll } from '@jest/globals'
import { type Files, writeFiles } from '../../scripts/files.js'

export { type Files, writeFiles }

const scratch = fs.realpathSync.native(fs.mkdtempSync(path.join(os.tmpdir(), 'terramate-list-')))
afterAll(() => fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 3 }))

/** A new directory, removed when the test file ends. */
export const createTempDirectory = (files: Files = {}) =>
  writeFiles(fs.mkdtempSync(path.join(scratch, 'd-')), files)

/** HCL written as is, where a string would be quoted. */
export const createExpression = (text: string) => ({ hcl: text })

export function createBlock(head: string, attributes: Record<string, unknown> = {}, body = '') {
  const lines = Object.entries(attributes).map(
    ([name, value]) => `  ${name} = ${(value as { hcl?: string } | null)?.hcl ?? JSON.stringify(value)}\n`
  )
  return `${head} {\n${lines.join('')}${body}}\n`
}

/** Stack files, from directory names or from directory → attributes. */
export function createStackFiles(directories: string[] | Record<string, Record<string, unknown>>): Files {
  const entries = Array.isArray(directories)
    ? directories.map((name) => [name, {}] as const)
    : Object.entries(directories)
  return Object.fromEntries(
    entries.map(([name, attributes]) => [
      path.posix.join(name, 'stack.tm.hcl'),
      createBlock('stack', attributes)
    ])
  )
}
