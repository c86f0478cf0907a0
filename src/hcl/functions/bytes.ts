import { isUtf8 } from 'node:buffer'
import { loadCrypto } from '../../common/builtin-modules.js'
import { HclError } from '../error.js'

const BASE64 = /^[A-Za-z\d+/]*={0,2}$/

export const encodeBase64 = (bytes: Uint8Array | string): string => Buffer.from(bytes).toString('base64')

export function decodeBase64(text: string): Buffer {
  const digits = text.replace(/[\r\n]/g, '')
  if (digits.length % 4 !== 0 || !BASE64.test(digits)) throw new HclError('Invalid text: expected Base64.')
  return Buffer.from(digits, 'base64')
}

export function assertUtf8(bytes: Uint8Array): void {
  if (!isUtf8(bytes)) throw new HclError('The content is not UTF-8 text.')
}

export function decodeUtf8(bytes: Uint8Array): string {
  assertUtf8(bytes)
  return Buffer.from(bytes).toString()
}

export const computeDigest = (algorithm: string, data: Uint8Array | string): Buffer =>
  loadCrypto().hash(algorithm, data, 'buffer')
