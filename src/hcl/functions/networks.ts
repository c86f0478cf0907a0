import { loadIpaddr } from '../../common/lazy-modules.cjs'
import { quote } from '../../common/errors.js'
import type { Arguments } from '../eval/scope.js'
import { HclError } from '../error.js'
import { toBigInt } from '../values/numbers.js'
import { type Value, createStringList } from '../values/value.js'
import { type FunctionTable, defineVariadic, defineFunction } from './define.js'

interface Network {
  /** The first address. */
  readonly first: bigint
  /** 32 or 128. */
  readonly bits: number
  readonly prefix: number
}

const MAX_NEW_BITS = 32
const STEPS_PER_ADDRESS = 20
const CIDR = /^([\da-fA-F:.]{2,64})(?:\/(\d+))?$/

const getAddressCount = ({ bits, prefix }: Network): bigint => 1n << BigInt(bits - prefix)

function parseAddress(address: string): number[] | undefined {
  const { IPv4, IPv6 } = loadIpaddr()
  if (address.includes(':')) return IPv6.isValid(address) ? IPv6.parse(address).toByteArray() : undefined
  // Terraform reads a number with a leading zero as decimal, not as octal.
  const decimal = address.replace(/\b0+(?=\d)/g, '')
  return IPv4.isValidFourPartDecimal(decimal) ? IPv4.parse(decimal).toByteArray() : undefined
}

/** If `allowsAddress`, an address without a prefix length is a network of one address. */
function getNetwork(args: Arguments, index: number, allowsAddress = false): Network {
  args.scope.limiter.chargeSteps(STEPS_PER_ADDRESS)
  const text = args.getString(index)
  const [, address = '', length] = CIDR.exec(text) ?? []
  const bytes = parseAddress(address) ?? []
  const bits = bytes.length * 8
  const prefix = Number(length ?? (allowsAddress ? bits : Infinity))
  if (bits === 0 || prefix > bits)
    throw new HclError(`Invalid network ${quote(text)}: expected CIDR notation, such as "10.0.0.0/16".`)
  const value = bytes.reduce((sum, byte) => (sum << 8n) | BigInt(byte), 0n)
  const hostBits = BigInt(bits - prefix)
  return { first: (value >> hostBits) << hostBits, bits, prefix }
}

const formatAddress = (address: bigint, bits: number): string =>
  loadIpaddr()
    .fromByteArray([...Buffer.from(address.toString(16).padStart(bits / 4, '0'), 'hex')])
    .toString()

const formatNetwork = ({ first, bits, prefix }: Network): string => `${formatAddress(first, bits)}/${prefix}`

function extendPrefix(network: Network, newBits: number): Network {
  const prefix = network.prefix + newBits
  if (newBits < 0 || prefix > network.bits)
    throw new HclError(`Cannot extend a prefix of ${network.prefix} bits by ${newBits} bits.`)
  return { ...network, prefix }
}

const containsNetwork = (outer: Network, inner: Network): boolean =>
  inner.first >= outer.first && inner.first + getAddressCount(inner) <= outer.first + getAddressCount(outer)

function formatSubnet(network: Network, subnet: Network, first: bigint): string {
  if (containsNetwork(network, { ...subnet, first })) return formatNetwork({ ...subnet, first })
  throw new HclError(`${formatNetwork(network)} has insufficient address space for this /${subnet.prefix}.`)
}

function computeHostAddress(args: Arguments): string {
  const network = getNetwork(args, 0)
  const number = toBigInt(args.getNumber(1))
  const offset = number < 0n ? getAddressCount(network) + number : number
  if (offset < 0n || offset >= getAddressCount(network))
    throw new HclError(`${formatNetwork(network)} has no host ${number}.`)
  return formatAddress(network.first + offset, network.bits)
}

function allocateSubnets(args: Arguments): Value {
  const network = getNetwork(args, 0)
  let nextFreeAddress = network.first
  const subnets = args.mapRest(1, (index) => {
    args.scope.limiter.chargeSteps(STEPS_PER_ADDRESS)
    const newBits = args.getInteger(index)
    if (newBits < 1 || newBits > MAX_NEW_BITS)
      throw new HclError(`Each subnet must add 1 to ${MAX_NEW_BITS} bits.`)
    const subnet = extendPrefix(network, newBits)
    const size = getAddressCount(subnet)
    const first = ((nextFreeAddress + size - 1n) / size) * size
    nextFreeAddress = first + size
    return formatSubnet(network, subnet, first)
  })
  return createStringList(subnets)
}

export const NETWORKS: FunctionTable = {
  cidrcontains: defineFunction(2, (args) => {
    const [outer, inner] = [getNetwork(args, 0), getNetwork(args, 1, true)]
    if (outer.bits !== inner.bits) throw new HclError('Both arguments must be IPv4, or both IPv6.')
    return containsNetwork(outer, inner)
  }),
  cidrhost: defineFunction(2, computeHostAddress),
  cidrnetmask: defineFunction(1, (args) => {
    const network = getNetwork(args, 0)
    if (network.bits !== 32) throw new HclError('Only an IPv4 network has a netmask.')
    return formatAddress((1n << 32n) - getAddressCount(network), 32)
  }),
  cidrsubnet: defineFunction(3, (args) => {
    const network = getNetwork(args, 0)
    const subnet = extendPrefix(network, args.getInteger(1))
    return formatSubnet(
      network,
      subnet,
      network.first + toBigInt(args.getNumber(2)) * getAddressCount(subnet)
    )
  }),
  cidrsubnets: defineVariadic(1, allocateSubnets)
}
