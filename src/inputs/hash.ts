// The input hash. It matches inputs with all files in the way that change detection matches them with changed files.
import { loadCrypto } from '../common/builtin-modules.js'
import { existsSync, realpathSync } from 'node:fs'
import { memoize } from '../common/cache.js'
import { sortByKey, sortUnique } from '../common/sort.js'
import { normalizeUnicode } from '../common/text.js'
import { type FsPath, fromFsPath } from '../fs/paths.js'
import { computePortableValues } from '../generate/index.js'
import type { ConfigValues } from '../generate/model.js'
import type { Stack } from '../project/model.js'
import { type FileList, type IndexedFile, createFileIndex } from './file-index.js'
import { FileSelection } from './file-selection.js'
import type { InputModel } from './index.js'
import type { AnalysisContext } from './model.js'
import { INPUT_POLICIES } from './policy.js'
import { type StoredFile, listDiskFiles, listStoredFiles, readFileRecords } from './stored-files.js'
import { visitInputs } from './traverse.js'

export interface HashOptions {
  readonly ignorePaths: readonly string[]
  /** It is not part of any hash. */
  readonly outputFile: FsPath | undefined
}

const computeDigest = (records: readonly string[]): string => loadCrypto().hash('sha256', records.join('\0'))

/** Returns the files that can be inputs, sorted. An uncommitted generated file has its value as id. */
async function listCandidateFiles(
  context: AnalysisContext,
  outputFile: FsPath | undefined
): Promise<StoredFile[]> {
  const { project, repository, generator } = context
  const git = project.repository?.git
  const outputPath =
    outputFile &&
    existsSync(outputFile) &&
    fromFsPath(repository.tree.fsRoot, realpathSync.native(outputFile))
  const files = git ? await listStoredFiles(git) : listDiskFiles(repository.tree)
  const stackFiles = project.stacks.flatMap((stack) => generator.listUncommittedFiles(stack))
  for (const { path, digest } of [...generator.listRootFiles(), ...stackFiles]) {
    const file = { isSubmodule: false, isGenerated: true, mode: 'generated', indexId: digest, isDirty: false }
    files.push({ ...file, path: repository.toRepositoryPath(path) })
  }
  return sortByKey(
    files.filter(({ path }) => path !== outputPath),
    ({ path }) => path
  )
}

/** Returns the lists of the files that `stack` depends on, or undefined if one of its inputs is unknown. */
function collectFileLists(
  stack: Stack,
  model: InputModel,
  selection: FileSelection
): Set<FileList> | undefined {
  const lists = new Set<FileList>()
  let isComplete = true
  visitInputs(model.getInputSet(stack), {
    visitInput(input) {
      if (input.spec.kind === 'any') isComplete = false
      else if (!INPUT_POLICIES[input.type].isComparedByValue) {
        const files = selection.matchInput(input)
        if (files) lists.add(files)
      }
    },
    visitError() {
      isComplete = false
    }
  })
  return isComplete ? lists : undefined
}

/** Returns the `input_hash` of each of `stacks`. It is null for a stack with an `any` input. */
export async function computeInputHashes(
  model: InputModel,
  stacks: readonly Stack[],
  { ignorePaths, outputFile }: HashOptions
): Promise<Map<Stack, string | null>> {
  const { context } = model
  const { project, repository, generator } = context
  const [storedFiles, configValues] = await Promise.all([
    listCandidateFiles(context, outputFile),
    computePortableValues(generator, stacks)
  ])
  const selection = FileSelection.create(createFileIndex(storedFiles, context), ignorePaths, context)
  const listsByStack = new Map(stacks.map((stack) => [stack, collectFileLists(stack, model, selection)]))

  const distinctLists = new Set(listsByStack.values().flatMap((lists) => lists ?? []))
  const getStoredFile = ({ index }: IndexedFile): StoredFile => storedFiles[index] as StoredFile
  const usedFiles = new Set([...distinctLists].flat().map(getStoredFile))
  const records = await readFileRecords(usedFiles, repository.tree.fsRoot, project.repository?.git)
  const formatFile = (file: IndexedFile): string =>
    `${normalizeUnicode(repository.toProjectPath(file.path))}\0${records.get(getStoredFile(file))}`
  const getListDigest = memoize((files: FileList) => computeDigest(files.map(formatFile)))
  const listValueRecords = (values: ConfigValues | undefined): string[] =>
    Array.from(values ?? [], ([key, { digest }]) => `${key}\0${digest}`)

  const hashes = new Map<Stack, string | null>()
  for (const [stack, lists] of listsByStack) {
    const listDigests = sortUnique(Array.from(lists ?? [], getListDigest))
    const stackRecords = [
      normalizeUnicode(stack.path),
      ...listDigests,
      ...listValueRecords(configValues.get(stack))
    ]
    hashes.set(stack, lists ? computeDigest(stackRecords) : null)
  }
  return hashes
}
