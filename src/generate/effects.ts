// Static analysis of what code can depend on besides the Terramate files of its stack. It lets change detection
// skip the evaluation of code that reads no files.
import { flatMapArray } from '../common/arrays.js'
import { getOrInsertComputed } from '../common/cache.js'
import type { SourceFile } from '../common/errors.js'
import type { Block, Body } from '../hcl/syntax/ast.js'
import { type Reference, summarizeSyntax } from '../hcl/syntax/references.js'
import type { DirectoryConfig } from '../project/config-loader.js'
import { isGlobalsBlock } from '../project/globals/definitions.js'
import {
  ANY_GLOBAL,
  groupDependentGlobals,
  listGlobalDefinitions,
  listReferencedGlobals
} from './global-graph.js'

/** A bit set of the constants below. */
export type Effects = number

export const READS_FILES: Effects = 1
/** The code uses `terramate.stacks` or looks up bundles. */
export const READS_PROJECT: Effects = 2
export const READS_VENDOR_CONFIG: Effects = 4
/** The code uses `terramate.stack.parent`. */
export const READS_PARENT: Effects = 8

/** Matches the text of every file whose code has an effect of its own, and some others. */
const EFFECT_HINT =
  /tm_(?:file|template|vendor)|bundles?\s*\(|\bterramate\b(?!\.(?:stack\.(?!parent)|root|name|path|description|version)|\s*\{)/

function getFunctionEffects(name: string): Effects {
  if (/^tm_(?:file|template)/.test(name)) return READS_FILES
  // `bundle("class")` is the type of an input that is looked up.
  if (name === 'tm_bundle' || name === 'tm_bundles' || name === 'bundle') return READS_PROJECT
  return name === 'tm_vendor' ? READS_VENDOR_CONFIG : 0
}

function getReferenceEffects({ root, keys: [key, nestedKey = 'parent'] }: Reference): Effects {
  if (root !== 'terramate') return 0
  if (key === undefined || key === 'stacks') return READS_PROJECT | READS_PARENT
  return key === 'stack' && nestedKey === 'parent' ? READS_PARENT : 0
}

/** Returns the effects of `body` without those of the globals that it refers to. */
export function getOwnEffects(body: Body): Effects {
  const { functionNames, references } = summarizeSyntax(body)
  let effects = 0
  for (const name of functionNames) effects |= getFunctionEffects(name)
  for (const reference of references) effects |= getReferenceEffects(reference)
  return effects
}

export class EffectAnalyzer {
  private readonly hintsBySource = new Map<SourceFile, boolean>()
  private readonly effectsByBody = new WeakMap<Body, Effects>()
  /** By name, for all directories together: a global has the effects of every definition of its name. */
  private readonly effectsByGlobal = new Map<string, Effects>()

  constructor(directories: readonly DirectoryConfig[]) {
    const blocks = [...new Set(flatMapArray(directories, ({ blocks }) => blocks.filter(isGlobalsBlock)))]
    const pending = blocks
      .filter(({ source }) => this.hasEffectHint(source))
      .flatMap(listGlobalDefinitions)
      .map(({ name, body }) => ({ name, effects: getOwnEffects(body) }))
      .filter(({ effects }) => effects !== 0)
    if (pending.length === 0) return

    const dependentsByGlobal = groupDependentGlobals(blocks.flatMap(listGlobalDefinitions))
    // The iteration also visits the entries that it appends.
    for (const { name, effects } of pending) {
      const previous = this.effectsByGlobal.get(name) ?? 0
      if ((previous | effects) === previous) continue
      this.effectsByGlobal.set(name, previous | effects)
      for (const dependent of [ANY_GLOBAL, ...(dependentsByGlobal.get(name) ?? [])])
        pending.push({ name: dependent, effects })
    }
  }

  /** Returns the effects that `bodies` can have, including those of the globals that they refer to. */
  getEffects(bodies: readonly Body[]): Effects {
    let effects = 0
    for (const body of bodies)
      effects |= getOrInsertComputed(this.effectsByBody, body, () => this.analyzeBody(body))
    return effects
  }

  /** Returns false if no code among `blocks` has an effect, whichever globals it refers to. */
  mayHaveEffects(blocks: readonly Block[]): boolean {
    return (
      this.effectsByGlobal.size > 0 ||
      blocks.some(({ type, source }) => type !== 'stack' && type !== 'globals' && this.hasEffectHint(source))
    )
  }

  private analyzeBody(body: Body): Effects {
    const hasHint = ({ source }: { source: SourceFile }): boolean => this.hasEffectHint(source)
    if (this.effectsByGlobal.size === 0 && !body.attributes.some(hasHint) && !body.blocks.some(hasHint))
      return 0
    return listReferencedGlobals(body).reduce(
      (effects, name) => effects | (this.effectsByGlobal.get(name) ?? 0),
      getOwnEffects(body)
    )
  }

  private hasEffectHint(source: SourceFile): boolean {
    return getOrInsertComputed(this.hintsBySource, source, ({ text }) => EFFECT_HINT.test(text))
  }
}
