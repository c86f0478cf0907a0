// A generated project with the edit of one pull request, and the stacks that each query must return.
import { posix } from 'node:path'
import { SeededRandom } from '../../random.js'

export interface StackLayout {
  readonly directory: string
  readonly tags: readonly string[]
  readonly after: readonly string[]
  /** The index of a stack that it takes data from. */
  readonly producerIndex?: number
}

export interface BenchmarkStack extends StackLayout {
  /** The files outside `directory` that change the stack, for this package and for the peer. */
  readonly inputs: string[]
  /** Further files that change the stack, which the peer does not follow. */
  readonly unfollowedInputs: string[]
}

/** Fills `project` with `stackCount` stacks and an edit. */
export type Shape = (project: BenchmarkProject, stackCount: number) => void

export const createRange = (count: number): number[] => Array.from({ length: count }, (_, index) => index)

export const padIndex = (index: number): string => String(index).padStart(5, '0')

export const createStackId = (index: number): string => `00000000-0000-4000-8000-0000000${padIndex(index)}`

/** Returns the concatenation of `createText(0)` to `createText(count - 1)`. */
export const repeatText = (count: number, createText: (index: number) => string): string =>
  createRange(count).map(createText).join('')

export const getRelativePath = (from: string, to: string): string => posix.relative(`/${from}`, `/${to}`)

/** Paths are relative to the repository root. */
export class BenchmarkProject {
  readonly random: SeededRandom
  readonly files = new Map<string, string>()
  /** The second commit. Null deletes a file. */
  readonly edit = new Map<string, string | null>()
  readonly stacks: BenchmarkStack[] = []

  constructor(seed: number) {
    this.random = new SeededRandom(seed)
  }

  /** Adds a stack that has no `stack` block. */
  addDiscoveredStack(layout: StackLayout): BenchmarkStack {
    const stack = { ...layout, inputs: [], unfollowedInputs: [] }
    this.stacks.push(stack)
    return stack
  }

  /** `watch` is an HCL expression. */
  addStack(layout: StackLayout, watch = '[]'): BenchmarkStack {
    const index = this.stacks.length
    this.files.set(
      `${layout.directory}/stack.tm.hcl`,
      `stack {
  id          = "${createStackId(index)}"
  name        = "${posix.basename(layout.directory)}"
  description = "Stack ${index} of the benchmark"
  tags        = ${JSON.stringify(layout.tags)}
  after       = ${JSON.stringify(layout.after)}
  watch       = ${watch}
}
`
    )
    return this.addDiscoveredStack(layout)
  }

  /** Appends a newline to `path` in the edit, or creates the file. */
  editFile(path: string): void {
    this.edit.set(path, `${this.files.get(path) ?? ''}\n`)
  }

  /** Adds a file to three stacks in the edit. */
  editRandomStacks(): void {
    for (const { directory } of this.random.sampleItems(this.stacks, 3, 3))
      this.editFile(`${directory}/notes.txt`)
  }

  /** Returns the stacks that exist after the edit. */
  listStacks(): BenchmarkStack[] {
    return this.stacks.filter(({ directory }) => this.edit.get(`${directory}/stack.tm.hcl`) !== null)
  }

  listChangedStacks({ isPeer }: { isPeer: boolean }): BenchmarkStack[] {
    const editedDirectories = new Set(this.edit.keys().map((path) => posix.dirname(path)))
    const isEdited = (path: string): boolean => this.edit.has(path)
    return this.listStacks().filter(
      ({ directory, inputs, unfollowedInputs }) =>
        editedDirectories.has(directory) ||
        inputs.some(isEdited) ||
        (!isPeer && unfollowedInputs.some(isEdited))
    )
  }
}
