import { join } from 'node:path'
import { describe, expect, test } from '@jest/globals'
import { listStacks } from '../../src/index.js'
import {
  type Files,
  createBlock,
  createExpression,
  createStackFiles,
  createTempDirectory
} from '../support/files.js'
import { findReasons } from '../support/reasons.js'
import {
  analyzeFiles,
  createGenerateBlock,
  createLocalsBlock,
  createModuleBlock,
  createResourceBlock,
  createVariableBlock,
  formatJson
} from './support.js'

type Case = [title: string, code: string | Files, expectedFiles: string]

const APP = createStackFiles(['live/app'])
const DATA = {
  'data/a.json': '"b"',
  'data/b.json': '2',
  'data/c.txt': '3',
  'data/sub/d.json': '4',
  'README.md': ''
}
const SCRIPTS = { 'terramate.tm': 'terramate {\n config {\n experiments = ["scripts"]\n }\n}\n' }

const createScript = (commands: string) => ({
  ...SCRIPTS,
  'live/script.tm': `script "deploy" {\n description = ""\n job {\n commands = ${commands}\n }\n}\n`
})
const createEnvironment = (attribute: string) => ({
  'live/env.tm': `terramate {\n config {\n run {\n env {\n ${attribute}\n }\n }\n }\n}\n`
})
const createOutputBlock = (expression: string) =>
  createBlock('output "o"', { value: createExpression(expression) })

/** Returns the files of DATA whose change selects the stack with `code`. */
async function listReadFiles(code: string | Files) {
  const { listCauses } = await analyzeFiles({
    ...APP,
    ...DATA,
    ...(typeof code === 'string' ? { 'live/app/main.tf': code } : code)
  })
  const readFiles: string[] = []
  for (const file of Object.keys(DATA)) {
    const causes = new Set(await listCauses(file))
    if (causes.delete('/live/app read')) readFiles.push(file.replace('data/', ''))
    readFiles.push(...causes)
  }
  return readFiles.join(' ')
}

async function expectReadFiles(...[, code, expectedFiles]: Case) {
  expect(await listReadFiles(code)).toBe(expectedFiles)
}

