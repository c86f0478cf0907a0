import { once } from '../common/cache.js'
import type { RunContext } from '../common/run-context.js'
import { StepLimiter } from '../hcl/eval/step-limiter.js'
import type { SourceFetcher } from './bundles/fetch.js'
import { ConfigParser } from './config-parser.js'

/** The limits and caches of one run, shared by the projects at HEAD and at every base commit. */
export interface RunResources {
  readonly limiter: StepLimiter
  readonly parser: ConfigParser
  readonly loadSourceFetcher: () => Promise<SourceFetcher>
}

export const createRunResources = (runContext: RunContext): RunResources => ({
  limiter: new StepLimiter(),
  parser: new ConfigParser(),
  loadSourceFetcher: once(async () => new (await import('./bundles/fetch.js')).SourceFetcher(runContext))
})
