import { memoize } from '../../common/cache.js'
import type { WatchedFile } from '../../project/model.js'
import {
  type AnalysisContext,
  EMPTY_INPUT_SET,
  type InputAnalyzer,
  type InputSet,
  type StackInput
} from '../model.js'

/** Stacks that compute `watch` from one expression can have thousands of equal entries, which they share. */
function createWatchSetLookup({ repository }: AnalysisContext): (files: readonly WatchedFile[]) => InputSet {
  const getInput = memoize((path: string): StackInput => ({
    type: 'watch',
    spec: { kind: 'file', path: repository.toRepositoryPath(path) }
  }))
  let previous: { files: readonly WatchedFile[]; set: InputSet } | undefined
  return (files) => {
    const isRepeated =
      previous?.files.length === files.length &&
      previous.files.every(({ path }, index) => path === files[index]?.path)
    if (!previous || !isRepeated)
      previous = { files, set: { inputs: files.map(({ path }) => getInput(path)) } }
    return previous.set
  }
}

/** Returns the entries of `watch`. They have no `declaredAt`, because they are shared between stacks. */
export const analyzeWatch: InputAnalyzer = ({ watchedFiles }, context) =>
  watchedFiles.length === 0 ? EMPTY_INPUT_SET : context.getShared(createWatchSetLookup)(watchedFiles)
