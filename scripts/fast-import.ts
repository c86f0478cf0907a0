// Builds the input of `git fast-import`, which writes a whole history in one process.
import type { Files } from './files.js'

/** A value of `Files`, the commit SHA of a submodule, or the content of an executable file. */
export type Entry = Files[string] | { gitlink: string } | { executable: string }

export interface ImportedCommit {
  /** A full ref name, such as `refs/heads/main`. */
  readonly ref: string
  /** Unix time in seconds. */
  readonly time: number
  /** SHAs, or `:N` for the stream's Nth commit. If empty, the parent is the stream's previous commit on `ref`. */
  readonly parents: readonly string[]
  /** The changes from the first parent, by repository path. */
  readonly files: Iterable<readonly [path: string, entry: Entry]>
}

type Part = string | Uint8Array

const formatData = (content: Part): Part[] => [`data ${Buffer.byteLength(content)}\n`, content, '\n']

function formatFileCommand([path, entry]: readonly [string, Entry]): Part[] {
  const quotedPath = `"${path.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`
  const formatInline = (mode: string, content: Part): Part[] => [
    `M ${mode} inline ${quotedPath}\n`,
    ...formatData(content)
  ]
  if (entry === null) return [`D ${quotedPath}\n`]
  if (typeof entry === 'string' || entry instanceof Uint8Array) return formatInline('100644', entry)
  if ('gitlink' in entry) return [`M 160000 ${entry.gitlink} ${quotedPath}\n`]
  return 'link' in entry ? formatInline('120000', entry.link) : formatInline('100755', entry.executable)
}

/** Returns a stream for which `git fast-import` prints the SHA of each commit on its own line. */
export function createImportStream(commits: readonly ImportedCommit[]): Buffer {
  const parts = commits.flatMap(({ ref, time, parents, files }, index) => [
    `commit ${ref}\nmark :${index + 1}\n`,
    `committer Test <test@example.com> ${time} +0000\n`,
    ...formatData('Work'),
    ...parents.map((parent, parentIndex) => `${parentIndex ? 'merge' : 'from'} ${parent}\n`),
    ...[...files].flatMap(formatFileCommand),
    `\nget-mark :${index + 1}\n`
  ])
  return Buffer.concat(parts.map((part) => Buffer.from(part)))
}
