# Plans the changed stacks, applies them in waves, and then destroys the deleted stacks after an approval.
# No plan leaves its job: each apply job plans again, and compares the result with the redacted, reviewed plan.
# Reference: docs/reference/workflows.md
name: Deploy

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
      destroy-environment:
        description: The GitHub environment whose reviewers approve the destruction of deleted stacks. Empty never destroys them
        type: string
        default: destroy
    secrets:
      credentials:
        description: Passed to the setup action, for logins that do not use OIDC

# A newer run cancels a pending one. The run history carries the canceled run's changes into the newer run.
concurrency:
  group: deploy-stacks/${{ github.workflow }}/${{ github.ref }}/${{ inputs.name }}

jobs:
  preview:
    uses: ./.github/workflows/preview.yml
    with:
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
      base: ${{ inputs.base }}
      ignore-paths: ${{ inputs.ignore-paths }}
      destroy: ${{ inputs.destroy-environment != '' }}
    secrets:
      credentials: ${{ secrets.credentials }}

  # Each wave tests the result of its predecessor. The implicit success() is false after any skipped ancestor job,
  # and the preview usually skips one.
  wave-1:
    name: wave 1 apply ${{ join(matrix.dirs, ', ') }}
    needs: preview
    if: ${{ !cancelled() && needs.preview.result == 'success' && fromJSON(needs.preview.outputs.waves)[0] }}
    strategy:
      # An apply that is canceled halfway can leave its state locked.
      fail-fast: false
      matrix: ${{ fromJSON(needs.preview.outputs.waves)[0] }}
    runs-on: ${{ inputs.runs-on }}
    environment: ${{ matrix.environment }}
    steps: &apply-steps
      - name: Check that no newer commit was deployed
        uses: $/plans/guard
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - &download-reviewed
        uses: actions/download-artifact@v8
        with:
          name: reviewed.${{ inputs.name }}
          path: ${{ runner.temp }}/reviewed
      - &setup
        uses: ./.github/actions/setup-stacks
        with:
          mode: apply
          environment: ${{ matrix.environment }}
          credentials: ${{ secrets.credentials }}
      - name: Plan
        uses: $/plans/run
        with:
          command: plan
          dirs: ${{ toJSON(matrix.dirs) }}
          plans-directory: ${{ runner.temp }}/plans
          tool: ${{ inputs.tool }}
          discover: ${{ inputs.discover }}
          root: ${{ inputs.root }}
          log-values: ${{ inputs.log-values }}
      - name: Compare with the reviewed plans
        uses: $/plans/verify
        with:
          file: ${{ runner.temp }}/reviewed/stacks.json
          reviewed-directory: ${{ runner.temp }}/reviewed/plans
          plans-directory: ${{ runner.temp }}/plans
          root: ${{ inputs.root }}
      - name: Apply
        uses: $/plans/run
        with:
          command: apply
          dirs: ${{ toJSON(matrix.dirs) }}
          plans-directory: ${{ runner.temp }}/plans
          tool: ${{ inputs.tool }}
          discover: ${{ inputs.discover }}
          root: ${{ inputs.root }}
          log-values: ${{ inputs.log-values }}

  wave-2:
    name: wave 2 apply ${{ join(matrix.dirs, ', ') }}
    needs: [preview, wave-1]
    if: ${{ !cancelled() && needs.wave-1.result == 'success' && fromJSON(needs.preview.outputs.waves)[1] }}
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.preview.outputs.waves)[1] }}
    runs-on: ${{ inputs.runs-on }}
    environment: ${{ matrix.environment }}
    steps: *apply-steps

  wave-3:
    name: wave 3 apply ${{ join(matrix.dirs, ', ') }}
    needs: [preview, wave-2]
    if: ${{ !cancelled() && needs.wave-2.result == 'success' && fromJSON(needs.preview.outputs.waves)[2] }}
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.preview.outputs.waves)[2] }}
    runs-on: ${{ inputs.runs-on }}
    environment: ${{ matrix.environment }}
    steps: *apply-steps

  wave-4:
    name: wave 4 apply ${{ join(matrix.dirs, ', ') }}
    needs: [preview, wave-3]
    if: ${{ !cancelled() && needs.wave-3.result == 'success' && fromJSON(needs.preview.outputs.waves)[3] }}
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.preview.outputs.waves)[3] }}
    runs-on: ${{ inputs.runs-on }}
    environment: ${{ matrix.environment }}
    steps: *apply-steps

  wave-5:
    name: wave 5 apply ${{ join(matrix.dirs, ', ') }}
    needs: [preview, wave-4]
    if: ${{ !cancelled() && needs.wave-4.result == 'success' && fromJSON(needs.preview.outputs.waves)[4] }}
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.preview.outputs.waves)[4] }}
    runs-on: ${{ inputs.runs-on }}
    environment: ${{ matrix.environment }}
    steps: *apply-steps

  wave-6:
    name: wave 6 apply ${{ join(matrix.dirs, ', ') }}
    needs: [preview, wave-5]
    if: ${{ !cancelled() && needs.wave-5.result == 'success' && fromJSON(needs.preview.outputs.waves)[5] }}
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.preview.outputs.waves)[5] }}
    runs-on: ${{ inputs.runs-on }}
    environment: ${{ matrix.environment }}
    steps: *apply-steps

  wave-7:
    name: wave 7 apply ${{ join(matrix.dirs, ', ') }}
    needs: [preview, wave-6]
    if: ${{ !cancelled() && needs.wave-6.result == 'success' && fromJSON(needs.preview.outputs.waves)[6] }}
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.preview.outputs.waves)[6] }}
    runs-on: ${{ inputs.runs-on }}
    environment: ${{ matrix.environment }}
    steps: *apply-steps

  wave-8:
    name: wave 8 apply ${{ join(matrix.dirs, ', ') }}
    needs: [preview, wave-7]
    if: ${{ !cancelled() && needs.wave-7.result == 'success' && fromJSON(needs.preview.outputs.waves)[7] }}
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.preview.outputs.waves)[7] }}
    runs-on: ${{ inputs.runs-on }}
    environment: ${{ matrix.environment }}
    steps: *apply-steps

  wave-9:
    name: wave 9 apply ${{ join(matrix.dirs, ', ') }}
    needs: [preview, wave-8]
    if: ${{ !cancelled() && needs.wave-8.result == 'success' && fromJSON(needs.preview.outputs.waves)[8] }}
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.preview.outputs.waves)[8] }}
    runs-on: ${{ inputs.runs-on }}
    environment: ${{ matrix.environment }}
    steps: *apply-steps

  wave-10:
    name: wave 10 apply ${{ join(matrix.dirs, ', ') }}
    needs: [preview, wave-9]
    if: ${{ !cancelled() && needs.wave-9.result == 'success' && fromJSON(needs.preview.outputs.waves)[9] }}
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.preview.outputs.waves)[9] }}
    runs-on: ${{ inputs.runs-on }}
    environment: ${{ matrix.environment }}
    steps: *apply-steps

  wave-11:
    name: wave 11 apply ${{ join(matrix.dirs, ', ') }}
    needs: [preview, wave-10]
    if: ${{ !cancelled() && needs.wave-10.result == 'success' && fromJSON(needs.preview.outputs.waves)[10] }}
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.preview.outputs.waves)[10] }}
    runs-on: ${{ inputs.runs-on }}
    environment: ${{ matrix.environment }}
    steps: *apply-steps

  wave-12:
    name: wave 12 apply ${{ join(matrix.dirs, ', ') }}
    needs: [preview, wave-11]
    if: ${{ !cancelled() && needs.wave-11.result == 'success' && fromJSON(needs.preview.outputs.waves)[11] }}
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.preview.outputs.waves)[11] }}
    runs-on: ${{ inputs.runs-on }}
    environment: ${{ matrix.environment }}
    steps: *apply-steps

  # After the waves, so that the remaining stacks have stopped using what is destroyed.
  approve-destroy:
    needs:
      - preview
      - wave-1
      - wave-2
      - wave-3
      - wave-4
      - wave-5
      - wave-6
      - wave-7
      - wave-8
      - wave-9
      - wave-10
      - wave-11
      - wave-12
    if: >-
      !cancelled() && needs.preview.result == 'success'
      && !contains(needs.*.result, 'failure') && !contains(needs.*.result, 'cancelled')
      && fromJSON(needs.preview.outputs.deletions).include[0]
    runs-on: ${{ inputs.runs-on }}
    environment: ${{ inputs.destroy-environment }}
    steps:
      # GitHub creates an unknown environment without reviewers, so reaching this step proves no approval.
      - name: Check that a reviewer approved
        uses: $/plans/guard
        with:
          approval-environment: ${{ inputs.destroy-environment }}

  destroy:
    name: destroy ${{ join(matrix.dirs, ', ') }}
    needs: [preview, approve-destroy]
    if: ${{ !cancelled() && needs.approve-destroy.result == 'success' }}
    strategy:
      # The batches are in reverse run order, and a failure must stop the later ones.
      max-parallel: 1
      matrix: ${{ fromJSON(needs.preview.outputs.deletions) }}
    runs-on: ${{ inputs.runs-on }}
    environment: ${{ matrix.environment }}
    steps:
      - name: Check out the tip of the branch
        uses: actions/checkout@v7
        with:
          ref: ${{ github.ref }}
          persist-credentials: false
      - id: tip
        uses: $/list
        with:
          changed: true
          base: ${{ matrix.sha }}
          discover: ${{ inputs.discover }}
          root: ${{ inputs.root }}
          summary: false
      - id: guard
        name: Check that the stacks are still deleted
        uses: $/plans/guard
        with:
          dirs: ${{ toJSON(matrix.dirs) }}
          deleted: ${{ steps.tip.outputs.deleted }}
      - name: Check out the last commit that has the deleted stacks
        uses: actions/checkout@v7
        with:
          ref: ${{ matrix.sha }}
          path: .deleted
          persist-credentials: false
      - *download-reviewed
      - *setup
      - name: Plan
        if: steps.guard.outputs.dirs != '[]'
        uses: $/plans/run
        with:
          command: plan
          dirs: ${{ steps.guard.outputs.dirs }}
          destroy: true
          checkout-directory: .deleted
          plans-directory: ${{ runner.temp }}/plans
          tool: ${{ inputs.tool }}
          discover: ${{ inputs.discover }}
          root: ${{ inputs.root }}
          log-values: ${{ inputs.log-values }}
      - name: Compare with the reviewed plans
        if: steps.guard.outputs.dirs != '[]'
        uses: $/plans/verify
        with:
          file: ${{ runner.temp }}/reviewed/stacks.json
          reviewed-directory: ${{ runner.temp }}/reviewed/plans
          plans-directory: ${{ runner.temp }}/plans
          root: ${{ inputs.root }}
      - name: Destroy
        if: steps.guard.outputs.dirs != '[]'
        uses: $/plans/run
        with:
          command: apply
          dirs: ${{ steps.guard.outputs.dirs }}
          destroy: true
          checkout-directory: .deleted
          plans-directory: ${{ runner.temp }}/plans
          tool: ${{ inputs.tool }}
          discover: ${{ inputs.discover }}
          root: ${{ inputs.root }}
          log-values: ${{ inputs.log-values }}

  result:
    needs:
      - preview
      - wave-1
      - wave-2
      - wave-3
      - wave-4
      - wave-5
      - wave-6
      - wave-7
      - wave-8
      - wave-9
      - wave-10
      - wave-11
      - wave-12
      - approve-destroy
      - destroy
    if: always()
    runs-on: ${{ inputs.runs-on }}
    permissions: {}
    steps:
      - if: contains(needs.*.result, 'failure') || contains(needs.*.result, 'cancelled')
        run: exit 1
