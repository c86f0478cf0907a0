// Fixtures and runners for the tests of deleted stacks.
import { expect, test } from '@jest/globals'
import { createAnalysisContext } from '../../src/inputs/context.js'
import { findRemovals } from '../../src/pipeline/deleted.js'
import { type Detection, type DetectionOptions, detectChangeSet } from '../support/detect.js'
import { createBlock, createStackFiles } from '../support/files.js'
import { type Commit, createPullRequest } from '../support/git.js'

/** Returns `count` resources whose text is specific to `name`. */
export const createResources = (name: string, count = 4) =>
  Array.from({ length: count }, (_, index) =>
    createBlock(`resource "terraform_data" "${name}_${index}"`, { input: `${name} value ${index}` })
  ).join('')

/** Returns a stack without an id, with `code` as its main.tf. */
export const createStack = (directory: string, code = createResources('db')): Commit => ({
  ...createStackFiles([directory]),
  [`${directory}/main.tf`]: code
})

export const createStackWithId = (directory: string, id = 'db') => createStackFiles({ [directory]: { id } })

export async function analyzeRemovals({ loader, changes, options, runContext, warnings }: Detection) {
  const declaredProject = await loader.load()
  const project = (await options.prepareProject?.(declaredProject)) ?? declaredProject
  const removals = await findRemovals(await createAnalysisContext(project, runContext), changes)
  const rows = removals.listDeletedStacks(() => true)
  return { ...removals, rows, paths: rows.map(({ stack }) => stack.path), warnings }
}

export async function analyzePullRequest(files: Commit, change: Commit, options?: DetectionOptions) {
  const { checkout, env } = createPullRequest({ README: '', ...files }, change, { depth: 2 })
  return analyzeRemovals(await detectChangeSet(checkout, env, options))
}

type RemovalCase = [title: string, files: Commit, change: Commit, expectedPaths: string[], warning?: RegExp]

export const testRemovalCases = (cases: RemovalCase[], options?: DetectionOptions) =>
  test.each(cases)('%s', async (...[, files, change, expectedPaths, warning]) => {
    const { paths, warnings } = await analyzePullRequest(files, change, options)
    expect(paths.toSorted()).toEqual(expectedPaths)
    expect(warnings).toEqual(warning ? [expect.stringMatching(warning)] : [])
  })
