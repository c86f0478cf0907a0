// Terraform code with many module calls or file reads.
import { createFlatLayouts } from './layouts.js'
import {
  type BenchmarkProject,
  type BenchmarkStack,
  type Shape,
  createRange,
  padIndex,
  repeatText
} from './project.js'
import { addRootConfiguration, createModuleCall, createResources } from './shared-files.js'

/** Adds stacks in `stacks/`, three of which are edited. `createCode` returns the `main.tf` of one. */
function addFlatStacks(
  project: BenchmarkProject,
  stackCount: number,
  createCode: (stack: BenchmarkStack, index: number) => string
): void {
  addRootConfiguration(project)
  for (const [index, layout] of createFlatLayouts(stackCount).entries())
    project.files.set(`${layout.directory}/main.tf`, createCode(project.addStack(layout), index))
  project.editRandomStacks()
}

/** Adds `count` files, edits one, and returns its path. */
export function addDataFiles(
  project: BenchmarkProject,
  count: number,
  getPath: (index: number) => string
): string {
  for (const index of createRange(count))
    project.files.set(getPath(index), `name: item-${index}\nsize: ${index % 7}\n`)
  const editedFile = getPath(project.random.nextInt(count))
  project.editFile(editedFile)
  return editedFile
}

/** One stack in 10 does not use the shared files, so that selecting every stack is a wrong answer. */
export const usesSharedFiles = (stackIndex: number): boolean => stackIndex % 10 !== 9

/** A shared module hashes a `fileset` of 3,000 files. */
export const buildHashedFileset: Shape = (project, stackCount) => {
  const editedFile = addDataFiles(project, 3000, (index) => `assets/part-${index % 30}/file-${index}.txt`)
  project.files.set(
    'modules/site/main.tf',
    `locals {
  assets = "\${path.module}/../../assets"
  digest = sha1(join("", [for name in fileset(local.assets, "**") : filesha1("\${local.assets}/\${name}")]))
}

resource "terraform_data" "upload" {
  triggers_replace = local.digest
}
`
  )
  addFlatStacks(project, stackCount, ({ directory, unfollowedInputs }, index) => {
    if (!usesSharedFiles(index)) return createResources(1, project.random)
    unfollowedInputs.push(editedFile)
    return createModuleCall('site', directory, 'modules/site')
  })
}

/** Each stack has a `for_each` over a `fileset` of 200 YAML files, and decodes them. */
export const buildForEachFileset: Shape = (project, stackCount) => {
  const editedFile = addDataFiles(project, 200, (index) => `teams/team-${index}.yaml`)
  addFlatStacks(project, stackCount, ({ unfollowedInputs }, index) => {
    if (!usesSharedFiles(index)) return createResources(1, project.random)
    unfollowedInputs.push(editedFile)
    return `resource "github_team" "team_${index}" {
  for_each = fileset("\${path.module}/../../teams", "*.yaml")
  name     = yamldecode(file("\${path.module}/../../teams/\${each.value}")).name
}
`
  })
}

/** Four layers of five module calls pass on a path, and the last module reads `file(var.policy)`. */
export const buildModuleLayers: Shape = (project, stackCount) => {
  const [layerCount, callCount, policyCount] = [4, 5, 50]
  const getPolicyFile = (index: number): string => `policies/policy-${index % policyCount}.json`
  const getLayerDirectory = (layer: number): string => `modules/layer-${layer}`
  const createCalls = (callerDirectory: string, layer: number, policy: string): string =>
    repeatText(callCount, (index) =>
      createModuleCall(`call_${index}`, callerDirectory, getLayerDirectory(layer), `policy = ${policy}`)
    )
  addDataFiles(project, policyCount, getPolicyFile)
  for (const layer of createRange(layerCount)) {
    const directory = getLayerDirectory(layer)
    const code =
      layer + 1 < layerCount
        ? createCalls(directory, layer + 1, 'var.policy')
        : 'resource "aws_iam_policy" "this" {\n  policy = file(var.policy)\n}\n'
    project.files.set(`${directory}/main.tf`, `variable "policy" {}\n\n${code}`)
  }
  addFlatStacks(project, stackCount, ({ directory, unfollowedInputs }, index) => {
    unfollowedInputs.push(getPolicyFile(index))
    return createCalls(directory, 0, `"\${path.module}/../../${getPolicyFile(index)}"`)
  })
}

/** One stack has `callCount` calls of 100 modules, one of which is edited. */
export const buildManyModuleCalls: Shape = (project, callCount) => {
  const moduleCount = Math.min(100, callCount)
  const getDirectory = (index: number): string => `modules/module-${index % moduleCount}`
  for (const index of createRange(moduleCount))
    project.files.set(
      `${getDirectory(index)}/main.tf`,
      `variable "name" {}\n${createResources(2, project.random)}`
    )
  const editedFile = `${getDirectory(project.random.nextInt(moduleCount))}/main.tf`
  project.editFile(editedFile)
  addRootConfiguration(project)
  const directory = 'stacks/large'
  project.addStack({ directory, tags: [], after: [] }).inputs.push(editedFile)
  project.files.set(
    `${directory}/main.tf`,
    repeatText(callCount, (index) =>
      createModuleCall(`call_${index}`, directory, getDirectory(index), `name = "n${index}"`)
    )
  )
}

/** There are as many modules as stacks, each with three files. Each stack calls five. */
export const buildManyModules: Shape = (project, stackCount) => {
  const { files, random } = project
  const moduleDirectories = createRange(stackCount).map((index) => `modules/module-${padIndex(index)}`)
  for (const directory of moduleDirectories) {
    files.set(`${directory}/main.tf`, createResources(4, random))
    files.set(
      `${directory}/variables.tf`,
      repeatText(8, (index) => `variable "v${index}" {\n  type = string\n}\n`)
    )
    files.set(`${directory}/outputs.tf`, 'output "id" {\n  value = aws_security_group_rule.rule_0[0].id\n}\n')
  }
  project.editFile(`${random.pickItem(moduleDirectories)}/main.tf`)
  addFlatStacks(project, stackCount, ({ directory, inputs }) =>
    repeatText(5, (index) => {
      const moduleDirectory = random.pickItem(moduleDirectories)
      inputs.push(`${moduleDirectory}/main.tf`)
      return createModuleCall(`call_${index}`, directory, moduleDirectory)
    })
  )
}

/** Each stack reads its own partly known path, and 50 files change for each stack. One stack in 10 matches one. */
export const buildPartlyKnownPaths: Shape = (project, stackCount) => {
  for (const index of createRange(50 * stackCount))
    project.editFile(`data/part-${index % 100}/other-${index}.json`)
  addFlatStacks(project, stackCount, ({ unfollowedInputs }, index) => {
    const name = `settings-${padIndex(index)}.json`
    unfollowedInputs.push(`data/part-0/${name}`)
    if (index % 10 === 0) project.editFile(`data/part-0/${name}`)
    return `variable "part" {}\n\nlocals {\n  settings = file("\${path.module}/../../data/\${var.part}/${name}")\n}\n`
  })
}
