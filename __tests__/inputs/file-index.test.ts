import { describe, expect, test } from '@jest/globals'
import * as fc from 'fast-check'
import { createGlobMatcher } from '../../src/fs/glob.js'
import { UNKNOWN_SEGMENT, resolveFilesetSpec, resolvePathSpec } from '../../src/fs/path-spec.js'
import { createAnalysisContext } from '../../src/inputs/context.js'
import { createFileIndex } from '../../src/inputs/file-index.js'
import { createRecordingContext, loadFiles } from '../support/project.js'

const NAMES = ['app', 'app-1', 'data', 'x.json', 'app.json', 'x.yaml']
const PATHS = NAMES.flatMap((first) =>
  NAMES.flatMap((second) => [`/${first}/${second}`, ...NAMES.map((third) => `/${first}/${second}/${third}`)])
).sort()

async function createIndex(paths: readonly string[]) {
  const { project } = await loadFiles({})
  const context = await createAnalysisContext(project, createRecordingContext().runContext)
  return {
    tree: project.tree,
    index: createFileIndex(
      paths.map((path) => ({ path, isSubmodule: false })),
      context
    )
  }
}

describe('FileIndex.matchSpec', () => {
  test('returns the files that a scan finds, and the globs of the spec include them', async () => {
    const paths = PATHS.filter((path) => path.split('/').length === 4)
    const { tree, index } = await createIndex(paths)
    const segmentArbitrary = fc.constantFrom(
      ...NAMES,
      '*',
      '**',
      '*.json',
      'app*',
      '{app,data}',
      'x.{json,yaml}',
      '[a-c]pp',
      '?ata',
      UNKNOWN_SEGMENT,
      `${UNKNOWN_SEGMENT}.json`
    )
    const property = fc.property(
      fc.array(segmentArbitrary, { minLength: 1, maxLength: 3 }),
      fc.boolean(),
      (segments, isFileset) => {
        const text = segments.join('/')
        const spec = isFileset
          ? resolveFilesetSpec(tree, '/', '.', text)
          : resolvePathSpec(tree, '/stack', `../${text}`, 'directory')
        if (spec?.kind !== 'glob') return
        const prefix = spec.path === '/' ? '/' : `${spec.path}/`
        const expectedPaths = paths.filter(
          (path) => path.startsWith(prefix) && spec.pattern.matches(path.slice(prefix.length))
        )
        expect(index.matchSpec(spec).map(({ path }) => path)).toEqual(expectedPaths)
        const matchers = spec.pattern.globs.map((glob) =>
          createGlobMatcher(prefix + glob, { braces: true, globstar: true })
        )
        expect(expectedPaths.filter((path) => !matchers.some((matches) => matches(path)))).toEqual([])
      }
    )
    fc.assert(property, { seed: 3, numRuns: 600 })
  })

  test('tests a number of paths that is linear in the number of files and patterns', async () => {
    const paths = Array.from(
      { length: 5000 },
      (_, number) => `/data/${number % 7}/policy-${10_000 + number}.json`
    ).sort()
    const { tree, index } = await createIndex(paths)
    let testCount = 0
    for (let number = 0; number < 500; number++) {
      const spec = resolvePathSpec(
        tree,
        '/stack',
        `../data/${UNKNOWN_SEGMENT}-${10_000 + number}.json`,
        'file'
      )
      if (spec?.kind !== 'glob') throw new Error('Expected a glob spec.')
      const matches = (path: string) => ++testCount > 0 && spec.pattern.matches(path)
      expect(index.matchSpec({ ...spec, pattern: { ...spec.pattern, matches } })).toHaveLength(1)
    }
    expect(testCount).toBeLessThan(20 * paths.length)
  })
})
