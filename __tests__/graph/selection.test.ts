import { describe, expect, test } from '@jest/globals'
import { createStackFiles } from '../support/files.js'
import { createInputBlock, listFiles, getPaths } from '../support/list.js'

describe('the tag filter', () => {
  const FILES = createStackFiles({
    a: { tags: ['web', 'live'] },
    b: { tags: ['web', 'test'] },
    c: { tags: ['db', 'live'] },
    'c/d': {}
  })

  test.each([
    [{ tags: 'web:live,db' }, ['/a', '/c']],
    [{ tags: 'test\r\n\r\ndb' }, ['/b', '/c']],
    [{ tags: ['test', 'db'] }, ['/b', '/c']],
    [{ tags: ' web : test ,, db, ' }, ['/b', '/c']],
    [{ tags: '- "test"\n- db' }, ['/b', '/c']],
    [{ tags: '[test, db]' }, ['/b', '/c']],
    [{ tags: "['test', 'db']" }, ['/b', '/c']],
    [{ tags: '' }, ['/a', '/b', '/c', '/c/d']],
    [{ noTags: 'test, db' }, ['/a', '/c/d']],
    [{ tags: 'live', noTags: 'db' }, ['/a']]
  ])('%j selects %j', async (options, expected) => {
    expect((await listFiles(FILES, options)).paths).toEqual(expected)
  })

  test.each([
    [{ tags: 'web:' }, /cannot match/],
    [{ tags: 'db,:live' }, /cannot match/],
    [{ tags: ',' }, /cannot match/],
    [{ tags: '[]' }, /Invalid tag/],
    [{ tags: 'Web' }, /"Web".*lowercase/],
    [{ tags: 'web live' }, /"web live"/],
    [{ tags: '~web' }, /"~web"/],
    [{ noTags: 'web:live' }, /colon/]
  ])('%j is rejected', async (options, message) => {
    await expect(listFiles(FILES, options)).rejects.toThrow(message)
  })
})

test.each([
  [{ tags: 'prodution' }, /"prodution", which is in tags. Did you mean "production"/],
  [{ noTags: 'sandbx' }, /"sandbx", which is in no-tags. Did you mean "sandbox"/],
  [{ tags: 'production', noTags: 'sandbox' }, /^$/]
])('the tag filter %j warns only about a tag that no stack has', async (options, expected) => {
  const files = createStackFiles({ a: { tags: ['production'] }, b: { tags: ['sandbox'] } })
  expect((await listFiles(files, options)).warningText).toMatch(expected)
})

describe('the paths filter', () => {
  const FILES = createStackFiles(['.', 'live/app', 'live/app/dns', 'live/zürich', 'test/app', 'test/[old]'])

  test.each([
    ['**/app', ['/live/app', '/test/app']],
    ['live/app/**', ['/live/app', '/live/app/dns']],
    ['/live/*', ['/live/app', '/live/zürich']],
    ['test', ['/test/[old]', '/test/app']],
    ['./live/app/', ['/live/app', '/live/app/dns']],
    ['.', ['/']],
    ['!live\n!test/**', ['/']],
    ['live/**\n!live/app/**\nlive/app/dns', ['/live/app/dns', '/live/zürich']],
    ['live/app, test/app', ['/live/app', '/test/app']],
    ['{live,test}/app', ['/live/app', '/test/app']],
    ['- "live/app"\r\n- \'test/app\'', ['/live/app', '/test/app']],
    ['["live/app", "test/app"]', ['/live/app', '/test/app']],
    ['[\n  "live/app",\n  "test/app"\n]', ['/live/app', '/test/app']],
    ['[live/app, test/app]', ['/live/app', '/test/app']],
    ['[lt]*/app # both environments', ['/live/app', '/test/app']],
    ['live/*\n!"live/app"', ['/live/zürich']],
    ['live\\app\\*', ['/live/app/dns']],
    ['test/\\[old\\]', ['/test/[old]']],
    ['live/zürich'.normalize('NFD'), ['/live/zürich']]
  ])('%j selects %j', async (paths, expected) => {
    expect(await listFiles(FILES, { paths })).toMatchObject({ paths: expected, warningText: '' })
  })

  test('warns about a pattern that matches no stack, with the nearest one', async () => {
    expect(await listFiles(FILES, { paths: 'lvie/**' })).toMatchObject({
      paths: [],
      warningText: expect.stringMatching(/"lvie\/\*\*".*Did you mean "live\/\*\*"/)
    })
  })
})

