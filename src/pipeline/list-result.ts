import type { ChangeReason } from '../changes/reasons/model.js'
import { memoize, once } from '../common/cache.js'
import { type Matrices, buildMatrices } from '../output/matrix/matrices.js'
import { type DeletedRow, type Matrix, RowBuilder } from '../output/matrix/rows.js'
import { serializeStacks } from '../output/stack-json/serialize.js'
import type { StackJson, StatusJson } from '../output/stack-json/schema.js'
import type { Project, Stack } from '../project/model.js'
import type { StackSelection } from './select.js'

/** A selection, and the documents that the action, the CLI and the library all make of it, each on demand. */
export class StackSelectionResult {
  constructor(readonly selection: StackSelection) {}

  private readonly loadInputHasher = once(
    async (): Promise<((stack: Stack) => string | null) | undefined> => {
      const { views, stacks, settings } = this.selection
      if (!settings.includeInputs) return undefined
      const { computeInputHashes } = await import('../inputs/hash.js')
      const hashes = await computeInputHashes(await views.loadInputModel(), stacks, settings)
      return (stack) => hashes.get(stack) ?? null
    }
  )

  /** Returns the stack JSON. Its elements are built during iteration, so that a writer can stream them. */
  async serializeStacks(): Promise<Iterable<StackJson>> {
    const { location, settings, views, stacks } = this.selection
    const jsonContext = {
      project: views.project,
      references: views.references,
      workingDirectory: settings.includeHostDir ? location.workingDirectory : undefined,
      getStatus: (stack: Stack) => this.getStatus(stack),
      components: await views.project.loadComponents(stacks),
      inputModel: settings.includeInputs ? await views.loadInputModel() : undefined,
      getInputHash: await this.loadInputHasher()
    }
    return { [Symbol.iterator]: () => serializeStacks(stacks, jsonContext) }
  }

  readonly buildMatrices = once(async (): Promise<Matrices> => {
    const { views, stacks, settings, runContext } = this.selection
    const needsOrder = settings.runOrder || settings.maxWaves !== undefined
    const options = { ...settings, getInputHash: await this.loadInputHasher() }
    return buildMatrices(needsOrder ? await views.loadGraph() : views, stacks, options, runContext.warn)
  })

  /** Returns undefined without change detection. */
  buildDeletedMatrix(): Matrix<DeletedRow> | undefined {
    const { changes, deletedStacks, settings } = this.selection
    const getRowBuilder = memoize((project: Project) => new RowBuilder(project, settings))
    return (
      changes && {
        include: deletedStacks.map(({ stack, project, sha }) => ({
          ...getRowBuilder(project).buildStackRow(stack),
          sha
        }))
      }
    )
  }

  /** Writes the triggers, if the settings ask for them. Call it last, so that a failed run writes none. */
  async writeTriggers(): Promise<void> {
    const { views, stacks, settings, runContext } = this.selection
    if (!settings.writeTriggers) return
    const { writeTriggers } = await import('./changes-triggers.js')
    await writeTriggers(views.project, stacks, settings.token, runContext)
  }

  listReasons(stack: Stack): readonly ChangeReason[] {
    const { changes, additions, settings } = this.selection
    const reasons = changes?.reasons.get(stack) ?? []
    const addition = settings.changes?.filter ? additions.get(stack) : undefined
    return addition
      ? [...reasons, { message: addition.message, type: addition.type, file: null, files: [], file_count: 0 }]
      : reasons
  }

  getStatus(stack: Stack): StatusJson | undefined {
    const { changes, cloud, settings } = this.selection
    const reasons = changes && this.listReasons(stack)
    const status =
      reasons && (reasons.length > 0 ? { changed: true, change_reasons: reasons } : { changed: false })
    return cloud && settings.cloud?.includeStatus ? { ...status, cloud: cloud.getStatus(stack) } : status
  }
}
