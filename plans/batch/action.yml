# Generated from src/options by npm run manifests. Do not edit.
name: Batch deleted Terramate stacks
description: 'A step of the reusable workflows: joins consecutive deleted stacks with the same commit and row fields'
branding:
  icon: layers
  color: purple
inputs:
  deleted:
    description: The `deleted` output of the list action or the plans action
outputs:
  matrix:
    description: A job matrix whose rows have `key`, `dirs`, `sha` and the row fields
runs:
  using: node24
  main: ../../dist/plans-batch/index.js
