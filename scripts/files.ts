import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, resolve } from 'node:path'

/** Maps a path to its content, to a symlink, or to null for a deletion. */
export type Files = Record<string, string | Uint8Array | { link: string } | null>

/** Writes `files` below `directory`, replacing existing entries, and returns `directory`. */
export function writeFiles(directory: string, files: Files): string {
  for (const [name, content] of Object.entries(files)) {
    const file = resolve(directory, name)
    rmSync(file, { recursive: true, force: true })
    if (content === null) continue
    mkdirSync(dirname(file), { recursive: true })
    if (typeof content === 'object' && 'link' in content) symlinkSync(content.link, file)
    else writeFileSync(file, content)
  }
  return directory
}
