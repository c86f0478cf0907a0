# Plans the changed stacks and reports the result. deploy.yml and drift.yml start with this workflow.
# Reference: docs/reference/workflows.md
name: Preview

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
      base:
        description: The revision to compare against, instead of the event's base
        type: string
      ignore-paths:
        description: Globs of files that change detection ignores
        type: string
      changed:
        description: Plan only the changed and deleted stacks and their consumers, instead of every stack
        type: boolean
        default: true
      destroy:
        description: Make a destroy plan for each deleted stack
        type: boolean
        default: true
      comment:
        description: On a pull request, post the summary as a comment
        type: boolean
        default: true
    secrets:
      credentials:
        description: Passed to the setup action, for logins that do not use OIDC
    outputs:
      has-stacks:
        description: Whether any stack needs an apply
        value: ${{ jobs.review.outputs.has-stacks }}
      has-destroy:
        description: Whether any plan deletes or replaces a resource
        value: ${{ jobs.review.outputs.has-destroy }}
      has-drift:
        description: Whether any plan found changes made outside the tool
        value: ${{ jobs.review.outputs.has-drift }}
      drifted:
        description: A matrix of the stacks with such changes
        value: ${{ jobs.review.outputs.drifted }}
      waves:
        description: The stacks that need an apply, as an array of matrices
        value: ${{ jobs.review.outputs.waves }}
      deletions:
        description: A matrix of batches of the deleted stacks that still have resources
        value: ${{ jobs.review.outputs.deletions }}

env:
  ROW_FIELDS: |
    environment = (${{ inputs.environment || '""' }})
    plan_environment = (${{ inputs.plan-environment || '""' }})

