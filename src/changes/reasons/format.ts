// The only code that builds the messages of change reasons. Where Terramate has a message, it is kept exactly.
import { formatLocation, formatTruncatedList, quote } from '../../common/errors.js'
import type { RepositoryPath } from '../../fs/paths.js'
import type { RepositoryView } from '../../terraform/repository-view.js'
import type {
  CallChain,
  CauseDetails,
  ChangeCause,
  ChangeReason,
  ConfigDifference,
  ReasonType
} from './model.js'

const MAX_LISTED_FILES = 20
const MAX_LISTED_DIFFERENCES = 5

const REASON_TYPE_BY_KIND: Readonly<Record<CauseDetails['kind'], ReasonType>> = {
  trigger: 'trigger',
  'own-files': 'files',
  container: 'files',
  'removed-skip-file': 'files',
  symlink: 'files',
  watch: 'watch',
  module: 'module',
  read: 'read',
  'unit-source': 'terragrunt',
  'unit-path': 'terragrunt',
  'config-values': 'config',
  'config-files': 'config',
  'removed-bundle': 'config',
  'bundle-definition': 'bundle',
  'new-bundle': 'bundle',
  unknown: 'unknown',
  'deleted-producer': 'dependency'
}

const DIFFERENCE_LABELS: Readonly<Record<ConfigDifference['kind'], string>> = {
  file: 'generated file',
  script: 'script',
  environment: 'run.env variable',
  input: 'sharing input',
  assert: 'assertion',
  component: 'component'
}

export const getCauseType = ({ details }: ChangeCause): ReasonType => REASON_TYPE_BY_KIND[details.kind]

/** Returns the first call's source, and Terramate's text for the chain, with its trailing space for each level. */
function formatCalls(calls: CallChain): [firstSource: string, text: string] {
  let { source } = calls
  let text = `module ${quote(source)} has unmerged changes`
  for (let call = calls.caller; call; call = call.caller) {
    source = call.source
    text = `module ${quote(source)} changed because ${source} changed because ${text} `
  }
  return [source, text]
}

const formatDifference = ({ kind, name, isUnknown }: ConfigDifference): string =>
  `${DIFFERENCE_LABELS[kind]} ${quote(name)}${isUnknown ? ' (cannot be evaluated)' : ''}`

function formatMessage(details: CauseDetails, firstFile: string, repository: RepositoryView): string {
  const quotePath = (path: RepositoryPath): string => quote(repository.toProjectPath(path))
  const formatUnit = (unit: RepositoryPath): string =>
    `stack changed because${` module ${quotePath(unit)} changed because`.repeat(2)}`
  switch (details.kind) {
    case 'trigger':
      return `stack has been triggered by: ${firstFile}`
    case 'own-files':
      return 'stack has unmerged changes'
    case 'container':
      return `stack changed because ${quotePath(details.path)}, which contains it, changed`
    case 'removed-skip-file':
      return `stack changed because ${quotePath(details.path)} was removed`
    case 'symlink':
      return `stack changed because its symlink ${quotePath(details.link)} leads to ${quotePath(details.target)}, which changed`
    case 'watch':
      return `stack changed because watched file ${quotePath(details.path)} changed`
    case 'module': {
      const [source, text] = formatCalls(details.calls)
      return `stack changed because ${quote(source)} changed because ${text}`
    }
    case 'read':
      return `stack changed because ${quote(details.reader)} reads ${quote(firstFile)}, which changed`
    case 'unit-source':
      return `${formatUnit(details.unit)} ${formatCalls(details.calls)[1]}`
    case 'unit-path':
      return `${formatUnit(details.unit)} ${quotePath(details.path)} changed`
    case 'config-values': {
      const differences = formatTruncatedList(
        details.differences.map(formatDifference),
        MAX_LISTED_DIFFERENCES
      )
      return `stack changed because its evaluated configuration differs in ${differences}`
    }
    case 'config-files':
      return `stack changed because ${quote(firstFile)}, which is part of its configuration, changed`
    case 'removed-bundle':
      return `stack changed because bundle instance ${quote(details.instanceName)} no longer declares it`
    case 'bundle-definition':
      return `stack changed because ${quote(firstFile)}, which defines it, changed`
    case 'new-bundle':
      return 'stack changed because its bundle is new'
    case 'unknown':
      return `stack may have changed because a path is unknown: ${formatLocation(details.where)}: ${details.reason}`
    case 'deleted-producer':
      return `stack changed because it takes data from ${quote(details.producer)}, which was deleted`
  }
}

export function formatChangeReason(cause: ChangeCause, repository: RepositoryView): ChangeReason {
  const excludedFiles = cause.excludedFiles?.length ? new Set(cause.excludedFiles) : undefined
  const files: string[] = []
  for (const file of cause.files) {
    if (files.length === MAX_LISTED_FILES) break
    if (!excludedFiles?.has(file)) files.push(repository.toProjectPath(file.path))
  }
  return {
    message: formatMessage(cause.details, files[0] ?? '', repository),
    type: getCauseType(cause),
    file: files[0] ?? null,
    files,
    file_count: cause.files.length - (excludedFiles?.size ?? 0)
  }
}
