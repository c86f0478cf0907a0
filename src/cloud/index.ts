import { CloudError, quote } from '../common/errors.js'
import type { RunContext } from '../common/run-context.js'
import { JsonClient } from '../http/client.js'
import type { ProjectLoader } from '../project/load.js'
import type { Stack } from '../project/model.js'
import { CloudApi, type CloudStack } from './api.js'
import type { CloudOptions, CloudQueryResult } from './model.js'
import { parseFilters, validateTarget } from './query.js'
import { findRepositoryName } from './repository.js'

/** No row has an empty id, so a stack without an id matches nothing. */
const getCloudId = (stack: Stack): string => stack.id?.toLowerCase() ?? ''

function createQueryResult(
  allRows: CloudStack[],
  matchingRows: CloudStack[] | undefined,
  target: string
): CloudQueryResult {
  const activeRows = allRows.filter((row) => !row.isArchived && (row.target ?? target) === target)
  const statusesById = new Map(activeRows.map(({ id, status }) => [id, status]))
  const matchingIds = matchingRows && new Set(matchingRows.map(({ id }) => id))
  return {
    matchesFilters: (stack) => matchingIds?.has(getCloudId(stack)) ?? true,
    getStatus: (stack) => statusesById.get(getCloudId(stack)) ?? { missing: true }
  }
}

function describeEmptyScope(repository: string, target: string | undefined): string {
  const scope = target ? `${quote(repository)} in the target ${quote(target)}` : quote(repository)
  const suspectedSetting = target ? 'the target' : "the organization and the git remote's URL"
  return `Terramate Cloud has no stack of ${scope}. Check ${suspectedSetting}, or sync the stacks first.`
}

/** Queries Terramate Cloud. It needs only the root configuration, so the stacks can load concurrently. */
export async function queryCloud(
  project: ProjectLoader,
  options: CloudOptions,
  runContext: RunContext
): Promise<CloudQueryResult> {
  const { rootConfig } = project
  const { target, includeStatus } = options
  const filters = parseFilters(options)
  const hasFilters = Object.keys(filters).length > 0
  validateTarget(options, hasFilters, rootConfig)

  const organizationName = runContext.env.TM_CLOUD_ORGANIZATION || rootConfig.cloud.organization
  if (!organizationName)
    throw new CloudError(
      'No Terramate Cloud organization is set. Set terramate.config.cloud.organization or TM_CLOUD_ORGANIZATION.'
    )
  const client = new JsonClient(runContext)
  try {
    const api = new CloudApi(client, runContext.env, rootConfig.cloud.location)
    const [repository, organizationUuid] = await Promise.all([
      findRepositoryName(project),
      api.findOrganizationUuid(organizationName)
    ])
    const scope = { repository, ...(target && { target }) }
    // The server applies the filters, as it does for Terramate: only it knows which statuses are unhealthy.
    const [allRows, matchingRows] = await Promise.all([
      includeStatus ? api.listStacks(organizationUuid, scope) : [],
      hasFilters ? api.listStacks(organizationUuid, { ...scope, ...filters }) : undefined
    ])
    // A renamed repository or a misspelled target would otherwise look like one in which no stack matches.
    const hasRows = allRows.length > 0 || Boolean(matchingRows?.length)
    if (!hasRows && (includeStatus || !(await api.hasStacks(organizationUuid, scope)))) {
      const isRepositoryKnown = Boolean(target) && (await api.hasStacks(organizationUuid, { repository }))
      const message = describeEmptyScope(repository, isRepositoryKnown ? target : undefined)
      if (hasFilters && !isRepositoryKnown) throw new CloudError(message)
      runContext.warn(message)
    }
    return createQueryResult(allRows, matchingRows, target || 'default')
  } finally {
    client.close()
  }
}
