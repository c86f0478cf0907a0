// Reads blocks and attributes through the layers of a configuration, by Terragrunt's merge rules.
import type { SourcePosition } from '../common/errors.js'
import { createBindingScopes, getForEachBindings } from '../hcl/abstract/bindings.js'
import { listAbstractEntries, mergeAbstractObjects } from '../hcl/abstract/collections.js'
import { evaluateAbstract } from '../hcl/abstract/evaluate.js'
import {
  AbstractCollection,
  type AbstractThunk,
  type AbstractValue,
  createKnownValue,
  getStringCandidates,
  selectElements
} from '../hcl/abstract/value.js'
import { type Block, findAttribute } from '../hcl/syntax/ast.js'
import { mergeDeeply } from './deep-merge.js'
import type { Evaluator, ScopedBlock, ScopedBody, TerragruntConfig } from './model.js'

export interface Setting {
  readonly value: AbstractValue
  readonly position: SourcePosition
}

export const getLabel = ({ labels }: Block): string => labels[0] ?? ''

/** Returns the blocks of `type` that are directly inside `bodies`. */
export function listBlocks(bodies: readonly ScopedBody[], type: string): ScopedBlock[] {
  const blocks: ScopedBlock[] = []
  for (const { body, evaluator } of bodies) {
    for (const block of body.blocks) if (block.type === type) blocks.push({ body: block, evaluator })
  }
  return blocks
}

/** As `listBlocks`, but a block replaces every earlier one with the same label. */
export function listEffectiveBlocks(bodies: readonly ScopedBody[], type: string): ScopedBlock[] {
  const blocks = listBlocks(bodies, type)
  return blocks.length < 2
    ? blocks
    : [...new Map(blocks.map((block) => [getLabel(block.body), block])).values()]
}

/** Evaluates the attribute `name`. Terragrunt treats a null attribute as absent. */
export function findSetting({ body, evaluator }: ScopedBody, name: string): Setting | undefined {
  const position = findAttribute(body, name)?.expression
  if (!position) return undefined
  const value = evaluator.evaluate(position)
  return !value.unknownReason && value.candidates[0] === null ? undefined : { value, position }
}

/** Evaluates the attribute `name` of the last of `bodies` that sets it. */
export function findLastSetting(bodies: readonly ScopedBody[], name: string): Setting | undefined {
  for (const body of bodies.toReversed()) {
    const setting = findSetting(body, name)
    if (setting) return setting
  }
  return undefined
}

/** Returns true if `value` is known and equals `expected` when converted to a string. */
export const isKnownAs = (value: AbstractValue | undefined, expected: string): boolean =>
  value !== undefined && !value.unknownReason && getStringCandidates(value)[0] === expected

export const isDisabled = (block: ScopedBody): boolean =>
  isKnownAs(findSetting(block, 'enabled')?.value, 'false')

export const findMember = (object: AbstractValue, name: string): AbstractValue | undefined =>
  selectElements(object, createKnownValue(name))[0]

export const createLazyObject = (
  name: string,
  entries: Iterable<readonly [string, AbstractThunk]>
): AbstractValue => createKnownValue(new AbstractCollection(name, new Map(entries)))

export const listAttributeEntries = (bodies: readonly ScopedBody[]): [string, AbstractThunk][] =>
  bodies.flatMap(({ body, evaluator }) =>
    body.attributes.map(({ name, expression }): [string, AbstractThunk] => [
      name,
      () => evaluator.evaluate(expression)
    ])
  )

/** Returns one instance of `block` for each element of the `for_each` in its `expansion` block, if it has one. */
export function expandBlock(block: ScopedBlock): ScopedBlock[] {
  const expansion = block.body.blocks.find(({ type }) => type === 'expansion')
  if (!expansion) return [block]
  return createBindingScopes(getForEachBindings(expansion), block.evaluator.scope).map((scope) => {
    const evaluator: Evaluator = { scope, evaluate: (expression) => evaluateAbstract(expression, scope) }
    return { body: block.body, evaluator }
  })
}

/** Returns the merged `inputs` of all layers. */
export function evaluateInputs(config: TerragruntConfig): AbstractValue {
  let merged: AbstractValue | undefined
  for (const layer of config.listLayers().toReversed()) {
    const inputs = findSetting(layer, 'inputs')?.value
    if (!inputs) continue
    if (!merged) merged = inputs
    else merged = layer.kind === 'deep' ? mergeDeeply(inputs, merged) : mergeAbstractObjects([inputs, merged])
  }
  return merged ?? createLazyObject('inputs', [])
}

const evaluateBlock = (block: ScopedBlock): Setting => ({
  value: createLazyObject(block.body.type, listAttributeEntries([block])),
  position: block.body
})

/** Returns the effective `remote_state`, which is a block or an attribute. Merging replaces it as a whole. */
export function findRemoteState(config: TerragruntConfig): Setting | undefined {
  for (const layer of config.listLayers().toReversed()) {
    const [block] = listBlocks([layer], 'remote_state')
    const setting = block ? evaluateBlock(block) : findSetting(layer, 'remote_state')
    if (setting) return setting
  }
  return undefined
}

/** Returns the effective `generate` blocks by label, including the entries of `generate` attributes. */
export function collectGenerateSettings(config: TerragruntConfig): Map<string, Setting> {
  const settings = new Map<string, Setting>()
  for (const layer of config.listLayers()) {
    for (const block of listBlocks([layer], 'generate'))
      settings.set(getLabel(block.body), evaluateBlock(block))
    const attribute = findSetting(layer, 'generate')
    if (!attribute) continue
    for (const { key, value } of listAbstractEntries(attribute.value)) {
      settings.set(getStringCandidates(key).join(), { value: value(), position: attribute.position })
    }
  }
  return settings
}
