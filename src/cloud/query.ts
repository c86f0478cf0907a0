import { OptionError, quote } from '../common/errors.js'
import type { RootConfig } from '../project/root-config.js'
import { type CloudOptions, DEPLOYMENT_STATUSES, DRIFT_STATUSES, STACK_STATUSES } from './model.js'

export type QueryParameters = Readonly<Record<string, string>>

const TARGET_NAME = /^[a-z0-9][-_a-z0-9]*[a-z0-9]$/

/** Converts the status filters to the API's query parameters. */
export function parseFilters(options: CloudOptions): QueryParameters {
  const filters = [
    ['status', options.status, STACK_STATUSES],
    ['deployment-status', options.deploymentStatus, DEPLOYMENT_STATUSES],
    ['drift-status', options.driftStatus, DRIFT_STATUSES]
  ] as const
  const parameters: Record<string, string> = {}
  for (const [name, value, statuses] of filters) {
    if (!value) continue
    const allowedValues: string[] = [...statuses, 'healthy', 'unhealthy']
    if (!allowedValues.includes(value))
      throw new OptionError(`Invalid ${name} ${quote(value)}: expected one of ${allowedValues.join(', ')}.`)
    parameters[name.replace('-', '_')] = value === 'healthy' ? 'ok' : value
  }
  return parameters
}

export function validateTarget(
  { target, includeStatus }: CloudOptions,
  hasFilters: boolean,
  rootConfig: RootConfig
): void {
  const areTargetsEnabled = rootConfig.cloud.targets && rootConfig.experiments.includes('targets')
  if (!target) {
    if (!areTargetsEnabled) return
    throw new OptionError(
      'This project enables Terramate Cloud targets, so a stack has one status for each target. Set target.'
    )
  }
  if (!areTargetsEnabled) {
    throw new OptionError(
      'target is set, but this project does not enable targets. Remove it, or add "targets" to ' +
        'terramate.config.experiments and set terramate.config.cloud.targets.enabled = true.'
    )
  }
  if (!hasFilters && !includeStatus)
    throw new OptionError(
      'target has no effect by itself. Add status, deployment-status, drift-status or include-cloud-status.'
    )
  if (!TARGET_NAME.test(target))
    throw new OptionError(
      `Invalid target ${quote(target)}: expected two or more of a-z, 0-9, "-" and "_", with a letter or digit at each end.`
    )
}