describe('a file function', () => {
  test.each(['file', 'filebase64', 'filemd5', 'filesha256', 'filebase64sha512', 'fileexists', 'core::file'])(
    '%s reads its argument',
    async (name) => {
      expect(await listReadFiles(createLocalsBlock(`${name}("\${path.module}/../../data/a.json")`))).toBe(
        'a.json'
      )
    }
  )

  test.each<Case>([
    [
      'path.root and path.cwd',
      createLocalsBlock('[file("${path.root}/../../data/a.json"), file("${path.cwd}/../../data/c.txt")]'),
      'a.json c.txt'
    ],
    [
      'abspath and dirname',
      createLocalsBlock('file("${dirname(dirname(abspath(path.module)))}/data/a.json")'),
      'a.json'
    ],
    [
      'a local of another file',
      {
        'live/app/a.tf': createLocalsBlock('file("${local.d}/a.json")'),
        'live/app/b.tf': createBlock('locals', { d: '../../data' })
      },
      'a.json'
    ],
    [
      'the known part of an object',
      createLocalsBlock('file(merge(local.o, { z = var.z }).path)', {
        o: createExpression('{ id = x.y.id, path = "../../data/a.json" }')
      }),
      'a.json'
    ],
    [
      'the content of another file',
      createLocalsBlock('file("../../data/${jsondecode(file("../../data/a.json"))}.json")'),
      'a.json b.json'
    ],
    [
      'an unknown condition',
      createLocalsBlock('file(var.x ? "../../data/a.json" : "../../data/c.txt")'),
      'a.json c.txt'
    ],
    [
      'a known condition',
      createLocalsBlock('file(length([x.y]) > 1 ? "../../data/a.json" : "../../data/c.txt")'),
      'c.txt'
    ],
    [
      'an unknown key',
      createLocalsBlock('file(lookup({ a = "../../data/a.json" }, var.k, "../../data/c.txt"))'),
      'a.json c.txt'
    ],
    [
      'try with a failing argument',
      createLocalsBlock('file(try({ a = 1 }.b, "../../data/a.json", "../../data/c.txt"))'),
      'a.json'
    ],
    ['try with an unknown argument', createLocalsBlock('file(try(x.y, "../../data/a.json"))'), 'a.json'],
    [
      'coalesce',
      createLocalsBlock('file(coalesce(null, x.y, "../../data/a.json", "../../data/c.txt"))'),
      'a.json'
    ],
    [
      'JSON, after an escaped line break',
      {
        'live/app/a.tf.json': formatJson({
          locals: { a: '${\nfile("${"."}${"."}/${"."}${"."}/data/a.json")}' }
        })
      },
      'a.json'
    ],
    [
      'a heredoc, after a heredoc with a closing brace',
      createLocalsBlock('<<B\n${file("../../data/a.json")}\nB', { a: createExpression('<<A\n}\nA') }),
      'a.json'
    ],
    ['a loop', createLocalsBlock('[for n in ["a", "b"] : file("../../data/${n}.json")]'), 'a.json b.json'],
    [
      'a filtered list',
      createLocalsBlock('[for n in [for m in ["a", "b"] : m if m != "a"] : file("../../data/${n}.json")]'),
      'b.json'
    ],
    [
      'the keys of a partly known map',
      createLocalsBlock('[for n in keys({ a = x.y }) : file("../../data/${n}.json")]'),
      'a.json'
    ],
    [
      'a splat',
      createLocalsBlock('[for n in [{ n = "b", id = x.y }][*].n : file("../../data/${n}.json")]'),
      'b.json'
    ],
    [
      'a grouped for',
      createLocalsBlock('file({ for n in ["a", "b"] : "k" => "../../data/${n}.json"... }.k[1])'),
      'b.json'
    ],
    [
      'a flattened loop',
      createLocalsBlock(
        '[for f in flatten([for n in ["a"] : [{ id = x.y, n = n }]]) : file("../../data/${f.n}.json")]'
      ),
      'a.json'
    ],
    [
      'for_each',
      createResourceBlock('file("../../data/${each.key}.json")', {
        for_each: createExpression('toset(["b"])')
      }),
      'b.json'
    ],
    [
      'a dynamic block',
      createBlock(
        'resource "x" "y"',
        {},
        createBlock(
          'dynamic "p"',
          { for_each: ['a'] },
          createBlock('content', { a: createExpression('file("../../data/${p.value}.json")') })
        )
      ),
      'a.json'
    ],
    [
      'a partly known name',
      createLocalsBlock('file("../../data/${terraform.workspace}.json")'),
      'a.json b.json sub/d.json'
    ],
    ['format', createLocalsBlock('file(format("%s/../../data/%s.txt", path.module, var.n))'), 'c.txt'],
    ['join', createLocalsBlock('file(join("/", [path.module, "../../data/sub", var.n]))'), 'sub/d.json'],
    ['an unknown directory above the stack', createLocalsBlock('file("../../${var.d}/a.json")'), 'a.json'],
    ['a known name in an unknown directory', createLocalsBlock('file("${var.d}/d.json")'), 'sub/d.json'],
    [
      'JSON',
      { 'live/app/a.tf.json': formatJson({ output: { o: { value: '${file("../../data/a.json")}' } } }) },
      'a.json'
    ],
    ['a comment before its parenthesis', createLocalsBlock('file /* x */ ("../../data/a.json")'), 'a.json'],
    [
      'a symlink',
      { 'live/app/a.tf': createLocalsBlock('file("../l/a.json")'), 'live/l': { link: '../data' } },
      'a.json'
    ],
    [
      'generated code',
      {
        'generate.tm': createGenerateBlock(
          '_a.tf',
          createLocalsBlock('file("${terramate.stack.path.to_root}/data/a.json")')
        )
      },
      'a.json'
    ]
  ])('resolves a path with %s', expectReadFiles)

  test.each<Case>([
    [
      'an unknown path',
      createLocalsBlock(
        '[file(var.p), file("${var.a}/${var.b}"), fileset(var.d, "**"), file(provider::x::y())]'
      ),
      ''
    ],
    [
      'a path outside the repository',
      createLocalsBlock(
        '[file("~/.ssh/id.pub"), file(pathexpand("~/x")), file("/etc/x"), file("../../../x")]'
      ),
      ''
    ],
    [
      'a cycle of locals',
      createLocalsBlock('file(local.a)', { a: createExpression('local.b'), b: createExpression('local.a') }),
      ''
    ],
    [
      'a comment or a string',
      `# file("../../data/a.json")\n${createBlock('locals', { a: 'file("../../data/a.json")' })}`,
      ''
    ]
  ])('reads nothing for %s', expectReadFiles)

  test('gives no second reason for a file of the stack or of the module', async () => {
    const code = createLocalsBlock('file("${path.module}/x")')
    const files = { ...APP, 'live/app/a.tf': code + createModuleBlock('../../m'), 'm/a.tf': code }
    const { causes } = await findReasons(files, { 'live/app/x': '', 'm/x': '' })
    expect(causes).toEqual(['/live/app files /live/app/x', '/live/app module /m/x'])
  })

  test('reads the files of a child stack', async () => {
    const files = {
      ...createStackFiles(['a', 'a/b']),
      'a/a.tf': createLocalsBlock('fileset(path.module, "**")')
    }
    const { causes } = await findReasons(files, { 'a/a': '', 'a/b/x': '' })
    expect(causes).toEqual(['/a files /a/a', '/a read /a/b/x', '/a/b files /a/b/x'])
  })
})

