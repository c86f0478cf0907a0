// One instance of a local bundle for each stack.
import { type BenchmarkProject, createRange, createStackId, padIndex } from './project.js'
import { addRootConfiguration } from './shared-files.js'

const BUNDLE_DEFINITION = `define bundle {
  metadata {
    class   = "service"
    name    = "Service"
    version = "1.0.0"
  }
  input "team" {
    type = string
  }
  input "name" {
    type = string
  }
}

define bundle stack "app" {
  metadata {
    path = "/stacks/\${tm_slug(bundle.input.name.value)}"
    name = bundle.input.name.value
    tags = ["managed", tm_slug(bundle.input.team.value)]
  }
  component "app" {
    source = "/catalog/app"
  }
}
`

const COMPONENT_DEFINITION =
  'define component metadata {\n  class   = "app"\n  name    = "App"\n  version = "1.0.0"\n}\n'

const INSTANCE_FORMATS = {
  hcl: (name: string, team: string): string => `bundle "${name}" {
  source = "/catalog/service"
  inputs = { name = "${name}", team = "${team}" }
}
`,
  yml: (name: string, team: string): string => `apiVersion: terramate.io/cli/v1
kind: BundleInstance
metadata:
  name: ${name}
spec:
  source: /catalog/service
  inputs:
    name: ${name}
    team: ${team}
`
}

export function addBundleStacks(
  project: BenchmarkProject,
  stackCount: number,
  extension: keyof typeof INSTANCE_FORMATS
): void {
  const { files, random } = project
  addRootConfiguration(project)
  files.set('catalog/service/bundle.tm.hcl', BUNDLE_DEFINITION)
  files.set('catalog/app/component.tm.hcl', COMPONENT_DEFINITION)
  for (const index of createRange(stackCount)) {
    const name = `s${padIndex(index)}`
    const directory = `stacks/${name}`
    files.set(
      `instances/${name}.tm.${extension}`,
      INSTANCE_FORMATS[extension](name, `Team ${random.nextInt(40)}`)
    )
    project.addDiscoveredStack({ directory, tags: ['managed'], after: [] })
    files.set(`${directory}/stack.tm.hcl`, `stack {\n  id = "${createStackId(index)}"\n}\n`)
  }
  project.editFile('README.md')
}
