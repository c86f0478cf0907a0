/** In Terragrunt's order of preference. */
export const UNIT_FILES: readonly string[] = ['terragrunt.hcl.json', 'terragrunt.hcl']
export const UNIT_AUTOINCLUDE_FILE = 'terragrunt.autoinclude.hcl'
export const STACK_FILE = 'terragrunt.stack.hcl'
export const STACK_AUTOINCLUDE_FILE = 'terragrunt.autoinclude.stack.hcl'
export const VALUES_FILE = 'terragrunt.values.hcl'

/** The directory, beside a stack file, into which Terragrunt generates its units. */
export const GENERATED_DIRECTORY = '.terragrunt-stack'
/** The directory, in a unit, into which Terragrunt copies the unit's source. */
export const CACHE_DIRECTORY = '.terragrunt-cache'
