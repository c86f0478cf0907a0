/** Longer names are not compared, because the comparison takes quadratic time. */
const MAX_NAME_LENGTH = 128
/** A candidate of at least this length can be two edits away from a near miss; a shorter one, one edit. */
const LONG_NAME_LENGTH = 7

/**
 * Counts the insertions, deletions, substitutions and adjacent transpositions that turn `from` into `to`. Returns
 * `Infinity` as soon as the count is known to exceed `maxDistance`.
 */
function computeEditDistance(from: string, to: string, maxDistance: number): number {
  let secondLastRow: number[] = []
  let lastRow: number[] = []
  for (let column = 0; column <= to.length; column++) lastRow.push(column)
  for (let row = 1; row <= from.length; row++) {
    const distances = [row]
    let minDistance = row
    for (let column = 1; column <= to.length; column++) {
      const isTransposed =
        row > 1 && column > 1 && from[row - 1] === to[column - 2] && from[row - 2] === to[column - 1]
      const distance = Math.min(
        (lastRow[column] ?? 0) + 1,
        (distances[column - 1] ?? 0) + 1,
        (lastRow[column - 1] ?? 0) + (from[row - 1] === to[column - 1] ? 0 : 1),
        isTransposed ? (secondLastRow[column - 2] ?? 0) + 1 : row + column
      )
      distances.push(distance)
      if (distance < minDistance) minDistance = distance
    }
    if (minDistance > maxDistance) return Infinity
    secondLastRow = lastRow
    lastRow = distances
  }
  return lastRow[to.length] ?? 0
}

/** Returns the first of the `candidates` with the smallest edit distance from `name`, ignoring case. */
export function findNearestName(
  name: string,
  candidates: Iterable<string>,
  getMaxDistance: (candidate: string) => number = () => Infinity
): string | undefined {
  if (name.length > MAX_NAME_LENGTH) return undefined
  let nearestName: string | undefined
  let nearestDistance = Infinity
  for (const candidate of candidates) {
    const maxDistance = Math.min(getMaxDistance(candidate), nearestDistance - 1)
    if (candidate.length > MAX_NAME_LENGTH || Math.abs(candidate.length - name.length) > maxDistance) continue
    const distance = computeEditDistance(name.toLowerCase(), candidate.toLowerCase(), maxDistance)
    if (distance > maxDistance) continue
    nearestName = candidate
    nearestDistance = distance
  }
  return nearestName
}

/** Returns the candidate of which `name` is a probable misspelling. */
export const findNearMiss = (name: string, candidates: Iterable<string>): string | undefined =>
  findNearestName(name, candidates, ({ length }) => (length >= LONG_NAME_LENGTH ? 2 : 1))
