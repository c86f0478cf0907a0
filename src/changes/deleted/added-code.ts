// Finds the directories to which a change added the code of a removed stack.
import { checkAndMarkSeen, getOrInsertComputed, memoize } from '../../common/cache.js'
import type { FileTree } from '../../fs/file-tree.js'
import { type RepositoryPath, getBaseName, getParentPath, joinPath } from '../../fs/paths.js'
import { getBlockKind, readCodeLines } from './code-text.js'
import { isCodeFile } from './file-kinds.js'

/** With at least this many lines, matching exactly half counts as a move: all resources were renamed, or all values edited. */
const MIN_LINES_FOR_TIE = 3

type Lines = readonly string[]
/** A multiset of lines. */
type LineCounts = Map<string, number>

function countLines(lines: Iterable<string>): LineCounts {
  const counts: LineCounts = new Map()
  for (const line of lines) counts.set(line, (counts.get(line) ?? 0) + 1)
  return counts
}

function countSharedLines(expected: LineCounts, actual: LineCounts | undefined): number {
  let sharedCount = 0
  for (const [line, count] of expected) sharedCount += Math.min(count, actual?.get(line) ?? 0)
  return sharedCount
}

/** Returns how many of `lineCount` lines must be found for a move. */
const getMajority = (lineCount: number): number =>
  lineCount >= 2 * MIN_LINES_FOR_TIE ? Math.ceil(lineCount / 2) : Math.floor(lineCount / 2) + 1

/** Returns the lines of `file` if it is a regular file. A symlink adds no code. */
const readRegularFile = (tree: FileTree, file: RepositoryPath): Lines =>
  tree.list(getParentPath(file)).get(getBaseName(file)) === 'file' ? readCodeLines(tree, file) : []

const groupCodeFiles = (paths: readonly RepositoryPath[]): Map<RepositoryPath, RepositoryPath[]> =>
  Map.groupBy(
    paths.filter((path) => isCodeFile(getBaseName(path))),
    getParentPath
  )

/** The lines that each directory has in `newTree` and did not have in `baseTree`. */
export class AddedCodeIndex {
  private readonly linesByDirectory = new Map<RepositoryPath, LineCounts>()
  private readonly directoriesByLine = new Map<string, RepositoryPath[]>()

  private readonly countBaseLines = memoize((directory: RepositoryPath): LineCounts => {
    const names = [...this.baseTree.list(directory).keys()].filter(isCodeFile)
    return countLines(names.flatMap((name) => readRegularFile(this.baseTree, joinPath(directory, name))))
  })

  private readonly listAddedKinds = memoize(
    (directory: RepositoryPath): Set<string> =>
      new Set(
        [...(this.linesByDirectory.get(directory)?.keys() ?? [])].flatMap((line) => getBlockKind(line) ?? [])
      )
  )

  /** The added lines are those of `newPaths` in `newTree`, minus those of `basePaths` in `baseTree`. */
  constructor(
    private readonly baseTree: FileTree,
    basePaths: readonly RepositoryPath[],
    newTree: FileTree,
    newPaths: readonly RepositoryPath[]
  ) {
    const basePathsByDirectory = groupCodeFiles(basePaths)
    for (const [directory, paths] of groupCodeFiles(newPaths)) {
      const counts = countLines(paths.flatMap((path) => readRegularFile(newTree, path)))
      if (counts.size === 0) continue
      const baseLines = (basePathsByDirectory.get(directory) ?? []).flatMap((path) =>
        readRegularFile(baseTree, path)
      )
      for (const line of baseLines) {
        const count = counts.get(line) ?? 0
        if (count > 1) counts.set(line, count - 1)
        else counts.delete(line)
      }
      this.linesByDirectory.set(directory, counts)
      for (const line of counts.keys())
        getOrInsertComputed(this.directoriesByLine, line, () => []).push(directory)
    }
  }

  /** Returns the number of `lines` that were added to `directory`. */
  countAddedLines(lines: Lines, directory: RepositoryPath): number {
    return countSharedLines(countLines(lines), this.linesByDirectory.get(directory))
  }

