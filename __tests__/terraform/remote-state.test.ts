import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { describe, expect, test } from '@jest/globals'
import { createStateResolver } from '../../src/inputs/analyzers/terraform-state.js'
import { createAnalysisContext } from '../../src/inputs/context.js'
import { type Files, createBlock, createExpression, createStackFiles } from '../support/files.js'
import { loadFiles } from '../support/project.js'
import { createCheckout, listCheckout } from '../support/reasons.js'
import { describeWithTofu } from '../support/tofu.js'
import { createGenerateBlock, createModuleBlock, createVariableBlock, formatJson } from './support.js'

type Settings = Record<string, unknown>

const createBackendBlock = (type: string, settings: Settings = {}, body = '') =>
  createBlock('terraform', {}, createBlock(type === 'cloud' ? 'cloud' : `backend "${type}"`, settings, body))

const createRemoteStateBlock = (backend: string, config: unknown, otherArguments: Settings = {}) =>
  createBlock('data "terraform_remote_state" "producer"', { backend, config, ...otherArguments })

const createS3Backend = (key: string) => createBackendBlock('s3', { bucket: 'state', key })
const createS3RemoteState = (key: string, otherArguments: Settings = {}) =>
  createRemoteStateBlock('s3', { bucket: 'state', key }, otherArguments)

/** Adds the stacks app, net and dns. */
async function loadResolver(files: Files) {
  const { project, runContext, warnings } = await loadFiles({
    ...createStackFiles(['app', 'dns', 'net']),
    ...files
  })
  const resolver = createStateResolver(await createAnalysisContext(project, runContext))
  const getStack = (path: string) => project.findStack(path)!
  return { resolver, getStack, warnings }
}

/** Returns the producers of the stack app, then `unmatched` if it has a remote state that matches no stack. */
async function describeProducers(files: Files) {
  const { resolver, getStack } = await loadResolver(files)
  const { producers, hasUnmatchedState } = resolver.getRemoteStates(getStack('/app'))
  return [...producers.map(({ path }) => path), ...(hasUnmatchedState ? ['unmatched'] : [])].join(' ')
}

