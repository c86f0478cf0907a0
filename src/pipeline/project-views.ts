import { once } from '../common/cache.js'
import { type RunContext, suppressWarnings } from '../common/run-context.js'
import type { ProjectGraph } from '../graph/index.js'
import { ReferenceResolver } from '../graph/references.js'
import type { InputModel } from '../inputs/index.js'
import type { Project } from '../project/model.js'

/** The analyses of one project. Each is loaded on first use, because a plain listing needs none of their code. */
export class ProjectViews {
  readonly references: ReferenceResolver

  constructor(
    readonly project: Project,
    private readonly runContext: RunContext
  ) {
    this.references = new ReferenceResolver(project, runContext.warn)
  }

  readonly loadInputModel = once(async (): Promise<InputModel> => {
    const { createInputModel } = await import('../inputs/index.js')
    return createInputModel(this.project, this.runContext)
  })

  readonly loadGraph = once(() => this.createGraph(this.runContext))

  /** For a graph that is only displayed, which must not warn about stacks that are not selected. */
  readonly loadSilentGraph = once(() => this.createGraph(suppressWarnings(this.runContext)))

  private async createGraph(runContext: RunContext): Promise<ProjectGraph> {
    const { loadProjectGraph } = await import('../graph/index.js')
    return loadProjectGraph(this.project, runContext, (await this.loadInputModel()).context)
  }
}