describe('fileset', () => {
  test.each<Case>([
    ['a glob', createLocalsBlock('fileset("${path.module}/../../data", "*.json")'), 'a.json b.json'],
    [
      'a recursive glob',
      createLocalsBlock('fileset(path.module, "../../data/**/{c,d}.*")'),
      'c.txt sub/d.json'
    ],
    ['a partly known directory', createLocalsBlock('fileset("../../data/${var.d}", "*.json")'), 'sub/d.json'],
    [
      'a symlink',
      {
        'live/app/a.tf': createLocalsBlock('fileset("../s", "*.txt")'),
        'live/s/x.txt': { link: '../../data/a.json' }
      },
      'a.json'
    ],
    [
      'elements that are read',
      createLocalsBlock('[for f in fileset("../../data", "*.json") : filesha1("../../data/${f}")]'),
      'a.json b.json'
    ],
    [
      'a directory from a root variable',
      createVariableBlock('d', '../../data') +
        createLocalsBlock('[for f in fileset(var.d, "*.txt") : file("${var.d}/${f}")]'),
      'c.txt'
    ],
    [
      'elements that are arguments',
      createResourceBlock('"../../data/${each.key}"', {
        for_each: createExpression('fileset("../../data", "*.json")')
      }),
      'a.json b.json'
    ],
    [
      'elements that are edited',
      createLocalsBlock(
        '[for f in fileset("../../data", "c.*") : file("../../data/${replace(f, "c.txt", "a.json")}")]'
      ),
      'a.json c.txt'
    ],
    [
      'elements that are joined to another directory',
      {
        'live/app/a.tf': createResourceBlock('"../../data/${each.key}"', {
          for_each: createExpression('fileset("names", "*")')
        }),
        'live/app/names/b.json': ''
      },
      'b.json'
    ],
    [
      'elements whose content is a path',
      {
        'live/app/a.tf': createResourceBlock('each.value.path', {
          for_each: createExpression('{ for f in fileset(".", "*.yaml") : f => yamldecode(file(f)) }')
        }),
        'live/app/one.yaml': 'path: ../../data/sub\nother: ../../data/a.json\n'
      },
      'sub/d.json'
    ]
  ])('reads exactly the files for %s', expectReadFiles)
})

