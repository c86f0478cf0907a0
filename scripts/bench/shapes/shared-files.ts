// The root configuration and the Terraform modules that most shapes have in common.
import type { SeededRandom } from '../../random.js'
import { type BenchmarkProject, createRange, getRelativePath, repeatText } from './project.js'

export const MODULE_COUNT = 60
/** Module N calls module N + MODULES_PER_LEVEL, which gives three levels. */
const MODULES_PER_LEVEL = 20

const ROOT_CONFIGURATION = `terramate {
  config {
    experiments = ["outputs-sharing", "scripts"]
    cloud {
      organization = "bench"
    }
  }
}

sharing_backend "tofu" {
  type     = terraform
  filename = "sharing.tf"
  command  = ["tofu", "output", "-json"]
}

globals {
  environment = tm_endswith(terramate.stack.name, "0") ? "production" : "staging"
}
`

export function addRootConfiguration(project: BenchmarkProject): void {
  project.files.set('terramate.tm.hcl', ROOT_CONFIGURATION)
}

/** Returns about 400 bytes of Terraform code for each resource. */
export const createResources = (resourceCount: number, random: SeededRandom): string =>
  repeatText(
    resourceCount,
    (index) => `
resource "aws_security_group_rule" "rule_${index}" {
  count       = var.enabled && length(var.cidrs) > ${random.nextInt(4)} ? 1 : 0
  description = "Rule ${random.nextInt(1e6)} of \${var.name} in \${local.region}"
  from_port   = ${1024 + random.nextInt(60000)}
  cidr_blocks = [for cidr in var.cidrs : cidrsubnet(cidr, 4, ${random.nextInt(16)})]

  # The billing report groups by these tags.
  tags = merge(local.tags, {
    Name = "rule-${index}"
    Team = data.aws_ssm_parameter.team.value
  })
}
`
  )

/** `argument` is one line of HCL. */
export const createModuleCall = (
  name: string,
  callerDirectory: string,
  moduleDirectory: string,
  argument = 'name   = var.name'
): string =>
  `module "${name}" {\n  source = "${getRelativePath(callerDirectory, moduleDirectory)}"\n  ${argument}\n}\n`

export const getModuleDirectory = (index: number): string => `modules/group-${index % 6}/module-${index}`

/** Returns the file of module `index`, followed by the files of the modules that it calls at any depth. */
export const listModuleFiles = (index: number): string[] =>
  index < MODULE_COUNT
    ? [`${getModuleDirectory(index)}/main.tf`, ...listModuleFiles(index + MODULES_PER_LEVEL)]
    : []

/** Adds MODULE_COUNT modules, and edits one of the last level. */
export function addSharedModules(project: BenchmarkProject): void {
  for (const index of createRange(MODULE_COUNT)) {
    const directory = getModuleDirectory(index)
    const calleeIndex = index + MODULES_PER_LEVEL
    const call =
      calleeIndex < MODULE_COUNT ? createModuleCall('inner', directory, getModuleDirectory(calleeIndex)) : ''
    project.files.set(`${directory}/main.tf`, call + createResources(4, project.random))
  }
  const editedIndex = MODULE_COUNT - 1 - project.random.nextInt(MODULES_PER_LEVEL)
  project.editFile(`${getModuleDirectory(editedIndex)}/main.tf`)
}
