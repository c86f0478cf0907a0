import { formatTruncatedList } from '../../common/errors.js'
import type { RunContext } from '../../common/run-context.js'

/** GitHub shows ten warnings for each step, so one warning names all stacks of one kind. */
export const MAX_LISTED_STACKS = 50

const FORMATTERS = {
  moved: (list: string) =>
    `These stacks moved, and are not in "deleted": ${list}. If their state is keyed by path, move the state before applying.`,
  remainingFiles: (list: string) =>
    `These stacks were removed, but are not in "deleted", because files remain in their directories: ${list}. To have a stack destroyed, delete all of its files in one change; otherwise destroy it manually.`,
  restored: (list: string) =>
    `These stacks are not in "deleted", because they exist at the current tip of the branch: ${list}.`,
  addedOnOtherBranch: (list: string) =>
    `These stacks are not in "deleted", because another branch added them after its merge base with HEAD: ${list}.`,
  partlyMoved: (list: string) =>
    `These stacks are in "deleted", although some of their resources were added elsewhere: ${list}. Move those resources in the state before destroying.`,
  orphaned: (list: string) =>
    `A bundle instance no longer declares these stacks, but their directories remain and nothing destroys them: ${list}. To have them in "deleted", delete the directories together with the instance.`
}

export class RemovalWarnings {
  private readonly items: { kind: keyof typeof FORMATTERS; text: string }[] = []

  add(kind: keyof typeof FORMATTERS, text: string): void {
    this.items.push({ kind, text })
  }

  report(runContext: RunContext): void {
    for (const [kind, items] of Map.groupBy(this.items, (item) => item.kind))
      runContext.warn(
        FORMATTERS[kind](
          formatTruncatedList(
            items.map(({ text }) => text),
            MAX_LISTED_STACKS
          )
        )
      )
  }
}
