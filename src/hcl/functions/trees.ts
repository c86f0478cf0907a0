import { sortStrings } from '../../common/sort.js'
import { quote } from '../../common/errors.js'
import type { Arguments } from '../eval/scope.js'
import { asSequence, asString } from '../values/convert.js'
import { HclError } from '../error.js'
import { normalizeString } from '../syntax/unicode.js'
import { type Sequence, type Value, checkSize, createSequence, createStringList } from '../values/value.js'
import { requireStringList } from './slugs.js'
import { joinStrings } from './strings.js'
import { type FunctionTable, defineFunction } from './define.js'

function collectParents(pairs: readonly Value[]): Map<string, string | null> {
  const parents = new Map<string, string | null>()
  for (const pair of pairs) {
    const { kind, items } = asSequence(pair)
    const [parent, child] = items.map((item) => (item === null ? null : asString(item)))
    if (kind !== 'tuple' || items.length !== 2 || !child || parent === '') {
      throw new HclError('Invalid pair: expected [parent, child], with null as the parent of a root.')
    }
    if (parents.has(child)) throw new HclError(`${quote(child)} is the child in more than one pair.`)
    parents.set(child, parent ?? null)
  }
  return parents
}

/** Lists the path from a root to each node, in depth-first order. */
function listTreePaths(args: Arguments): Sequence {
  const parents = collectParents(args.getSequence(0).items)
  const children = Map.groupBy(sortStrings(parents.keys()).reverse(), (child) => parents.get(child))
  const paths: Sequence[] = []
  const pending = (children.get(null) ?? []).map((root) => [root])
  let size = 0
  for (let path = pending.pop(); path; path = pending.pop()) {
    const list = createStringList(path)
    size += list.size
    checkSize(size)
    paths.push(list)
    for (const child of children.get(path.at(-1)) ?? []) {
      args.scope.limiter.chargeSteps(path.length)
      pending.push([...path, child])
    }
  }
  if (paths.length < parents.size)
    throw new HclError('Some nodes are not reachable from a root: a parent is unknown, or they form a cycle.')
  return createSequence('list', paths, { kind: 'list', element: 'string' })
}

function joinEachList(args: Arguments): Sequence {
  let size = 0
  const lines = args.getOrderedSequence(1).items.map((list) => {
    const line = joinStrings(requireStringList(list), args.getString(0))
    size += line.length
    checkSize(size)
    return normalizeString(line)
  })
  return createStringList(lines)
}

export const TREES: FunctionTable = {
  joinlist: defineFunction(2, joinEachList),
  tree: defineFunction(1, listTreePaths)
}
