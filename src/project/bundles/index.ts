import { flatMapArray } from '../../common/arrays.js'
import { withErrorLocation } from '../../common/errors.js'
import { LIMITS, LimitExceededError } from '../../common/limits.js'
import type { RunContext } from '../../common/run-context.js'
import { ROOT } from '../../fs/paths.js'
import type { StepLimiter } from '../../hcl/eval/step-limiter.js'
import type { ConfigLoader, DiscoveryResult } from '../config-loader.js'
import type { BundleContribution, Project } from '../model.js'
import type { RunResources } from '../resources.js'
import type { ScopeFactory } from '../scopes.js'
import { GenerationComponentLoader } from './components-loader.js'
import { BundleRegistry } from './components-lookups.js'
import { ComponentResolver } from './components.js'
import { createContribution, groupDeclarationsByPath } from './contributions.js'
import { DefinitionLoader } from './definition-loader.js'
import { readEnvironments } from './environments.js'
import { BundleEvaluator } from './evaluator.js'
import { expandEnvironments, readBundleDeclarations } from './instances.js'
import { type ResolvedBundle, resolveBundles } from './resolver.js'
import { BundleScheduler } from './scheduler.js'
import { readYamlDeclaration } from './yaml-instance.js'

export interface BundleContext {
  readonly configLoader: ConfigLoader
  readonly discovery: DiscoveryResult
  readonly scopes: ScopeFactory
  readonly resources: RunResources
  readonly runContext: RunContext
}

export interface Bundles extends Pick<Project, 'componentLoader' | 'loadComponents'> {
  /** The contributions to one stack are in the order of their instances: by directory, name and environment. */
  readonly contributions: readonly BundleContribution[]
}

/** An input, let or export stays in memory until the run ends. */
const STEPS_PER_MEMBER = 50

/** Instances multiply what their definitions declare, so two small files could otherwise exhaust the memory. */
function checkTotalSize(bundles: readonly ResolvedBundle[], limiter: StepLimiter): void {
  let stackCount = 0
  for (const { block, instance } of bundles) {
    const { where } = instance.declaration
    stackCount += block.getBlocks('stack').size
    if (stackCount > LIMITS.bundleStacks.max)
      throw new LimitExceededError('This project', LIMITS.bundleStacks, where)
    const letCount = block.findBlock('lets')?.attributes.size ?? 0
    const memberCount = block.getBlocks('input').size + block.getBlocks('export').size + letCount
    withErrorLocation(where, () => limiter.chargeSteps(memberCount * STEPS_PER_MEMBER))
  }
}

export async function loadBundles(bundleContext: BundleContext): Promise<Bundles> {
  const { configLoader, discovery, scopes, resources, runContext } = bundleContext
  const instances = expandEnvironments([
    ...flatMapArray(discovery.directories, (directory) => readBundleDeclarations(directory, runContext.warn)),
    ...discovery.yamlFiles.map((file) =>
      readYamlDeclaration(configLoader.tree, file, resources.parser, runContext.warn)
    )
  ])

  const definitionLoader = new DefinitionLoader(configLoader, resources, runContext)
  const environments = readEnvironments(configLoader.loadDirectory(ROOT), scopes.createRootScope())
  const resolvedBundles = await resolveBundles(instances, scopes, definitionLoader, environments)
  checkTotalSize(resolvedBundles, resources.limiter)
  const scheduler = new BundleScheduler(resources.limiter)
  const bundles = resolvedBundles.map((resolved) => new BundleEvaluator(resolved, scheduler))
  scheduler.runTasks(bundles)

  const declarationsByPath = groupDeclarationsByPath(bundles, configLoader, runContext.warn)
  const componentContext = {
    configLoader,
    scopes,
    definitionLoader,
    declarationsByPath,
    warn: runContext.warn
  }
  const components = new ComponentResolver(componentContext)
  return {
    contributions: flatMapArray([...declarationsByPath.values()], (declarations) =>
      declarations.map(createContribution)
    ),
    componentLoader: new GenerationComponentLoader(
      componentContext,
      components,
      new BundleRegistry(bundles),
      environments
    ),
    loadComponents: (stacks) => components.resolveComponents(stacks)
  }
}
