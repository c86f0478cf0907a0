import { stringValidator } from './validators.js'
import type { Nullish, OpenEnum } from './values.js'

/** `ephemeral` appears in OpenTofu's plans, and in configuration. */
export type ResourceMode = OpenEnum<'managed' | 'data' | 'ephemeral'>

/** The fields that identify a resource in plans, states and configurations. */
export interface ResourceName extends Nullish<{ mode: ResourceMode; type: string; name: string }> {
  readonly address: string
}

export const resourceNameFields = {
  address: stringValidator,
  mode: stringValidator,
  type: stringValidator,
  name: stringValidator
}
