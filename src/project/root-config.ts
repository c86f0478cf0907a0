import { ConfigError, type Warn, quote } from '../common/errors.js'
import { findNearMiss } from '../common/nearest-name.js'
import { ROOT } from '../fs/paths.js'
import { evaluateExpression } from '../hcl/eval/evaluate.js'
import type { Scope } from '../hcl/eval/scope.js'
import type { Attribute, Block } from '../hcl/syntax/ast.js'
import type { DirectoryConfig } from './config-loader.js'
import { readString, readStringList } from './fields.js'
import { mergeAttributes } from './schema.js'

/** The parts of the root's `terramate.config` that affect a listing. */
export interface RootConfig {
  readonly experiments: readonly string[]
  readonly git: { readonly defaultBranch: string | undefined; readonly defaultRemote: string | undefined }
  readonly changeDetection: {
    readonly untracked: boolean
    readonly uncommitted: boolean
    readonly terragrunt: 'auto' | 'off' | 'force'
  }
  readonly cloud: {
    readonly organization: string | undefined
    readonly location: 'eu' | 'us'
    readonly targets: boolean
  }
}

/** The attributes and blocks that each block inside `terramate` can contain, by the block's dotted name. */
const KNOWN_NAMES = new Map<string, readonly string[] | 'any'>([
  ['', ['required_version', 'required_version_allow_prereleases', 'config']],
  [
    'config.',
    [
      'experiments',
      'disable_safeguards',
      'git',
      'change_detection',
      'cloud',
      'run',
      'generate',
      'telemetry',
      'targets'
    ]
  ],
  [
    'config.git.',
    ['default_branch', 'default_remote', 'check_untracked', 'check_uncommitted', 'check_remote']
  ],
  ['config.change_detection.', ['git', 'terragrunt']],
  ['config.change_detection.git.', ['untracked', 'uncommitted']],
  ['config.change_detection.terragrunt.', ['enabled']],
  ['config.cloud.', ['organization', 'location', 'targets']],
  ['config.cloud.targets.', ['enabled']],
  ['config.run.', ['check_gen_code', 'env']],
  ['config.run.env.', 'any'],
  ['config.generate.', ['hcl_magic_header_comment_style']],
  ['config.telemetry.', ['enabled']]
])

const isTerramateBlock = ({ type }: Block): boolean => type === 'terramate'

/** Returns the attributes of the `terramate` blocks by dotted name, such as `config.git.default_branch`. */
function flattenSettings({ blocks }: DirectoryConfig): Map<string, Attribute> {
  const settings = new Map<string, Attribute>()
  const addBlock = (block: Block, prefix: string): void => {
    mergeAttributes(
      settings,
      block.attributes.map((attribute) => ({ ...attribute, name: prefix + attribute.name }))
    )
    for (const nested of block.blocks) addBlock(nested, `${prefix}${nested.type}.`)
  }
  for (const block of blocks.filter(isTerramateBlock)) addBlock(block, '')
  return settings
}

/** Returns false for an unknown setting, which a newer Terramate may define. Throws for a misspelled one. */
function checkSettingName(attribute: Attribute): boolean {
  let prefix = ''
  for (const segment of attribute.name.split('.')) {
    const knownNames = KNOWN_NAMES.get(prefix) ?? []
    if (knownNames === 'any') return true
    if (!knownNames.includes(segment)) {
      const nearMiss = findNearMiss(segment, knownNames)
      if (nearMiss === undefined) return false
      const message = `Unknown setting terramate.${prefix}${segment}. Did you mean ${quote(nearMiss)}?`
      throw new ConfigError(message, attribute)
    }
    prefix += `${segment}.`
  }
  // A block that is written as an attribute, such as `git = { … }`, has no effect.
  return !KNOWN_NAMES.has(prefix)
}

/** Checks the `terramate` blocks of a directory other than the root, where only `config.run` has an effect. */
export function checkNestedSettings(directory: DirectoryConfig, warn: Warn): void {
  if (directory.path === ROOT || !directory.blocks.some(isTerramateBlock)) return
  const settings = [...flattenSettings(directory).values()]
  settings.forEach(checkSettingName)
  const ignored = settings.find(({ name }) => name.startsWith('config.') && !name.startsWith('config.run.'))
  if (!ignored) return
  warn(
    `terramate.${ignored.name} applies only in the project root. Move it there, or set the root option.`,
    ignored
  )
}

export function readRootConfig(root: DirectoryConfig, scope: Scope, warn: Warn): RootConfig {
  const settings = flattenSettings(root)
  for (const attribute of settings.values()) {
    if (checkSettingName(attribute)) continue
    warn(`Unknown setting terramate.${attribute.name} is ignored. Check its spelling.`, attribute)
  }

  function readText(name: string): string | undefined {
    const attribute = settings.get(`config.${name}`)
    return attribute && (readString(attribute, scope) || undefined)
  }

  /** The first of `choices` is the default. */
  function readChoice<const T extends string | boolean>(name: string, choices: readonly [T, ...T[]]): T {
    const attribute = settings.get(`config.${name}`)
    const value = attribute ? evaluateExpression(attribute.expression, scope) : choices[0]
    const selected = choices.find((choice) => choice === value)
    if (selected !== undefined) return selected
    const expected = choices.map((choice) => JSON.stringify(choice)).join(', ')
    throw new ConfigError(`Invalid terramate.config.${name}: expected one of ${expected}.`, attribute)
  }

  const isEnabled = (name: string): boolean =>
    [true, 'on'].includes(readChoice<boolean | string>(name, [true, false, 'on', 'off']))

  const experiments = settings.get('config.experiments')
  return {
    experiments: experiments ? readStringList(experiments, scope, 'allowed') : [],
    git: { defaultBranch: readText('git.default_branch'), defaultRemote: readText('git.default_remote') },
    changeDetection: {
      untracked: isEnabled('change_detection.git.untracked'),
      uncommitted: isEnabled('change_detection.git.uncommitted'),
      terragrunt: readChoice('change_detection.terragrunt.enabled', ['auto', 'off', 'force'])
    },
    cloud: {
      organization: readText('cloud.organization'),
      location: readChoice('cloud.location', ['eu', 'us']),
      targets: readChoice('cloud.targets.enabled', [false, true])
    }
  }
}