describe('getRemoteStates', () => {
  test('completes a partial backend from the files in a backends directory', async () => {
    const files = {
      'net/a.tf': createBackendBlock('s3'),
      'net/backends/prod.hcl': 'bucket = "state"\nkey = "net"\n',
      'app/a.tf': createS3RemoteState('net')
    }
    expect(await describeProducers(files)).toBe('/net')
  })

  test.each<[Settings, string]>([
    [{ key: 'terraform.tfstate', workspace_key_prefix: 'net' }, '/net'],
    [{ key: 'dns/prod/terraform.tfstate' }, '/dns'],
    [{ key: 'other/prod/terraform.tfstate' }, 'unmatched']
  ])('matches %j to s3 backends that differ only in workspace_key_prefix', async (settings, expected) => {
    const createBackend = (prefix: string) =>
      createBackendBlock('s3', { bucket: 'b', key: 'terraform.tfstate', workspace_key_prefix: prefix })
    const files = {
      'net/a.tf': createBackend('net'),
      'dns/a.tf': createBackend('dns'),
      'app/a.tf': createRemoteStateBlock('s3', { bucket: 'b', ...settings })
    }
    expect(await describeProducers(files)).toBe(expected)
  })

  test.each<[string, (name: string) => Settings, Settings?]>([
    ['s3', (key) => ({ bucket: 'b', key, region: 'eu-west-1' })],
    ['gcs', (name) => ({ bucket: 'b', prefix: `state/${name}` }), { bucket: 'b', prefix: 'state/net/' }],
    ['gcs', (bucket) => ({ bucket })],
    ['azurerm', (name) => ({ storage_account_name: 'a', container_name: name, key: 'terraform.tfstate' })],
    [
      'local',
      (name) => ({ path: `../state/${name}.tfstate` }),
      { path: '${path.module}/../state/net.tfstate' }
    ],
    ['http', (name) => ({ address: `https://example.com/state/${name}` })],
    ['consul', (path) => ({ address: 'consul.example.com', path }), { path: 'net' }],
    ['consul', (name) => ({ address: `${name}.example.com`, path: 'state' })],
    ['kubernetes', (name) => ({ config_context: name, secret_suffix: 'state' })],
    [
      'pg',
      (name) => ({ conn_str: `postgres://owner@db/${name}` }),
      { conn_str: 'postgresql://reader:x@db/net?sslmode=require' }
    ],
    ['pg', (name) => ({ schema_name: name })],
    ['kubernetes', (name) => ({ secret_suffix: name }), { secret_suffix: 'net', namespace: 'default' }],
    ['oss', (prefix) => ({ bucket: 'b', prefix }), { bucket: 'b', prefix: 'net', key: 'terraform.tfstate' }],
    ['cos', (prefix) => ({ bucket: 'b', prefix })]
  ])('matches a %s backend', async (type, getSettings, config = getSettings('net')) => {
    const files = {
      'net/backend.tf': createBackendBlock(type, getSettings('net')),
      'dns/backend.tf': createBackendBlock(type, getSettings('dns')),
      'app/data.tf': createRemoteStateBlock(type, config)
    }
    expect(await describeProducers(files)).toBe('/net')
  })

  test.each<[string, string, Settings, Settings]>([
    ['a remote backend', 'remote', { name: 'net' }, { name: 'net' }],
    ['a cloud block', 'cloud', { name: 'net' }, { name: 'net' }],
    ['a workspace with the prefix of a backend', 'remote', { prefix: 'net-' }, { name: 'net-prod' }],
    ['two prefixes', 'remote', { prefix: 'net-' }, { prefix: 'net-' }]
  ])('matches %s', async (_, type, workspaces, remoteWorkspaces) => {
    const files = {
      'net/backend.tf': createBackendBlock(
        type,
        { organization: 'acme' },
        createBlock('workspaces', workspaces)
      ),
      'dns/backend.tf': createBackendBlock(
        type,
        { organization: 'acme' },
        createBlock('workspaces', { name: 'dns' })
      ),
      'app/data.tf': createRemoteStateBlock('remote', { organization: 'acme', workspaces: remoteWorkspaces })
    }
    expect(await describeProducers(files)).toBe('/net')
  })

  const BACKENDS = {
    'net/backend.tf': createS3Backend('prod/net.tfstate'),
    'dns/backend.tf': createS3Backend('prod/dns.tfstate')
  }

  test.each<[string, string | Files, string]>([
    ['no remote state', '# terraform_remote_state\n', ''],
    ['another key', createS3RemoteState('dev/net.tfstate'), 'unmatched'],
    [
      'another bucket',
      createRemoteStateBlock('s3', { bucket: 'other', key: 'prod/net.tfstate' }),
      'unmatched'
    ],
    [
      'another backend type',
      createRemoteStateBlock('gcs', { bucket: 'state', prefix: 'prod/net.tfstate' }),
      'unmatched'
    ],
    ['an unknown configuration', createRemoteStateBlock('s3', createExpression('var.state')), 'unmatched'],
    [
      'an unknown bucket',
      createRemoteStateBlock('s3', { bucket: '${var.bucket}', key: 'prod/net.tfstate' }),
      '/net'
    ],
    ['an unknown start of the key', createS3RemoteState('${var.environment}/net.tfstate'), '/net'],
    ['a key that fits every stack', createS3RemoteState('prod/${var.name}.tfstate'), 'unmatched'],
    [
      'a default',
      createVariableBlock('name', 'dns') + createS3RemoteState('prod/${var.name}.tfstate'),
      '/dns'
    ],
    [
      'a default that names another state',
      createVariableBlock('e', 'dev') + createS3RemoteState('${var.e}/net.tfstate'),
      'unmatched'
    ],
    [
      'a variable file',
      { 'app/a.tf': createS3RemoteState('prod/${var.name}.tfstate'), 'app/prod.tfvars': 'name = "net"' },
      '/net'
    ],
    [
      'a TF_VAR_ variable of run.env',
      {
        'app/a.tf': createVariableBlock('name', 'dns') + createS3RemoteState('prod/${var.name}.tfstate'),
        'app/env.tm': 'terramate {\n config {\n run {\n env {\n TF_VAR_name = "net"\n }\n }\n }\n}\n'
      },
      '/net'
    ],
    [
      'merge with an unknown object',
      createRemoteStateBlock('s3', createExpression('merge(var.common, { key = "prod/net.tfstate" })')),
      '/net'
    ],
    [
      'for_each',
      createS3RemoteState('prod/${each.key}.tfstate', {
        for_each: createExpression('toset(["net", "dns", "x"])')
      }),
      '/dns /net unmatched'
    ],
    [
      'count',
      createBlock('locals', { names: ['dns', 'net'] }) +
        createS3RemoteState('prod/${local.names[count.index]}.tfstate', { count: 1 }),
      '/dns'
    ],
    ['a count of 0', createS3RemoteState('prod/net.tfstate', { count: 0 }), ''],
    ['the key of a workspace', createS3RemoteState('env:/blue/prod/net.tfstate'), '/net'],
    ['its own state', createS3Backend('app') + createS3RemoteState('app'), ''],
    [
      'JSON',
      {
        'app/a.tf.json': formatJson({
          data: {
            terraform_remote_state: {
              p: { backend: 's3', config: { bucket: 'state', key: 'prod/net.tfstate' } }
            }
          }
        })
      },
      '/net'
    ],
    [
      'generated code',
      { 'app/generate.tm': createGenerateBlock('_a.tf', createS3RemoteState('prod/net.tfstate')) },
      '/net'
    ],
    [
      'an argument of a nested module',
      {
        'app/a.tf': createModuleBlock('../outer', { name: 'net' }),
        'outer/a.tf': createModuleBlock('../inner', { key: 'prod/${var.name}.tfstate' }),
        'inner/a.tf': createS3RemoteState('${var.key}')
      },
      '/net'
    ],
    [
      'a module whose source is not a plain string',
      {
        'app/a.tf': createModuleBlock('../outer'),
        'outer/a.tf': createBlock('locals', { name: 'inner' }) + createModuleBlock('../${local.name}'),
        'inner/a.tf': createS3RemoteState('prod/net.tfstate')
      },
      '/net'
    ],
    [
      'an output of a module',
      {
        'app/a.tf': createModuleBlock('../names') + createS3RemoteState('${module.m.key}'),
        'names/a.tf': createBlock('output "key"', { value: 'prod/dns.tfstate' })
      },
      '/dns'
    ]
  ])('resolves a remote state with %s', async (_, code, expectedProducers) => {
    expect(
      await describeProducers({ ...BACKENDS, ...(typeof code === 'string' ? { 'app/a.tf': code } : code) })
    ).toBe(expectedProducers)
  })

  test.each<[string, Files, string]>([
    ['only a key', { 'net/a.tf': createBackendBlock('s3', { key: 'net.tfstate' }) }, '/net'],
    ['only a bucket', { 'net/a.tf': createBackendBlock('s3', { bucket: 'state' }) }, 'unmatched'],
    [
      'a partial address beside a complete one',
      {
        'net/a.tf': createS3Backend('net.tfstate'),
        'dns/a.tf': createBackendBlock('s3', { key: 'net.tfstate' })
      },
      '/net'
    ],
    [
      'the remote_state block of a Terragrunt unit',
      {
        'net/terragrunt.hcl': createBlock('remote_state', {
          backend: 's3',
          config: { bucket: 'state', key: 'net.tfstate' }
        })
      },
      '/net'
    ],
    [
      'a .tfbackend file',
      { 'net/a.tf': createBackendBlock('s3'), 'net/env/prod.s3.tfbackend': 'key = "net.tfstate"' },
      '/net'
    ],
    [
      'a -backend-config option',
      {
        'net/a.tf': createBackendBlock('s3'),
        'dns/a.tf': createBackendBlock('s3'),
        'env.tm':
          'terramate {\n config {\n run {\n env {\n TF_CLI_ARGS_init = "-backend-config=key=${terramate.stack.name}.tfstate"\n }\n }\n }\n}\n'
      },
      '/net'
    ],
    [
      'JSON',
      {
        'net/a.tf.json': formatJson({
          terraform: { backend: { s3: { bucket: 'state', key: 'net.tfstate' } } }
        })
      },
      '/net'
    ],
    [
      'generated code',
      { 'generate.tm': createGenerateBlock('_a.tf', createS3Backend('${terramate.stack.name}.tfstate')) },
      '/net'
    ]
  ])('resolves a backend with %s', async (_, files, expectedProducers) => {
    expect(await describeProducers({ 'app/a.tf': createS3RemoteState('net.tfstate'), ...files })).toBe(
      expectedProducers
    )
  })

  test('matches the default state of a stack without a backend', async () => {
    expect(
      await describeProducers({
        'app/a.tf': createRemoteStateBlock('local', { path: '../net/terraform.tfstate' })
      })
    ).toBe('/net')
  })

  test('warns about a syntax error that can hide a remote state', async () => {
    const { resolver, getStack, warnings } = await loadResolver({
      'app/a.tf': 'data "terraform_remote_state" {'
    })
    expect(resolver.getRemoteStates(getStack('/app')).producers).toEqual([])
    expect(warnings).toEqual([expect.stringMatching(/^\/app\/a.tf:1: .*not detected/)])
  })
})

