import { describe, expect, test } from '@jest/globals'
import { type Files, createBlock, createStackFiles } from '../support/files.js'
import { findReasons } from '../support/reasons.js'
import {
  analyzeFiles,
  createGenerateBlock,
  createModuleBlock,
  createVariableBlock,
  formatJson
} from './support.js'

const PROJECT = { ...createStackFiles(['live/app']), 'lib/net/main.tf': '', 'lib/dns/main.tf': '' }
const EDIT = { 'lib/net/main.tf': '# edited' }
const CALL = createModuleBlock('../../lib/net')

describe('a module reason', () => {
  test.each<[string, Files]>([
    ['has a trailing slash', { 'live/app/main.tf': createModuleBlock('../../lib/net/') }],
    ['has backslashes', { 'live/app/main.tofu': createModuleBlock('..\\..\\lib\\net') }],
    ['is in a file with a BOM and CRLF', { 'live/app/main.tf': `\ufeff${CALL.replaceAll('\n', '\r\n')}` }],
    [
      'is in a dot directory',
      { 'live/app/main.tf': createModuleBlock('../../.lib/a'), '.lib/a/main.tf': CALL }
    ],
    [
      'is beside a .tmskip',
      {
        'live/app/main.tf': createModuleBlock('../../s'),
        's/.tmskip': '',
        's/main.tf': createModuleBlock('../lib/net')
      }
    ],
    ['names a symlink', { 'live/app/main.tf': createModuleBlock('../../n'), n: { link: 'lib/net' } }],
    [
      'is in the target of a symlink',
      {
        'live/app/main.tf': createModuleBlock('../../d'),
        d: { link: 'lib/dns' },
        'lib/dns/main.tf': createModuleBlock('../net')
      }
    ],
    ['is in a symlinked file', { 'live/app/main.tf': { link: '../../x.tf' }, 'x.tf': CALL }],
    [
      'names a module with a symlink to the file',
      { 'live/app/main.tf': createModuleBlock('../../lib/dns'), 'lib/dns/v.tf': { link: '../net/main.tf' } }
    ],
    [
      'is in a cycle of modules',
      {
        'live/app/main.tf': createModuleBlock('../../a'),
        'a/main.tf': createModuleBlock('../b') + createModuleBlock('../lib/net', {}, 'n'),
        'b/main.tf': createModuleBlock('../a')
      }
    ],
    [
      'is in JSON arrays',
      { 'live/app/main.tf.json': formatJson({ '//': '${', module: [{ m: [{ source: '../../lib/net' }] }] }) }
    ],
    [
      'is in JSON with the escapes of jsonencode',
      {
        'live/app/a.tf.json': '{"module":{"m":{"source":"../../a\\u0026b","version":"\\u003e 1"}}}',
        'a&b/main.tf': createModuleBlock('../lib/net')
      }
    ],
    [
      'is a JSON template',
      { 'live/app/a.tf.json': formatJson({ module: { m: { source: '../../${"lib"}/net', a: 1 } } }) }
    ],
    [
      'is under a repeated JSON key',
      {
        'live/app/a.tofu.json':
          '{"module":{"m":{"source":"..\\/../lib/net"}},"module":{"n":{"source":"a/b/c"}}}'
      }
    ],
    [
      'is under an escaped JSON key',
      { 'live/app/a.tf.json': '{"\\u006dodule":{"m":{"source":"../../lib/net"}}}' }
    ],
    [
      'uses a local',
      {
        'live/app/main.tf':
          createBlock('locals', { lib: '../../lib' }) + createModuleBlock('${local.lib}/net')
      }
    ],
    ['is an absolute path', { 'live/app/main.tf': createModuleBlock('${path.cwd}/../../lib/net') }],
    [
      'is the default of a variable',
      { 'live/app/main.tf': createVariableBlock('m', '../../lib/net') + createModuleBlock('${var.m}') }
    ],
    [
      'comes from a variable file in a subdirectory',
      { 'live/app/main.tf': createModuleBlock('${var.m}'), 'live/app/env/prod.tfvars': 'm = "../../lib/net"' }
    ],
    [
      'has a root variable with another default',
      { 'live/app/main.tf': createVariableBlock('m', 'dns') + createModuleBlock('../../lib/${var.m}') }
    ],
    [
      'is in a module that a root variable can name',
      { 'live/app/main.tf': createModuleBlock('../../apps/${var.m}'), 'apps/web/main.tf': CALL }
    ],
    [
      'uses an argument',
      {
        'live/app/main.tf': createModuleBlock('../../w', { m: 'net' }),
        'w/main.tf': createVariableBlock('m', 'dns') + createModuleBlock('../lib/${var.m}')
      }
    ],
    [
      'is beside a Terragrunt unit with a source, as in Terramate',
      {
        'live/app/main.tf': CALL,
        'live/app/terragrunt.hcl': createBlock('terraform', { source: 'git::https://example.com/m.git' })
      }
    ],
    [
      'is in generated code that is not on disk',
      { 'live/generate.tm': createGenerateBlock('_main.tf', CALL) }
    ],
    [
      'is in generated code of a called stack',
      {
        'live/app/main.tf': createModuleBlock('../base'),
        'live/base/stack.tm': `stack {}\n${createGenerateBlock('_main.tf', CALL)}`
      }
    ],
    [
      'is in generated code in a subdirectory',
      {
        'live/app/main.tf': createModuleBlock('./inner'),
        'live/app/generate.tm': createGenerateBlock('inner/_main.tf', createModuleBlock('../../../lib/net'))
      }
    ]
  ])('is given for a source that %s', async (_, files) => {
    const { causes } = await findReasons({ ...PROJECT, ...files }, EDIT)
    expect(causes.filter((cause) => cause.startsWith('/live/app'))).toEqual([
      '/live/app module /lib/net/main.tf'
    ])
  })

  test.each<[string, Files]>([
    ['a registry address that resembles a path', { 'live/app/main.tf': createModuleBlock('lib/net/aws') }],
    ['a dot file', { 'live/app/.main.tf': CALL }],
    ['a file in a subdirectory', { 'live/app/x/main.tf': createModuleBlock('../../../lib/net') }],
    [
      'a constant local that names another module',
      { 'live/app/main.tf': createBlock('locals', { m: 'dns' }) + createModuleBlock('../../lib/${local.m}') }
    ],
    [
      'a default that an argument overrides',
      {
        'live/app/main.tf': createModuleBlock('../../w', { m: 'dns' }),
        'w/main.tf': createVariableBlock('m', 'net') + createModuleBlock('../lib/${var.m}')
      }
    ],
    [
      'a pattern that the module does not match',
      { 'live/app/main.tf': createModuleBlock('../../lib/d${var.m}') }
    ],
    [
      'a remote source of unknown version',
      { 'live/app/main.tf': createModuleBlock('git::https://example.com/m?ref=${var.v}') }
    ]
  ])('is not given for %s', async (_, files) => {
    expect(await findReasons({ ...PROJECT, ...files }, EDIT)).toMatchObject({ causes: [], warnings: [] })
  })

  test('for a partly known source covers a deleted module, and no file beside the modules', async () => {
    const { listCauses } = await analyzeFiles({
      ...PROJECT,
      'live/app/main.tf': createModuleBlock('../../lib/${var.m}')
    })
    expect(await listCauses('lib/deleted/main.tf')).toEqual(['/live/app module'])
    expect(await listCauses('lib/README.md')).toEqual([])
  })

  test('is given for a deleted module', async () => {
    const { causes } = await findReasons(
      { ...PROJECT, 'live/app/main.tf': CALL },
      { 'lib/net/main.tf': null }
    )
    expect(causes).toEqual(['/live/app module /lib/net/main.tf'])
  })

  test('is given for a submodule that is not checked out', async () => {
    const { causes } = await findReasons(
      { ...PROJECT, 'live/app/main.tf': createModuleBlock('../../v/net') },
      {},
      { updatedSubmodules: ['v'] }
    )
    expect(causes).toEqual(['/live/app module /v'])
  })

  test('is given for a module outside the project root', async () => {
    const { causes } = await findReasons({ ...PROJECT, 'live/app/main.tf': CALL }, EDIT, { root: '/live' })
    expect(causes).toEqual(['/app module /../lib/net/main.tf'])
  })

  test.each([
    ['each of two calls with one source', 'other', 2],
    ['a call and its override together', 'm', 1]
  ])('is given once for %s', async (_, label, expectedCount) => {
    const calls = {
      'live/app/main.tf': CALL,
      'live/app/override.tf': createModuleBlock('../../lib/net', {}, label)
    }
    expect((await findReasons({ ...PROJECT, ...calls }, EDIT)).causes).toHaveLength(expectedCount)
  })

  test('is given through a chain of 500 modules with two calls in each', async () => {
    const chain = Array.from({ length: 500 }, (_, index) => [
      `c/${index}/m.tf`,
      createModuleBlock(`../${index + 1}`) + createModuleBlock(`../${index + 1}`, {}, 'n')
    ])
    const files = {
      ...PROJECT,
      ...Object.fromEntries(chain),
      'live/app/main.tf': createModuleBlock('../../c/0'),
      'c/500/m.tf': 'locals { a = file("../x") }'
    }
    const { causes } = await findReasons(files, { 'c/500/y': '', 'live/x': '' })
    expect(causes).toEqual(['/live/app module /c/500/y', '/live/app read /live/x'])
  })
})

