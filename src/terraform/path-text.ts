// Text-level rules for paths in Terraform values.
import { isAbsolute, posix } from 'node:path'
import { normalizeUnicode } from '../common/text.js'
import type { FileTree } from '../fs/file-tree.js'
import { replaceBackslashes } from '../fs/paths.js'

/** The segment `..`, or a segment `.` that a separator follows. HCL's `...` does not match. */
const DOT_SEGMENT = /(?<![.\w])(?:\.\.(?!\.)|\.[/\\])/

const LEADING_DOT_SEGMENTS = /^(?:\.\.?\/){0,100}/

/** Returns the path of the checkout as it appears in HCL strings, which are NFC. */
export const getRootText = (tree: FileTree): string => normalizeUnicode(tree.fsRoot)

/** Returns false if no part of `text` can be an explicit relative path, or an absolute path into `tree`. */
export const mayContainPath = (tree: FileTree, text: string): boolean =>
  DOT_SEGMENT.test(text) ||
  (text.includes('/') && (text.includes(tree.fsRoot) || text.includes(getRootText(tree))))

/**
 * In a called module, the analysis gives `path.module` as an absolute path, so that results do not depend on the
 * root module. Terraform's value is relative, and code can prefix it with `path.root` or `path.cwd`. This function
 * removes such a prefix.
 */
export function removeRootPrefix(tree: FileTree, rawPath: string): string {
  const index = tree.fsRoot === '/' ? -1 : rawPath.lastIndexOf(`/${getRootText(tree)}/`)
  return index < 0 ? rawPath : rawPath.slice(index + 1)
}

/** Returns how many directories `rawPath` ascends before it descends, or undefined if it is absolute. */
export function countParentSegments(rawPath: string): number | undefined {
  if (isAbsolute(rawPath)) return undefined
  const prefix = LEADING_DOT_SEGMENTS.exec(rawPath)?.[0] ?? ''
  if (!rawPath.includes('..', prefix.length)) return prefix.split('..').length - 1
  const segments = posix.normalize(replaceBackslashes(rawPath)).split('/')
  const index = segments.findIndex((segment) => segment !== '..')
  return index < 0 ? segments.length : index
}
