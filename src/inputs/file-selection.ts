import { quote } from '../common/errors.js'
import { createGlobMatcher } from '../fs/glob.js'
import { ROOT } from '../fs/paths.js'
import { type FileIndex, type FileList, NO_FILES } from './file-index.js'
import type { AnalysisContext, StackInput } from './model.js'
import { INPUT_POLICIES } from './policy.js'

/** Removes a leading `/` or `./`, and makes a trailing `/` match everything below the directory. */
const normalizeGlob = (glob: string): string => glob.replace(/^(\.?\/)+/, '').replace(/\/$/, '/**')

/** Warns about a glob that starts with the path of the project root, in the repository or on disk. */
function warnAboutRootPrefix(
  globs: readonly string[],
  { project, repository, runContext }: AnalysisContext
): void {
  for (const root of [repository.toRepositoryPath(ROOT), project.tree.fsRoot]) {
    const prefix = normalizeGlob(`${root}/`).slice(0, -'**'.length)
    const glob = prefix && globs.find((candidate) => candidate.startsWith(prefix))
    if (!glob || project.tree.list(ROOT).has(prefix.slice(0, prefix.indexOf('/')))) continue
    runContext.warn(
      `The pattern ${quote(glob)} in ignore-paths matches nothing, because patterns start at the project root. Remove ${quote(prefix)} from it.`
    )
  }
}

/** Files with and without `ignore-paths` applied. The policy of an input's type selects which of them count. */
export class FileSelection {
  private constructor(
    readonly allFiles: FileIndex,
    /** `allFiles` without the files that `ignore-paths` matches. */
    readonly includedFiles: FileIndex
  ) {}

  static create(
    allFiles: FileIndex,
    ignorePaths: readonly string[],
    context: AnalysisContext
  ): FileSelection {
    if (ignorePaths.length === 0) return new FileSelection(allFiles, allFiles)
    const globs = ignorePaths.map(normalizeGlob)
    warnAboutRootPrefix(globs, context)
    const matchers = globs.map((glob) => createGlobMatcher(glob, { braces: true, globstar: true }))
    const includedFiles = allFiles.filterFiles(({ path }) => {
      const relativePath = context.repository.toProjectPath(path).slice(1)
      return !matchers.some((matches) => matches(relativePath))
    })
    return new FileSelection(allFiles, includedFiles)
  }

  /** Returns the files that `input` matches, or undefined if none. An `any` input matches with an empty list. */
  matchInput({ type, spec, owner }: StackInput): FileList | undefined {
    const index = INPUT_POLICIES[type].bypassesIgnorePaths ? this.allFiles : this.includedFiles
    if (spec.kind === 'any') return index.files.length > 0 ? NO_FILES : undefined
    const files = owner ? index.matchStackDirectory(owner, spec.path) : index.matchSpec(spec)
    return files.length > 0 ? files : undefined
  }
}
