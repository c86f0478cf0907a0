// Stacks with globals, a watched file and Terraform code that calls two shared modules.
import { REGIONS, SERVICES_PER_REGION, createFlatLayouts, createMonorepoLayouts } from './layouts.js'
import {
  type BenchmarkProject,
  type BenchmarkStack,
  type Shape,
  type StackLayout,
  createStackId
} from './project.js'
import {
  MODULE_COUNT,
  addRootConfiguration,
  addSharedModules,
  createModuleCall,
  createResources,
  getModuleDirectory,
  listModuleFiles
} from './shared-files.js'

const WATCHED_FILE_COUNT = 50

const getWatchedFile = (index: number): string => `config/part-${index % WATCHED_FILE_COUNT}.json`

/** Adds stacks that each watch one file. The edit changes one watched file and three stacks. */
export function addWatchingStacks(
  project: BenchmarkProject,
  layouts: readonly StackLayout[]
): BenchmarkStack[] {
  addRootConfiguration(project)
  for (const [index, layout] of layouts.entries()) {
    const watchedFile = getWatchedFile(index)
    project.files.set(watchedFile, '{}\n')
    project.addStack(layout, `["/${watchedFile}"]`).inputs.push(watchedFile)
  }
  project.editFile(getWatchedFile(project.random.nextInt(WATCHED_FILE_COUNT)))
  project.editRandomStacks()
  return project.stacks
}

const createSharingInput = (producerIndex: number): string => `
input "vpc" {
  backend       = "tofu"
  from_stack_id = "${createStackId(producerIndex)}"
  value         = outputs.vpc.value
}
`

export function addTerraformStacks(
  project: BenchmarkProject,
  layouts: readonly StackLayout[],
  resourceCount = 4
): void {
  const { files, random } = project
  addSharedModules(project)
  for (const { directory, producerIndex, inputs } of addWatchingStacks(project, layouts)) {
    const moduleIndexes = [random.nextInt(MODULE_COUNT), random.nextInt(MODULE_COUNT)]
    const calls = moduleIndexes.map((moduleIndex, callIndex) =>
      createModuleCall(`call_${callIndex}`, directory, getModuleDirectory(moduleIndex))
    )
    const globals = `globals {\n  replicas = ${1 + random.nextInt(9)}\n  owner    = "team-${random.nextInt(40)}"\n}\n`
    const sharingInput = producerIndex === undefined ? '' : createSharingInput(producerIndex)
    files.set(`${directory}/globals.tm.hcl`, globals + sharingInput)
    files.set(`${directory}/main.tf`, calls.join('\n') + createResources(resourceCount, random))
    inputs.push(...moduleIndexes.flatMap(listModuleFiles))
  }
}

export const buildMonorepo: Shape = (project, stackCount) =>
  addTerraformStacks(project, createMonorepoLayouts(stackCount))

/** Each stack has about 24 KB of Terraform code. */
export const buildLargeFiles: Shape = (project, stackCount) =>
  addTerraformStacks(project, createMonorepoLayouts(stackCount), 60)

/** Five stacks have as much Terraform code as `stackCount` stacks of the monorepo. */
export const buildFiveHugeFiles: Shape = (project, stackCount) =>
  addTerraformStacks(project, createFlatLayouts(5), Math.ceil((4 * stackCount) / 5))

export const buildEveryStackEdited: Shape = (project, stackCount) => {
  buildMonorepo(project, stackCount)
  for (const { directory } of project.stacks) project.editFile(`${directory}/main.tf`)
}

/** The edit also deletes one stack in 100. */
export const buildDeletedStacks: Shape = (project, stackCount) => {
  buildMonorepo(project, stackCount)
  const isDeleted = (path: string): boolean =>
    path.includes(`/${REGIONS[0]}/service-${SERVICES_PER_REGION - 1}/`)
  for (const path of project.edit.keys().filter(isDeleted)) project.edit.delete(path)
  for (const path of project.files.keys().filter(isDeleted)) project.edit.set(path, null)
}

/** Every stack has an S3 backend, and every second service reads the remote state of the network of its region. */
export const buildRemoteStates: Shape = (project, stackCount) => {
  buildMonorepo(project, stackCount)
  const formatAddress = (directory: string): string =>
    `    bucket = "state"\n    key    = "${directory}/terraform.tfstate"\n    region = "eu-west-1"\n`
  for (const [index, { directory }] of project.stacks.entries()) {
    project.files.set(
      `${directory}/backend.tf`,
      `terraform {\n  backend "s3" {\n${formatAddress(directory)}  }\n}\n`
    )
    if (index % 2 === 0) continue
    const address = formatAddress(directory.replace(/\d+$/, '0'))
    project.files.set(
      `${directory}/data.tf`,
      `data "terraform_remote_state" "network" {\n  backend = "s3"\n  config = {\n${address}  }\n}\n`
    )
  }
}

/** The same Terraform code without any Terramate file. The watched files are then no inputs. */
export const buildRootModules: Shape = (project, stackCount) => {
  buildRemoteStates(project, stackCount)
  for (const path of project.files.keys()) if (path.endsWith('.tm.hcl')) project.files.delete(path)
  for (const path of project.edit.keys()) if (path.startsWith('config/')) project.edit.delete(path)
}
