// Reads files and directories for the file functions. Results are cached, because many stacks read the same ones.
import { isAbsolute } from 'node:path'
import { quote } from '../../common/errors.js'
import { decodeText } from '../../common/text.js'
import { PathOutsideRootError, type ResolvedPath } from '../../fs/file-tree.js'
import { ROOT } from '../../fs/paths.js'
import { HclError } from '../error.js'
import type { Scope } from '../eval/scope.js'
import { normalizeString } from '../syntax/unicode.js'
import { assertUtf8 } from './bytes.js'

const STEPS_PER_READ = 50
const MAX_CACHED_CHARACTERS = 64 * 1024 * 1024
const HOME_DIRECTORY = /^~($|[/\\])/

interface ContentCache {
  readonly resultsByKey: Map<string, string>
  characterCount: number
}

const CONTENT_CACHE = Symbol('file contents')

/** Resolves `rawPath` to a path in `scope.files.tree`. A relative one starts at `base`, or the scope's directory. */
export function resolveRawPath(rawPath: string, { files, limiter }: Scope, base?: string): string {
  limiter.chargeSteps(rawPath.length)
  // A `TraceCache` cannot share a result between directories once `files.directory` has been read.
  const directory = base ?? (isAbsolute(rawPath) ? ROOT : files.directory)
  const path = HOME_DIRECTORY.test(rawPath) ? undefined : files.tree.resolveProgramPath(directory, rawPath)
  if (path !== undefined) return path
  throw new PathOutsideRootError(`${quote(rawPath)} is outside the project. Move the file into the project.`)
}

/** Reports the read to the scope, and returns a regular or missing file. */
export function resolveFile(rawPath: string, scope: Scope): ResolvedPath {
  const { files } = scope
  const path = resolveRawPath(rawPath, scope)
  files.onRead?.(path)
  const resolved = files.tree.resolve(path)
  if (resolved.kind === 'file' || resolved.kind === 'missing') return resolved
  throw new HclError(`${quote(rawPath)} is not a regular file.`)
}

/** Returns the result of `convert` for the bytes of a file. `format` identifies `convert` in the cache. */
export function readFileAs(
  rawPath: string,
  scope: Scope,
  format: string,
  convert: (bytes: Uint8Array) => string
): { readonly path: string; readonly text: string } {
  const { path, kind } = resolveFile(rawPath, scope)
  if (kind === 'missing')
    throw new HclError(`${quote(rawPath)} does not exist. Correct the path, or add the file.`)
  const { tree } = scope.files
  const cache = tree.getDerived<ContentCache>(CONTENT_CACHE, () => ({
    resultsByKey: new Map(),
    characterCount: 0
  }))
  const key = `${format} ${path}`
  const cached = cache.resultsByKey.get(key)
  if (cached !== undefined) return { path, text: cached }

  const bytes = tree.readBytes(path)
  scope.limiter.chargeSteps(STEPS_PER_READ)
  scope.limiter.chargeSize(bytes.length)
  const text = convert(bytes)
  if (cache.characterCount + text.length <= MAX_CACHED_CHARACTERS) {
    cache.characterCount += text.length
    cache.resultsByKey.set(key, text)
  }
  return { path, text }
}

export const readTextFile = (rawPath: string, scope: Scope): ReturnType<typeof readFileAs> =>
  readFileAs(rawPath, scope, 'text', (bytes) => {
    assertUtf8(bytes)
    return normalizeString(decodeText(bytes))
  })
