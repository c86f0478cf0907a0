import path from 'node:path'
import { type PlansOptions, resolvePlansSettings } from '../../src/options/plans.js'
import { MAX_SUMMARY_BYTES } from '../../src/output/summary/markdown.js'
import { createLibraryContext } from '../../src/pipeline/diagnostics.js'
import { runPlans } from '../../src/pipeline/plans.js'
import { findProjectLocation, resolveWorkspace } from '../../src/pipeline/project-location.js'
import {
  type Files,
  createBlock,
  createExpression,
  createStackFiles,
  createTempDirectory
} from '../support/files.js'
import { GIT_ENV } from '../support/git.js'

export const createStackList = (dirs: string[], status?: object) =>
  JSON.stringify(dirs.map((dir) => ({ path: { absolute: path.posix.join('/', dir) }, status })))

export const createPlan = (fields: object) =>
  JSON.stringify({ format_version: '1.2', planned_values: {}, ...fields })

export const createResourceChange = (actions: string[], fields: object = {}, change: object = {}) => ({
  address: 'a.b',
  mode: 'managed',
  change: { actions, ...change },
  ...fields
})

export const createSharingInput = (producerId: string) =>
  createBlock('input "x"', {
    backend: 'b',
    from_stack_id: producerId,
    value: createExpression('outputs.x.value')
  })

export const SHARING_BACKEND = createBlock('sharing_backend "b"', {
  type: createExpression('terraform'),
  filename: 'sharing.tf',
  command: ['true']
})

/** Runs the plans pipeline in `workspace`, whose `list.json` is the stack list. */
export async function analyzeWorkspace(workspace: string, options: PlansOptions = {}) {
  const allOptions = { file: 'list.json', root: '.', ...options }
  const { runContext, warnings } = createLibraryContext(GIT_ENV)
  const location = findProjectLocation(allOptions, resolveWorkspace(workspace))
  const report = await runPlans(location, resolvePlansSettings(allOptions, location.workspace), runContext)
  return {
    getResult: () => report.getResult(),
    renderSummary: (maxBytes = MAX_SUMMARY_BYTES) => report.renderSummary(maxBytes),
    getStacks: () => [...report.getResult().stacks].map((line) => JSON.parse(line)),
    getRows: () => report.getResult().matrix.include,
    warnings: warnings.map(({ message }) => message)
  }
}

/** Analyzes a project with a listed stack for each key of `plans`. `files` add to its files or replace them. */
export function analyzeFiles(plans: Files, files: Files = {}, options: PlansOptions = {}) {
  const dirs = Object.keys(plans)
  const workspace = createTempDirectory({
    ...createStackFiles(dirs),
    ...Object.fromEntries(dirs.map((dir) => [`${dir}/plan.json`, plans[dir]!])),
    'list.json': createStackList(dirs),
    ...files
  })
  return analyzeWorkspace(workspace, options)
}
