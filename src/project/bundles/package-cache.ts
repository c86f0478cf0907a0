// The directories in which Terramate keeps the remote sources that it has downloaded.
import { existsSync, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import type { Environment } from '../../common/run-context.js'
import { decodeText } from '../../common/text.js'
import type { FsPath, ProjectPath } from '../../fs/paths.js'
import { computeDigest } from '../../hcl/functions/bytes.js'
import { findAttribute } from '../../hcl/syntax/ast.js'
import { parseFile } from '../../hcl/syntax/parse.js'
import type { SourceAddress } from './addresses.js'

export type DefinitionKind = 'bundle' | 'component' | 'schema'

const computeMd5 = (text: string): string => computeDigest('md5', text).toString('hex')

/** Returns the directory from which Terramate reads a source. It copies a remote source there. */
export const getInstalledPath = ({ remote, path }: SourceAddress, kind: DefinitionKind): ProjectPath =>
  // The literal "TODO" is part of the text that Terramate hashes.
  remote === undefined ? path : `/.terramate/${kind}s/${computeMd5(`${remote}${path}TODO`)}`

function findUserDirectory(env: Environment): FsPath | undefined {
  const isWindows = process.platform === 'win32'
  const homeDirectory = isWindows ? env.APPDATA : env.HOME
  const configFile =
    env.TM_CLI_CONFIG_FILE ||
    (homeDirectory && join(homeDirectory, isWindows ? 'terramate.rc' : '.terramaterc'))
  if (configFile && existsSync(configFile)) {
    const config = parseFile({ path: configFile, text: decodeText(readFileSync(configFile)) })
    const expression = findAttribute(config, 'user_terramate_dir')?.expression
    if (expression?.kind === 'literal' && expression.value) return String(expression.value)
  }
  return homeDirectory && join(homeDirectory, '.terramate.d')
}

/** Returns the directory of Terramate's package cache that contains `remote`, if Terramate has downloaded it. */
export function findCachedPackage(remote: string, env: Environment): FsPath | undefined {
  const userDirectory = findUserDirectory(env)
  const directory = userDirectory && resolve(userDirectory, 'package_cache', computeMd5(remote))
  return directory && existsSync(directory) ? directory : undefined
}
