# Generated from src/options by npm run manifests. Do not edit.
name: Run Terramate plans
description: 'A step of the reusable workflows: plans or applies stacks with Terraform, OpenTofu or Terragrunt'
branding:
  icon: play
  color: purple
inputs:
  command:
    description: '`preview` plans for a review, `plan` plans for an apply, and `apply` applies the result of `plan`'
    required: true
  dirs:
    description: A JSON array of the stacks' directories, from `checkout-directory`
    required: true
  tool:
    description: '`terraform`, `tofu` or `terragrunt`'
    default: terraform
  destroy:
    description: Make destroy plans, and stop applying them at the first failure
    default: 'false'
  checkout-directory:
    description: The checkout that contains the stacks
    default: .
  plans-directory:
    description: 'The directory for the plans. They hold secrets: never upload it'
    required: true
  log-values:
    description: Log the tool's whole output, including plan values
    default: 'false'
  discover:
    description: 'Also treat directories without a stack block as stacks: terraform for root modules, terragrunt for units'
  root:
    description: The project root, from `checkout-directory`
outputs:
  count:
    description: The number of stacks
runs:
  using: node24
  main: ../../dist/plans-run/index.js
