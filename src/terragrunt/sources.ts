// Resolves the `source` of a `terraform`, `unit` or `stack` block.
import { isAbsolute } from 'node:path'
import { type Problem, type SourcePosition, addErrorLocation } from '../common/errors.js'
import { type RepositoryPath, getRelativePath, replaceBackslashes } from '../fs/paths.js'
import { containsUnknown, getStringCandidates, isCodeError } from '../hcl/abstract/value.js'
import { findLastSetting, isKnownAs } from './blocks.js'
import type { ScopedBody, TerragruntConfig } from './model.js'

export interface LocalSource {
  /** The source as written, or the equivalent relative path if it is absolute. */
  readonly source: string
  /** Undefined if the source is outside the repository. */
  readonly directory: RepositoryPath | undefined
}

/** The sources that an attribute can evaluate to. */
export interface ResolvedSource {
  readonly position: SourcePosition
  readonly localSources: readonly LocalSource[]
  /** Set if the source can be remote: the part after `//`, or `''`. */
  readonly remoteSubdirectory: string | undefined
  /** Set if the source is invalid, or can be a local directory that is not in `localSources`. */
  readonly unknownReason: Problem | undefined
}

/** The addresses that Terragrunt downloads: a forced getter, a URL, an scp address, or a well-known host. */
const REMOTE_SOURCE =
  /^(?:[a-z0-9]+::|[a-z][\w+.-]+:\/\/|[\w.-]+@[\w.\0-]+:|(?:github\.com|gitlab\.com|bitbucket\.org|[\w.-]+\.(?:amazonaws|googleapis)\.com)\/)/i
const FILE_SCHEME = /^(?:file::)?(?:file:\/\/)?/
const QUERY = /\?.*/s
const SUBDIRECTORY = /[^:/]\/\/(.*)/s

/** Returns the last path segment of the last `source` attribute in `blocks`, if it has one known value. */
export function findSourceName(blocks: readonly ScopedBody[]): string | undefined {
  const setting = findLastSetting(blocks, 'source')
  const [source, ...alternatives] = setting ? getStringCandidates(setting.value) : []
  if (source === undefined || alternatives.length > 0 || containsUnknown(source)) return undefined
  return source.replace(QUERY, '').split('/').findLast(Boolean)
}

/** Resolves the last `source` attribute in `blocks`, which belong to `config`. Returns undefined if there is none. */
export function resolveSource(
  config: TerragruntConfig,
  blocks: readonly ScopedBody[]
): ResolvedSource | undefined {
  const setting = findLastSetting(blocks, 'source')
  if (!setting) return undefined
  const { files } = config
  const { value, position } = setting
  // With this flag, Terragrunt resolves a relative source before it copies the file that declares it.
  const isResolvedBeforeCopy = isKnownAs(findLastSetting(blocks, 'update_source_with_cas')?.value, 'true')
  const baseDirectory = isResolvedBeforeCopy ? files.toStoredPath(config.directory) : config.directory
  const localSources: LocalSource[] = []
  let remoteSubdirectory: string | undefined
  let hasUnknownPath = false
  for (const candidate of getStringCandidates(value)) {
    const source = candidate.replace(FILE_SCHEME, '')
    const rawPath = replaceBackslashes(source.replace(QUERY, ''))
    if (REMOTE_SOURCE.test(source)) {
      remoteSubdirectory = SUBDIRECTORY.exec(rawPath)?.[1] ?? ''
    } else if (containsUnknown(rawPath)) {
      hasUnknownPath = true
    } else if (source !== '') {
      const path = files.tree.resolveProgramPath(baseDirectory, rawPath)
      const isRelative = path === undefined || !isAbsolute(source)
      localSources.push({
        source: isRelative ? source : getRelativePath(config.directory, path),
        directory: path === undefined ? undefined : files.toStoredPath(path)
      })
    }
  }
  const { unknownReason } = value
  const isIncomplete =
    unknownReason && (hasUnknownPath || (isCodeError(unknownReason) && remoteSubdirectory === undefined))
  return {
    position,
    localSources,
    remoteSubdirectory,
    unknownReason: isIncomplete ? addErrorLocation(unknownReason, position) : undefined
  }
}
