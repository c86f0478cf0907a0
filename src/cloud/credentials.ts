import { CloudError } from '../common/errors.js'
import type { Environment } from '../common/run-context.js'
import type { HttpService, JsonClient } from '../http/client.js'
import { getJsonFields, tryParseJson } from '../http/json.js'

type Credentials = Pick<HttpService, 'getHeaders' | 'authErrorHint'>

const PERMISSION_HINT = 'Give the job the permission "id-token: write", or set TMC_TOKEN to an API key.'
const RENEWAL_MARGIN_MS = 10_000

/** Returns the expiry time of a JWT in milliseconds, or Infinity if it has none. */
function getExpiryTime(token: string): number {
  const payload = Buffer.from(token.split('.')[1] ?? '', 'base64url').toString()
  const { exp } = getJsonFields(tryParseJson(payload))
  return typeof exp === 'number' ? exp * 1000 : Infinity
}

function createApiKeyCredentials(key: string, client: JsonClient): Credentials {
  client.registerSecret(key)
  const encodedKey = client.registerSecret(Buffer.from(`${key}:`).toString('base64'))
  return {
    getHeaders: () => Promise.resolve({ authorization: `Basic ${encodedKey}` }),
    authErrorHint:
      "Check that TMC_TOKEN is a current API key of this organization, and check the project's cloud.location."
  }
}

/** The toolkit's `getIDToken` is not used: it reads `process.env`, and prints the token in a workflow command. */
function createOidcCredentials(url: URL, requestToken: string, client: JsonClient): Credentials {
  const provider: HttpService = {
    name: "GitHub's OIDC provider",
    getHeaders: () => Promise.resolve({ authorization: `Bearer ${requestToken}` }),
    authErrorHint: PERMISSION_HINT,
    errorHint: PERMISSION_HINT
  }
  async function requestIdToken(): Promise<string> {
    const { value } = getJsonFields(await client.requestJson(url, provider))
    if (typeof value === 'string' && value) return client.registerSecret(value)
    throw new CloudError(`${provider.name} returned no token. ${PERMISSION_HINT}`)
  }
  const renewIfExpiring = (token: string): string | Promise<string> =>
    getExpiryTime(token) - RENEWAL_MARGIN_MS > Date.now() ? token : requestIdToken()

  let currentToken: Promise<string> | undefined
  return {
    async getHeaders() {
      // Chained, so that parallel requests share one renewal.
      currentToken = currentToken?.then(renewIfExpiring) ?? requestIdToken()
      return { authorization: `Bearer ${await currentToken}` }
    },
    authErrorHint:
      "It rejected GitHub's OIDC token: make the organization trust this repository in its OIDC settings, or set TMC_TOKEN."
  }
}

/** Returns the first credentials that are set. As in Terramate, a rejected key does not fall back to OIDC. */
export function findCredentials(env: Environment, audience: string, client: JsonClient): Credentials {
  const key = env.TMC_TOKEN?.trim()
  if (key) return createApiKeyCredentials(key, client)

  const url = URL.parse(env.ACTIONS_ID_TOKEN_REQUEST_URL ?? '')
  const requestToken = env.ACTIONS_ID_TOKEN_REQUEST_TOKEN
  if (!url || !requestToken)
    throw new CloudError(
      `There are no credentials for Terramate Cloud. ${PERMISSION_HINT} A pull request from a fork gets neither.`
    )
  url.searchParams.set('audience', audience)
  return createOidcCredentials(url, client.registerSecret(requestToken), client)
}
