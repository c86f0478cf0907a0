import { isAbsolute, posix } from 'node:path'
import { toForwardSlashes } from '../../fs/paths.js'
import type { HclFunction } from '../eval/scope.js'
import { computeDigest, encodeBase64 } from './bytes.js'
import {
  type FunctionTable,
  createUnsupportedError,
  defineFunction,
  defineStringFunction,
  withCachedResult,
  withLinearCost
} from './define.js'
import { readFileAs, readTextFile, resolveFile } from './file-access.js'
import { evaluateFileset } from './fileset.js'

/** Equivalent to Go's `path.Clean`. */
const cleanPath = (path: string): string => posix.normalize(path).replace(/(?<=.)\/$/s, '')

const defineFileReader = (format: string, convert: (bytes: Uint8Array) => string): HclFunction =>
  withCachedResult(defineStringFunction((path, { scope }) => readFileAs(path, scope, format, convert).text))

const defineFileHash = (algorithm: string, encoding: 'hex' | 'base64'): HclFunction =>
  defineFileReader(`${algorithm}-${encoding}`, (bytes) => computeDigest(algorithm, bytes).toString(encoding))

export const FILES: FunctionTable = {
  abspath: withLinearCost(
    defineStringFunction((path, { scope: { files } }) =>
      cleanPath(toForwardSlashes(isAbsolute(path) ? path : `${files.tree.toFsPath(files.directory)}/${path}`))
    )
  ),
  basename: defineStringFunction((path) => posix.basename(path) || (path === '' ? '.' : '/')),
  dirname: withLinearCost(
    defineStringFunction((path) => cleanPath(path.slice(0, path.lastIndexOf('/') + 1)))
  ),
  file: withCachedResult(defineStringFunction((path, { scope }) => readTextFile(path, scope).text)),
  filebase64: defineFileReader('base64', encodeBase64),
  filebase64sha256: defineFileHash('sha256', 'base64'),
  filebase64sha512: defineFileHash('sha512', 'base64'),
  fileexists: defineStringFunction((path, { scope }) => resolveFile(path, scope).kind === 'file'),
  filemd5: defineFileHash('md5', 'hex'),
  fileset: withCachedResult(defineFunction(2, evaluateFileset)),
  filesha1: defineFileHash('sha1', 'hex'),
  filesha256: defineFileHash('sha256', 'hex'),
  filesha512: defineFileHash('sha512', 'hex'),
  pathexpand: defineStringFunction((path) => {
    if (path.startsWith('~')) throw createUnsupportedError('"~" depends on the machine')
    return path
  })
}
