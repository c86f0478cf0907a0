import { execFileSync } from 'node:child_process'
import { describe, expect, test } from '@jest/globals'
import { getCloudOrigin } from '../../src/cloud/api.js'
import { findCredentials } from '../../src/cloud/credentials.js'
import type { Environment } from '../../src/common/run-context.js'
import { JsonClient } from '../../src/http/client.js'
import { type ListStacksOptions, listStacks } from '../../src/index.js'
import {
  API_KEY,
  type CloudSetup,
  ORGANIZATION,
  REPOSITORY,
  REQUEST_TOKEN,
  startCloudServer
} from '../support/cloud-server.js'
import { createStackFiles, createTempDirectory } from '../support/files.js'
import { GIT_ENV } from '../support/git.js'
import { sendJson } from '../support/http-server.js'

const OK = { stack_status: 'ok', deployment_status: 'ok', drift_status: 'ok' }
const MISSING = { missing: true }
const STATUS = { includeCloudStatus: true }
const GLOBEX = 'cloud {\n organization = "globex"\n}'
const TARGETS_ENABLED = 'cloud {\n organization = "globex"\n targets {\n enabled = true\n }\n}'
const TARGETS = `experiments = ["targets"]\n${TARGETS_ENABLED}`
const ROWS = [
  { meta_id: 'dns' },
  { meta_id: 'eks', status: 'drifted', drift_status: 'drifted' },
  { meta_id: 'rds', status: 'failed', deployment_status: 'canceled' },
  { meta_id: 'only-in-cloud', status: 'failed' }
]

interface Scenario extends CloudSetup {
  config?: string
  env?: Environment
  useOidc?: boolean
  remotes?: Record<string, string>
  isRepository?: boolean
}

/** Creates a project with the stacks /anonymous, /dns, /eks and /rds, and starts a mock Cloud for it. */
async function createCloudProject(scenario: Scenario = {}) {
  const { config = GLOBEX, remotes = { origin: `https://${REPOSITORY}.git` }, isRepository = true } = scenario
  const directory = createTempDirectory({
    'terramate.tm': `terramate {\n config {\n${config}\n}\n}\n`,
    ...createStackFiles({ anonymous: {}, dns: { id: 'DNS' }, eks: { id: 'eks' }, rds: { id: 'rds' } })
  })
  if (isRepository) execFileSync('git', ['init', '-q', '--template='], { cwd: directory, env: GIT_ENV })
  for (const remote of isRepository ? Object.entries(remotes) : [])
    execFileSync('git', ['remote', 'add', ...remote], { cwd: directory, env: GIT_ENV })

  const cloud = await startCloudServer({ rows: ROWS, ...scenario })
  const env = { ...GIT_ENV, ...(scenario.useOidc ? cloud.oidcEnv : cloud.env), ...scenario.env }
  const warnings: string[] = []

  async function listWithCloud(options: ListStacksOptions) {
    const result = await listStacks({ workspace: directory, root: '.', env, ...options })
    warnings.push(...result.warnings.map(({ message }) => message))
    return {
      selected: result.stacks.map(({ name }) => name),
      statuses: Object.fromEntries(result.stacks.map(({ name, status }) => [name, status?.cloud]))
    }
  }
  return { list: listWithCloud, warnings, ...cloud }
}

const listOnce = async (options: ListStacksOptions, scenario?: Scenario) =>
  (await createCloudProject(scenario)).list(options)

