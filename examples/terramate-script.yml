# Keeps `terramate script run`, and replaces only its change detection: the action writes a trigger for each
# selected stack, and Terramate runs the triggered stacks. The checkout needs no `fetch-depth: 0`.
name: Deploy with Terramate scripts

on:
  push:
    branches: [main]

permissions:
  actions: read # for the run history
  contents: read
  id-token: write # for the cloud login

concurrency:
  group: deploy

jobs:
  deploy:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - id: list
        uses: OWNER/terramate-list-action@v2
        with:
          changed: true
          dependency-filters: include-all-dependents
          write-triggers: true
      - if: steps.list.outputs.has-stacks != 'false'
        uses: ./.github/actions/setup-stacks
        with:
          mode: apply
          environment: production
      - if: steps.list.outputs.has-stacks != 'false'
        run: terramate script run --changed -B HEAD deploy
        env:
          # The triggers are untracked files, which Terramate's git safeguards reject.
          TM_DISABLE_SAFEGUARDS: git
