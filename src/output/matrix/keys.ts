import { loadCrypto } from '../../common/builtin-modules.js'
import type { RepositoryPath } from '../../fs/paths.js'

const MAX_KEY_LENGTH = 64
const DIGEST_LENGTH = 16
const PLAIN_PATH = /^(\/[a-z0-9][a-z0-9-]*)+$/

/**
 * Returns the key of the row with the stacks at `paths`. For one plain path, `/` becomes `_`. Any
 * other key ends in `__` and a digest, which no plain path gives.
 */
export function computeRowKey(paths: readonly RepositoryPath[]): string {
  const [first = ''] = paths
  if (paths.length === 1 && first.length <= MAX_KEY_LENGTH + 1 && PLAIN_PATH.test(first))
    return first.slice(1).replaceAll('/', '_')
  const digest = loadCrypto()
    .createHash('sha256')
    .update(paths.join('\0'))
    .digest('hex')
    .slice(0, DIGEST_LENGTH)
  const readable = first
    .normalize('NFKD')
    .toLowerCase()
    .replace(/\p{Mark}/gu, '')
    .replace(/[^a-z0-9_/]+/g, '-')
    .replaceAll('/', '_')
    // The end of a path distinguishes stacks better than its start.
    .slice(DIGEST_LENGTH + 2 - MAX_KEY_LENGTH)
    .replace(/^[-_]+|[-_]+$/g, '')
  return `${readable || (first === '/' ? 'root' : 'stack')}__${digest}`
}
