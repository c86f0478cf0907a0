import { loadCrypto } from '../../common/builtin-modules.js'
import { quote } from '../../common/errors.js'
import { HclError } from '../error.js'
import type { Arguments, HclFunction } from '../eval/scope.js'
import { computeDigest } from './bytes.js'
import { type FunctionTable, defineStringFunction, defineUnsupported, defineFunction } from './define.js'

/** The last digit of the first group of each of RFC 4122's namespaces. */
const NAMESPACES = new Map(Object.entries({ dns: 0, url: 1, oid: 2, x500: 4 }))
const UUID = /^(?:urn:uuid:|\{(?=.*\}$))?([\da-f]{32}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})\}?$/i

const defineHash = (algorithm: string, encoding: 'hex' | 'base64'): HclFunction =>
  defineStringFunction((text) => computeDigest(algorithm, text).toString(encoding))

function computeUuidV5(args: Arguments): string {
  const name = args.getString(0)
  const namespaceDigit = NAMESPACES.get(name)
  const namespace =
    namespaceDigit === undefined
      ? UUID.exec(name)?.[1]
      : `6ba7b81${namespaceDigit}-9dad-11d1-80b4-00c04fd430c8`
  if (!namespace)
    throw new HclError(`Invalid namespace ${quote(name)}: expected dns, url, oid, x500 or a UUID.`)
  const hash = computeDigest(
    'sha1',
    Buffer.concat([Buffer.from(namespace.replaceAll('-', ''), 'hex'), Buffer.from(args.getString(1))])
  )
  hash.writeUInt8((hash.readUInt8(6) & 0x0f) | 0x50, 6)
  hash.writeUInt8((hash.readUInt8(8) & 0x3f) | 0x80, 8)
  return hash.toString('hex', 0, 16).replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-')
}

export const HASHES: FunctionTable = {
  base64sha256: defineHash('sha256', 'base64'),
  base64sha512: defineHash('sha512', 'base64'),
  bcrypt: defineUnsupported('its result is a different secret for each call'),
  md5: defineHash('md5', 'hex'),
  rsadecrypt: defineUnsupported('its result is a secret, which would appear in the outputs'),
  sha1: defineHash('sha1', 'hex'),
  sha256: defineHash('sha256', 'hex'),
  sha512: defineHash('sha512', 'hex'),
  uuid: defineFunction(0, () => loadCrypto().randomUUID()),
  uuidv5: defineFunction(2, computeUuidV5)
}
