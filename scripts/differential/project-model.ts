// What the generator knows about the project that it writes. It imports nothing from src/, the code under test.
import { posix } from 'node:path'

export const RELATIONS = ['after', 'before', 'wants', 'wanted_by'] as const
export const LIST_ATTRIBUTES = ['tags', ...RELATIONS, 'watch'] as const

export type Relation = (typeof RELATIONS)[number]
export type StackLists = Record<(typeof LIST_ATTRIBUTES)[number], string[]>

/** An edge from a sharing input or a Terragrunt block, which `after` does not declare. */
export interface Dependency {
  readonly producer: Stack
  /** Terramate's dependency filters follow only `data`. Ours also follow `hidden data`. */
  readonly kind: 'data' | 'hidden data' | 'order'
}

/** A file or directory whose changes select a stack. */
export interface StackInput {
  readonly path: string
  /** The type of the change reason. */
  readonly type: string
  /** Set if Terramate does not follow the input. */
  readonly terramateLimitation?: string
}

/** The lists include the entries that a bundle adds. */
export interface Stack extends StackLists {
  readonly path: string
  readonly id: string | undefined
  /** False for a stack of a bundle that is not generated yet. */
  readonly existsOnDisk: boolean
  readonly dependencies: Dependency[]
  readonly inputs: StackInput[]
}

export type FileContent = string | { readonly link: string }

/** A working tree. Every path starts with `/`. */
export class ProjectModel {
  /** Sorted by path. */
  readonly stacks: Stack[] = []
  readonly files = new Map<string, FileContent>()
  /** The blocks inside `terramate.config.change_detection`. */
  readonly changeDetectionBlocks: string[] = []

  get existingStacks(): Stack[] {
    return this.stacks.filter(({ existsOnDisk }) => existsOnDisk)
  }

  addStack(path: string, id: string | undefined, tags: string[], existsOnDisk = true): Stack {
    const lists = { tags, after: [], before: [], wants: [], wanted_by: [], watch: [] }
    const stack: Stack = { path, id, existsOnDisk, ...lists, dependencies: [], inputs: [] }
    this.stacks.push(stack)
    this.stacks.sort(compareStacks)
    return stack
  }

  /** Appends `text` to a file, or creates the file, and returns its path. */
  appendText(directory: string, name: string, text: string): string {
    const path = posix.join(directory, name)
    const content = this.files.get(path)
    this.files.set(path, typeof content === 'string' ? content + text : text)
    return path
  }

  /** Returns the deepest stack that contains `path`. */
  findOwner(path: string): Stack | undefined {
    return this.existingStacks.findLast((stack) => isWithin(path, stack.path))
  }

  /** Returns the stacks at `paths`, in that order. */
  getStacks(paths: readonly string[]): Stack[] {
    return paths.flatMap((path) => this.stacks.filter((stack) => stack.path === path))
  }
}

export const compareUtf8 = (a: string, b: string): number => Buffer.compare(Buffer.from(a), Buffer.from(b))

export const compareStacks = (a: Stack, b: Stack): number => compareUtf8(a.path, b.path)

export const listPaths = (stacks: readonly Stack[]): string[] => stacks.map(({ path }) => path)

export const isWithin = (path: string, directory: string): boolean =>
  directory === '/' || path === directory || path.startsWith(`${directory}/`)

/** Returns every directory from the root to `path`, inclusive. */
export const listAncestors = (path: string): string[] =>
  path === '/' ? ['/'] : [...listAncestors(posix.dirname(path)), path]

/** The result starts with `./` or `../`, as the source of a local module must. */
export function getRelativeSource(from: string, to: string): string {
  const path = posix.relative(from, to)
  return path.startsWith('../') ? path : `./${path}`
}