test('stacks with the same loop read the files that their own locals, variables and directories name', async () => {
  const createCode = (directory: string, name: string) =>
    createVariableBlock('directory', directory) +
    createLocalsBlock('[for name in local.names : file("${var.directory}/${name}.txt")]', { names: [name] })
  const codeByStack = {
    'x/one': createCode('..', 'a'),
    'x/two': createCode('..', 'b'),
    'x/three': createCode('..', 'a'),
    'x/four': createCode('../..', 'a'),
    'y/one': createCode('..', 'a')
  }
  const { listCauses } = await analyzeFiles({
    ...createStackFiles(Object.keys(codeByStack)),
    ...Object.fromEntries(Object.entries(codeByStack).map(([stack, code]) => [`${stack}/main.tf`, code]))
  })
  expect(await listCauses('x/a.txt')).toEqual(['/x/one read', '/x/three read'])
  expect(await listCauses('x/b.txt')).toEqual(['/x/two read'])
  expect(await listCauses('a.txt')).toEqual(['/x/four read'])
  expect(await listCauses('y/a.txt')).toEqual(['/y/one read'])
})

describe('a template', () => {
  const render = (variables: string, template: string): Files => ({
    'live/app/a.tf': createLocalsBlock(`templatefile("t.tftpl", ${variables})`),
    'live/app/t.tftpl': template
  })

  test.each<Case>([
    [
      'unknown variables',
      createLocalsBlock('templatefile("../../data/c.txt", { id = aws_vpc.main.id })'),
      'c.txt'
    ],
    ['a file function', render('{}', '${file("../../data/a.json")}'), 'a.json'],
    [
      'a path from a variable',
      render('{ names = ["b"], id = x.y }', '%{ for n in names }${file("../../data/${n}.json")}%{ endfor }'),
      'b.json'
    ],
    [
      'a nested template',
      {
        ...render('{}', '${templatefile("../u.tftpl", { p = "../../data/c.txt" })}'),
        'live/u.tftpl': '${file(p)}'
      },
      'c.txt'
    ],
    [
      'a recursive template',
      render('{}', '${templatefile("t.tftpl", {})}${file("../../data/a.json")}'),
      'a.json'
    ],
    [
      'a fileset of templates',
      {
        'live/app/a.tf': createLocalsBlock('[for f in fileset("t", "*") : templatefile("t/${f}", {})]'),
        'live/app/t/one': '${file("../../data/a.json")}'
      },
      'a.json'
    ],
    [
      'templatestring',
      createLocalsBlock('templatestring(local.t, {})', { t: '$${file("../../data/a.json")}' }),
      'a.json'
    ],
    [
      'uncommitted generated text',
      {
        'generate.tm': createBlock('generate_file "t.tftpl"', { content: '$${file("../../data/a.json")}' }),
        'live/app/a.tf': createLocalsBlock('templatefile("t.tftpl", {})')
      },
      'a.json'
    ],
    ['an escaped interpolation', render('{}', '$${file("../../data/a.json")}'), ''],
    ['invalid syntax', render('{}', '${file("../../data/a.json"'), '']
  ])('is followed with %s', expectReadFiles)
})

