import { isTerramateFile } from '../../project/config-loader.js'
import { isVariableFile } from '../../terraform/module-file.js'

export const isUnitFile = (name: string): boolean => /^terragrunt(?:\.stack)?\.hcl(?:\.json)?$/.test(name)

/** Returns true for a file that can make its directory a Terraform root module or a Terragrunt unit. */
export const isRootModuleFile = (name: string): boolean =>
  /\.(?:tf|tofu)(?:\.json|\.tmgen)?$/.test(name) || isUnitFile(name)

const isLockFile = (name: string): boolean => name.endsWith('.lock.hcl')

export const isCodeFile = (name: string): boolean =>
  isRootModuleFile(name) ||
  isTerramateFile(name) ||
  isVariableFile(name) ||
  (name.endsWith('.hcl') && !isLockFile(name))

/** Returns true for a file that often remains after a deletion: a lock file, local state, a plan or documentation. */
export const isLeftoverFile = (name: string): boolean =>
  isLockFile(name) ||
  /\.tfstate(?:\.|$)|(?:^|\.)tfplan$|^\.DS_Store$/.test(name) ||
  /\.(?:md|markdown|mdx|rst|adoc|txt)$|^(?:readme|license|changelog|notice|codeowners|\.(?:git)?keep|\.gitignore)$/i.test(
    name
  )
