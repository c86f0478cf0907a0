import { CloudError, formatTruncatedList, quote } from '../common/errors.js'
import type { Environment } from '../common/run-context.js'
import type { HttpService, JsonClient } from '../http/client.js'
import { getJsonFields } from '../http/json.js'
import type { RootConfig } from '../project/root-config.js'
import { findCredentials } from './credentials.js'
import { DEPLOYMENT_STATUSES, DRIFT_STATUSES, STACK_STATUSES, type SyncedStatus } from './model.js'
import { type Page, readAllRows } from './pages.js'
import type { QueryParameters } from './query.js'

/** One stack in one target. */
export interface CloudStack {
  readonly key: string
  /** The stack's id, which Terramate uploads in lower case. */
  readonly id: string
  readonly target: string | undefined
  readonly isArchived: boolean
  readonly status: SyncedStatus
}

type CloudLocation = RootConfig['cloud']['location']

const DOMAINS = { eu: 'api.terramate.io', us: 'us.api.terramate.io' } as const
const MAX_PAGE_SIZE = 100
const ADDRESS_HINT = 'Check terramate.config.cloud.location, TMC_API_HOST, TMC_API_URL and any proxy.'

/** Only the environment can name a host. The project's files, which are untrusted, only choose a region. */
export function getCloudOrigin(env: Environment, location: CloudLocation): string {
  const address = env.TMC_API_HOST
    ? `https://${env.TMC_API_HOST}`
    : env.TMC_API_URL || `https://${DOMAINS[location]}`
  if (/^https?:\/\/(?!https?:)/i.test(address) && URL.canParse(address)) return new URL(address).origin
  throw new CloudError(
    env.TMC_API_HOST
      ? `Invalid TMC_API_HOST: expected a host name such as ${DOMAINS.eu}.`
      : `Invalid TMC_API_URL: expected an HTTP URL such as https://${DOMAINS.eu}.`
  )
}

const createResponseError = (description: string): CloudError =>
  new CloudError(`Terramate Cloud returned ${description}. ${ADDRESS_HINT}`)

const decodeCount = (value: unknown): number => (typeof value === 'number' && value > 0 ? value : 0)

const decodeStatus = <T extends string>(statuses: readonly T[], value: unknown): T | 'unrecognized' =>
  statuses.find((status) => status === value) ?? 'unrecognized'

function decodeStack(value: unknown): CloudStack {
  const row = getJsonFields(value)
  if (typeof row.meta_id !== 'string' || !row.meta_id || !row.repository)
    throw createResponseError('a stack without meta_id or repository')
  return {
    key: JSON.stringify([row.stack_id, row.meta_id, row.target]),
    id: row.meta_id,
    target: typeof row.target === 'string' && row.target ? row.target : undefined,
    isArchived: row.is_archived === true,
    status: {
      stack_status: decodeStatus(STACK_STATUSES, row.status),
      deployment_status: decodeStatus(DEPLOYMENT_STATUSES, row.deployment_status),
      drift_status: decodeStatus(DRIFT_STATUSES, row.drift_status),
      ...(row.draft === true && { draft: true })
    }
  }
}

function decodePage(response: unknown): Page<CloudStack> {
  if (response === undefined) return { rows: [], total: 0, size: 0 }
  const { stacks, paginated_result: pagination } = getJsonFields(response)
  const { page, total, per_page: size } = getJsonFields(pagination)
  const rows = stacks ?? []
  if (!decodeCount(page) || !Array.isArray(rows))
    throw createResponseError('no page of stacks with a paginated_result')
  return { rows: rows.map(decodeStack), total: decodeCount(total), size: decodeCount(size) }
}

/** The memberships and stacks endpoints of Terramate Cloud. */
export class CloudApi {
  private readonly origin: string
  private readonly service: HttpService
  private readonly pageSize: number

  constructor(
    private readonly client: JsonClient,
    env: Environment,
    location: CloudLocation
  ) {
    this.origin = getCloudOrigin(env, location)
    this.service = {
      name: 'Terramate Cloud',
      errorHint: ADDRESS_HINT,
      ...findCredentials(env, DOMAINS[location], client)
    }
    this.pageSize = Math.min(
      decodeCount(parseInt(env.TMC_API_PAGESIZE ?? '')) || MAX_PAGE_SIZE,
      MAX_PAGE_SIZE
    )
  }

  async findOrganizationUuid(name: string): Promise<string> {
    const response = (await this.getJson('/v1/memberships')) ?? []
    if (!Array.isArray(response)) throw createResponseError('no list of memberships')
    const memberships = response.map(getJsonFields)
    const membership = memberships.find(
      ({ org_name }) => String(org_name).toLowerCase() === name.toLowerCase()
    )
    if (!membership) {
      const otherNames =
        formatTruncatedList(memberships.map(({ org_name }) => quote(String(org_name)))) || 'none'
      throw new CloudError(
        `The credentials do not belong to a member of the Terramate Cloud organization ${quote(name)}; their organizations: ` +
          `${otherNames}. Check terramate.config.cloud.organization, TM_CLOUD_ORGANIZATION and the credentials.`
      )
    }
    if (membership.status !== 'active' && membership.status !== 'trusted') {
      throw new CloudError(
        `The membership in the Terramate Cloud organization ${quote(name)} is ${quote(String(membership.status))}, ` +
          'not active. Accept the invitation, or use other credentials.'
      )
    }
    if (typeof membership.org_uuid === 'string' && membership.org_uuid) return membership.org_uuid
    throw createResponseError('a membership without org_uuid')
  }

  listStacks(organizationUuid: string, query: QueryParameters): Promise<CloudStack[]> {
    return readAllRows(
      (pageNumber, size) => this.readPage(organizationUuid, query, pageNumber, size),
      this.pageSize
    )
  }

  async hasStacks(organizationUuid: string, query: QueryParameters): Promise<boolean> {
    return (await this.readPage(organizationUuid, query, 1, 1)).rows.length > 0
  }

  private async readPage(
    organizationUuid: string,
    query: QueryParameters,
    pageNumber: number,
    size: number
  ): Promise<Page<CloudStack>> {
    const pageQuery = { ...query, page: String(pageNumber), per_page: String(size) }
    return decodePage(await this.getJson(`/v1/stacks/${encodeURIComponent(organizationUuid)}`, pageQuery))
  }

  private getJson(path: string, query: QueryParameters = {}): Promise<unknown> {
    const url = new URL(path, this.origin)
    url.search = new URLSearchParams(query).toString()
    url.searchParams.sort()
    return this.client.requestJson(url, this.service)
  }
}
