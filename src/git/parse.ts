// Parsers for git's plumbing and porcelain v2 output, which no color, diff or status setting changes.
import type { RepositoryPath } from '../fs/paths.js'
import type { Commit, DiffEntry, GitObject, IndexEntry, StatusEntry, TreeEntry } from './objects.js'
import type { GitConfig } from './runner.js'

export const splitNulTerminated = (output: Buffer): string[] => output.toString().split('\0').slice(0, -1)

export const joinLines = (lines: readonly string[]): string => lines.map((line) => `${line}\n`).join('')

export const parsePath = (gitPath: string): RepositoryPath => `/${gitPath}`

/** Parses `cat-file --batch`. An object that is missing gives undefined. */
export function parseObjects(output: Buffer): (GitObject | undefined)[] {
  const objects: (GitObject | undefined)[] = []
  let offset = 0
  while (offset < output.length) {
    const headerEnd = output.indexOf('\n', offset)
    const [, id, size] = /^([\da-f]+) \w+ (\d+)$/.exec(output.toString('latin1', offset, headerEnd)) ?? []
    offset = headerEnd + 1
    objects.push(
      id === undefined ? undefined : { id, content: output.subarray(offset, offset + Number(size)) }
    )
    if (id !== undefined) offset += Number(size) + 1
  }
  return objects
}

export function parseCommit({ id, content }: GitObject): Commit {
  const headerEnd = content.indexOf('\n\n')
  const headerLines = content.toString('latin1', 0, headerEnd < 0 ? undefined : headerEnd).split('\n')
  const parents = headerLines.flatMap((line) => /^parent ([\da-f]+)$/.exec(line)?.[1] ?? [])
  // "committer NAME <EMAIL> SECONDS TIMEZONE"
  const seconds = headerLines
    .find((line) => line.startsWith('committer '))
    ?.split(' ')
    .at(-2)
  return { sha: id, parents, committedAt: Number(seconds) || 0 }
}

/** Parses `ls-tree -z`: `MODE TYPE ID\tPATH`. */
export const parseTree = (output: Buffer): TreeEntry[] =>
  splitNulTerminated(output).map((record) => {
    const tabIndex = record.indexOf('\t')
    const id = record.slice(record.indexOf(' ', 7) + 1, tabIndex)
    return { path: parsePath(record.slice(tabIndex + 1)), mode: record.slice(0, 6), id }
  })

/** Parses `ls-files -z -t --stage`: `TAG MODE ID STAGE\tPATH`. */
export const parseIndex = (output: Buffer): IndexEntry[] =>
  splitNulTerminated(output).map((record) => {
    const tabIndex = record.indexOf('\t')
    return {
      path: parsePath(record.slice(tabIndex + 1)),
      mode: record.slice(2, 8),
      id: record.slice(9, tabIndex - 2),
      isSkipped: record.startsWith('S')
    }
  })

/** Parses `--raw -z`: `:MODE MODE ID ID STATUS`, then the path. A commit id starts a new list. */
export function parseRawDiffs(output: Buffer): DiffEntry[][] {
  const diffs: DiffEntry[][] = []
  const records = splitNulTerminated(output).values()
  for (const record of records) {
    const isCommitId = !record.startsWith(':')
    if (isCommitId || diffs.length === 0) diffs.push([])
    if (isCommitId) continue
    const [oldMode = '', newMode = '', oldId = '', newId = ''] = record.slice(1).split(' ')
    diffs.at(-1)?.push({ path: parsePath(records.next().value ?? ''), oldMode, newMode, oldId, newId })
  }
  return diffs
}

function parseStatusRecord(record: string): StatusEntry | undefined {
  const fields = record.split(' ')
  switch (fields[0]) {
    case '?':
      // Git does not enter a nested repository, and prints its directory with a trailing slash.
      return {
        kind: 'untracked',
        path: parsePath(record.slice(2).replace(/\/$/, '')),
        isRepository: record.endsWith('/')
      }
    case 'u':
      return {
        kind: 'unmerged',
        path: parsePath(fields.slice(10).join(' ')),
        headMode: fields[4] ?? '',
        workingMode: fields[6] ?? ''
      }
    case '1': {
      const [, states = '', , headMode = '', indexMode = '', workingMode = '', headId = '', indexId = ''] =
        fields
      const path = parsePath(fields.slice(8).join(' '))
      return { kind: 'changed', path, states, headMode, indexMode, workingMode, headId, indexId }
    }
    default:
      return undefined
  }
}

/** Parses `status --porcelain=v2 -z --no-renames`. */
export const parseStatus = (output: Buffer): StatusEntry[] =>
  splitNulTerminated(output).flatMap((record) => parseStatusRecord(record) ?? [])

/** Parses `config --list -z`: `KEY\nVALUE`, or `KEY` alone for `true`. */
export const parseConfig = (output: Buffer): GitConfig =>
  splitNulTerminated(output).map((record) => {
    const separatorIndex = record.indexOf('\n')
    return separatorIndex < 0
      ? [record, 'true']
      : [record.slice(0, separatorIndex), record.slice(separatorIndex + 1)]
  })

/** Returns the value that takes effect: the last one. */
export const getConfigValue = (config: GitConfig, key: string): string | undefined =>
  config.findLast(([candidate]) => candidate === key)?.[1]
