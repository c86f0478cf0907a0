name: Drift
on:
  schedule:
    - cron: '17 3 * * *'
  workflow_dispatch:
permissions:
  contents: read
  id-token: write # for the cloud login
jobs:
  drift:
    uses: OWNER/terramate-list-action/.github/workflows/drift.yml@v2
    with:
      tool: tofu
      # environment: global.environment # an HCL expression that every selected stack must define