jobs:
  # list and review have no login: GitHub drops a job output that contains a masked string.
  list:
    runs-on: ${{ inputs.runs-on }}
    outputs:
      matrix: ${{ steps.list.outputs.matrix }}
      has-stacks: ${{ steps.list.outputs.has-stacks }}
      deleted: ${{ inputs.destroy && steps.list.outputs.deleted || '' }}
      deletions: ${{ steps.deletions.outputs.matrix }}
      # In the names of the plan artifacts, so that a repeated list job gets no plan of an earlier attempt.
      attempt: ${{ github.run_attempt }}
    steps:
      - &checkout
        uses: actions/checkout@v7
        with:
          persist-credentials: false
      - id: list
        uses: $/list
        with:
          changed: ${{ inputs.changed }}
          base: ${{ inputs.base }}
          ignore-paths: ${{ inputs.ignore-paths }}
          dependency-filters: ${{ inputs.changed && 'include-all-dependents' || '' }}
          tags: ${{ inputs.tags }}
          no-tags: ${{ inputs.no-tags }}
          paths: ${{ inputs.paths }}
          discover: ${{ inputs.discover }}
          root: ${{ inputs.root }}
          row-fields: ${{ env.ROW_FIELDS }}
          max-jobs: ${{ inputs.max-jobs }}
      - id: deletions
        uses: $/plans/batch
        with:
          deleted: ${{ inputs.destroy && steps.list.outputs.deleted || '' }}
      - uses: actions/upload-artifact@v7
        with:
          name: list.${{ inputs.name }}
          path: ${{ steps.list.outputs.file }}
          if-no-files-found: error
          overwrite: true # for re-runs

  plan:
    name: plan ${{ join(matrix.dirs, ', ') }}
    needs: list
    # An empty matrix is an error. With `== 'true'`, a dropped output would skip the job instead of failing it.
    if: needs.list.outputs.has-stacks != 'false'
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.list.outputs.matrix) }}
    runs-on: ${{ inputs.runs-on }}
    environment: ${{ matrix.plan_environment }}
    steps: &plan-steps
      - *checkout
      - name: Check out the last commit that has the deleted stacks
        if: matrix.sha
        uses: actions/checkout@v7
        with:
          ref: ${{ matrix.sha }}
          path: .deleted
          persist-credentials: false
      - uses: ./.github/actions/setup-stacks
        with:
          mode: plan
          environment: ${{ matrix.environment }}
          credentials: ${{ secrets.credentials }}
      - id: plan
        name: Plan
        uses: $/plans/run
        with:
          command: preview
          dirs: ${{ toJSON(matrix.dirs) }}
          destroy: ${{ !!matrix.sha }}
          checkout-directory: ${{ matrix.sha && '.deleted' || '.' }}
          plans-directory: ${{ runner.temp }}/plans
          tool: ${{ inputs.tool }}
          discover: ${{ inputs.discover }}
          root: ${{ inputs.root }}
          log-values: ${{ inputs.log-values }}
      # After a failure too, so that the summary shows the other stacks of the batch.
      - id: redact
        if: ${{ !cancelled() && steps.plan.outcome != 'skipped' }}
        uses: $/plans/redact
        with:
          plans-directory: ${{ runner.temp }}/plans
      - if: ${{ !cancelled() && steps.redact.outcome == 'success' }}
        uses: actions/upload-artifact@v7
        with:
          name: plan.${{ inputs.name }}.${{ needs.list.outputs.attempt }}.${{ matrix.key }}
          path: ${{ steps.redact.outputs.directory }}
          include-hidden-files: true
          if-no-files-found: ignore # a stale stack may have no plan
          overwrite: true

  plan-destroy:
    name: plan destroy ${{ join(matrix.dirs, ', ') }}
    needs: list
    if: fromJSON(needs.list.outputs.deletions).include[0]
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.list.outputs.deletions) }}
    runs-on: ${{ inputs.runs-on }}
    environment: ${{ matrix.plan_environment }}
    steps: *plan-steps

  # Also runs with no stacks or a failed plan, so that the comment never describes an older commit.
  review:
    needs: [list, plan, plan-destroy]
    if: ${{ !cancelled() && needs.list.result == 'success' }}
    runs-on: ${{ inputs.runs-on }}
    outputs:
      has-stacks: ${{ steps.plans.outputs.has-stacks }}
      has-destroy: ${{ steps.plans.outputs.has-destroy }}
      has-drift: ${{ steps.plans.outputs.has-drift }}
      drifted: ${{ steps.plans.outputs.drifted }}
      waves: ${{ steps.plans.outputs.waves }}
      deletions: ${{ steps.deletions.outputs.matrix }}
    steps:
      - *checkout
      - uses: actions/download-artifact@v8
        with:
          name: list.${{ inputs.name }}
          path: ${{ runner.temp }}/list
      - uses: actions/download-artifact@v8
        with:
          pattern: plan.${{ inputs.name }}.${{ needs.list.outputs.attempt }}.*
          merge-multiple: true
          path: ${{ runner.temp }}/reviewed/plans
      - id: plans
        uses: $/plans
        with:
          file: ${{ runner.temp }}/list/stacks.json
          deleted: ${{ needs.list.outputs.deleted }}
          plans-directory: ${{ runner.temp }}/reviewed/plans
          output-file: ${{ runner.temp }}/reviewed/stacks.json
          discover: ${{ inputs.discover }}
          root: ${{ inputs.root }}
          row-fields: ${{ env.ROW_FIELDS }}
          max-jobs: ${{ inputs.max-jobs }}
          # The number of wave jobs in deploy.yml.
          max-waves: ${{ inputs.changed && 12 || '' }}
          comment: ${{ inputs.comment }}
          comment-key: ${{ github.workflow }}/${{ inputs.name }}
      - id: deletions
        uses: $/plans/batch
        with:
          deleted: ${{ steps.plans.outputs.deleted }}
      - uses: actions/upload-artifact@v7
        with:
          name: reviewed.${{ inputs.name }}
          path: ${{ runner.temp }}/reviewed
          include-hidden-files: true
          if-no-files-found: error
          overwrite: true

  # The required check. GitHub counts a skipped job as passed, so this one runs after failures too.
  result:
    needs: [list, plan, plan-destroy, review]
    if: always()
    runs-on: ${{ inputs.runs-on }}
    permissions: {}
    steps:
      - if: contains(needs.*.result, 'failure') || contains(needs.*.result, 'cancelled')
        run: exit 1
