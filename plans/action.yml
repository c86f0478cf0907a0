# Generated from src/options by npm run manifests. Do not edit.
name: Terramate plans
description: Reads each stack's Terraform or OpenTofu plan, and lists the stacks that need an apply
branding:
  icon: check-square
  color: purple
inputs:
  file:
    description: "The list action's JSON array: the stacks that must have a plan"
    required: true
  plans-directory:
    description: The directory that contains the plans, each below its stack's `dir`
    default: .
  plan-file:
    description: The name of the file that holds a stack's output of `show -json PLAN`
    default: plan.json
  deleted:
    description: "The list action's `deleted` output: the stacks that must have a destroy plan"
  working-directory:
    description: The directory in which to find the project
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
  summary:
    description: Write the job summary
    default: 'true'
  comment:
    description: On a pull request, post the summary as one comment and update it on later runs
    default: 'false'
  comment-key:
    description: Distinguishes this comment from others of the same action. The default is the workflow and job
  token:
    description: The token for the comment. It is sent only to this GitHub server
    default: ${{ github.token }}
outputs:
  file:
    description: The absolute path of the input array, with `status.plan` on every stack
  matrix:
    description: A job matrix of the stacks that need an apply
  count:
    description: The number of stacks that need an apply
  has-stacks:
    description: Whether any stack needs an apply
  waves:
    description: With `max-waves`, an array of matrices to run one after another
  has-destroy:
    description: Whether any plan deletes or replaces a resource
  has-drift:
    description: Whether any plan found changes made outside Terraform
  drifted:
    description: A job matrix of the stacks with such changes
  deleted:
    description: With the input `deleted`, those of its rows whose destroy plan changes anything
  summary-file:
    description: The absolute path of the summary's Markdown
runs:
  using: node24
  main: ../dist/plans/index.js
