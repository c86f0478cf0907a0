// The patterns of `mark_glob_as_read`, in which `**` matches any characters, including `/`.
import { type BoundedPathSpec, resolveFilesetSpec } from '../fs/path-spec.js'
import { type RepositoryPath, joinPath } from '../fs/paths.js'
import { getAbstractFunction } from '../hcl/abstract/functions.js'
import { Arguments } from '../hcl/eval/scope.js'
import { asSequence, asString } from '../hcl/values/convert.js'
import type { TerragruntConfig } from './model.js'

const GLOBSTAR = /\*{2,}/g

/** Converts `pattern` to the syntax of `fileset`, in which `**` is special only as a whole segment. */
function convertToFilesetGlob(pattern: string): string {
  return pattern.replace(GLOBSTAR, (globstar: string, index: number) => {
    const prefix = pattern.slice(0, index)
    const suffix = pattern.slice(index + globstar.length)
    const isWholeSegment = /(^|\/)$/.test(prefix) && /^(\/|$)/.test(suffix)
    if (!isWholeSegment) return '{*,*/**/*}'
    // Terragrunt lets `/**/` match a single `/` only between two literal parts.
    return suffix !== '' && /[*?[{]/.test(prefix + suffix) ? '*/**' : '**'
  })
}

/** Splits `pattern` into its directory without wildcards, and the rest in the syntax of `fileset`. */
export function splitGlob(pattern: string): { directory: string; glob: string } {
  const separatorIndex = pattern.lastIndexOf('/', pattern.search(/[*?{[\\]|$/))
  return {
    directory: pattern.slice(0, separatorIndex + 1) || '.',
    glob: convertToFilesetGlob(pattern.slice(separatorIndex + 1))
  }
}

export function resolveGlobSpec(config: TerragruntConfig, pattern: string): BoundedPathSpec | undefined {
  const { directory, glob } = splitGlob(pattern)
  return resolveFilesetSpec(config.files.tree, config.directory, directory, glob)
}

/** Returns the files below `directory` that match `glob`, which is in the syntax of `fileset`. */
export function listGlobMatches(
  config: TerragruntConfig,
  directory: RepositoryPath,
  glob: string
): RepositoryPath[] {
  const args = new Arguments(config.scope, 2, (index) =>
    index === 0 ? config.files.tree.toFsPath(directory) : glob
  )
  return asSequence(getAbstractFunction('fileset').call(args)).items.map((item) =>
    joinPath(directory, asString(item))
  )
}