describe('an argument', () => {
  test.each<Case>([
    ['a file', createResourceBlock('"../../data/a.json"'), 'a.json'],
    [
      'a directory',
      createBlock('data "archive_file" "z"', { source_dir: '${path.module}/../../data/sub' }),
      'sub/d.json'
    ],
    ['a partly known path', createResourceBlock('"../../data/${x.y}.txt"'), 'c.txt'],
    ['an absolute path', createResourceBlock('abspath("${path.root}/../../data/a.json")'), 'a.json'],
    [
      'a path built with dirname',
      createResourceBlock('"${dirname(dirname(path.cwd))}/data/a.json"'),
      'a.json'
    ],
    [
      'a glob',
      createBlock('data "kubectl_path_documents" "d"', { pattern: '../../data/*.json' }),
      'a.json b.json'
    ],
    ['a program and its arguments', createResourceBlock('"../../data/c.txt --fast"'), 'c.txt'],
    [
      'a root variable below a directory above the stack',
      createVariableBlock('d', 'data/sub') + createResourceBlock('"../../${var.d}"'),
      'sub/d.json'
    ],
    ['a command line with an interpreter', createResourceBlock('"bash ../../data/c.txt"'), 'c.txt'],
    ['a command line with an option', createResourceBlock('"--wait -f ../../data/a.json"'), 'a.json'],
    ['a provider block', createBlock('provider "helm"', { config_path: '../../data/a.json' }), 'a.json'],
    ['jsonencode', createResourceBlock('jsonencode({ a = "\\"", b = ["../../data/a.json"] })'), 'a.json'],
    ['yamlencode', createResourceBlock('[yamlencode({ a = { b = "../../data/sub" } })]'), 'sub/d.json'],
    [
      'jsonencode of a partly known object',
      createResourceBlock('jsonencode({ id = x.y, path = "../../data/c.txt", root = "../.." })'),
      'c.txt'
    ],
    [
      'a root variable that run.env sets to a directory above the stack',
      {
        ...createEnvironment('TF_VAR_root = terramate.root.path.fs.absolute'),
        'live/app/a.tf': createResourceBlock('"${var.root}/data/sub"')
      },
      'sub/d.json'
    ],
    [
      'an uncommitted generated data file',
      {
        'generate.tm': createBlock('generate_file "out/a.yaml"', { content: 'path: ../../data/sub' }),
        'live/app/a.tf': createResourceBlock('yamldecode(file("out/a.yaml")).path')
      },
      'sub/d.json'
    ],
    ['formatlist of an unknown list', createResourceBlock('formatlist("../../data/%s.txt", x.y)'), 'c.txt'],
    ['dirname of a partly known path', createResourceBlock('dirname("../../data/sub/${x.y}")'), 'sub/d.json'],
    [
      'zipmap of partly known lists',
      createResourceBlock('zipmap(["a", "b", "c"], ["../../data/a.json", "../../data/b.json", x.y]).b'),
      'b.json'
    ],
    [
      'setproduct with an unknown set',
      createResourceBlock('[for pair in setproduct(["a"], x.y) : "../../data/${pair[0]}.json"]'),
      'a.json'
    ],
    [
      'a decoded template with an unknown variable',
      {
        'live/app/a.tf': createResourceBlock('yamldecode(templatefile("a.yaml", { id = x.y })).paths'),
        'live/app/a.yaml': 'id: ${id}\nother: ../../data/a.json\npaths:\n  - ../../data/${id}.txt\n'
      },
      'c.txt'
    ],
    [
      'a program in the working directory of a called module',
      {
        'live/app/a.tf': createModuleBlock('../../m'),
        'm/a.tf': createBlock('data "external" "e"', {
          program: ['sh', '../data/c.txt'],
          working_dir: '${path.module}'
        })
      },
      'c.txt'
    ],
    [
      'a Dockerfile in a context above the stack',
      createBlock(
        'resource "x" "y"',
        {},
        createBlock('build', { context: '../..', dockerfile: 'README.md' })
      ),
      'README.md'
    ],
    ['a file URL', createResourceBlock('"file://../../data/a.json"'), 'a.json'],
    ['an option', createResourceBlock('["--values=../../data/a.json"]'), 'a.json'],
    [
      'a word of a program',
      createBlock('data "external" "e"', { program: ['sh', '-c', 'cat ../../data/c.txt | wc'] }),
      'c.txt'
    ],
    [
      'a word built from path.module',
      createResourceBlock('"python ${path.module}/../../data/c.txt --fast"'),
      'c.txt'
    ],
    [
      'a nested block',
      createBlock('resource "x" "y"', {}, createBlock('build', { context: '../../data/sub' })),
      'sub/d.json'
    ],
    [
      'a local',
      {
        'live/app/a.tf': createResourceBlock('local.p'),
        'live/app/b.tf': createBlock('locals', { p: '../../data/a.json' })
      },
      'a.json'
    ],
    [
      'a default',
      {
        'live/app/a.tf': createResourceBlock('var.p'),
        'live/app/b.tf': createVariableBlock('p', '../../data/a.json')
      },
      'a.json'
    ],
    [
      'a variable file',
      {
        'live/app/a.tf': createResourceBlock('var.p.q'),
        'live/app/prod.tfvars': 'p = { q = "../../data/a.json" }'
      },
      'a.json'
    ],
    [
      'a provider function with spaces, after an ARN',
      createLocalsBlock('provider :: sops :: decrypt("../../data/a.json")', { a: 'arn:aws:s3:::bucket' }),
      'a.json'
    ],
    ['a provider function', createLocalsBlock('provider::sops::file("../../data/a.json").data'), 'a.json'],
    [
      'a remote module',
      createModuleBlock('terraform-aws-modules/lambda/aws', {
        source_path: createExpression(
          '["../../data/c.txt", { path = "${path.module}/../../data/sub", commands = [var.c] }]'
        )
      }),
      'c.txt sub/d.json'
    ],
    [
      'JSON',
      {
        'live/app/a.tf.json': formatJson({
          resource: { x: { y: { build: [{ context: '../../data/sub' }] } } }
        })
      },
      'sub/d.json'
    ],
    [
      'a file provisioner',
      createBlock('resource "x" "y"', {}, createBlock('provisioner "file"', { source: '../../data/a.json' })),
      'a.json'
    ]
  ])('is a read with %s', expectReadFiles)

  test.each<Case>([
    [
      'a directory above the stack',
      createResourceBlock('["..", "../..", path.module, abspath("../.."), "${path.module}/../"]'),
      ''
    ],
    [
      'a local that no argument uses',
      createBlock('locals', { p: '../../data' }) + createResourceBlock('"x"'),
      ''
    ],
    [
      'the first word of a path with a space',
      createResourceBlock('"${path.module}/../../data backup/x"'),
      ''
    ],
    ['an output', createOutputBlock('"../../data"'), ''],
    [
      'an unused attribute of an object',
      createResourceBlock('local.o.name') + createBlock('locals', { o: { name: 'x', p: '../../data' } }),
      ''
    ],
    [
      'a sentence or a URL',
      createResourceBlock('["See ../../data/a.json", "https://example.com/../../../../data/a.json"]'),
      ''
    ],
    ['an absolute path of another machine', createResourceBlock('"/data/a.json"'), ''],
    ['an unknown prefix', createResourceBlock('"${x.arn}/d.json"'), ''],
    [
      'the command of a provisioner',
      createBlock(
        'resource "x" "y"',
        {},
        createBlock('provisioner "local-exec"', { command: '../../data/c.txt', working_dir: '../../data' })
      ),
      ''
    ],
    [
      'the command of a provisioner in JSON',
      {
        'live/app/a.tf.json': formatJson({
          resource: { x: { y: { provisioner: [{ 'local-exec': { command: '../../data/c.txt' } }] } } }
        })
      },
      ''
    ],
    [
      'a variable that a local module does not use',
      {
        'live/app/a.tf': createModuleBlock('../../m', { p: '../../data' }),
        'm/a.tf': createVariableBlock('p')
      },
      ''
    ]
  ])('is not a read with %s', expectReadFiles)

  test.each([
    ['"b"', []],
    ['"b/missing"', []],
    ['"b/values.yaml"', ['/a read']],
    ['join("/", ["b", "values.yaml"])', ['/a read']],
    ['format("%s/values.yaml", "b")', ['/a read']],
    ['"./b"', ['/a read']]
  ])('with the value %s gives the parent of the stack b the reasons %j', async (value, expectedCauses) => {
    const { listCauses } = await analyzeFiles({
      ...createStackFiles(['a', 'a/b']),
      'a/a.tf': createResourceBlock(value),
      'a/b/values.yaml': ''
    })
    expect(await listCauses('a/b/values.yaml')).toEqual([...expectedCauses, '/a/b files'])
  })
})

