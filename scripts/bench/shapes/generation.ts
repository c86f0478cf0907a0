// Stacks whose backend, provider and module call are generated from blocks at the root.
import { posix } from 'node:path'
import { createMonorepoLayouts } from './layouts.js'
import { type BenchmarkProject, getRelativePath } from './project.js'
import {
  MODULE_COUNT,
  addRootConfiguration,
  addSharedModules,
  getModuleDirectory,
  listModuleFiles
} from './shared-files.js'

export interface GenerationOptions {
  /** If false, git ignores the generated files, and the checkout does not have them. */
  readonly isCommitted: boolean
  /** `global` changes a root global that three stacks in 10 inherit, and does not regenerate the code. */
  readonly edit: 'global' | 'module'
}

const GLOBALS_FILE = 'globals.tm.hcl'
const BASE_VERSION = '5.1.0'
const PINNED_VERSION = '4.9.0'
const HEADER = '// TERRAMATE: GENERATED AUTOMATICALLY DO NOT EDIT\n\n'

const createRootGlobals = (providerVersion: string): string => `globals {
  provider_version = "${providerVersion}"
  bucket           = "state-\${global.environment}"
  ports            = [80, 443]
}
`

const GENERATE_BLOCKS = `generate_hcl "_backend.tf" {
  content {
    terraform {
      backend "s3" {
        bucket = global.bucket
        key    = "\${terramate.stack.path.relative}/terraform.tfstate"
      }
    }
  }
}

generate_hcl "_providers.tf" {
  content {
    terraform {
      required_providers {
        aws = {
          source  = "hashicorp/aws"
          version = global.provider_version
        }
      }
    }
  }
}

generate_hcl "_main.tf" {
  lets {
    name = tm_upper(terramate.stack.name)
  }
  content {
    module "service" {
      name   = "\${let.name}-\${var.suffix}"
      source = "\${terramate.stack.path.to_root}/\${global.module}"
    }
    resource "aws_security_group" "this" {
      tm_dynamic "ingress" {
        for_each = global.ports
        content {
          port = ingress.value
        }
      }
    }
  }
}
`

/** Returns what Terramate 0.17.2 generates from GENERATE_BLOCKS, byte for byte, so that it rewrites no other file. */
function createGeneratedFiles(
  directory: string,
  moduleDirectory: string,
  providerVersion: string
): Record<string, string> {
  const name = posix.basename(directory)
  return {
    '_backend.tf': `terraform {
  backend "s3" {
    bucket = "state-${name.endsWith('0') ? 'production' : 'staging'}"
    key    = "${directory}/terraform.tfstate"
  }
}
`,
    '_providers.tf': `terraform {
  required_providers {
    aws = {
      source  = "hashicorp/aws"
      version = "${providerVersion}"
    }
  }
}
`,
    '_main.tf': `module "service" {
  name   = "${name.toUpperCase()}-\${var.suffix}"
  source = "${getRelativePath(directory, moduleDirectory)}"
}
resource "aws_security_group" "this" {
  ingress {
    port = 80
  }
  ingress {
    port = 443
  }
}
`
  }
}

export function addGeneratingStacks(
  project: BenchmarkProject,
  stackCount: number,
  { isCommitted, edit }: GenerationOptions
): void {
  const { files, random } = project
  addRootConfiguration(project)
  addSharedModules(project)
  files.set(GLOBALS_FILE, createRootGlobals(BASE_VERSION))
  files.set('generate.tm.hcl', GENERATE_BLOCKS)
  if (!isCommitted) files.set('.gitignore', '_*.tf\n')
  for (const [index, layout] of createMonorepoLayouts(stackCount).entries()) {
    const { directory, inputs, unfollowedInputs } = project.addStack(layout)
    const moduleIndex = random.nextInt(MODULE_COUNT)
    const moduleDirectory = getModuleDirectory(moduleIndex)
    const isPinned = index % 10 >= 3
    const override = isPinned ? `  provider_version = "${PINNED_VERSION}"\n` : ''
    files.set(`${directory}/${GLOBALS_FILE}`, `globals {\n  module = "${moduleDirectory}"\n${override}}\n`)
    if (!isPinned) inputs.push(GLOBALS_FILE)
    const moduleInputs = isCommitted ? inputs : unfollowedInputs
    moduleInputs.push(...listModuleFiles(moduleIndex))
    if (!isCommitted) continue
    const generatedFiles = createGeneratedFiles(
      directory,
      moduleDirectory,
      isPinned ? PINNED_VERSION : BASE_VERSION
    )
    for (const [name, text] of Object.entries(generatedFiles))
      files.set(`${directory}/${name}`, HEADER + text)
  }
  if (edit === 'module') return project.editRandomStacks()
  project.edit.clear()
  project.edit.set(GLOBALS_FILE, createRootGlobals('5.2.0'))
}