describe('status.cloud', () => {
  test('is matched by id in any letter case, and filters nothing', async () => {
    expect(await listOnce(STATUS)).toEqual({
      selected: ['anonymous', 'dns', 'eks', 'rds'],
      statuses: {
        anonymous: MISSING,
        dns: OK,
        eks: { ...OK, stack_status: 'drifted', drift_status: 'drifted' },
        rds: { ...OK, stack_status: 'failed', deployment_status: 'canceled' }
      }
    })
  })

  test.each([
    ['a draft', [{ draft: true }], { ...OK, draft: true }],
    ['a row that is not a draft', [{ draft: false }], OK],
    ['an unlisted value', [{ status: 'canceled' }], { ...OK, stack_status: 'unrecognized' }],
    ['an absent value', [{ drift_status: undefined }], { ...OK, drift_status: 'unrecognized' }],
    ['an archived stack', [{ is_archived: true }], MISSING],
    [
      'an active and an archived row',
      [{ stack_id: 1 }, { stack_id: 2, is_archived: true, status: 'failed' }],
      OK
    ],
    ['several targets', [{ target: 'eu', status: 'failed' }, {}, { target: 'us', status: 'failed' }], OK],
    ['another target only', [{ target: 'eu' }], MISSING],
    ['a row without a target', [{ target: undefined }], OK]
  ])('is derived from %s', async (_, rows, expected) => {
    const { statuses } = await listOnce(STATUS, { rows: rows.map((row) => ({ meta_id: 'dns', ...row })) })
    expect(statuses.dns).toStrictEqual(expected)
  })

  test('is requested unfiltered, because dependency filters can add stacks that a filter excludes', async () => {
    const { list: listWithCloud, requests } = await createCloudProject()
    expect((await listWithCloud({ ...STATUS, status: 'drifted' })).selected).toEqual(['eks'])
    expect(new Set(requests.slice(1).map(({ url }) => url.searchParams.get('status')))).toEqual(
      new Set([null, 'drifted'])
    )
  })

  test('is read from every page if the server caps the page size', async () => {
    const unrelatedRows = Array.from({ length: 120 }, (_, index) => ({ meta_id: `other-${index}` }))
    const { statuses } = await listOnce(STATUS, { rows: [...unrelatedRows, ...ROWS], maxPageSize: 9 })
    expect(statuses.dns).toEqual(OK)
  })

  test('is never "missing" for a page that failed', async () => {
    const intercept: Scenario['intercept'] = ({ url }, response) =>
      url.searchParams.get('page') === '2' && sendJson(response, 404)
    await expect(listOnce(STATUS, { maxPageSize: 1, intercept })).rejects.toThrow(/HTTP 404/)
  })
})

describe('the Cloud filter', () => {
  test.each([
    [{ status: 'healthy' }, ['dns']],
    [{ status: 'unhealthy' }, ['eks', 'rds']],
    [{ deploymentStatus: 'canceled' }, ['rds']],
    [{ driftStatus: 'healthy' }, ['dns', 'rds']],
    [{ driftStatus: 'ok', status: 'unhealthy' }, ['rds']],
    [{ driftStatus: 'running' }, []]
  ])('%j selects %j', async (options, expected) => {
    const { list: listWithCloud, warnings } = await createCloudProject()
    expect([(await listWithCloud(options)).selected, warnings]).toEqual([expected, []])
  })

  test('is sent with the repository and the target, without the credentials of the remote', async () => {
    const remotes = { origin: '/elsewhere', upstream: `https://bot:s3cret@${REPOSITORY}` }
    const config = `${TARGETS}\ngit {\n default_remote = "upstream"\n}`
    const { list: listWithCloud, requests } = await createCloudProject({
      config,
      remotes,
      rows: [{ meta_id: 'eks', target: 'eu' }]
    })
    expect((await listWithCloud({ driftStatus: 'healthy', target: 'eu' })).selected).toEqual(['eks'])
    expect(requests.map(({ url }) => url.pathname + url.search)).toEqual([
      '/v1/memberships',
      '/v1/stacks/aaaa-1111?drift_status=ok&page=1&per_page=100&repository=github.com%2Fglobex%2Fplatform&target=eu'
    ])
  })

  const RENAMED = { remotes: { origin: 'git@github.com:globex/renamed.git' } }

  test.each<[ListStacksOptions, Scenario]>([
    [{ status: 'unhealthy' }, RENAMED],
    [{ ...STATUS, status: 'unhealthy' }, RENAMED],
    [
      { status: 'unhealthy', target: 'eu' },
      { ...RENAMED, config: TARGETS }
    ]
  ])('%j fails if the Cloud has no stack of the repository', async (options, scenario) => {
    await expect(listOnce(options, scenario)).rejects.toThrow('no stack of "github.com/globex/renamed".')
  })

  test.each<[ListStacksOptions, Scenario, string]>([
    [STATUS, RENAMED, 'no stack of "github.com/globex/renamed"'],
    [{ status: 'unhealthy', target: 'eu' }, { config: TARGETS }, 'in the target "eu"']
  ])('%j warns about an empty repository or target', async (options, scenario, message) => {
    const { list: listWithCloud, warnings } = await createCloudProject(scenario)
    await listWithCloud(options)
    expect(warnings).toEqual([expect.stringContaining(message)])
  })
})

