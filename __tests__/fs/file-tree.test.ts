import path from 'node:path'
import { expect, test } from '@jest/globals'
import { DiskFileStore, createDiskTree } from '../../src/fs/disk.js'
import { FileTree, PathOutsideRootError } from '../../src/fs/file-tree.js'
import { type Files, createTempDirectory, writeFiles } from '../support/files.js'

const createTree = (files: Files) => createDiskTree(createTempDirectory(files))

test('FileTree.resolve follows a chain of symlinks and lists each', () => {
  const tree = createTree({ 'real/file': 'text', 'a/one': { link: '../two/file' }, two: { link: 'real' } })
  expect(tree.resolve('/a/one')).toEqual({ path: '/real/file', kind: 'file', links: ['/a/one', '/two'] })
  expect(tree.readText('/a/one')).toBe('text')
})

test('FileTree.resolve treats .. after a symlink as the parent of its target', () => {
  const tree = createTree({
    'x/y/keep': '',
    'x/file': 'inner',
    file: 'outer',
    down: { link: 'x/y' },
    link: { link: 'down/../file' }
  })
  expect(tree.resolve('/link').path).toBe('/x/file')
})

test('FileTree.resolve reports a symlink cycle and a dangling symlink as missing', () => {
  const tree = createTree({ a: { link: 'b' }, b: { link: 'a' }, c: { link: 'gone/deep' } })
  expect([tree.resolve('/a').kind, tree.resolve('/c')]).toEqual([
    'missing',
    { path: '/gone/deep', kind: 'missing', links: ['/c'] }
  ])
})

test('FileTree follows an absolute symlink only into the tree', () => {
  const outer = createTempDirectory({ 'project/file': 'in', secret: 'out' })
  writeFiles(outer, {
    'project/in': { link: path.join(outer, 'project/file') },
    'project/out': { link: path.join(outer, 'secret') }
  })
  const tree = createDiskTree(path.join(outer, 'project'))
  expect(tree.readText('/in')).toBe('in')
  expect(() => tree.readText('/out')).toThrow(PathOutsideRootError)
})

test.each(['/.git/config', '/.GIT/config', '/a/.git/config', '/hook'])(
  'FileTree does not read %s',
  (file) => {
    const tree = createTree({ '.git/config': 'x', 'a/.git/config': 'x', hook: { link: '.git/config' } })
    expect(() => tree.readText(file)).toThrow(PathOutsideRootError)
  }
)

test('FileTree.createSubtree confines symlinks to its directory', () => {
  const tree = createTree({
    'infra/link': { link: '../other' },
    'infra/a/file': 'in',
    other: 'out'
  }).createSubtree('/infra')
  expect(tree.readText('/a/file')).toBe('in')
  expect(() => tree.readText('/link')).toThrow(/outside the project/)
})

test('FileTree finds a name in either Unicode normalization', () => {
  const tree = createTree({ ['zürich/größe'.normalize('NFD')]: 'text' })
  expect(tree.readText('/zürich/größe'.normalize('NFC'))).toBe('text')
})

test.each([
  [true, '/Modules/Vpc'],
  [false, '/modules/vpc']
])('FileTree on a disk with ignoresCase = %s resolves /modules/vpc to %s', (ignoresCase, expected) => {
  const directory = createTempDirectory({ 'Modules/Vpc/main.tf': '' })
  const store = Object.assign(new DiskFileStore(directory), { hasCaseVariant: () => ignoresCase })
  expect(new FileTree(store, directory).resolve('/modules/vpc').path).toBe(expected)
})

test('FileTree.readText removes a BOM and CRs, and readBytes keeps them', () => {
  const tree = createTree({ file: '\ufeffa\r\nb\r\n', other: 'overwrites the buffer' })
  const bytes = tree.readBytes('/file')
  expect([tree.readText('/file'), tree.readText('/other'), Buffer.from(bytes).toString()]).toEqual([
    'a\nb\n',
    'overwrites the buffer',
    '\ufeffa\r\nb\r\n'
  ])
})

test('FileTree reads a file of 16 MiB and rejects a larger one', () => {
  const tree = createTree({ full: Buffer.alloc(16 << 20, 'x'), over: Buffer.alloc((16 << 20) + 1, 'x') })
  expect(tree.readText('/full').length).toBe(16 << 20)
  expect(() => tree.readText('/over')).toThrow(/limit of 16 MiB/)
})

test('FileTree does not read a listed directory named .GIT', () => {
  const tree = createTree({ '.GIT/config': 'x' })
  tree.list('/')
  expect(() => tree.list('/.GIT')).toThrow(PathOutsideRootError)
})
