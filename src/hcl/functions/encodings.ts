import { loadZlib } from '../../common/builtin-modules.js'
import { LIMITS } from '../../common/limits.js'
import { quote } from '../../common/errors.js'
import type { Arguments } from '../eval/scope.js'
import { HclError } from '../error.js'
import { checkSize } from '../values/value.js'
import { encodeBase64, decodeBase64, decodeUtf8 } from './bytes.js'
import { decodeCsv } from './csv.js'
import { decodeJson, encodeJson } from './json.js'
import {
  type FunctionTable,
  defineDecoder,
  defineStringFunction,
  defineFunction,
  withLinearCost,
  createUnsupportedError
} from './define.js'
import { decodeYaml } from './yaml-decode.js'
import { encodeYaml } from './yaml-encode.js'

interface Charset {
  readonly encoding: BufferEncoding
  readonly isBigEndian?: boolean
}

const CHARSETS = new Map<string, Charset>([
  ['UTF-8', { encoding: 'utf8' }],
  ['UTF-16LE', { encoding: 'utf16le' }],
  ['UTF-16BE', { encoding: 'utf16le', isBigEndian: true }],
  ['ISO-8859-1', { encoding: 'latin1' }]
])

function getCharset(args: Arguments): Charset {
  const name = args.getString(1)
  const charset = CHARSETS.get(name.toUpperCase())
  if (!charset)
    throw createUnsupportedError(
      `the encoding ${quote(name)} is not one of ${[...CHARSETS.keys()].join(', ')}`
    )
  return charset
}

function encodeTextAsBase64(args: Arguments): string {
  const [text, { encoding, isBigEndian }] = [args.getString(0), getCharset(args)]
  const bytes = Buffer.from(text, encoding)
  if (bytes.toString(encoding) !== text)
    throw new HclError('The text contains characters that the encoding cannot represent.')
  return encodeBase64(isBigEndian ? bytes.swap16() : bytes)
}

function decodeTextFromBase64(args: Arguments): string {
  const [bytes, { encoding, isBigEndian }] = [decodeBase64(args.getString(0)), getCharset(args)]
  const hasWholeCodeUnits = encoding !== 'utf16le' || bytes.length % 2 === 0
  if (hasWholeCodeUnits && isBigEndian) bytes.swap16()
  const text = hasWholeCodeUnits ? bytes.toString(encoding) : '\ufffd'
  if (/[\ufffd\ud800-\udfff]/u.test(text)) throw new HclError('The bytes are not valid in this encoding.')
  return text
}

function decompressGzip(text: string): string {
  const bytes = decodeBase64(text)
  let decompressed: Buffer
  try {
    decompressed = loadZlib().gunzipSync(bytes, { maxOutputLength: LIMITS.valueSize.max })
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE') checkSize(Infinity)
    throw new HclError('Invalid content: expected gzip data.')
  }
  return decompressed.toString()
}

function decodeUrlQuery(text: string): string {
  if (/%(?![\da-f]{2})/i.test(text))
    throw new HclError(`Invalid text ${quote(text)}: expected two hexadecimal digits after each %.`)
  return text
    .replaceAll('+', ' ')
    .replace(/(?:%[\da-f]{2})+/gi, (escapes) => Buffer.from(escapes.replaceAll('%', ''), 'hex').toString())
}

function encodeUrlQuery(text: string): string {
  // `URLSearchParams` differs from Go's `QueryEscape` in two characters.
  return new URLSearchParams([['', text]]).toString().slice(1).replaceAll('*', '%2A').replaceAll('%7E', '~')
}

export const ENCODINGS: FunctionTable = {
  base64decode: defineStringFunction((text) => decodeUtf8(decodeBase64(text))),
  base64encode: defineStringFunction(encodeBase64),
  base64gunzip: defineStringFunction(decompressGzip),
  base64gzip: defineStringFunction((text, { scope }) =>
    encodeBase64(scope.limiter.chargeCpuTime(() => loadZlib().gzipSync(text)))
  ),
  csvdecode: defineDecoder(decodeCsv),
  jsondecode: defineDecoder(decodeJson),
  jsonencode: withLinearCost(defineFunction(1, (args) => encodeJson(args.getNullable(0)))),
  textdecodebase64: defineFunction(2, decodeTextFromBase64),
  textencodebase64: defineFunction(2, encodeTextAsBase64),
  urldecode: withLinearCost(defineStringFunction(decodeUrlQuery)),
  urlencode: withLinearCost(defineStringFunction(encodeUrlQuery)),
  yamldecode: defineDecoder(decodeYaml),
  yamlencode: withLinearCost(defineFunction(1, (args) => encodeYaml(args.getNullable(0))))
}