describe('queryCloud', () => {
  test('accepts a target with include-cloud-status alone', async () => {
    const rows = [
      { meta_id: 'dns', status: 'failed' },
      { meta_id: 'dns', target: 'eu' }
    ]
    expect((await listOnce({ ...STATUS, target: 'eu' }, { config: TARGETS, rows })).statuses.dns).toEqual(OK)
  })

  test.each<[string, Scenario]>([
    ['ignores targets without their experiment', { config: TARGETS_ENABLED }],
    [
      'takes the organization from the environment, in any letter case',
      { config: 'cloud {\n organization = "other"\n}', env: { TM_CLOUD_ORGANIZATION: 'GloBex' } }
    ],
    ['accepts a trusted membership', { memberships: [{ ...ORGANIZATION, status: 'trusted' }] }],
    ['accepts a key that ends in a line break', { env: { TMC_TOKEN: `${API_KEY}\n` } }],
    ['treats an empty key as unset', { useOidc: true, env: { TMC_TOKEN: '' } }]
  ])('%s', async (_, scenario) =>
    expect((await listOnce({ status: 'ok' }, scenario)).selected).toEqual(['dns'])
  )

  test.each([
    ['25', '25'],
    ['500', '100'],
    ['many', '100']
  ])('with TMC_API_PAGESIZE=%s requests %s rows', async (size, expected) => {
    const { list: listWithCloud, requests } = await createCloudProject({ env: { TMC_API_PAGESIZE: size } })
    await listWithCloud(STATUS)
    expect(requests.at(-1)?.url.searchParams.get('per_page')).toBe(expected)
  })

  test.each([
    [{}, 'eu', 'https://api.terramate.io'],
    [{ TMC_API_URL: '' }, 'us', 'https://us.api.terramate.io'],
    [{ TMC_API_URL: 'http://me:pw@cloud.test:81/v9' }, 'us', 'http://cloud.test:81'],
    [{ TMC_API_URL: 'http://cloud.test', TMC_API_HOST: 'host.test' }, 'eu', 'https://host.test']
  ] as const)('with %j and the location %s connects to %s', (env, location, origin) =>
    expect(getCloudOrigin(env, location)).toBe(origin)
  )

  test.each([
    ['TMC_API_URL', 'cloud.test:443'],
    ['TMC_API_HOST', 'https://cloud.test']
  ])('rejects %s=%s', (name, value) => expect(() => getCloudOrigin({ [name]: value }, 'eu')).toThrow(name))
})

test.each<[string, ListStacksOptions, Scenario, RegExp]>([
  ['an unknown status', { status: 'OK' }, {}, /^Invalid status "OK".*drifted, failed, healthy, unhealthy/],
  ['the status of another filter', { deploymentStatus: 'drifted' }, {}, /^Invalid deployment-status/],
  ['two values', { driftStatus: 'ok,failed' }, {}, /^Invalid drift-status/],
  ['a target that is not enabled', { ...STATUS, target: 'eu' }, { config: TARGETS_ENABLED }, /experiments/],
  ['a target alone', { target: 'eu' }, { config: TARGETS }, /no effect by itself/],
  ['a malformed target', { ...STATUS, target: 'EU' }, { config: TARGETS }, /Invalid target "EU"/],
  ['a filter without the target', { status: 'ok' }, { config: TARGETS }, /Set target/],
  ['statuses without the target', STATUS, { config: TARGETS }, /Set target/],
  ['no organization', STATUS, { config: '' }, /TM_CLOUD_ORGANIZATION/],
  ['no credentials', STATUS, { env: { TMC_TOKEN: undefined } }, /id-token: write.*TMC_TOKEN/],
  ['no repository', STATUS, { isRepository: false }, /not in a git repository/],
  ['no remote', STATUS, { remotes: {} }, /"origin".*default_remote/],
  ['a directory as the remote', STATUS, { remotes: { origin: '../bare.git' } }, /is a directory/],
  [
    'a malformed remote, unquoted',
    STATUS,
    { remotes: { origin: 'https://s3/cret@h/a/b' } },
    /^(?!.*cret).*URL/
  ]
])('queryCloud rejects %s before it requests stacks', async (_, options, scenario, message) => {
  const { list: listWithCloud, requests } = await createCloudProject(scenario)
  await expect(listWithCloud(options)).rejects.toThrow(message)
  expect(requests.filter(({ url }) => url.pathname.startsWith('/v1/stacks'))).toEqual([])
})