  /** Returns a directory that gained at least `minCount` of `lines` and passes `isAccepted`. */
  findDirectory(
    lines: Lines,
    minCount: number,
    isAccepted: (directory: RepositoryPath) => boolean = () => true
  ): RepositoryPath | undefined {
    const counts = countLines(lines)
    // A match lacks at most `lines.length - minCount` lines, so it has one of the rarest lines, if one more is
    // taken. Skipping the others avoids comparing every pair of directories that share a common line.
    const rarestLines = lines
      .map((line) => this.directoriesByLine.get(line) ?? [])
      .sort((left, right) => left.length - right.length)
      .slice(0, lines.length - minCount + 1)
    const seen = new Set<RepositoryPath>()
    const isMatch = (directory: RepositoryPath): boolean =>
      !checkAndMarkSeen(seen, directory) &&
      countSharedLines(counts, this.linesByDirectory.get(directory)) >= minCount &&
      isAccepted(directory)
    return rarestLines
      .values()
      .flatMap((directories) => directories)
      .find(isMatch)
  }

  /**
   * Returns the directories that gained most of `blocks`: one after a move or a merge, several after a split. The
   * `source` line does not count for a directory that passes `hasOtherSource`.
   */
  findDestinations(
    blocks: readonly Lines[],
    hasOtherSource: (directory: RepositoryPath) => boolean
  ): RepositoryPath[] {
    const lines = blocks.flat()
    const minCount = getMajority(lines.length)
    const otherLines = lines.filter((line) => !line.startsWith('source='))
    const isAccepted = (candidate: RepositoryPath): boolean =>
      !this.hasOnlyOtherTypes(blocks, candidate) &&
      (this.countAddedLines(otherLines, candidate) >= minCount || !hasOtherSource(candidate))
    const directory = this.findDirectory(lines, minCount, isAccepted) ?? this.findMergeTarget(blocks)
    if (directory !== undefined) return [directory]

    const movedBlocks = this.findMovedBlocks(blocks)
    const movedLineCount = movedBlocks.reduce((sum, { block }) => sum + block.length, 0)
    return movedLineCount >= minCount ? [...new Set(movedBlocks.map((moved) => moved.directory))] : []
  }

  /** Returns those of `blocks` of which one directory gained the header and most of the other lines. */
  findMovedBlocks(blocks: readonly Lines[]): { block: Lines; directory: RepositoryPath }[] {
    return blocks.flatMap((block) => {
      const header = block.slice(0, 1)
      const minCount = 1 + Math.ceil(block.length / 2)
      const directory = this.findDirectory(
        block,
        minCount,
        (candidate) => this.countAddedLines(header, candidate) > 0
      )
      return directory === undefined ? [] : { block, directory }
    })
  }

  /** Resources of other types can share most lines, such as tags, but cannot take over the state of `blocks`. */
  private hasOnlyOtherTypes(blocks: readonly Lines[], directory: RepositoryPath): boolean {
    const addedKinds = this.listAddedKinds(directory)
    // A module or a Terragrunt unit can contain resources of any type.
    if (addedKinds.size === 0 || addedKinds.has('module')) return false
    return blocks.every(([header]) => {
      const kind = getBlockKind(header)
      return kind !== undefined && kind !== 'module' && !addedKinds.has(kind)
    })
  }

  /** A merge does not add the blocks that its target already had, so only the other blocks are compared. */
  private findMergeTarget(blocks: readonly Lines[]): RepositoryPath | undefined {
    if (blocks.length < 2) return undefined
    const candidates = new Set(this.findMovedBlocks(blocks).map(({ directory }) => directory))
    return candidates.values().find((directory) => {
      const baseCounts = this.countBaseLines(directory)
      const newLines = blocks
        .filter((block) => countSharedLines(countLines(block), baseCounts) < block.length)
        .flat()
      return this.countAddedLines(newLines, directory) >= getMajority(newLines.length)
    })
  }
}
