# Plans every stack, and fails if the infrastructure differs from the code.
# Reference: docs/reference/workflows.md
name: Drift

on:
  workflow_call:
    inputs:
      name:
        description: Distinguishes several calls in one workflow. Letters, digits, "-" and "_"
        type: string
        default: stacks
      tool:
        description: terraform, tofu or terragrunt
        type: string
        default: terraform
      tags:
        description: Select stacks by tag, as in the list action
        type: string
      no-tags:
        description: Exclude stacks by tag, as in the list action
        type: string
      paths:
        description: Select stacks by directory, as in the list action
        type: string
      discover:
        description: Also list directories without a stack block (terraform, terragrunt)
        type: string
      root:
        description: The project root, if it is not the top level of the repository
        type: string
      environment:
        description: HCL expression for the name of a stack's environment, such as global.environment
        type: string
      plan-environment:
        description: HCL expression for the GitHub environment of the plan jobs. They have none by default
        type: string
      runs-on:
        description: The runner label of every job
        type: string
        default: ubuntu-latest
      max-jobs:
        description: Maximum number of jobs in a matrix. More stacks are batched
        type: number
        default: 32
      log-values:
        description: Print the tool's whole output, including plan values, to the job log
        type: boolean
        default: false
    secrets:
      credentials:
        description: Passed to the setup action, for logins that do not use OIDC
    outputs:
      has-stacks:
        description: Whether any stack needs an apply
        value: ${{ jobs.preview.outputs.has-stacks }}
      has-drift:
        description: Whether any plan found changes made outside the tool
        value: ${{ jobs.preview.outputs.has-drift }}
      drifted:
        description: A matrix of the stacks with such changes
        value: ${{ jobs.preview.outputs.drifted }}

jobs:
  preview:
    uses: ./.github/workflows/preview.yml
    with:
      changed: false
      name: ${{ inputs.name }}
      tool: ${{ inputs.tool }}
      tags: ${{ inputs.tags }}
      no-tags: ${{ inputs.no-tags }}
      paths: ${{ inputs.paths }}
      discover: ${{ inputs.discover }}
      root: ${{ inputs.root }}
      environment: ${{ inputs.environment }}
      plan-environment: ${{ inputs.plan-environment }}
      runs-on: ${{ inputs.runs-on }}
      max-jobs: ${{ inputs.max-jobs }}
      log-values: ${{ inputs.log-values }}
    secrets:
      credentials: ${{ secrets.credentials }}

  result:
    needs: preview
    runs-on: ${{ inputs.runs-on }}
    permissions: {}
    steps:
      # Not has-drift: a computed attribute such as an ETag can drift although no apply would change anything.
      - if: needs.preview.outputs.has-stacks != 'false'
        run: |
          echo '::error::The infrastructure differs from the code. The summary of the review job lists the changes.'
          exit 1