describe('CloudApi', () => {
  const paging = { paginated_result: { page: 1, total: 0, per_page: 100 } }
  const createFixedResponse = (path: string, body: unknown, status = 200): Scenario => ({
    intercept: ({ url }, response) => url.pathname.startsWith(path) && sendJson(response, status, body)
  })

  test.each([
    ['204', createFixedResponse('/v1/stacks', {}, 204)],
    ['null', createFixedResponse('/v1/stacks', { ...paging, stacks: null })],
    ['no list', createFixedResponse('/v1/stacks', paging)]
  ])('reads %s as no rows', async (_, scenario) =>
    expect((await listOnce(STATUS, scenario)).statuses.dns).toEqual(MISSING)
  )

  test.each<[string, Scenario, RegExp]>([
    ['no memberships', { memberships: [] }, /"globex"; their organizations: none/],
    ['other memberships', { memberships: [{ org_name: 'initech' }] }, /their organizations: "initech"/],
    ['an invitation', { memberships: [{ ...ORGANIZATION, status: 'invited' }] }, /Accept the invitation/],
    ['no UUID', { memberships: [{ ...ORGANIZATION, org_uuid: null }] }, /without org_uuid/],
    ['memberships that are not a list', createFixedResponse('/v1/memberships', {}), /no list of memberships/],
    ['no paging', createFixedResponse('/v1/stacks', { stacks: [] }), /paginated_result/],
    ['a bare null', createFixedResponse('/v1/stacks', null), /paginated_result/],
    ['a row without an id', { rows: [{ meta_id: '' }] }, /without meta_id/],
    [
      'no OIDC token',
      { useOidc: true, ...createFixedResponse('/token', {}) },
      /returned no token.*id-token: write/
    ],
    [
      'a rejected OIDC token',
      { useOidc: true, ...createFixedResponse('/v1', {}, 403) },
      /HTTP 403.*trust this repository/
    ],
    [
      'a rejected request token',
      { useOidc: true, env: { ACTIONS_ID_TOKEN_REQUEST_TOKEN: 'old' } },
      /OIDC.*403/
    ]
  ])('fails on %s', (_, scenario, message) => expect(listOnce(STATUS, scenario)).rejects.toThrow(message))
})

describe('findCredentials', () => {
  test('masks an API key, its encoded form and both OIDC tokens', async () => {
    const { env, oidcEnv, tokens } = await startCloudServer()
    const secrets: string[] = []
    const client = new JsonClient({ env: {}, mask: (secret) => secrets.push(secret) })
    for (const variables of [env, oidcEnv]) await findCredentials(variables, 'audience', client).getHeaders()
    client.close()
    expect(secrets).toEqual([API_KEY, btoa(`${API_KEY}:`), REQUEST_TOKEN, ...tokens])
  })

  test('does not fall back to OIDC after a rejected key', async () => {
    const { list: listWithCloud, tokens } = await createCloudProject({
      useOidc: true,
      env: { TMC_TOKEN: 'revoked' }
    })
    await expect(listWithCloud(STATUS)).rejects.toThrow(/HTTP 401.*TMC_TOKEN/)
    expect(tokens).toEqual([])
  })

  test.each([
    ['eu', 'api.terramate.io'],
    ['us', 'us.api.terramate.io']
  ])('in %s uses one OIDC token for %s for every page', async (location, audience) => {
    const config = `cloud {\n organization = "globex"\n location = "${location}"\n}`
    const {
      list: listWithCloud,
      requests,
      tokens
    } = await createCloudProject({ config, useOidc: true, maxPageSize: 1 })
    expect((await listWithCloud(STATUS)).statuses.dns).toEqual(OK)
    expect(requests[0]?.url.search).toBe(`?api-version=2.0&audience=${audience}`)
    expect(tokens).toHaveLength(1)
  })

  test('renews an OIDC token that is about to expire', async () => {
    const {
      list: listWithCloud,
      requests,
      tokens
    } = await createCloudProject({ useOidc: true, tokenLifetimeSeconds: 1 })
    await listWithCloud(STATUS)
    expect(requests.at(-1)?.headers.authorization).toBe(`Bearer ${tokens[1]}`)
  })
})
