# Generated from src/options by npm run manifests. Do not edit.
name: Guard a Terramate deploy
description: 'A step of the reusable workflows: fails if a later run has deployed a newer commit'
branding:
  icon: lock
  color: purple
inputs:
  approval-environment:
    description: Also fail unless a reviewer approved this environment in this run
  dirs:
    description: A JSON array of the directories of stacks to destroy
  deleted:
    description: With `dirs`, the list action's `deleted` output at the tip of the branch
  token:
    description: 'A token with the permission `actions: read`'
    default: ${{ github.token }}
outputs:
  dirs:
    description: With the input `dirs`, those directories that are still in `deleted`
runs:
  using: node24
  main: ../../dist/plans-guard/index.js
