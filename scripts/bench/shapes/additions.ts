// The monorepo with one kind of content that real repositories have in addition.
import { posix } from 'node:path'
import { buildMonorepo } from './monorepo.js'
import {
  type BenchmarkProject,
  type BenchmarkStack,
  type Shape,
  createRange,
  getRelativePath,
  repeatText
} from './project.js'
import { MODULE_COUNT, getModuleDirectory, listModuleFiles } from './shared-files.js'

const GENERATE_BLOCK_COUNT = 40

/** Returns a shape that adds the files of `createFiles`, by their names, to each stack of the monorepo. */
const addToEachStack =
  (createFiles: (stack: BenchmarkStack, project: BenchmarkProject) => Record<string, string>): Shape =>
  (project, stackCount) => {
    buildMonorepo(project, stackCount)
    for (const stack of project.stacks) {
      for (const [name, text] of Object.entries(createFiles(stack, project)))
        project.files.set(`${stack.directory}/${name}`, text)
    }
  }

/** Returns a shape that adds a Terramate file with `text` to the root of the monorepo. */
const addRootFile =
  (text: string): Shape =>
  (project, stackCount) => {
    buildMonorepo(project, stackCount)
    project.files.set('additions.tm.hcl', text)
  }

/** Each stack has the usual files of a root module, with a registry module, a template and a variable file. */
export const buildConventionalFiles = addToEachStack(({ directory }) => ({
  'network.tf': `module "vpc" {
  source  = "terraform-aws-modules/vpc/aws"
  version = "5.0.0"
  name    = local.name
  tags    = local.tags
}

resource "aws_instance" "bastion" {
  subnet_id = module.vpc.public_subnets[0]
  user_data = templatefile("\${path.module}/templates/init.sh.tpl", { name = local.name })
}
`,
  'locals.tf': `locals {\n  name = "${posix.basename(directory)}-\${var.setting_0}"\n  tags = { Directory = basename(path.cwd) }\n}\n`,
  'variables.tf': repeatText(
    12,
    (index) =>
      `variable "setting_${index}" {\n  description = "Setting ${index}"\n  type        = string\n}\n`
  ),
  'outputs.tf': 'output "vpc" {\n  value = module.vpc.vpc_id\n}\n',
  'backend.tf': `terraform {\n  backend "s3" {\n    bucket = "state"\n    key    = "${directory}"\n  }\n}\n`,
  'terraform.tfvars': repeatText(12, (index) => `setting_${index} = "value-${index}"\n`),
  'templates/init.sh.tpl': '#!/bin/sh\necho ${name}\n',
  '.terraform.lock.hcl': '# This file is maintained automatically by "tofu init".\n'
}))

/** Each stack has four policies of 30 lines. The ARNs contain `::`, as the name of a provider's function does. */
export const buildHeredocs = addToEachStack((_, { random }) => {
  const createStatement = (): string =>
    `    { "Effect": "Allow", "Resource": "arn:aws:s3:::\${var.name}/${random.nextInt(1e6)}/*" },\n`
  const createPolicy = (index: number): string =>
    `resource "aws_iam_policy" "policy_${index}" {\n  policy = <<-EOT\n${repeatText(30, createStatement)}  EOT\n}\n`
  return { 'policies.tf': repeatText(4, createPolicy) }
})

/** Each stack also has 30 resources and a module call in JSON, which Terramate does not read. */
export const buildJsonCode = addToEachStack(({ directory, unfollowedInputs }, { random }) => {
  const moduleIndex = random.nextInt(MODULE_COUNT)
  const queues = createRange(30).map((index) => [
    `queue_${index}`,
    { name: `\${var.name}-${random.nextInt(1e6)}`, tags: { Team: 'platform' } }
  ])
  const code = {
    module: { json_call: { source: getRelativePath(directory, getModuleDirectory(moduleIndex)) } },
    resource: { aws_sqs_queue: Object.fromEntries(queues) as object }
  }
  unfollowedInputs.push(...listModuleFiles(moduleIndex))
  return { 'queues.tf.json': JSON.stringify(code, null, 2) }
})

/** Beside the stacks, there are eight times as many directories of application code. */
export const buildApplicationCode: Shape = (project, stackCount) => {
  buildMonorepo(project, stackCount)
  for (const index of createRange(8 * stackCount)) {
    for (const name of ['index', 'model', 'view'])
      project.files.set(`apps/app-${index % 20}/src/package-${index}/${name}.ts`, 'export {}\n')
  }
}

const createGenerateBlocks = (createSelector: (index: number) => string): string =>
  repeatText(
    GENERATE_BLOCK_COUNT,
    (index) => `generate_hcl "_feature_${index}.tf" {
  ${createSelector(index)}
  content {
    resource "aws_ssm_parameter" "feature_${index}" {
      value = global.environment
    }
  }
}
`
  )

/** Every stack inherits all generate blocks, and the `stack_filter` of at most one accepts it. */
export const buildStackFilters = addRootFile(
  createGenerateBlocks((index) => `stack_filter {\n    project_paths = ["/stacks/**/service-${index}"]\n  }`)
)

/** Every stack inherits all generate blocks, and the `condition` of at most one accepts it. */
export const buildConditions = addRootFile(
  createGenerateBlocks(
    (index) =>
      `condition = tm_try(global.features.feature_${index}, false) || terramate.stack.name == "service-${index}"`
  )
)

/** Every stack generates a data file that no Terraform code reads. */
export const buildGeneratedData = addRootFile(`globals {
  defaults = { for index in tm_range(50) : "setting_\${index}" => index }
}

generate_file "values.json" {
  content = tm_jsonencode(tm_merge(global.defaults, { name = terramate.stack.name, id = terramate.stack.id }))
}
`)

/** Every stack inherits eight scripts, whose commands differ between stacks. */
export const buildScripts = addRootFile(
  repeatText(
    8,
    (index) => `script "task_${index}" {
  job {
    commands = [
      ["tofu", "init", "-lock-timeout=5m"],
      ["tofu", "plan", "-out", "task-${index}.tfplan", "-var", "id=\${terramate.stack.id}", { sync_preview = true }],
    ]
  }
}
`
  )
)
