import { posix } from 'node:path'
import { expect, test } from '@jest/globals'
import * as fc from 'fast-check'
import { compareUtf8, sortStrings } from '../../src/common/sort.js'
import {
  isOutsideProject,
  isWithin,
  toProjectPath,
  toRepositoryPath,
  getRelativePath,
  resolvePath
} from '../../src/fs/paths.js'

const SEEDED = { seed: 1, numRuns: 500 }
const projectPath = fc
  .array(fc.constantFrom('a', 'ab', 'a-b', 'b', 'é'), { maxLength: 4 })
  .map((parts) => `/${parts.join('/')}`)

test('sortStrings and compareUtf8 sort by UTF-8 bytes', async () => {
  const text = fc.string({
    unit: fc.constantFrom('a', 'B', '/', '-', 'é', '～', '😀', '\ue000', '𐀀'),
    maxLength: 4
  })
  await fc.assert(
    fc.property(fc.array(text), (texts) => {
      const expected = texts.toSorted((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b)))
      expect([sortStrings(texts), texts.toSorted(compareUtf8)]).toEqual([expected, expected])
    }),
    SEEDED
  )
})

test('getRelativePath equals path.relative, and resolvePath inverts it', async () => {
  await fc.assert(
    fc.property(projectPath, projectPath, (from, to) => {
      const relativePath = getRelativePath(from, to)
      expect([relativePath, resolvePath(from, relativePath), isWithin(to, from)]).toEqual([
        posix.relative(from, to) || '.',
        to,
        !relativePath.startsWith('..')
      ])
    }),
    SEEDED
  )
})

test.each([
  ['/a', '../..', undefined],
  ['/a', '/../a', undefined],
  ['/a', './b//c/', '/a/b/c'],
  ['/a', '/b/../c', '/c']
])('resolvePath from %s resolves %s to %s', (directory, rawPath, expected) => {
  expect(resolvePath(directory, rawPath)).toBe(expected)
})

test('toProjectPath inverts toRepositoryPath, and marks the paths outside the project', async () => {
  const property = fc.property(projectPath, projectPath, (path, prefix) => {
    expect(toProjectPath(toRepositoryPath(path, prefix), prefix)).toBe(path)
    expect(isOutsideProject(toProjectPath(path, prefix))).toBe(!isWithin(path, prefix))
  })
  await fc.assert(property, SEEDED)
})
