import { describe, expect, test } from '@jest/globals'
import { type Files, createBlock, createExpression, createStackFiles } from '../support/files.js'
import { captureRejection } from '../support/errors.js'
import { createPullRequest } from '../support/git.js'
import { type ChangeScenario, createCheckout, findReasons, listCheckout } from '../support/reasons.js'
import { createModuleBlock } from '../terraform/support.js'

type Row = [title: string, files: Files, change: Files, expectedCauses: string[], scenario?: ChangeScenario]

function testCauses(rows: Row[]) {
  for (const [title, files, change, expectedCauses, scenario] of rows) {
    test(title, async () =>
      expect((await findReasons(files, change, scenario)).causes).toEqual(expectedCauses)
    )
  }
}

const createTrigger = (type = 'changed') =>
  createBlock('trigger', { ctime: 1, reason: 'Why not', type: createExpression(type) })
const TWO_STACKS = createStackFiles(['app', 'db'])
const NFC = 'caf\u00e9'
const NFD = 'cafe\u0301'

describe('the files reason', () =>
  testCauses([
    [
      'belongs to the nearest stack above the file',
      createStackFiles(['.', 'a', 'a/b']),
      { 'a/b/.c/d': '' },
      ['/a/b files /a/b/.c/d']
    ],
    [
      'belongs to the root stack for a file outside all other stacks',
      createStackFiles(['.', 'a']),
      { 'ab/x': '' },
      ['/ files /ab/x']
    ],
    ['names the first file in byte order', TWO_STACKS, { 'app/z': '', 'app/b': '' }, ['/app files /app/b']],
    [
      'belongs to the parent for the files of a deleted stack',
      createStackFiles(['a', 'a/b']),
      { 'a/b/stack.tm.hcl': null },
      ['/a files /a/b/stack.tm.hcl']
    ],
    [
      'matches a path in another Unicode normalization',
      createStackFiles([NFC]),
      { [`${NFD}/x`]: '' },
      [`/${NFC} files /${NFD}/x`]
    ],
    [
      'covers a submodule above the stack',
      createStackFiles(['lib/a', 'library']),
      {},
      ['/lib/a files /lib'],
      { updatedSubmodules: ['lib'] }
    ],
    [
      'covers a submodule at the stack directory',
      TWO_STACKS,
      {},
      ['/app files /app'],
      { updatedSubmodules: ['app'] }
    ],
    [
      'covers a removed .tmskip above the stack',
      { ...createStackFiles(['old/a/b', 'new']), 'old/.tmskip': '' },
      { 'old/.tmskip': null },
      ['/old/a/b files /old/.tmskip']
    ],
    [
      'uses project paths when the root is a subdirectory',
      createStackFiles(['infra/a', 'a']),
      { 'infra/a/x': '', 'a/x': '' },
      ['/a files /a/x'],
      { root: '/infra' }
    ]
  ]))

