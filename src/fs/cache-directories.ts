/** The directories into which Terraform and Terragrunt download code. They are large, and contain no source code. */
export const CACHE_DIRECTORIES: ReadonlySet<string> = new Set(['.terraform', '.terragrunt-cache'])
