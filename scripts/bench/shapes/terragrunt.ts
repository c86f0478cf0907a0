// Terragrunt units with a local source, an include that reads a file of the region, and a dependency.
import { posix } from 'node:path'
import { REGIONS, createMonorepoLayouts } from './layouts.js'
import { addWatchingStacks } from './monorepo.js'
import { type BenchmarkProject, type Shape, getRelativePath } from './project.js'
import { MODULE_COUNT, addSharedModules, getModuleDirectory, listModuleFiles } from './shared-files.js'

const ROOT_INCLUDE = `locals {
  region = read_terragrunt_config(find_in_parent_folders("region.hcl"))
}

inputs = local.region.locals
`

const createRegionFile = (region: string): string => `locals {\n  region = "${region}"\n}\n`

/** Makes each stack a unit. The edit changes a module and the file of one region. */
function addUnits(
  project: BenchmarkProject,
  { peerFollowsModuleCalls }: { peerFollowsModuleCalls: boolean }
): void {
  const { files, random } = project
  addSharedModules(project)
  files.set('stacks/root.hcl', ROOT_INCLUDE)
  for (const { directory, tags, inputs, unfollowedInputs } of project.stacks) {
    const moduleIndex = random.nextInt(MODULE_COUNT)
    const regionDirectory = posix.dirname(directory)
    const dependency = tags.includes('network')
      ? ''
      : 'dependency "network" {\n  config_path = "../service-0"\n}\n'
    files.set(`${regionDirectory}/region.hcl`, createRegionFile(posix.basename(regionDirectory)))
    files.set(
      `${directory}/terragrunt.hcl`,
      `include "root" {
  path = find_in_parent_folders("root.hcl")
}

terraform {
  source = "${getRelativePath(directory, getModuleDirectory(moduleIndex))}"
}

${dependency}
inputs = {
  replicas = ${1 + random.nextInt(9)}
}
`
    )
    const moduleFiles = listModuleFiles(moduleIndex)
    inputs.push(
      `${regionDirectory}/region.hcl`,
      ...(peerFollowsModuleCalls ? moduleFiles : moduleFiles.slice(0, 1))
    )
    unfollowedInputs.push(...moduleFiles)
  }
  project.edit.set(`stacks/account-0/${REGIONS[0]}/region.hcl`, createRegionFile('moved'))
}

export const buildTerragruntStacks: Shape = (project, stackCount) => {
  addWatchingStacks(project, createMonorepoLayouts(stackCount))
  addUnits(project, { peerFollowsModuleCalls: true })
}

/** The repository has no Terramate file. */
export const buildTerragruntUnits: Shape = (project, stackCount) => {
  for (const layout of createMonorepoLayouts(stackCount)) project.addDiscoveredStack(layout)
  addUnits(project, { peerFollowsModuleCalls: false })
  for (const { directory } of project.random.sampleItems(project.stacks, 3, 3))
    project.editFile(`${directory}/terragrunt.hcl`)
}