test.each(['a b', 'zu\u0308rich', 'a=b,c'])(
  'an absolute path in a command is a read in the checkout %j',
  async (name) => {
    const files = {
      ...APP,
      ...DATA,
      ...createEnvironment(
        'TF_CLI_ARGS = "-lock=false -var-file=${terramate.root.path.fs.absolute}/data/a.json"'
      ),
      'live/app/a.tf': createModuleBlock('../../m'),
      'm/a.tf': createResourceBlock('"sh ${path.module}/../data/c.txt"')
    }
    const workspace = createTempDirectory(
      Object.fromEntries(Object.entries(files).map(([path, text]) => [`${name}/${path}`, text]))
    )
    for (const file of ['data/a.json', 'data/c.txt']) {
      const { stacks } = await listStacks({
        workspace: join(workspace, name),
        root: '.',
        env: {},
        changedFiles: [file]
      })
      expect(stacks).toHaveLength(1)
    }
  }
)

describe('a called module', () => {
  const callModule = (attributes: Record<string, unknown>, code: string): Files => ({
    'live/app/a.tf': createModuleBlock('../../m', attributes),
    'm/a.tf': code
  })

  test.each<Case>([
    [
      'its own directory',
      {
        ...callModule({}, createModuleBlock('./n')),
        'm/n/a.tf': createLocalsBlock('file("${path.module}/../../data/a.json")')
      },
      'a.json'
    ],
    ['the working directory', callModule({}, createLocalsBlock('file("../../data/a.json")')), 'a.json'],
    [
      'path.cwd joined to path.module',
      callModule({}, createLocalsBlock('file("${path.cwd}/${path.module}/../data/a.json")')),
      'a.json'
    ],
    [
      'an argument that a resource uses',
      callModule({ p: '../../data/sub' }, createResourceBlock('var.p')),
      'sub/d.json'
    ],
    [
      'an argument that completes a path',
      callModule({ n: 'b' }, createResourceBlock('"${path.module}/../data/${var.n}.json"')),
      'b.json'
    ],
    [
      'for_each on the call',
      callModule(
        { for_each: { a: 1, b: 2 }, n: createExpression('each.key') },
        createLocalsBlock('file("../../data/${var.n}.json")')
      ),
      'a.json b.json'
    ],
    [
      'the default of an optional attribute',
      callModule(
        { settings: { first: {} } },
        createBlock('variable "settings"', {
          type: createExpression('map(object({ name = optional(string, "b") }))')
        }) + createLocalsBlock('[for s in var.settings : file("../../data/${try(s.name, "a")}.json")]')
      ),
      'b.json'
    ],
    [
      'the keys of a list that becomes a set',
      callModule(
        { names: ['b'] },
        createBlock('variable "names"', { type: createExpression('set(string)') }) +
          createLocalsBlock('[for key, _ in var.names : file("../../data/${key}.json")]')
      ),
      'b.json'
    ],
    [
      'arguments and defaults through two modules',
      {
        'live/app/a.tf':
          createModuleBlock('../../m', { p: '${path.module}/../../data/a.json' }) +
          createModuleBlock('../../m', {}, 'n'),
        'm/a.tf':
          createVariableBlock('p', '../../data/c.txt') +
          createModuleBlock('../n', { q: createExpression('var.p') }),
        'n/a.tf': createVariableBlock('q') + createLocalsBlock('file(var.q)')
      },
      'a.json c.txt'
    ],
    [
      'an output that the caller reads',
      {
        ...callModule({}, createOutputBlock('"${path.module}/../data"')),
        'live/app/b.tf': createLocalsBlock('file("${module.m.o}/c.txt")')
      },
      'c.txt'
    ],
    [
      'an output that the caller passes to a resource',
      {
        ...callModule({}, createOutputBlock('"${path.module}/../data/sub"')),
        'live/app/b.tf': createResourceBlock('module.m.o')
      },
      'sub/d.json'
    ]
  ])('resolves a path with %s', expectReadFiles)

  test('gives each caller the reads of its own arguments and directory', async () => {
    const call = (source: string, name: string) => createModuleBlock(source, { settings: { name } })
    const { listCauses } = await analyzeFiles({
      ...createStackFiles(['x/one', 'x/two', 'x/three', 'y/one']),
      'x/one/a.tf': call('../../outer', 'a'),
      'x/two/a.tf': call('../../outer', 'b'),
      'x/three/a.tf': call('../../outer', 'a'),
      'y/one/a.tf': call('../../outer', 'a'),
      'outer/a.tf': createModuleBlock('../inner', { name: createExpression('var.settings.name') }),
      'inner/a.tf': createLocalsBlock('file("../${var.name}.json")')
    })
    expect(await listCauses('x/a.json')).toEqual(['/x/one read', '/x/three read'])
    expect(await listCauses('x/b.json')).toEqual(['/x/two read'])
    expect(await listCauses('y/a.json')).toEqual(['/y/one read'])
  })

  test('names a directory that is a read only for the callers outside it', async () => {
    const { listCauses } = await analyzeFiles({
      ...createStackFiles(['x/app', 'y/app']),
      'x/app/a.tf': createModuleBlock('../../m'),
      'y/app/a.tf': createModuleBlock('../../m'),
      'm/a.tf': createResourceBlock('"${path.module}/../x"')
    })
    expect(await listCauses('x/notes.txt')).toEqual(['/y/app read'])
  })
})