describe('a symlink in a stack', () => {
  const SHARED = { ...TWO_STACKS, 'shared/one': '1', 'shared/two': '2', 'other/one': '1' }
  const createLink = (target: string) => ({ link: target })
  const TARGET_CAUSES = ['/app files /shared/one']
  testCauses([
    [
      'selects the stack when its target changes',
      { ...SHARED, 'app/x': createLink('../shared/one') },
      { 'shared/one': '' },
      TARGET_CAUSES
    ],
    [
      'does not select the stack when a sibling of its target changes',
      { ...SHARED, 'app/x': createLink('../shared/two') },
      { 'shared/one': '' },
      []
    ],
    [
      'selects the stack when its target is deleted',
      { ...SHARED, 'app/x': createLink('../shared/one') },
      { 'shared/one': null },
      TARGET_CAUSES
    ],
    [
      'is followed from a dot directory to a directory',
      { ...SHARED, 'app/.d/x': createLink('../../shared') },
      { 'shared/one': '' },
      TARGET_CAUSES
    ],
    [
      'is followed through another symlink',
      { ...SHARED, 'app/x': createLink('../hop'), hop: createLink('shared/one') },
      { 'shared/one': '' },
      TARGET_CAUSES
    ],
    [
      'selects the stack when an intermediate symlink changes',
      { ...SHARED, 'app/x': createLink('../hop/one'), hop: createLink('shared') },
      { hop: createLink('other') },
      ['/app files /hop']
    ],
    [
      'is followed through a symlink in its target directory',
      { ...SHARED, 'app/x': createLink('../other'), 'other/y': createLink('../shared') },
      { 'shared/one': '' },
      TARGET_CAUSES
    ],
    [
      'selects nothing when it forms a cycle',
      { ...SHARED, 'app/x': createLink('y'), 'app/y': createLink('x'), 'app/z': createLink('.') },
      { 'shared/one': '' },
      []
    ],
    [
      'selects nothing when it leaves the repository',
      { ...SHARED, 'app/x.tf': createLink('../../elsewhere') },
      { 'shared/one': '' },
      []
    ],
    [
      'selects the stack when an intermediate symlink now leaves the repository',
      { ...SHARED, 'app/x': createLink('../hop'), hop: createLink('shared'), 'db/x': createLink('../../y') },
      { hop: createLink('../z') },
      ['/app files /hop']
    ],
    [
      'is followed into a submodule',
      { ...TWO_STACKS, 'app/x': createLink('../lib/x') },
      {},
      ['/app files /lib'],
      { updatedSubmodules: ['lib'] }
    ],
    [
      'does not select the parent stack',
      { ...SHARED, ...createStackFiles(['app/c']), 'app/c/x': createLink('../../shared') },
      { 'shared/one': '' },
      ['/app/c files /shared/one']
    ]
  ])
})

describe('the watch reason', () => {
  testCauses([
    [
      'is given once for each changed entry',
      createStackFiles({ a: { watch: ['/x', '../y', '/z'] } }),
      { x: '', y: '' },
      ['/a watch /y', '/a watch /x']
    ],
    [
      'follows a symlink',
      { ...createStackFiles({ a: { watch: ['/x'] } }), x: { link: 'y' }, y: '1' },
      { y: '' },
      ['/a watch /y']
    ],
    [
      'covers a file in an updated submodule',
      createStackFiles({ a: { watch: ['/lib/x'] } }),
      {},
      ['/a watch /lib'],
      { updatedSubmodules: ['lib'] }
    ],
    [
      'matches a path in another Unicode normalization',
      createStackFiles({ a: { watch: [`/${NFC}`] } }),
      { [NFD]: '' },
      [`/a watch /${NFD}`]
    ]
  ])
})