describe('listBackendKeys', () => {
  test('returns equal keys for equal addresses, also for a directory that is not a stack', async () => {
    const { resolver, getStack } = await loadResolver({
      'net/a.tf': createS3Backend('net'),
      'dns/a.tf': createS3Backend('dns'),
      'moved/a.tf': createBackendBlock('s3', { key: 'net', bucket: 'state', encrypt: true })
    })
    const keys = resolver.listBackendKeys(getStack('/net'))
    expect(keys).toHaveLength(1)
    expect(resolver.listBackendKeys('/moved')).toEqual(keys)
    expect(resolver.listBackendKeys(getStack('/dns'))).not.toEqual(keys)
  })

  test.each([
    ['no bucket', createBackendBlock('s3', { key: 'net' })],
    ['an unknown key', createS3Backend('${var.name}')],
    [
      'workspace tags',
      createBackendBlock('cloud', { organization: 'acme' }, createBlock('workspaces', { tags: ['net'] }))
    ]
  ])('returns no key for a backend with %s', async (_, code) => {
    const { resolver, getStack } = await loadResolver({ 'net/a.tf': code })
    expect(resolver.listBackendKeys(getStack('/net'))).toEqual([])
  })
})

describeWithTofu('a deployment with OpenTofu and local state', () => {
  const createOutputBlock = (value: unknown) => createBlock('output "cidr"', { value })

  test('applies the producer first, so that the consumer holds its new value', async () => {
    const checkout = createCheckout({
      ...createStackFiles(['app', 'network', 'other']),
      '.gitignore': '*.tfstate*\n.terraform*\n',
      'network/main.tf': createOutputBlock('10.0.0.0/16'),
      'app/main.tf':
        createRemoteStateBlock('local', { path: '../network/terraform.tfstate' }) +
        createOutputBlock(createExpression('data.terraform_remote_state.producer.outputs.cidr'))
    })
    const env = { PATH: process.env.PATH, HOME: checkout.directory, CHECKPOINT_DISABLE: '1' }
    const runTofu = (directory: string, ...args: string[]) =>
      execFileSync('tofu', args, { cwd: join(checkout.directory, directory), env, encoding: 'utf8' })
    async function deployStacks(options: Parameters<typeof listCheckout>[1]) {
      const { stacks } = await listCheckout(checkout, { ...options, runOrder: true })
      const directories = stacks.map(({ path }) => path.absolute)
      for (const directory of directories) runTofu(directory, 'apply', '-auto-approve', '-input=false')
      return directories
    }

    expect(await deployStacks({ paths: '!other' })).toEqual(['/network', '/app'])
    checkout.commit({ 'network/main.tf': createOutputBlock('10.1.0.0/16') })
    const changedStacks = await deployStacks({
      changed: true,
      base: 'HEAD~1',
      dependencyFilters: 'include-all-dependents'
    })
    expect(changedStacks).toEqual(['/network', '/app'])
    expect(runTofu('app', 'output', '-raw', 'cidr')).toBe('10.1.0.0/16')
  })
})
