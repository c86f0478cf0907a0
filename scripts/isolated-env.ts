import { writeFileSync } from 'node:fs'
import { join } from 'node:path'

/**
 * Returns an environment for git, Terramate, Terragrunt and this package that has no user settings, credentials,
 * telemetry or git network access. `homeDirectory` must be an empty directory. Only PATH is inherited, because
 * NODE_EXTRA_CA_CERTS alone adds tens of milliseconds to the start of Node.
 */
export function createIsolatedEnv(homeDirectory: string): NodeJS.ProcessEnv {
  const terramateConfigFile = join(homeDirectory, 'terramaterc')
  writeFileSync(
    terramateConfigFile,
    'disable_checkpoint = true\ndisable_checkpoint_signature = true\ndisable_telemetry = true\n'
  )
  writeFileSync(join(homeDirectory, '.gitconfig'), '[core]\n  fsync = none\n[gc]\n  auto = 0\n')
  return {
    PATH: process.env.PATH,
    HOME: homeDirectory,
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_ALLOW_PROTOCOL: 'file',
    TM_CLI_CONFIG_FILE: terramateConfigFile,
    CHECKPOINT_DISABLE: '1'
  }
}
