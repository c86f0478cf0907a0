# A custom matrix, for jobs that the reusable workflows do not cover: here, validation of each changed stack.
name: Validate

# No `paths` filter: a workflow that it skips leaves the required check pending.
on:
  pull_request:
  merge_group:

permissions:
  contents: read

jobs:
  # Keep secrets and logins out of this job: GitHub drops a job output that contains a masked string.
  list:
    runs-on: ubuntu-latest
    outputs:
      matrix: ${{ steps.list.outputs.matrix }}
      has-stacks: ${{ steps.list.outputs.has-stacks }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - id: list
        uses: OWNER/terramate-list-action@v2
        with:
          changed: true

  validate:
    name: validate ${{ matrix.dir }}
    needs: list
    # An empty matrix is an error. With `== 'true'`, a dropped output would skip the job instead of failing it.
    if: needs.list.outputs.has-stacks != 'false'
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.list.outputs.matrix) }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: opentofu/setup-opentofu@v2
      # A pull request chooses its directory names, so never expand a row value inside a script.
      - working-directory: ${{ matrix.dir }}
        run: |
          tofu init -backend=false
          tofu validate

  # The required check. GitHub counts a skipped job as passed, so this one runs after failures too.
  result:
    needs: [list, validate]
    if: always()
    runs-on: ubuntu-latest
    steps:
      - if: contains(needs.*.result, 'failure') || contains(needs.*.result, 'cancelled')
        run: exit 1
