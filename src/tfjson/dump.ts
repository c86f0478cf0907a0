import { PlanError, quote } from '../common/errors.js'
import { LIMITS } from '../common/limits.js'
import { DiskFileStore } from '../fs/disk.js'
import type { FsPath } from '../fs/paths.js'
import { decodeAnyDocument } from './decode.js'
import { encodeDocument } from './json.js'

const HINT = 'Pass the output of `show -json` or `providers schema -json` from Terraform or OpenTofu.'

function readDocument(file: FsPath): Uint8Array {
  try {
    return new DiskFileStore('').read(file, LIMITS.jsonRead.max + 1)
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException
    throw code ? new PlanError(`Cannot read ${quote(file)} (${code}). ${HINT}`) : error
  }
}

/** Validates the plan, state or provider schemas in `file`, and returns the document as a line of JSON. */
export const dumpDocument = (file: FsPath): string =>
  `${encodeDocument(decodeAnyDocument(readDocument(file), { displayName: quote(file), hint: HINT }))}\n`