describe('a root variable', () => {
  const CODE = {
    'live/app/a.tf': createVariableBlock('p', '../../data/a.json') + createLocalsBlock('file(var.p)')
  }

  test.each<Case>([
    ['its default', CODE, 'a.json'],
    [
      'an automatic file instead of its default',
      { ...CODE, 'live/app/x.auto.tfvars': 'p = "../../data/b.json"' },
      'b.json'
    ],
    [
      'every named file beside its default',
      {
        ...CODE,
        'live/app/dev.tfvars': 'p = "../../data/b.json"',
        'live/app/env/prod.tfvars.json': '{"p": "../../data/c.txt"}'
      },
      'a.json b.json c.txt'
    ],
    [
      'its default if a variable file is encrypted',
      { ...CODE, 'live/app/secret.tfvars': '\u0001GITCRYPT{' },
      'a.json'
    ],
    [
      'no file of a child stack',
      {
        ...CODE,
        'live/app/child/stack.tm': 'stack {}',
        'live/app/child/x.tfvars': 'p = "../../data/b.json"'
      },
      'a.json'
    ],
    [
      'a generated file',
      { ...CODE, 'generate.tm': createGenerateBlock('_x.auto.tfvars', 'p = "../../data/b.json"\n') },
      'b.json'
    ],
    [
      'a file that a script names',
      {
        ...CODE,
        ...createScript('[["tofu", "plan", "-var-file", "../x.tfvars"]]'),
        'live/x.tfvars': 'p = "../../data/b.json"'
      },
      'a.json b.json'
    ]
  ])('takes its value from %s', expectReadFiles)
})