describe('a trigger file', () => {
  testCauses([
    [
      'selects its stack and no child stack',
      createStackFiles(['.', 'a', 'a/b']),
      { '.tmtriggers/a/t.hcl': createTrigger() },
      ['/a trigger /.tmtriggers/a/t.hcl']
    ],
    [
      'selects the root stack',
      createStackFiles(['.']),
      { '.tmtriggers/t.hcl': createTrigger() },
      ['/ trigger /.tmtriggers/t.hcl']
    ],
    [
      'selects nothing for a directory that is not a stack',
      TWO_STACKS,
      { '.tmtriggers/app/x/t.hcl': createTrigger() },
      []
    ],
    [
      'selects nothing when it is deleted',
      { ...TWO_STACKS, '.tmtriggers/app/t.hcl': createTrigger() },
      { '.tmtriggers/app/t.hcl': null },
      []
    ],
    ['is not read from a .gitkeep', TWO_STACKS, { '.tmtriggers/app/.gitkeep': '' }, []],
    [
      'uses project paths when the root is a subdirectory',
      createStackFiles(['i/a']),
      { 'i/.tmtriggers/a/t': createTrigger() },
      ['/a trigger /.tmtriggers/a/t'],
      { root: '/i' }
    ]
  ])

  test('of the type ignore-change overrides other reasons, and warns only if there are any', async () => {
    const { causes, warnings } = await findReasons(TWO_STACKS, {
      'app/x': '',
      '.tmtriggers/app/a.hcl': createTrigger('ignore-change'),
      '.tmtriggers/app/b.hcl': createTrigger(),
      '.tmtriggers/db/a.hcl': createTrigger('ignore-change')
    })
    expect(causes).toEqual([])
    expect(warnings).toEqual([expect.stringMatching(/^\/.tmtriggers\/app\/a.hcl: .*hides stack "\/app"/)])
  })

  test.each([
    ['text', 'Deploy it\n', /t:1: Expected/],
    ['nothing', '', /t:1: .*one trigger block/],
    ['two blocks', createTrigger() + createTrigger(), /t:6: .*one trigger block/],
    ['no reason', createBlock('trigger', { ctime: 1 }), /t:1: Missing attribute "reason"/],
    ['a quoted type', createTrigger('"ignore-change"'), /t:4: .*without quotes/],
    ['an unknown attribute', createBlock('trigger', { ctime: 1, reason: '', who: 1 }), /t:4: .*"who"/]
  ])('that contains %s is an error', async (_, text, message) => {
    expect(await captureRejection(findReasons(TWO_STACKS, { '.tmtriggers/app/t': text }))).toMatch(message)
  })
})

describe('ignore-paths', () => {
  const MODULE_USERS = {
    ...createStackFiles({ a: {}, b: { watch: ['/m/x.md'] } }),
    'a/main.tf': createModuleBlock('../m'),
    'm/main.tf': ''
  }
  testCauses([
    [
      'does not apply to watched files',
      MODULE_USERS,
      { 'a/.d/x.md': '', 'm/x.md': '' },
      ['/b watch /m/x.md'],
      { ignorePaths: ['**/*.md'] }
    ],
    [
      'does not apply to triggers',
      TWO_STACKS,
      { '.tmtriggers/db/t': createTrigger() },
      ['/db trigger /.tmtriggers/db/t'],
      { ignorePaths: ['**'] }
    ],
    [
      'is anchored at the root',
      TWO_STACKS,
      { 'app/x.md': '' },
      ['/app files /app/x.md'],
      { ignorePaths: ['*.md'] }
    ],
    [
      'removes matching files from a reason',
      TWO_STACKS,
      { 'app/a': '', 'app/b': '' },
      ['/app files /app/b'],
      { ignorePaths: ['/app/a'] }
    ],
    [
      'accepts braces, ./ and a trailing slash',
      TWO_STACKS,
      { 'app/d/x': '', 'db/d/y/z': '' },
      [],
      { ignorePaths: ['./{app,db}/d/'] }
    ],
    [
      'is relative to the project root',
      createStackFiles(['i/a']),
      { 'i/a/x': '' },
      [],
      { root: '/i', ignorePaths: ['a/*'] }
    ]
  ])
})

test('markAllStacksChanged disregards ignore-paths and ignore-change triggers', async () => {
  const change = { ...TWO_STACKS, '.tmtriggers/db/t': createTrigger('ignore-change'), 'app/x.tf': '{' }
  const { causes } = await findReasons({}, change, { selectsAllStacks: true, ignorePaths: ['**'] })
  expect(causes).toEqual(['/app files /app/stack.tm.hcl', '/db files /db/stack.tm.hcl'])
})

test("findChangeReasons sorts reasons by type, and uses Terramate's messages", async () => {
  const files = {
    ...createStackFiles({ a: { watch: ['/w'] } }),
    'a/main.tf': createModuleBlock('../m', { x: createExpression('file("../r")') }),
    'm/main.tf': createModuleBlock('./../n')
  }
  const { reasons } = await findReasons(files, {
    r: '',
    'n/x.tf': '',
    w: '',
    'a/x': '',
    '.tmtriggers/a/t': createTrigger()
  })
  expect(reasons['/a'].map(({ message }) => message)).toEqual([
    'stack has been triggered by: /.tmtriggers/a/t',
    'stack has unmerged changes',
    'stack changed because watched file "/w" changed',
    'stack changed because "../m" changed because module "../m" changed because ../m changed because module "./../n" has unmerged changes ',
    'stack changed because "/a/main.tf" reads "/r", which changed'
  ])
})

