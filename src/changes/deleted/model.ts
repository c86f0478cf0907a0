import type { AnalysisContext } from '../../inputs/model.js'
import type { Project, RepositoryLayout, Stack } from '../../project/model.js'
import type { BaseSnapshot } from '../base-snapshot.js'
import type { GitChangeSet } from '../change-set.js'

export interface DeletedStack {
  readonly stack: Stack
  /** The project at `sha`, to which `stack` belongs. */
  readonly project: Project
  /** The newest compared commit that contains `stack`. */
  readonly sha: string
}

/** The working tree and one compared commit. */
export interface RemovalContext {
  readonly project: Project
  readonly analysis: AnalysisContext
  readonly layout: RepositoryLayout
  readonly changeSet: GitChangeSet
  readonly snapshot: BaseSnapshot
  readonly baseProject: Project
  readonly baseAnalysis: AnalysisContext
}
