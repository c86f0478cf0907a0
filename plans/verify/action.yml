# Generated from src/options by npm run manifests. Do not edit.
name: Verify Terramate plans
description: Fails if a new plan has an action or a changed attribute that its reviewed plan lacks
branding:
  icon: shield
  color: purple
inputs:
  file:
    description: The plans action's JSON array, which says which stacks are stale
    required: true
  plans-directory:
    description: The directory that contains the plans, each below its stack's `dir`
    default: .
  plan-file:
    description: The name of the file that holds a stack's output of `show -json PLAN`
    default: plan.json
  reviewed-directory:
    description: The directory that contains the reviewed plans, redacted or not
    required: true
  working-directory:
    description: The directory in which to find the project
  root:
    description: The project root. The default is git's top level
outputs:
  count:
    description: The number of verified plans
runs:
  using: node24
  main: ../../dist/plans-verify/index.js
