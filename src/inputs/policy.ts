import type { InputType } from './model.js'

/** How change detection and the input hash treat the inputs of one type. */
export interface InputPolicy {
  /** Files that match `ignore-paths` count nevertheless. */
  readonly bypassesIgnorePaths?: true
  /** Files that the stack owns are left out, because its `files` input already covers them. */
  readonly excludesOwnFiles?: true
  /** The evaluated configuration decides, and not the text of the files. */
  readonly isComparedByValue?: true
}

export const INPUT_POLICIES: Readonly<Record<InputType, InputPolicy>> = {
  files: {},
  watch: { bypassesIgnorePaths: true },
  module: {},
  read: { excludesOwnFiles: true },
  terragrunt: { excludesOwnFiles: true },
  config: { isComparedByValue: true },
  bundle: {},
  unknown: {}
}
