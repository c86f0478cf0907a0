// The directories, tags and order of the stacks.
import { type StackLayout, createRange, padIndex } from './project.js'

export const REGIONS = ['eu-west-1', 'eu-central-1', 'us-east-1', 'us-west-2', 'ap-south-1'] as const
export const SERVICES_PER_REGION = 20
const NESTING_DEPTH = 25

/** Accounts × regions × services. Each service runs after the network of its region, by tag, and after a sibling. */
export function createMonorepoLayouts(stackCount: number): StackLayout[] {
  return createRange(stackCount).map((index) => {
    const serviceIndex = index % SERVICES_PER_REGION
    const regionIndex = Math.floor(index / SERVICES_PER_REGION)
    const account = `account-${Math.floor(regionIndex / REGIONS.length)}`
    const region = REGIONS[regionIndex % REGIONS.length] ?? ''
    const directory = `stacks/${account}/${region}/service-${serviceIndex}`
    if (serviceIndex === 0) return { directory, tags: ['network', account, region], after: [] }
    return {
      directory,
      tags: ['service', account, region],
      after: [`tag:network:${account}:${region}`, `../service-${Math.floor(serviceIndex / 2)}`],
      ...(serviceIndex % 5 === 1 && { producerIndex: index - serviceIndex })
    }
  })
}

export const createFlatLayouts = (stackCount: number): StackLayout[] =>
  createRange(stackCount).map((index) => ({ directory: `stacks/s${padIndex(index)}`, tags: [], after: [] }))

/** Every stack runs after the first, by tag. */
export const createHubLayouts = (stackCount: number): StackLayout[] =>
  createFlatLayouts(stackCount).map((layout, index) =>
    index === 0 ? { ...layout, tags: ['hub'] } : { ...layout, tags: ['spoke'], after: ['tag:hub'] }
  )

/** Every stack runs after the previous one. */
export const createChainLayouts = (stackCount: number): StackLayout[] =>
  createFlatLayouts(stackCount).map((layout, index) =>
    index === 0 ? layout : { ...layout, after: [`../s${padIndex(index - 1)}`] }
  )

/** Every stack has 21 tags. One in 20 has the tag `platform`, and the others run after all of those. */
export const createTagFanOutLayouts = (stackCount: number): StackLayout[] =>
  createFlatLayouts(stackCount).map((layout, index) => {
    const labels = createRange(20).map((labelIndex) => `label-${labelIndex}-${index % (labelIndex + 2)}`)
    return index % 20 === 0
      ? { ...layout, tags: ['platform', ...labels] }
      : { ...layout, tags: ['service', ...labels], after: ['tag:platform'] }
  })

/** Groups of NESTING_DEPTH stacks, in which each is the parent of the next. */
export const createNestedLayouts = (stackCount: number): StackLayout[] =>
  createRange(stackCount).map((index) => ({
    directory: `group-${Math.floor(index / NESTING_DEPTH)}${'/child'.repeat(index % NESTING_DEPTH)}`,
    tags: [],
    after: []
  }))
