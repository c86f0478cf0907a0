// Terraform-style constraints, which differ from npm's in `~>`, prereleases and the number of segments.
import { compareUtf8 } from '../../common/sort.js'
import { quote } from '../../common/errors.js'
import { getAttribute } from '../values/access.js'
import { asBoolean } from '../values/convert.js'
import { HclError } from '../error.js'
import type { Arguments, HclFunction } from '../eval/scope.js'

interface Version {
  /** Not padded: `1.2` has two. */
  readonly segments: readonly number[]
  readonly prerelease: string
  readonly metadata: string
}

const STEPS_PER_CHARACTER = 4
const VERSION =
  /^v?(\d+(?:\.\d+)*)(?:(?:-|(?=[A-Za-z~]))([\dA-Za-z~-]+(?:\.[\dA-Za-z~-]+)*))?(?:\+([\dA-Za-z~.-]+))?$/
const STRICT_VERSION = /^\d+(\.\d+){0,2}([+-]|$)/
const OPERATOR = /^(?:[<>!]=|~>|[<>=])?/

function parseVersion(text: string, isStrict: boolean): Version {
  const [, numbers, prerelease = '', metadata = ''] = VERSION.exec(text) ?? []
  if (!numbers || (isStrict && !STRICT_VERSION.test(text)))
    throw new HclError(`Invalid version ${quote(text)}: expected a form such as "1.2.3".`)
  return { segments: numbers.split('.').map(Number), prerelease, metadata }
}

function compareSegments(
  left: Version,
  right: Version,
  segmentCount = Math.max(left.segments.length, right.segments.length)
): number {
  for (let index = 0; index < segmentCount; index++) {
    const difference = (left.segments[index] ?? 0) - (right.segments[index] ?? 0)
    if (difference) return difference
  }
  return 0
}

const isNumeric = (identifier: string | undefined): boolean => /^\d+$/.test(identifier ?? '')

function compareIdentifiers(left: string | undefined, right: string | undefined): number {
  // Unlike in Semantic Versioning, "rc" follows "rc.a" but precedes "rc.1".
  if (left === undefined) return isNumeric(right) ? -1 : 1
  if (right === undefined) return isNumeric(left) ? 1 : -1
  if (isNumeric(left)) return isNumeric(right) ? Number(left) - Number(right) : -1
  return isNumeric(right) ? 1 : compareUtf8(left, right)
}

function comparePrereleases(leftText: string, rightText: string, allowPrereleases: boolean): number {
  if (leftText === '' || rightText === '') return rightText.length - leftText.length
  const [left, right] = [leftText.split('.'), rightText.split('.')]
  const index = [...left, undefined].findIndex((identifier, position) => identifier !== right[position])
  if (index < 0) return 0
  const lastCommonIndex = Math.min(left.length, right.length) - 1
  if (allowPrereleases && index >= lastCommonIndex && left.length !== right.length)
    return left.length - right.length
  return compareIdentifiers(left[index], right[index])
}

function satisfiesConstraint(version: Version, constraint: string, allowPrereleases: boolean): boolean {
  const operator = OPERATOR.exec(constraint)?.[0] ?? ''
  const bound = parseVersion(constraint.slice(operator.length).trimStart(), allowPrereleases)
  const releaseOrder = compareSegments(version, bound)
  const order = releaseOrder || comparePrereleases(version.prerelease, bound.prerelease, allowPrereleases)
  const isEqual = order === 0 && (!allowPrereleases || version.metadata === bound.metadata)
  if (operator === '' || operator === '=') return isEqual
  if (operator === '!=') return !isEqual
  if (!allowPrereleases && version.prerelease && (!bound.prerelease || releaseOrder !== 0)) return false
  if (operator !== '~>')
    return (order === 0 && operator.endsWith('=')) || (order !== 0 && order < 0 === operator.startsWith('<'))
  const fixedCount = bound.segments.length - 1
  if (order < 0) return false
  if (!allowPrereleases) {
    const isComparable =
      bound.segments.length <= Math.max(3, version.segments.length) &&
      !bound.prerelease === !version.prerelease
    return isComparable && compareSegments(version, bound, fixedCount) === 0
  }
  // The range ends at the next release, so that release's prereleases are inside it.
  const upperSegments = bound.segments
    .slice(0, fixedCount || 1)
    .map((segment, index, { length }) => segment + Number(index === length - 1))
  const upperOrder = compareSegments(version, { ...bound, segments: upperSegments })
  return upperOrder < 0 || (upperOrder === 0 && version.prerelease !== '')
}

function matchVersion(args: Arguments): boolean {
  const [text, constraints] = [args.getString(0), args.getString(1)]
  const allowPrereleases = args.length > 2 && asBoolean(getAttribute(args.getValue(2), 'allow_prereleases'))
  args.scope.limiter.chargeSteps((text.length + constraints.length) * STEPS_PER_CHARACTER)
  if (/^v?[\d.]+[A-Za-z~]/.test(text))
    throw new HclError(`Invalid version ${quote(text)}: expected "-" before the prerelease.`)
  const version = parseVersion(text, allowPrereleases)
  const parts = constraints.split(',').map((part) => part.trim())
  if (allowPrereleases && parts.at(-1) === '') parts.pop()
  args.scope.limiter.chargeSteps(parts.length * text.length)
  return parts.map((part) => satisfiesConstraint(version, part, allowPrereleases)).every(Boolean)
}

export const VERSION_MATCH: HclFunction = { arity: [2, 3], call: matchVersion }
