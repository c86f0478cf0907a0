// The generators and checks of the plan fuzzer, shared by the long run and the quick tests.
import assert from 'node:assert/strict'
import { readFileSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import * as fc from 'fast-check'
import { Problem } from '../../src/common/errors.js'
import { summarizePlan } from '../../src/plans/plan-summary.js'
import { listPlannedChanges } from '../../src/plans/planned-changes.js'
import { redactPlan } from '../../src/plans/redact.js'
import { listUnreviewedChanges } from '../../src/plans/verify.js'
import { decodeAnyDocument, decodeChanges } from '../../src/tfjson/decode.js'
import * as tf from '../../src/tfjson/index.js'

interface Slot {
  readonly holder: Record<string, unknown>
  readonly key: string
  /** Dotted, with `*` for an array index. */
  readonly path: string
}

/** Occurs in every value that the fuzzer generates, and in the fixtures' secrets. */
export const SECRET = 's3cret'
const SECRET_VALUE = `${SECRET} value`
const CONTEXT = { displayName: 'The document', hint: 'Write it again.' }

const samples = ['terraform', 'tofu'].flatMap((program) => {
  const directory = join('fixtures', 'plans', program)
  return readdirSync(directory).map((name) => readFileSync(join(directory, name), 'utf8'))
})

function listSlots(value: unknown, parentPath = ''): Slot[] {
  if (typeof value !== 'object' || value === null) return []
  const holder = value as Record<string, unknown>
  return Object.keys(holder).flatMap((key) => {
    const path = `${parentPath}.${Array.isArray(value) ? '*' : key}`
    return [{ holder, key, path }, ...listSlots(holder[key], path)]
  })
}

const fragment = fc.constantFrom(
  ...'{}[]",:\\-.e0 \n\0\ufeff\ud800',
  ...`null true 1e999 -0 1.0 9007199254740993 \\u12 \\ud800 "__proto__":1, ${SECRET}! "${SECRET}!"`.split(
    ' '
  ),
  '['.repeat(300),
  `::debug::${SECRET}\n`
)

const splice = fc.tuple(fc.nat(), fc.oneof(fc.nat(3), fc.nat(20_000)), fc.array(fragment, { maxLength: 3 }))

const corruptedText = fc
  .tuple(fc.constantFrom(...samples), fc.array(splice, { minLength: 1, maxLength: 3 }))
  .map(([sample, splices]) =>
    splices.reduce((text, [position, removedLength, fragments]) => {
      const offset = position % (text.length + 1)
      return text.slice(0, offset) + fragments.join('') + text.slice(offset + removedLength)
    }, sample)
  )

const secretValue = fc.constantFrom<unknown>(
  SECRET_VALUE,
  [SECRET_VALUE],
  [[SECRET_VALUE]],
  { [SECRET_VALUE]: SECRET_VALUE },
  { [SECRET_VALUE]: { [SECRET_VALUE]: [1] } },
  ['object', { [SECRET]: 1 }]
)

const replacementValue = fc.oneof(
  secretValue,
  fc.constantFrom<unknown>(null, true, 0, -1.5, [], {}, [null], [{}], ['delete', 'delete'])
)

const corruptedStructure = fc
  .tuple(
    fc.constantFrom(...samples.filter((text) => text.startsWith('{"format'))),
    fc.array(fc.tuple(fc.nat(), fc.option(replacementValue, { nil: undefined })), {
      minLength: 1,
      maxLength: 3
    })
  )
  .map(([sample, edits]) => {
    const document: unknown = JSON.parse(sample)
    const slots = listSlots(document)
    for (const [index, value] of edits) {
      const slot = slots[index % slots.length]
      if (slot) slot.holder[slot.key] = value
    }
    return JSON.stringify(document)
  })

export const corruptedDocument = fc.oneof(
  { weight: 5, arbitrary: fc.oneof(corruptedText, corruptedStructure).map((text) => Buffer.from(text)) },
  { weight: 1, arbitrary: fc.uint8Array().map((bytes) => Buffer.from(bytes)) }
)

const RESOURCE = String.raw`^\.resource_(changes|drift)\.\*`
/** Strings that must stay valid, or that redaction is documented to keep. */
const NAME_PATH = new RegExp(
  String.raw`^\.format_version$|\.actions\.\*$|${RESOURCE}\.((previous_)?address|change\.replace_paths\.\*\.\*)$`
)
/** Objects whose keys are names that redaction is documented to keep. */
const NAMED_KEYS_PATH = new RegExp(
  String.raw`^\.output_changes$|${RESOURCE}\.change\.(before|after|after_unknown)$`
)
/** Values of any type: a resource's attributes, and an output's value. */
const VALUE_PATH = new RegExp(
  String.raw`^\.output_changes\.\w+\.(before|after)|${RESOURCE}\.change\.(before|after)\.`
)

/** A real plan in which every other string is a secret, with random secret values and unknown fields. */
export const planWithSecrets = fc
  .tuple(
    fc.constantFrom(
      ...samples.filter(
        (text) => /"(resource|output)_changes"/.test(text) && !text.includes('"errored":true')
      )
    ),
    fc.array(fc.tuple(fc.nat(), secretValue), { maxLength: 40, size: 'max' })
  )
  .map(([sample, edits]) => {
    const document: unknown = JSON.parse(sample)
    const slots = listSlots(document)
    for (const { holder, key, path } of slots) {
      if (typeof holder[key] === 'string' && !NAME_PATH.test(path)) holder[key] = `${SECRET} ${holder[key]}`
    }
    const changeSlots = slots.filter(({ path }) => /^\.(resource|output)_/.test(path))
    for (const [index, value] of edits) {
      const { holder, key, path } = changeSlots[index % changeSlots.length] as Slot
      const target = holder[key]
      if (VALUE_PATH.test(path)) holder[key] = structuredClone(value)
      else if (path.endsWith('replace_paths.*') && Array.isArray(target)) target.push(value)
      else if (target && typeof target === 'object' && !NAMED_KEYS_PATH.test(path))
        Object.assign(target, { [SECRET]: value })
    }
    return Buffer.from(JSON.stringify(document))
  })

/** Redacts the plan in `bytes`, and asserts that the copy has the same summary and covers the original. */
export function checkRedaction(bytes: Buffer): string {
  const plan = decodeChanges(bytes, CONTEXT)
  const text = JSON.stringify(redactPlan(plan, CONTEXT))
  const copy = decodeChanges(Buffer.from(text), CONTEXT)
  assert.deepEqual(summarizePlan(copy, CONTEXT, Infinity), summarizePlan(plan, CONTEXT, Infinity))
  assert.equal(JSON.stringify(redactPlan(copy, CONTEXT)), text)
  assert.deepEqual(
    listUnreviewedChanges(listPlannedChanges(plan, CONTEXT), listPlannedChanges(copy, CONTEXT), false),
    []
  )
  return text
}

/** The helpers must accept every plan that decodes. */
function traversePlan(plan: tf.Plan): void {
  for (const { values, sensitive_values } of tf.stateResources(plan.planned_values)) {
    tf.maskMarked(values ?? null, sensitive_values, '')
  }
  for (const { change } of plan.resource_changes ?? []) {
    change.replace_paths?.forEach((path) => tf.isMarked(change.after_unknown, path))
  }
  for (const { resources } of tf.configModules(plan.configuration).values()) {
    for (const { expressions } of resources ?? []) Object.values(expressions ?? {}).forEach(tf.readExpression)
  }
  tf.failedChecks(plan)
}

function checkRoundTrip(bytes: Buffer): void {
  const text = tf.encodeDocument(decodeAnyDocument(bytes, CONTEXT))
  assert.ok(
    isDeepStrictEqual(JSON.parse(text), JSON.parse(new TextDecoder().decode(bytes))),
    'The round trip changed the document.'
  )
}

export const READERS: readonly ((bytes: Buffer) => unknown)[] = [
  (bytes) => traversePlan(tf.decodePlan(bytes)),
  (bytes) => tf.stateResources(tf.decodeState(bytes).values),
  tf.decodeProviderSchemas,
  checkRedaction,
  checkRoundTrip
]

/** Returns the number of readers that reject `bytes`. Throws if a reader crashes or quotes a secret. */
export function countRejections(bytes: Buffer): number {
  return READERS.filter((readDocument) => {
    try {
      readDocument(bytes)
      return false
    } catch (error) {
      if (!(error instanceof Problem) || error.message.includes(SECRET)) throw error
      return true
    }
  }).length
}
