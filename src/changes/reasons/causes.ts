// Groups the matched inputs of one stack into causes.
import { getOrInsertComputed } from '../../common/cache.js'
import { sortByKey } from '../../common/sort.js'
import type { RepositoryPath } from '../../fs/paths.js'
import {
  type FileList,
  type IndexedFile,
  NO_FILES,
  intersectFileLists,
  mergeFileLists
} from '../../inputs/file-index.js'
import type { StackInput } from '../../inputs/model.js'
import { INPUT_POLICIES } from '../../inputs/policy.js'
import type { Stack } from '../../project/model.js'
import type { InputMatch } from './matcher.js'
import type { CauseDetails, ChangeCause } from './model.js'

export interface StackChange {
  readonly stack: Stack
  readonly directory: RepositoryPath
  /** The changed files that the stack owns. */
  readonly ownFiles: FileList
  /** The removed `.tmskip` files at or above the stack. */
  readonly removedSkipFiles: FileList
}

/** Matches with equal keys form one cause, which has the details of the first. */
type KeyedDetails = readonly [key: string, details: CauseDetails]

function getDeclaringFile({ declaredAt }: StackInput): string | undefined {
  return declaredAt && ('source' in declaredAt ? declaredAt.source.path : declaredAt.file)
}

const getSpecPath = ({ input: { spec } }: InputMatch): RepositoryPath =>
  spec.kind === 'any' ? '' : spec.path

const excludesOwnFiles = ({ input, calls }: InputMatch): boolean =>
  !calls && INPUT_POLICIES[input.type].excludesOwnFiles === true

/** Returns the first element of `files` that is not in `excludedFiles`, which is a sublist of `files`. */
const findFirstFile = (files: FileList, excludedFiles: FileList): IndexedFile | undefined =>
  files.find((file, index) => file !== excludedFiles[index])

function describeMatch(
  match: InputMatch,
  file: RepositoryPath,
  change: StackChange
): KeyedDetails | undefined {
  const { input, calls, unit = change.directory } = match
  const path = getSpecPath(match)
  if (calls && input.type === 'terragrunt') {
    return [`source ${unit}\0${input.source}`, { kind: 'unit-source', unit, calls }]
  }
  if (calls) return [`call ${input.label}\0${input.source}`, { kind: 'module', calls }]
  switch (input.type) {
    case 'files':
      if (!input.owner) return ['files', { kind: 'symlink', link: path, target: file }]
      return ['files', change.ownFiles.length > 0 ? { kind: 'own-files' } : { kind: 'container', path: file }]
    case 'watch':
      return [`watch ${path}`, { kind: 'watch', path }]
    case 'module':
    case 'read': {
      const reader = getDeclaringFile(input) ?? change.stack.path
      return [`read ${reader}\0${file}`, { kind: 'read', reader }]
    }
    case 'terragrunt':
      return [
        `unit ${unit}\0${file}`,
        { kind: 'unit-path', unit, path: input.spec.kind === 'glob' ? file : path }
      ]
    case 'bundle':
      return [`bundle ${file}`, { kind: 'bundle-definition' }]
    case 'unknown': {
      const { unknownReason: reason = '', declaredAt: where = change.stack.declaredAt } = input
      return [`unknown ${getDeclaringFile(input)}\0${reason}`, { kind: 'unknown', reason, where }]
    }
    case 'config':
      return undefined
  }
}

/** Sorts `matches` so that the first reason of each type is the one that Terramate reports. */
function sortMatches(matches: readonly InputMatch[]): readonly InputMatch[] {
  if (matches.length < 2) return matches
  const {
    calls = [],
    unitPaths = [],
    others = []
  } = Object.groupBy(matches, ({ input, calls }) => {
    if (input.type === 'terragrunt' && !calls) return 'unitPaths'
    return input.type === 'module' ? 'calls' : 'others'
  })
  // Terramate reports the first changed call of the last file that has one.
  const callsByFile = [...Map.groupBy(calls, ({ input }) => getDeclaringFile(input)).values()]
  return [...callsByFile.reverse().flat(), ...others, ...sortByKey(unitPaths, getSpecPath)]
}

/** Returns the causes for `matches`, except those of `config` inputs, which are compared by value. */
export function groupMatches(matches: readonly InputMatch[], change: StackChange): ChangeCause[] {
  const { ownFiles, removedSkipFiles } = change
  const groups = new Map<string, { details: CauseDetails; lists: FileList[]; excludesOwnFiles: boolean }>()
  const addFiles = ([key, details]: KeyedDetails, files: FileList, excludesOwnFiles: boolean): void => {
    getOrInsertComputed(groups, key, () => ({ details, lists: [], excludesOwnFiles })).lists.push(files)
  }
  for (const match of sortMatches(matches)) {
    const excludedFiles = excludesOwnFiles(match) ? intersectFileLists(ownFiles, match.files) : NO_FILES
    const firstFile = findFirstFile(match.files, excludedFiles)
    if (!firstFile && match.input.spec.kind !== 'any') continue
    const description = describeMatch(match, firstFile?.path ?? '', change)
    if (description) addFiles(description, match.files, excludesOwnFiles(match))
  }
  const [skipFile] = removedSkipFiles
  if (skipFile)
    addFiles(['files', { kind: 'removed-skip-file', path: skipFile.path }], removedSkipFiles, false)
  return Array.from(groups.values(), ({ details, lists, excludesOwnFiles }) => {
    const files = mergeFileLists(lists)
    return {
      details,
      files,
      excludedFiles: excludesOwnFiles ? intersectFileLists(ownFiles, files) : undefined
    }
  })
}
