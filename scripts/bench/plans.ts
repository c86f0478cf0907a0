// The plan files of the plans job.
import { linkSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createRange } from './shapes/project.js'

/** Returns a plan of about 1 MB, in which one resource in 10 is updated. */
function createPlanText(): string {
  const createValues = (index: number): object =>
    Object.fromEntries(
      createRange(20).map((key) => [
        `attribute_${key}`,
        key % 4 ? `value-${index}-${key}` : { port: key, open: true }
      ])
    )
  const resources = createRange(350).map((index) => ({
    address: `aws_instance.server_${index}`,
    mode: 'managed',
    type: 'aws_instance',
    name: `server_${index}`,
    provider_name: 'hashicorp/aws'
  }))
  const state = {
    root_module: {
      resources: resources.map((resource, index) => ({
        ...resource,
        schema_version: 0,
        values: createValues(index)
      }))
    }
  }
  const changes = resources.map((resource, index) => ({
    ...resource,
    change: {
      actions: [index % 10 ? 'no-op' : 'update'],
      before: createValues(index),
      after: createValues(index),
      after_unknown: {}
    }
  }))
  const versions = { format_version: '1.2', terraform_version: '1.11.5' }
  return JSON.stringify({
    ...versions,
    planned_values: state,
    resource_changes: changes,
    prior_state: { ...versions, format_version: '1.0', values: state },
    errored: false
  })
}

/** Writes a plan for each of `stackDirectories`, as hard links to one file, and returns their paths. */
export function writePlans(plansDirectory: string, stackDirectories: readonly string[]): string[] {
  const originalFile = `${plansDirectory}.json`
  writeFileSync(originalFile, createPlanText())
  return stackDirectories.map((directory) => {
    const planFile = join(plansDirectory, directory, 'plan.json')
    mkdirSync(join(plansDirectory, directory), { recursive: true })
    linkSync(originalFile, planFile)
    return planFile
  })
}
