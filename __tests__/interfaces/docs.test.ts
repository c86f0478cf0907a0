import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from '@jest/globals'
import { LIMITS } from '../../src/common/limits.js'
import { listStacks } from '../../src/index.js'
import { renderManifestFiles } from '../../scripts/manifests/render.js'
import { MONOREPO, PROJECT, runCli } from '../support/bundle.js'

const PAGES = fs.globSync(['*.md', '{docs,examples}/**/*.md'], { cwd: PROJECT })

const readProjectFile = (file: string) => fs.readFileSync(path.join(PROJECT, file), 'utf8')

test('the action manifests and their reference page are generated from the option tables', async () => {
  const files = await renderManifestFiles()
  expect(Object.fromEntries(Object.keys(files).map((file) => [file, readProjectFile(file)]))).toEqual(files)
})

describe('each console example', () => {
  const examples = PAGES.flatMap((page) =>
    [...readProjectFile(page).matchAll(/```console\n\$ terramate-list (.*)\n([^]*?)```/g)].map(
      ([, args, stdout]) => ({ page, args, stdout })
    )
  )

  test.each(examples)('in $page shows the real output of $args', ({ args, stdout }) => {
    expect(runCli(PROJECT, args.split(' '))).toMatchObject({ status: 0, stdout, stderr: '' })
  })
})

test("the README's command lists the sample project", () => {
  const [, args] = /^node dist\/cli\/index\.js (.*?) +#/m.exec(readProjectFile('README.md'))!
  expect(runCli(PROJECT, args.split(' ')).stdout.trim().split('\n')).toHaveLength(9)
})

test('the manual has every limit', () => {
  const page = readProjectFile('docs/reference/limits.md')
  expect(Object.values(LIMITS).filter(({ label }) => !page.includes(label))).toEqual([])
})

test("the manual's example stack is real output", async () => {
  const example = JSON.parse(/```json\n([^`]*)```/.exec(readProjectFile('docs/reference/stack-json.md'))![1])
  expect((await listStacks({ root: MONOREPO, tags: 'staging:data' })).stacks).toEqual([example])
})

test('every link in the manual leads to a file, and to a heading there', () => {
  const listAnchors = (page: string) =>
    [...readProjectFile(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-')
    )
  const links = PAGES.flatMap((page) =>
    [...readProjectFile(page).matchAll(/]\((?!https:)([^)#]*)#?([^)]*)\)/g)].map(([, file, anchor]) => ({
      page,
      target: file ? path.join(path.dirname(page), file) : page,
      anchor
    }))
  )
  expect(links.length).toBeGreaterThan(20)
  expect(
    links.filter(
      ({ target, anchor }) =>
        !fs.existsSync(path.join(PROJECT, target)) || (anchor && !listAnchors(target).includes(anchor))
    )
  ).toEqual([])
})
