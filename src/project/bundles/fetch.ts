// Fetches the Terramate files of remote bundle, component and schema sources.
import { getOrInsertComputed } from '../../common/cache.js'
import { ConfigError } from '../../common/errors.js'
import { LIMITS, LimitExceededError } from '../../common/limits.js'
import type { RunContext } from '../../common/run-context.js'
import type { FileTree } from '../../fs/file-tree.js'
import { parseGitUrl } from '../../git/url.js'
import { quoteSource, splitQuery } from './addresses.js'

interface GitSource {
  readonly url: string
  readonly ref: string
}

const GIT_GETTER = 'git::'
/** Excludes what git would read as an option, a refspec or a pattern. */
const REF_PATTERN = /^(?![-+])[^\s\p{Control}:*?[\\~^]+$/u
const CACHE_HINT = 'run "terramate list" in an earlier step, so that Terramate downloads it'

function isFetchableUrl(url: string): boolean {
  const { protocol, userInfo = '', hostname = '' } = parseGitUrl(url) ?? {}
  // ssh would read a leading "-" as an option.
  return (
    (protocol === 'https' || protocol === 'ssh') &&
    !/^-|\s/.test(userInfo) &&
    /^[\w[][\w.:\]-]*$/.test(hostname) &&
    !/\p{Control}/u.test(url)
  )
}

function splitSource(remote: string): GitSource {
  const [location, query] = splitQuery(remote)
  const url = location.startsWith(GIT_GETTER) ? location.slice(GIT_GETTER.length) : ''
  return { url, ref: new URLSearchParams(query).get('ref') || 'HEAD' }
}

const getCacheKey = ({ url, ref }: GitSource): string => `${ref} ${url}`

/** Fetches each repository and ref once. The projects at HEAD and at the base commits share one instance. */
export class SourceFetcher {
  private readonly treesByKey = new Map<string, Promise<FileTree>>()

  constructor(private readonly runContext: Pick<RunContext, 'env' | 'info' | 'mask'>) {}

  /** Throws if fetching `remotes`, in addition to the sources fetched so far, would exceed the limit. */
  assertWithinLimit(remotes: Iterable<string>): void {
    const keys = new Set(this.treesByKey.keys())
    for (const remote of remotes) keys.add(getCacheKey(splitSource(remote)))
    if (keys.size > LIMITS.fetches.max) throw new LimitExceededError('This project', LIMITS.fetches)
  }

  /** `remote` is a source without its subdirectory, such as `git::https://example.com/catalog.git?ref=v1`. */
  fetchSource(remote: string): Promise<FileTree> {
    const source = splitSource(remote)
    if (!isFetchableUrl(source.url)) {
      const forms = 'a git source over HTTPS or SSH (git::https://…, git::ssh://…), or a /path in the project'
      throw new ConfigError(
        `Invalid source ${quoteSource(remote)}: expected ${forms}. For any other kind, ${CACHE_HINT}.`
      )
    }
    if (!REF_PATTERN.test(source.ref))
      throw new ConfigError(`Invalid ref in ${quoteSource(remote)}: expected a branch, a tag or a commit.`)
    return getOrInsertComputed(this.treesByKey, getCacheKey(source), () => {
      this.assertWithinLimit([remote])
      return this.fetchTree(remote, source)
    })
  }

  private async fetchTree(remote: string, source: GitSource): Promise<FileTree> {
    const description = quoteSource(remote)
    this.runContext.info(`Fetching ${description}`)
    const { fetchSnapshot } = await import('./snapshot.js')
    const hint = `Check its URL and ref, give git access to it, or ${CACHE_HINT}.`
    return fetchSnapshot({ ...source, description, hint }, this.runContext)
  }
}