test.each(['x.txt', 'x.tf', '.tmskip'])(
  'findChangeReasons accepts a directory with %s that became a symlink out of the repository',
  async (name) => {
    const files = { ...createStackFiles(['a']), [`d/e/${name}`]: '' }
    const change = { [`d/e/${name}`]: null, d: { link: '../../nowhere' }, 'a/x': '' }
    expect((await findReasons(files, change)).causes).toEqual(['/a files /a/x'])
  }
)

describe('the files of a reason', () => {
  test('are limited to 20, and file_count counts all of them', async () => {
    const paths = Array.from({ length: 25 }, (_, index) => `app/${index + 10}.txt`)
    const { reasons } = await findReasons(TWO_STACKS, Object.fromEntries(paths.map((path) => [path, ''])))
    expect(reasons['/app']).toMatchObject([
      { files: paths.slice(0, 20).map((path) => `/${path}`), file_count: 25 }
    ])
  })

  test('include every changed module that a call reaches', async () => {
    const files = {
      ...TWO_STACKS,
      'app/main.tf': createModuleBlock('../m'),
      'm/main.tf': createModuleBlock('../n') + createModuleBlock('../l', {}, 'l'),
      'n/main.tf': createModuleBlock('../m')
    }
    const { reasons } = await findReasons(files, { 'n/x.tf': '', 'l/x.tf': '', 'other/x.tf': '' })
    expect(reasons['/app']).toMatchObject([{ type: 'module', files: ['/l/x.tf', '/n/x.tf'], file_count: 2 }])
  })

  test('exclude the files of the stack from a read', async () => {
    const read = createBlock('locals', { names: createExpression('fileset("..", "*/*.json")') })
    const { reasons } = await findReasons(
      { ...TWO_STACKS, 'app/main.tf': read },
      { 'app/a.json': '', 'data/a.json': '' }
    )
    expect(reasons['/app']).toMatchObject([
      { type: 'files', files: ['/app/a.json'] },
      { type: 'read', files: ['/data/a.json'], file_count: 1 }
    ])
  })
})

test('a variable file that does not parse gives a warning with its location', async () => {
  const files = {
    ...createStackFiles(['app']),
    'app/main.tf': 'variable "path" {}\nlocals {\n  text = file(var.path)\n}\n',
    'app/prod.tfvars': 'path = "../a.json"\nnote = <<EOT\n'
  }
  const { warnings } = await findReasons(files, { 'a.json': '{}' }, { prepareCheckout: () => undefined })
  expect(warnings).toEqual([expect.stringMatching(/^\/app\/prod\.tfvars:\d.*are ignored/)])
})

