// Compares change detection on random projects with a reference model that has no caches and shares no code.
import { posix } from 'node:path'
import { expect, test } from '@jest/globals'
import * as fc from 'fast-check'
import { type Files, createBlock, createExpression, createStackFiles } from '../support/files.js'
import { findReasons } from '../support/reasons.js'
import { createModuleBlock } from '../terraform/support.js'

const STACKS = ['/s', '/s/t', '/s/t/u', '/st', '/v/w']
const MODULES = ['/m/a', '/m/ab', '/m/a/in', '/.m/b', '/s/own', '/m/c']
const DIRECTORIES = [...STACKS, ...MODULES]
const FILES = [...DIRECTORIES, '/d', '/d/e'].flatMap((directory) => [
  `${directory}/x.txt`,
  `${directory}/y.md`
])

const SHARED = FILES.filter((file) => file.startsWith('/d/'))
const INCLUDES = ['/d/root.hcl', '/d/e/root.hcl']

const sampleItems = <T>(items: T[], maxLength: number) => fc.subarray(items, { maxLength })
const sampleRarely = <T>(items: T[]) =>
  fc.oneof({ weight: 3, arbitrary: fc.constant<T[]>([]) }, sampleItems(items, 1))

const codeArbitrary = fc.record({
  calls: sampleItems(DIRECTORIES, 2),
  reads: fc.oneof(sampleItems(FILES, 2), sampleItems(SHARED, 2)),
  links: sampleRarely([...FILES, '/d', '/m/c']),
  watch: sampleRarely(FILES),
  includes: sampleItems(INCLUDES, 1),
  json: fc.boolean()
})
type Code = typeof codeArbitrary extends fc.Arbitrary<infer T> ? T : never

const projectArbitrary = fc.record({
  stackPaths: fc.subarray(STACKS, { minLength: 1 }),
  codes: fc.array(codeArbitrary, { minLength: DIRECTORIES.length, maxLength: DIRECTORIES.length }),
  edits: fc
    .tuple(sampleItems(FILES, 2), sampleItems([...SHARED, ...INCLUDES], 2))
    .map((lists) => [...new Set(lists.flat())]),
  deletesFiles: fc.boolean(),
  ignoresMarkdown: fc.boolean()
})

const isWithin = (path: string, directory: string) => `${path}/`.startsWith(`${directory}/`)

function createFiles(directory: string, { calls, reads, links, includes, json }: Code): Files {
  const toRelativePath = (path: string) => `./${posix.relative(directory, path)}`
  const read = reads.map((file) => `\${file("\${path.module}/${toRelativePath(file)}")}`).join('')
  const asJson = {
    module: calls.map((callee, index) => ({ [index]: { source: toRelativePath(callee) } })),
    locals: { read }
  }
  const native =
    calls.map((callee, index) => createModuleBlock(toRelativePath(callee), {}, `m${index}`)).join('') +
    createBlock('locals', { read: createExpression(`"${read}"`) })
  const entries = [
    json ? ['main.tf.json', JSON.stringify(asJson)] : ['main.tf', native],
    ...links.map((target) => ['link', { link: toRelativePath(target) }]),
    ...includes.map((file) => ['terragrunt.hcl', createBlock('include', { path: toRelativePath(file) })])
  ]
  return Object.fromEntries(
    entries.map(([name, content]) => [`${directory.slice(1)}/${name as string}`, content])
  )
}

function computeExpectedTypes(
  stack: string,
  stackPaths: string[],
  getCode: (path: string) => Code,
  edits: string[],
  allEdits: string[]
) {
  const findOwner = (path: string) => stackPaths.findLast((directory) => isWithin(path, directory))
  const listLinks = (predicate: (directory: string) => boolean) =>
    DIRECTORIES.filter(predicate).flatMap((directory) => getCode(directory).links)
  const isChanged = (path: string, visited: string[] = []): boolean =>
    !visited.includes(path) &&
    (edits.some((file) => isWithin(file, path)) ||
      listLinks((directory) => isWithin(directory, path)).some((link) => isChanged(link, [...visited, path])))
  const called = new Set(getCode(stack).calls)
  for (const module of called) for (const callee of getCode(module).calls) called.add(callee)
  const read = [
    ...getCode(stack).reads,
    ...[...called].flatMap((directory) =>
      getCode(directory).reads.filter((file) => !isWithin(file, directory))
    )
  ]
  const files =
    edits.some((file) => findOwner(file) === stack) ||
    listLinks((directory) => findOwner(directory) === stack).some((link) => isChanged(link))
  const types = {
    files,
    watch: getCode(stack).watch.some((file) => allEdits.includes(file)),
    module: [...called].some((module) => isChanged(module)),
    // The reference model does not exclude the stack's own files from reads.
    read: !files && read.some((file) => edits.includes(file)),
    terragrunt: getCode(stack).includes.some((file) => edits.includes(file))
  }
  return Object.entries(types).flatMap(([type, isExpected]) => (isExpected ? [type] : []))
}

test('findChangeReasons agrees with the reference model on random projects', async () => {
  const visited = new Set<string>()
  const property = fc.property(
    projectArbitrary,
    async ({ stackPaths, codes, edits, deletesFiles, ignoresMarkdown }) => {
      // Only stacks are Terragrunt units here.
      const getCode = (path: string) => ({
        ...codes[DIRECTORIES.indexOf(path)],
        ...(!stackPaths.includes(path) && { includes: [] })
      })
      const files: Files = Object.assign(
        Object.fromEntries([...FILES, ...INCLUDES].map((file) => [file.slice(1), ''])),
        ...DIRECTORIES.map((directory) => createFiles(directory, getCode(directory))),
        createStackFiles(
          Object.fromEntries(stackPaths.map((path) => [path.slice(1), { watch: getCode(path).watch }]))
        )
      )
      const change = Object.fromEntries(
        edits.map((file) => [file.slice(1), deletesFiles ? null : '# edited'])
      )
      const { reasons } = await findReasons(files, change, {
        ignorePaths: ignoresMarkdown ? ['**/*.md'] : []
      })
      const includedEdits = edits.filter((file) => !(ignoresMarkdown && file.endsWith('.md')))
      for (const stack of stackPaths) {
        const types = new Set((reasons[stack] ?? []).map(({ type }) => type))
        if (types.has('files')) types.delete('read')
        expect([stack, ...types]).toEqual([
          stack,
          ...computeExpectedTypes(stack, stackPaths, getCode, includedEdits, edits)
        ])
        for (const type of types) visited.add(type)
      }
    }
  )
  await fc.assert(property, { seed: 4, numRuns: Number(process.env.RUNS ?? 60) })
  expect([...visited].sort()).toEqual(['files', 'module', 'read', 'terragrunt', 'watch'])
}, 120_000)
