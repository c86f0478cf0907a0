// The `write-triggers` option: passes the selection to Terramate as change triggers.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { OutputError, getErrorMessage, quote } from '../../common/errors.js'
import type { RunContext } from '../../common/run-context.js'
import { type ProjectPath, ROOT, joinPath, toRepositoryPath } from '../../fs/paths.js'
import { TRIGGERS_DIRECTORY } from '../../inputs/ownership.js'
import type { Project, Stack } from '../../project/model.js'
import { WRITTEN_TRIGGER_NAME } from './triggers.js'

const getTriggerPath = ({ path }: Stack): ProjectPath =>
  joinPath(path === ROOT ? TRIGGERS_DIRECTORY : TRIGGERS_DIRECTORY + path, WRITTEN_TRIGGER_NAME)

/** The time makes the file differ from a copy that was committed by accident. */
const formatTrigger = (): string => `trigger {
  ctime   = ${Math.floor(Date.now() / 1000)}
  reason  = "Selected by terramate-list"
  type    = changed
  context = stack
}
`

/** Warns about conditions under which Terramate does not see the trigger files at `paths`. */
async function warnAboutHiddenTriggers(
  project: Project,
  paths: readonly ProjectPath[],
  runContext: RunContext
): Promise<void> {
  const { repository, rootConfig } = project
  const prefix = repository?.prefix ?? ROOT
  const ignoredPaths = await repository?.git.filterIgnored(
    paths.map((path) => toRepositoryPath(path, prefix))
  )
  if (ignoredPaths?.size) {
    runContext.warn(
      `Git ignores the files in ${TRIGGERS_DIRECTORY}, so Terramate does not see the written triggers. Remove the ignore rule.`
    )
  }
  if (!rootConfig.changeDetection.untracked) {
    runContext.warn(
      'terramate.config.change_detection.git.untracked is off, so Terramate sees the written triggers only with --enable-change-detection=git-untracked.'
    )
  }
}

/** Writes a trigger for each of `selectedStacks`, and removes those that an earlier run wrote for other stacks. */
export async function writeTriggerFiles(
  project: Project,
  selectedStacks: readonly Stack[],
  runContext: RunContext
): Promise<void> {
  const { tree } = project
  const selectedPaths = new Set(selectedStacks.map(getTriggerPath))
  const content = formatTrigger()
  for (const path of project.stacks.map(getTriggerPath)) {
    const { kind, links } = tree.resolve(path)
    const isSelected = selectedPaths.has(path)
    if (!isSelected && kind === 'missing') continue
    if (links[0] !== undefined) {
      throw new OutputError(
        `Cannot write the trigger ${quote(path)}: ${quote(links[0])} is a symlink. Remove the symlink.`
      )
    }
    const fsPath = tree.toFsPath(path)
    try {
      if (isSelected) {
        mkdirSync(dirname(fsPath), { recursive: true })
        writeFileSync(fsPath, content)
      } else rmSync(fsPath, { force: true })
    } catch (error) {
      throw new OutputError(
        `Cannot write the trigger ${quote(fsPath)}: ${getErrorMessage(error)}`,
        undefined,
        { cause: error }
      )
    }
  }
  if (selectedPaths.size > 0) await warnAboutHiddenTriggers(project, [...selectedPaths], runContext)
}
