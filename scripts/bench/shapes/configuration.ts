// Terramate configuration that is expensive to evaluate: file functions, imports and large globals.
import { createFlatLayouts } from './layouts.js'
import { type Shape, createRange, padIndex, repeatText } from './project.js'
import { addRootConfiguration } from './shared-files.js'
import { addDataFiles, usesSharedFiles } from './terraform.js'

/** The `watch` of each stack is a `tm_fileset` that scans 2,000 files and matches 20 of them. */
export const buildWatchedFileset: Shape = (project, stackCount) => {
  const [fileCount, groupCount] = [2000, 100]
  const getPath = (index: number): string => `config/group-${index % groupCount}-file-${index}.yaml`
  addRootConfiguration(project)
  addDataFiles(project, fileCount, getPath)
  for (const [index, layout] of createFlatLayouts(stackCount).entries()) {
    const group = index % groupCount
    const watch = `[for name in tm_fileset("../../config", "group-${group}-*.yaml") : "/config/\${name}"]`
    const watchedFiles = createRange(fileCount / groupCount).map((row) => getPath(row * groupCount + group))
    project.addStack(layout, watch).inputs.push(...watchedFiles)
  }
  project.editRandomStacks()
}

/** Each stack imports 20 files of 25 globals that nothing reads. */
export const buildUnusedImports: Shape = (project, stackCount) => {
  addRootConfiguration(project)
  for (const fileIndex of createRange(20)) {
    const globals = repeatText(
      25,
      (index) => `  g_${fileIndex}_${index} = { name = "\${terramate.stack.name}", size = ${index} }\n`
    )
    project.files.set(`imports/part-${fileIndex}.tm.hcl`, `globals {\n${globals}}\n`)
  }
  for (const layout of createFlatLayouts(stackCount)) {
    project.addStack(layout)
    project.files.set(`${layout.directory}/imports.tm.hcl`, 'import {\n  source = "/imports/*.tm.hcl"\n}\n')
  }
  project.editRandomStacks()
}

/** `global.account_id` looks the stack up in a map that is built from a YAML file with 1,000 entries. */
export const buildGlobalMap: Shape = (project, stackCount) => {
  const accountCount = 1000
  addRootConfiguration(project)
  project.files.set(
    'accounts.yaml',
    repeatText(
      accountCount,
      (index) => `- name: account-${index}\n  id: "1000000${padIndex(index)}"\n  owner: team-${index % 40}\n`
    )
  )
  project.files.set(
    'accounts.tm.hcl',
    `globals {
  account_list = tm_yamldecode(tm_file("\${terramate.root.path.fs.absolute}/accounts.yaml"))
  accounts     = { for account in global.account_list : account.name => account }
  account_id   = global.accounts[global.account_name].id
}
`
  )
  for (const [index, layout] of createFlatLayouts(stackCount).entries()) {
    project.addStack(layout)
    project.files.set(
      `${layout.directory}/globals.tm.hcl`,
      `globals {\n  account_name = "account-${index % accountCount}"\n}\n`
    )
  }
  project.editRandomStacks()
}

/** An inherited script passes a variable file, whose name is a global of the stack. The edit changes one such file. */
export const buildScriptReads: Shape = (project, stackCount) => {
  addRootConfiguration(project)
  project.files.set(
    'stacks/scripts.tm.hcl',
    `script "plan" {
  job {
    commands = [
      ["tofu", "init", "-backend-config=key=\${terramate.stack.id}"],
      ["tofu", "plan", "-var-file=\${terramate.stack.path.to_root}/variables/\${global.stage}.tfvars"],
    ]
  }
}
`
  )
  for (const stage of ['shared', 'isolated'])
    project.files.set(`variables/${stage}.tfvars`, `stage = "${stage}"\n`)
  project.editFile('variables/shared.tfvars')
  for (const [index, layout] of createFlatLayouts(stackCount).entries()) {
    const stage = usesSharedFiles(index) ? 'shared' : 'isolated'
    project.addStack(layout).unfollowedInputs.push(`variables/${stage}.tfvars`)
    project.files.set(`${layout.directory}/globals.tm.hcl`, `globals {\n  stage = "${stage}"\n}\n`)
  }
  project.editRandomStacks()
}
