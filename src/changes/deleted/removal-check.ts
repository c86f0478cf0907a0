// Decides from the changed files whether a stack or a bundle instance may have been removed. Most changes cannot
// remove one, which saves loading the base project.
import { decodeText } from '../../common/text.js'
import {
  type ProjectPath,
  getBaseName,
  getParentPath,
  isOutsideProject,
  toProjectPath
} from '../../fs/paths.js'
import { type TreeEntry, isRegularMode } from '../../git/objects.js'
import { SKIP_FILE, isTerramateFile, isYamlInstance } from '../../project/config-loader.js'
import type { Project } from '../../project/model.js'
import type { BaseSnapshot } from '../base-snapshot.js'
import type { GitChangeSet } from '../change-set.js'
import { isRootModuleFile } from './file-kinds.js'

// These patterns can also match a comment or a string. That costs only a load of the base project.
const STACK_BLOCK = /\bstack\s*(?:\{|\/\*)/
const BUNDLE_BLOCK = /\b(?:bundle|define|environment)\b[^=\n{]{0,500}\{/
const IMPORT_BLOCK = /\bimport\s*\{[^}]{0,1000}/g

/** An imported file can have any name. In practice it has the extension `.hcl`. */
const mayBeConfigFile = (name: string): boolean =>
  isTerramateFile(name) || (name.endsWith('.hcl') && name !== 'terragrunt.hcl' && !name.startsWith('.'))

/** Returns true if the file at `path`, which contained `baseText`, may have lost a stack, its id or a bundle. */
function mayHaveRemovedDeclaration(project: Project, path: ProjectPath, baseText: string): boolean {
  if (BUNDLE_BLOCK.test(baseText)) return true
  if (STACK_BLOCK.test(baseText)) {
    const stack = project.findStack(getParentPath(path))
    const hasSameId = !/\bid\s*=/.test(baseText) || baseText.includes(`"${stack?.id}"`)
    if (!stack?.existsOnDisk || !hasSameId) return true
  }
  const importBlocks = baseText.match(IMPORT_BLOCK)
  if (!importBlocks) return false
  const text = project.tree.resolve(path).kind === 'file' ? project.tree.readText(path) : ''
  return importBlocks.some((block) => !text.includes(block))
}

export interface PossibleRemovals {
  readonly snapshot: BaseSnapshot
  /** The changed files that may have removed a stack or a bundle instance. Equal keys stand for equal changes. */
  readonly changes: readonly { readonly path: ProjectPath; readonly key: string }[]
}

export async function findPossibleRemovals(
  project: Project,
  { layout: { prefix }, baseContext: { history }, includesDiscoveredStacks }: GitChangeSet,
  snapshot: BaseSnapshot
): Promise<PossibleRemovals> {
  // Any global or input can change which stacks a bundle declares.
  const usesBundles = project.stacks.some(({ bundles }) => bundles.length > 0)
  const changes: { path: ProjectPath; key: string }[] = []
  const editedFiles: { path: ProjectPath; key: string; entry: TreeEntry }[] = []
  for (const file of snapshot.files) {
    const { status, baseEntry } = file
    const name = getBaseName(file.path)
    const path = toProjectPath(file.path, prefix)
    if (isOutsideProject(path)) continue
    const key = `${path}\0${baseEntry?.id}`
    const isConfigFile = mayBeConfigFile(name)
    const mayRemoveBundle =
      (status === 'added' ? name === SKIP_FILE : isYamlInstance(name)) ||
      (usesBundles && (isConfigFile || isYamlInstance(name)))
    const mayRemoveDiscoveredStack =
      includesDiscoveredStacks &&
      status === 'deleted' &&
      isRootModuleFile(name) &&
      !project.findStack(getParentPath(path))
    if (mayRemoveBundle || mayRemoveDiscoveredStack) changes.push({ path, key })
    else if (!isConfigFile || status === 'added') continue
    else if (baseEntry && isRegularMode(baseEntry.mode)) editedFiles.push({ path, key, entry: baseEntry })
    else changes.push({ path, key })
  }

  const entries = editedFiles.map(({ entry }) => entry)
  await history.fetchMissingBlobs(snapshot.sha, entries)
  const blobs = await history.repository.readObjects(entries.map(({ id }) => id))
  for (const [index, { path, key }] of editedFiles.entries()) {
    const blob = blobs[index]
    if (!blob || mayHaveRemovedDeclaration(project, path, decodeText(blob.content)))
      changes.push({ path, key })
  }
  return { snapshot, changes }
}
