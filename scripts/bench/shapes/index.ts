import {
  buildApplicationCode,
  buildConditions,
  buildConventionalFiles,
  buildGeneratedData,
  buildHeredocs,
  buildJsonCode,
  buildScripts,
  buildStackFilters
} from './additions.js'
import { addBundleStacks } from './bundles.js'
import { buildGlobalMap, buildScriptReads, buildUnusedImports, buildWatchedFileset } from './configuration.js'
import { addGeneratingStacks } from './generation.js'
import {
  createChainLayouts,
  createFlatLayouts,
  createHubLayouts,
  createNestedLayouts,
  createTagFanOutLayouts
} from './layouts.js'
import {
  addTerraformStacks,
  buildDeletedStacks,
  buildEveryStackEdited,
  buildFiveHugeFiles,
  buildLargeFiles,
  buildMonorepo,
  buildRemoteStates,
  buildRootModules
} from './monorepo.js'
import type { Shape } from './project.js'
import {
  buildForEachFileset,
  buildHashedFileset,
  buildManyModuleCalls,
  buildManyModules,
  buildModuleLayers,
  buildPartlyKnownPaths
} from './terraform.js'
import { buildTerragruntStacks, buildTerragruntUnits } from './terragrunt.js'

/** The key is part of the name of the project's directory. */
export const SHAPES = {
  monorepo: buildMonorepo,
  flat: (project, size) => addTerraformStacks(project, createFlatLayouts(size)),
  nested: (project, size) => addTerraformStacks(project, createNestedLayouts(size)),
  hub: (project, size) => addTerraformStacks(project, createHubLayouts(size)),
  chain: (project, size) => addTerraformStacks(project, createChainLayouts(size)),
  'tag-fan-out': (project, size) => addTerraformStacks(project, createTagFanOutLayouts(size)),
  'large-files': buildLargeFiles,
  'five-huge-files': buildFiveHugeFiles,
  'every-stack-edited': buildEveryStackEdited,
  'deleted-stacks': buildDeletedStacks,
  'remote-states': buildRemoteStates,
  'root-modules': buildRootModules,
  'conventional-files': buildConventionalFiles,
  heredocs: buildHeredocs,
  'json-code': buildJsonCode,
  'application-code': buildApplicationCode,
  'stack-filters': buildStackFilters,
  conditions: buildConditions,
  'generated-data': buildGeneratedData,
  scripts: buildScripts,
  'hashed-fileset': buildHashedFileset,
  'for-each-fileset': buildForEachFileset,
  'module-layers': buildModuleLayers,
  'many-module-calls': buildManyModuleCalls,
  'many-modules': buildManyModules,
  'partly-known-paths': buildPartlyKnownPaths,
  'terragrunt-stacks': buildTerragruntStacks,
  'terragrunt-units': buildTerragruntUnits,
  'hcl-bundles': (project, size) => addBundleStacks(project, size, 'hcl'),
  'yaml-bundles': (project, size) => addBundleStacks(project, size, 'yml'),
  'watched-fileset': buildWatchedFileset,
  'unused-imports': buildUnusedImports,
  'global-map': buildGlobalMap,
  'script-reads': buildScriptReads,
  'committed-code-global': (project, size) =>
    addGeneratingStacks(project, size, { isCommitted: true, edit: 'global' }),
  'committed-code-module': (project, size) =>
    addGeneratingStacks(project, size, { isCommitted: true, edit: 'module' }),
  'ignored-code-global': (project, size) =>
    addGeneratingStacks(project, size, { isCommitted: false, edit: 'global' }),
  'ignored-code-module': (project, size) =>
    addGeneratingStacks(project, size, { isCommitted: false, edit: 'module' })
} satisfies Record<string, Shape>

export type ShapeName = keyof typeof SHAPES
