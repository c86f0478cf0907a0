# Generated from src/options by npm run manifests. Do not edit.
name: Redact Terramate plans
description: Copies plans with their actions, addresses and changed attribute names, and without any value
branding:
  icon: eye-off
  color: purple
inputs:
  plans-directory:
    description: The directory that contains the plans, each below its stack's `dir`
    default: .
  plan-file:
    description: The name of the file that holds a stack's output of `show -json PLAN`
    default: plan.json
  output-directory:
    description: A new or empty directory for the copies. The default is a temporary directory
outputs:
  directory:
    description: The absolute path of the directory that contains the copies
runs:
  using: node24
  main: ../../dist/plans-redact/index.js