describe('a script or run.env', () => {
  test.each<Case>([
    ['an option', createScript('[["tofu", "apply", "-var-file=../../data/a.json"]]'), 'a.json'],
    ['an assignment', createScript('[["tofu", "apply", "-var", "policy=../../data/a.json"]]'), 'a.json'],
    [
      'an absolute program',
      createScript('[["${terramate.root.path.fs.absolute}/data/c.txt", { sync_deployment = true }]]'),
      'c.txt'
    ],
    [
      'a shell command',
      createScript('[["sh", "-c", "cat \'../../data/a.json\' && ls ../../data/sub; true"]]'),
      'a.json sub/d.json'
    ],
    [
      'a list in an assignment',
      createScript('[["tofu", "apply", "-var", "files=[\\"../../data/a.json\\",\\"../../data/c.txt\\"]"]]'),
      'a.json c.txt'
    ],
    ['a glob', createScript('[["sh", "-c", "cat ../../data/*.json"]]'), 'a.json b.json'],
    ['a shell variable', createScript('[["sh", "-c", "cat ../../data/$NAME.txt"]]'), 'c.txt'],
    ['an environment variable', createScript('[["cat", "../../data/${env.NAME}.txt"]]'), 'c.txt'],
    [
      'a value with several options',
      createEnvironment('TF_CLI_ARGS_plan = "-lock=false -var-file=../../data/a.json"'),
      'a.json'
    ],
    [
      'a search path',
      createEnvironment('PATH = "${terramate.root.path.fs.absolute}/data/sub:${env.PATH}"'),
      'sub/d.json'
    ]
  ])('reads the path in %s', expectReadFiles)

  test.each<Case>([
    [
      'a directory above the stack',
      createScript('[["git", "-C", terramate.root.path.fs.absolute, "diff", "..", "."]]'),
      ''
    ],
    [
      'a revision range or a URL',
      createScript('[["git", "diff", "main..HEAD", "https://example.com/data/a.json", "data/a.json"]]'),
      ''
    ]
  ])('reads nothing for %s', expectReadFiles)
})