describe('ReferenceResolver', () => {
  const OTHER_FILES = {
    ...createStackFiles({
      net: {},
      'net/x/y': {},
      'net-2': {},
      db: { tags: ['db', 'live'] },
      'db-2': { tags: ['db'] },
      'db/replica': {},
      '.old/a': {}
    }),
    ...createStackFiles(['zürich'.normalize('NFD')]),
    'docs/file': '',
    linked: { link: 'net' }
  }
  const resolveReference = async (reference: string, options = {}) => {
    const { getStack, warningText } = await listFiles(
      { ...OTHER_FILES, ...createStackFiles({ app: { after: [reference] } }) },
      { workingDirectory: 'app', ...options }
    )
    return [getPaths(getStack('/app').after.stacks).map((path) => path.normalize()), warningText]
  }

  test.each([
    ['/net', ['/net', '/net/x/y']],
    ['../net/x/', ['/net/x/y']],
    ['.', ['/app']],
    ['/docs', []],
    ['/zürich', ['/zürich']],
    ['tag:db', ['/db', '/db-2', '/db/replica']],
    ['tag:db:live,none', ['/db', '/db/replica']],
    ['tag:', []],
    ['tag:db:', []]
  ])('resolves %s to %j', async (reference, expected) => {
    expect(await resolveReference(reference)).toEqual([expected, ''])
  })

  test.each([
    ['/missing', /does not exist/],
    ['/docs/file', /not a directory/],
    ['/.old', /dot directory/],
    ['/linked', /symlink/],
    ['../..', /outside the project/],
    ['tag:DB', /Invalid tag/]
  ])('resolves %s to no stack, with a warning', async (reference, message) => {
    expect(await resolveReference(reference)).toEqual([[], expect.stringMatching(message)])
  })

  test('throws for a malformed query when the order is needed', async () => {
    await expect(resolveReference('tag:DB', { runOrder: true })).rejects.toThrow(/Invalid tag/)
  })
})

describe('dependency filters', () => {
  const CHAIN = {
    ...createStackFiles({
      a: { id: 'a' },
      b: { id: 'b' },
      c: { id: 'c', tags: ['here'] },
      d: { id: 'd' },
      e: {},
      later: { after: ['/c'] }
    }),
    ...Object.fromEntries(
      ['ba', 'cb', 'dc', 'ed'].map(([consumer, producer]) => [
        `${consumer}/in.tm`,
        createInputBlock(producer)
      ])
    )
  }

  test.each([
    ['include-direct-dependencies', 'bc'],
    ['include-all-dependencies', 'abc'],
    ['include-direct-dependents', 'cd'],
    ['--include-all-dependents', 'cde'],
    ['only-direct-dependencies', 'b'],
    ['only-all-dependencies', 'ab'],
    ['only-direct-dependents', 'd'],
    ['only-all-dependents\ninclude-direct-dependencies', 'bde'],
    ['include-all-dependents, exclude-all-dependencies', 'e'],
    ['exclude-all-dependents, include-all-dependencies', 'a']
  ])('%j selects %s', async (dependencyFilters, expected) => {
    const { paths } = await listFiles(CHAIN, { tags: 'here', dependencyFilters })
    expect(paths.join('').replaceAll('/', '')).toBe(expected)
  })

  test.each([
    ['include-all', /Invalid dependency-filters "include-all".*Did you mean/],
    ['only-all-dependents,only-all-dependencies', /exclude each other/]
  ])('%s is rejected', async (dependencyFilters, message) => {
    await expect(listFiles(CHAIN, { dependencyFilters })).rejects.toThrow(message)
  })

  test('warn about a cycle', async () => {
    const { paths, warningText } = await listFiles(
      { ...CHAIN, 'a/in.tm': createInputBlock('c') },
      { tags: 'here', dependencyFilters: 'include-all-dependencies' }
    )
    expect([paths, warningText]).toEqual([['/a', '/b', '/c'], expect.stringMatching(/cycle/)])
  })
})

test('includeWanted follows wants and wanted_by transitively, also through cycles', async () => {
  const files = createStackFiles({
    a: { wants: ['/b'] },
    b: { wants: ['tag:c', '/a'] },
    c: { tags: ['c'] },
    d: { wanted_by: ['/c'] },
    e: { wants: ['/a'] }
  })
  expect((await listFiles(files, { workingDirectory: 'a' })).paths).toEqual(['/a'])
  expect((await listFiles(files, { workingDirectory: 'a', includeWanted: true })).paths).toEqual([
    '/a',
    '/b',
    '/c',
    '/d'
  ])
})
