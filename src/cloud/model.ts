import type { Stack } from '../project/model.js'

export const STACK_STATUSES = ['ok', 'drifted', 'failed'] as const
export const DEPLOYMENT_STATUSES = ['ok', 'pending', 'running', 'failed', 'canceled'] as const
export const DRIFT_STATUSES = ['ok', 'unknown', 'drifted', 'failed', 'running'] as const

/** The status of a stack that is synced to Terramate Cloud. */
export interface SyncedStatus {
  readonly stack_status: (typeof STACK_STATUSES)[number] | 'unrecognized'
  readonly deployment_status: (typeof DEPLOYMENT_STATUSES)[number] | 'unrecognized'
  readonly drift_status: (typeof DRIFT_STATUSES)[number] | 'unrecognized'
  readonly draft?: true
}

/** The stack JSON's `status.cloud`. */
export type CloudStatus = SyncedStatus | { readonly missing: true }

export interface CloudOptions {
  readonly status: string | undefined
  readonly deploymentStatus: string | undefined
  readonly driftStatus: string | undefined
  readonly target: string | undefined
  readonly includeStatus: boolean
}

export interface CloudQueryResult {
  /** Returns true if `stack` passes the status filters. Without filters, every stack passes. */
  matchesFilters(stack: Stack): boolean
  /** Meaningful only with `includeStatus`. */
  getStatus(stack: Stack): CloudStatus
}
