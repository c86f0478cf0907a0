import { type DocumentContext, DocumentError } from './document-error.js'
import { createLogStreamError } from './input-diagnostics.js'
import { parseJsonComparable, readJson } from './json.js'
import { type Plan, type PlannedChanges, planValidator, plannedChangesValidator } from './plan.js'
import { type ProviderSchemas, providerSchemasValidator } from './provider-schemas.js'
import { type State, stateValidator } from './state.js'
import { type Validator, defineRecord, stringValidator } from './validators.js'
import { type JsonValue, isJsonObject } from './values.js'

interface DocumentKind<T> {
  readonly name: string
  readonly hint: string
  /** Top-level fields that no other kind has. */
  readonly discriminatorKeys: readonly string[]
  readonly validator: Validator<T>
}

export const PLAN_HINT =
  'Save the plan with `plan -out=PLAN`, then write the output of `terraform show -json PLAN` or `tofu show -json PLAN`.'

const PLAN: DocumentKind<Plan> = {
  name: 'a plan',
  hint: PLAN_HINT,
  discriminatorKeys: `planned_values resource_changes resource_drift deferred_changes output_changes
    action_invocations prior_state configuration variables errored applyable`.split(/\s+/),
  validator: planValidator
}

const STATE: DocumentKind<State> = {
  name: 'a state',
  hint: 'Write it with `terraform show -json` or `tofu show -json`.',
  discriminatorKeys: ['values'],
  validator: stateValidator
}

const SCHEMAS: DocumentKind<ProviderSchemas> = {
  name: 'provider schemas',
  hint: 'Write it with `terraform providers schema -json` or `tofu providers schema -json`.',
  discriminatorKeys: ['provider_schemas'],
  validator: providerSchemasValidator
}

const VERSION = /^(\d{1,6})\.(\d{1,6})(\.\d{1,6})?$/
const versionValidator = defineRecord<{ format_version: string }>(
  { format_version: stringValidator },
  'format_version'
)

/** Returns true for versions from 0.1 up to, but not including, 2.0. Minor versions only add to the format. */
export function isSupportedFormatVersion(version: string): boolean {
  const [, major, minor] = (VERSION.exec(version) ?? []).map(Number)
  return major === 1 || (major === 0 && minor !== 0)
}

function detectKind(document: JsonValue): DocumentKind<unknown> | undefined {
  if (!isJsonObject(document)) return undefined
  return [PLAN, STATE, SCHEMAS].find(({ discriminatorKeys }) =>
    discriminatorKeys.some((key) => key in document)
  )
}

export function validateValue<T>(value: unknown, validator: Validator<T>, context: DocumentContext): T {
  const issue = validator(value)
  if (!issue) return value as T
  const path = issue.path.replace(/^\./, '') || 'the top level'
  throw new DocumentError(context, `is not valid: ${path} must be ${issue.expected}, but is ${issue.actual}`)
}

function checkFormatVersion(document: JsonValue, context: DocumentContext): void {
  if (isJsonObject(document) && !('format_version' in document)) {
    if ('@level' in document) throw createLogStreamError(context)
    if ('encrypted_data' in document) throw new DocumentError(context, 'is an encrypted plan or state file')
    if ('lineage' in document) throw new DocumentError(context, 'is a raw state file')
  }
  const version = validateValue(document, versionValidator, context).format_version
  if (isSupportedFormatVersion(version)) return
  if (!VERSION.test(version))
    throw new DocumentError(context, 'has an invalid format_version: expected MAJOR.MINOR')
  const hint = 'Versions from 0.1 and below 2.0 are supported: upgrade terramate-list-action for a later one.'
  throw new DocumentError(context, `has the unsupported format_version ${version}`, hint)
}

/** `defaultKind` applies to a document that has only version fields. */
function checkKind(
  document: JsonValue,
  expectedKind: DocumentKind<unknown>,
  defaultKind: DocumentKind<unknown>,
  context: DocumentContext
): void {
  checkFormatVersion(document, context)
  const kind = detectKind(document) ?? defaultKind
  if (kind !== expectedKind)
    throw new DocumentError(context, `contains ${kind.name}, not ${expectedKind.name}`)
}

function decodeDocument<T>(input: unknown, kind: DocumentKind<T>): T {
  const context = { displayName: 'The document', hint: kind.hint }
  const document = readJson(input, context)
  checkKind(document, kind, kind, context)
  return validateValue(document, kind.validator, context)
}

/** Decodes the output of `show -json PLAN`. `input` is JSON text, its UTF-8 bytes or a parsed value. */
export const decodePlan = (input: unknown): Plan => decodeDocument(input, PLAN)

/** Decodes the output of `show -json`. `input` is JSON text, its UTF-8 bytes or a parsed value. */
export const decodeState = (input: unknown): State => decodeDocument(input, STATE)

/** Decodes the output of `providers schema -json`. `input` is JSON text, its UTF-8 bytes or a parsed value. */
export const decodeProviderSchemas = (input: unknown): ProviderSchemas => decodeDocument(input, SCHEMAS)

/** Decodes a plan, a state or provider schemas, whichever `bytes` contains. */
export function decodeAnyDocument(bytes: Uint8Array, context: DocumentContext): unknown {
  const document = readJson(bytes, context)
  checkFormatVersion(document, context)
  const { validator, hint } = detectKind(document) ?? STATE
  return validateValue(document, validator, { ...context, hint })
}

/** Validates only a plan's changes, so that a format change elsewhere in the plan blocks no deployment. */
export function decodeChanges(bytes: Uint8Array, context: DocumentContext): PlannedChanges {
  const document = parseJsonComparable(bytes, context)
  // Before the first apply, `show -json` without a plan argument prints only versions. That is not an empty plan.
  checkKind(document, PLAN, STATE, context)
  return validateValue(document, plannedChangesValidator, context)
}