describe('changed-files', () => {
  const checkout = createCheckout({
    ...createStackFiles(['live', 'live/app', 'live/db']),
    'live/app/main.tf': createModuleBlock('../../modules/net'),
    'live/globals.tm': '',
    'live/db/café x.tf': '',
    'live/db/main.tf': '',
    'modules/net/main.tf': ''
  })
  const TWO_CAUSES = ['/live/app module /modules/net/main.tf', '/live/db files /live/db/main.tf']

  test.each<[path: string, expectedCauses: string[]]>([
    ['modules/net/main.tf', ['/live/app module /modules/net/main.tf']],
    ['./modules/', ['/live/app module /modules/net/main.tf']],
    ['modules\\net', ['/live/app module /modules/net/main.tf']],
    ['/modules/net', ['/live/app module /modules/net/main.tf']],
    ['live/db', ['/live/db files /live/db/café x.tf']],
    ['live/db/café x.tf', ['/live/db files /live/db/café x.tf']],
    ['"live/db/caf\\303\\251 x.tf"', ['/live/db files /live/db/café x.tf']],
    ['live/db/main.tf modules/net/main.tf', TWO_CAUSES],
    ['live/db/main.tf, modules/net', TWO_CAUSES],
    ['"live/db/main.tf" "modules/net"', TWO_CAUSES],
    [JSON.stringify(['live/db/main.tf', 'modules/net'], null, 2), TWO_CAUSES],
    ['[]', []],
    [
      'live/globals.tm',
      [
        '/live files /live/globals.tm',
        '/live/app config /live/globals.tm',
        '/live/db config /live/globals.tm'
      ]
    ]
  ])('selects the stacks that depend on %s', async (changedFiles, expectedCauses) => {
    expect(await listCheckout(checkout, { changedFiles })).toMatchObject({
      causes: expectedCauses,
      warnings: []
    })
  })

  test('warns about a missing path, and suggests a similar one', async () => {
    const { warnings } = await listCheckout(checkout, { changedFiles: 'moduels/net/main.tf' })
    expect(warnings).toEqual([expect.stringContaining('Did you mean "/modules/net/main.tf"?')])
  })

  test('does not split a deleted file whose name has a space', async () => {
    const { causes } = await listCheckout(checkout, { changedFiles: 'live/db/old modules' })
    expect(causes).toEqual(['/live/db files /live/db/old modules'])
  })

  test('warns about an ignore-paths pattern that starts above the project root', async () => {
    const listWarnings = async (ignorePaths: string) =>
      (await listCheckout(checkout, { root: 'live', changedFiles: 'live/db', ignorePaths })).warnings
    expect(await listWarnings('live/db/**')).toEqual([expect.stringContaining('Remove "live/" from it')])
    expect(await listWarnings('db/**')).toEqual([])
  })

  test('rejects a path outside the repository', async () => {
    await expect(listCheckout(checkout, { changedFiles: '../x' })).rejects.toThrow(
      'Invalid changed-files entry "../x"'
    )
  })
})

describe('write-triggers', () => {
  const options = { changed: true, base: 'HEAD' }

  test('writes triggers for the selection, and replaces those of an earlier run', async () => {
    const checkout = createCheckout(
      createStackFiles({ '.': { tags: ['a'] }, app: { tags: ['a'] }, db: { tags: ['b'] } })
    )
    await listCheckout(checkout, { tags: 'a', writeTriggers: true })
    expect((await listCheckout(checkout, options)).causes).toEqual([
      '/ trigger /.tmtriggers/changed-terramate-list.tm.hcl',
      '/app trigger /.tmtriggers/app/changed-terramate-list.tm.hcl'
    ])
    checkout.write({ 'db/main.tf': '' })
    await listCheckout(checkout, { ...options, writeTriggers: true })
    expect(Object.keys((await listCheckout(checkout, options)).reasons)).toEqual(['/db'])
  })

  test('fetches the parent of HEAD into a depth-1 checkout', async () => {
    const { checkout, env, base } = createPullRequest(TWO_STACKS, { 'app/main.tf': '' })
    await listCheckout(checkout, { changed: true, writeTriggers: true, env })
    expect(checkout.git('rev-parse', 'HEAD^')).toBe(base)
  })

  test('warns when git ignores the triggers', async () => {
    const { warnings } = await listCheckout(createCheckout({ ...TWO_STACKS, '.gitignore': '.tmtriggers' }), {
      writeTriggers: true
    })
    expect(warnings).toEqual([expect.stringContaining('Git ignores the files in /.tmtriggers')])
  })

  test('does not write through a symlink', async () => {
    const checkout = createCheckout({ ...TWO_STACKS, '.tmtriggers': { link: 'app' } })
    await expect(listCheckout(checkout, { writeTriggers: true })).rejects.toThrow(
      '"/.tmtriggers" is a symlink'
    )
  })
})
