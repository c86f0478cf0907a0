# Generated from src/options by npm run manifests. Do not edit.
name: Terramate list
description: Lists a Terramate project's stacks, finds the changed ones on a shallow checkout, and emits job matrices
branding:
  icon: layers
  color: purple
inputs:
  changed:
    description: List only the changed stacks. Implies include-change-status
    default: 'false'
  include-change-status:
    description: Add to each stack whether it changed and why, without filtering
    default: 'false'
  base:
    description: 'The revision to compare with: a branch, SHA, tag, HEAD~n or last-success. The default depends on the event'
  changed-files:
    description: Files or directories, one on each line, to treat as changed instead of the git diff. Implies changed
  ignore-paths:
    description: Globs, from the project root, of files whose changes are ignored unless they are watched or triggers
  enable-change-detection:
    description: Count git-untracked or git-uncommitted files as changes, overriding the project's settings
  disable-change-detection:
    description: Do not count git-untracked or git-uncommitted files as changes
  tags:
    description: 'List only the stacks that match this tag query: a:b requires both tags, and a,b either tag'
  no-tags:
    description: Exclude the stacks that have any of these tags
  paths:
    description: Globs, from the project root, of the stack directories to list. A leading ! excludes, and the last match wins
  dependency-filters:
    description: Terramate's dependency filters, such as include-all-dependents
  include-wanted:
    description: Also select stacks through wants and wanted_by. The default is the value of changed
  reverse:
    description: Reverse the run order and the waves. Implies run-order
    default: 'false'
  include-host-dir:
    description: Add file system paths to every path object
    default: 'false'
  include-inputs:
    description: Add to each stack the paths that can change it, and a hash of their contents
    default: 'false'
  include-cloud-status:
    description: Add each stack's status in Terramate Cloud
    default: 'false'
  status:
    description: List only the stacks with this status in Terramate Cloud
  deployment-status:
    description: List only the stacks with this deployment status in Terramate Cloud
  drift-status:
    description: List only the stacks with this drift status in Terramate Cloud
  target:
    description: The deployment target in Terramate Cloud
  working-directory:
    description: The directory in which to find the project. Only stacks at or below it are listed
  root:
    description: The project root. The default is git's top level
  discover:
    description: 'Also treat directories without a stack block as stacks: terraform for root modules, terragrunt for units'
  run-order:
    description: Sort the stacks in run order
    default: 'false'
  row-fields:
    description: HCL attributes that are evaluated for each stack and added to its matrix row
  max-jobs:
    description: Pack the stacks into at most this many batch rows, from 1 to 256
  max-waves:
    description: Split the stacks into ordered waves, and fail if more than this many are needed
  output-file:
    description: The file to write the JSON array to
  write-triggers:
    description: Write a change trigger for each selected stack, for terramate run --changed -B HEAD
    default: 'false'
  token:
    description: The token for fetching, the run history and comments. It is sent only to this GitHub server
    default: ${{ github.token }}
  summary:
    description: Write the job summary
    default: 'true'
  comment:
    description: On a pull request, post the summary as one comment and update it on later runs
    default: 'false'
  comment-key:
    description: Distinguishes this comment from others of the same action. The default is the workflow and job
outputs:
  file:
    description: The absolute path of the JSON array of the selected stacks
  matrix:
    description: A job matrix with a row for each stack, or for each batch with max-jobs
  count:
    description: The number of selected stacks
  has-stacks:
    description: 'Whether any stack is selected: true or false'
  waves:
    description: With max-waves, an array of matrices to run one after another
  deleted:
    description: With change detection, a matrix of the stacks deleted since the base, in reverse run order. Each row has sha, the newest compared commit that contains the stack
  has-deleted:
    description: 'With change detection, whether any stack is deleted: true or false'
  base-sha:
    description: With change detection, the commit compared with. It is empty when every stack is new
  summary-file:
    description: The absolute path of the summary's Markdown, also when summary is false
runs:
  using: node24
  main: ../dist/list/index.js