describe('a module that cannot be analyzed', () => {
  test.each([
    ['../../../m', /main.tf:1: .*outside the repository/],
    ['../../lib/nte', /main.tf:1: .*"\/lib\/nte" does not exist/]
  ])('gives a warning for the source %s', async (source, warning) => {
    const result = await findReasons({ ...PROJECT, 'live/app/main.tf': createModuleBlock(source) }, EDIT)
    expect(result).toMatchObject({ causes: [], warnings: [expect.stringMatching(warning)] })
  })

  test('gives an unknown reason if no file sets the directory of its source', async () => {
    const files = {
      ...PROJECT,
      'live/app/main.tf': createVariableBlock('m') + createModuleBlock('${var.m}/net')
    }
    expect(await findReasons(files, { x: '' })).toMatchObject({
      causes: ['/live/app unknown null'],
      warnings: [expect.stringMatching(/main.tf:3: .*var.m/)]
    })
  })

  const INVALID_FILES = [
    ['live/app/x.tf', '\nmodule "m" {', 2],
    ['lib/dns/x.tofu', '\n\n= file("x")', 3],
    ['live/app/x.tf.json', '{\n"module": 1,\n}', 3]
  ] as const
  const CALLER = { ...PROJECT, 'live/app/main.tf': createModuleBlock('../../lib/dns') }

  test.each(INVALID_FILES)('fails the run for a syntax error in %s', async (file, text, line) => {
    await expect(findReasons({ ...CALLER, [file]: text }, EDIT)).rejects.toMatchObject({
      location: { file: `/${file}`, line }
    })
  })

  test.each(INVALID_FILES)(
    'gives a warning for a syntax error in %s if the stack is changed',
    async (file, text, line) => {
      const { causes, warnings } = await findReasons(CALLER, { [file]: text })
      expect(causes).toHaveLength(1)
      expect(warnings).toEqual([expect.stringContaining(`/${file}:${line}: `)])
    }
  )

  test('fails the run for a syntax error if only a child stack is changed', async () => {
    const files = { ...createStackFiles(['a', 'a/b']), 'a/x.tf': 'module {' }
    await expect(findReasons(files, { 'a/b/y': '' })).rejects.toMatchObject({ location: { file: '/a/x.tf' } })
  })

  test('is not an error if the invalid file can name no path', async () => {
    expect(await findReasons({ ...CALLER, 'lib/dns/x.tf': '= 1' }, EDIT)).toMatchObject({
      causes: [],
      warnings: []
    })
  })

  test('fails the run if a sparse checkout hides it', async () => {
    const result = findReasons(
      CALLER,
      { x: '' },
      { prepareCheckout: ({ git }) => git('sparse-checkout', 'set', 'live') }
    )
    await expect(result).rejects.toThrow(/lib\/dns\/main.tf.*sparse/)
  })
})
