// Builds a copy of a plan from an allowlist. Nothing is copied by default, so a new field cannot leak a value.
import type { DocumentContext } from '../tfjson/document-error.js'
import * as tf from '../tfjson/index.js'
import {
  ACTION_REASONS,
  listChangedAttributes,
  listForcingAttributes,
  listPlannedChanges
} from './planned-changes.js'

const FORMAT_VERSION = '1.2'

const omitEmpty = <T>(items: readonly T[]): readonly T[] | undefined => (items.length > 0 ? items : undefined)

/** Each changed attribute is marked as unknown, which is how the format says "changes" without a value. */
function redactChange(change: tf.Change): tf.Change {
  const attributes = omitEmpty(listChangedAttributes(change))
  return {
    actions: change.actions,
    after_unknown: attributes && Object.fromEntries(attributes.map((name) => [name, true])),
    replace_paths: omitEmpty(listForcingAttributes(change).map((name) => [name])),
    importing: change.importing ? {} : undefined
  }
}

function redactResource(resource: tf.ResourceChange): tf.ResourceChange {
  return {
    address: resource.address,
    previous_address: tf.isMove(resource) ? resource.previous_address : undefined,
    mode: resource.mode === 'data' ? 'data' : 'managed',
    deposed: resource.deposed ? 'redacted' : undefined,
    action_reason: ACTION_REASONS.has(resource.action_reason) ? resource.action_reason : undefined,
    change: redactChange(resource.change)
  }
}

const hasEffect = (resource: tf.ResourceChange): boolean =>
  !tf.isNoOp(resource.change.actions) || tf.isImport(resource) || tf.isMove(resource)

/**
 * Returns a plan with the actions, addresses and changed attribute names of `plan`, and no value.
 * @throws DocumentError if `plan` has an unknown action, whose text could be anything.
 */
export function redactPlan(plan: tf.PlannedChanges, context: DocumentContext): tf.Plan {
  if (plan.errored) return { format_version: FORMAT_VERSION, errored: true }
  listPlannedChanges(plan, context)
  const outputs = Object.entries(plan.output_changes ?? {}).filter(([, { actions }]) => !tf.isNoOp(actions))
  return {
    format_version: FORMAT_VERSION,
    resource_changes: (plan.resource_changes ?? []).filter(hasEffect).map(redactResource),
    resource_drift: plan.resource_drift?.filter(hasEffect).map(redactResource),
    deferred_changes: plan.deferred_changes?.map(({ resource_change: resource }) => ({
      resource_change: resource && redactResource(resource)
    })),
    output_changes: Object.fromEntries(outputs.map(([name, { actions }]) => [name, { actions }])),
    action_invocations: plan.action_invocations?.map(({ address }) => ({ address })),
    complete: plan.complete
  }
}
