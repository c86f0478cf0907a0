name: Preview
on:
  pull_request:
  merge_group:
permissions:
  contents: read
  id-token: write # for the cloud login
  pull-requests: write # for the comment
jobs:
  preview: # Make "preview / result" a required check.
    uses: OWNER/terramate-list-action/.github/workflows/preview.yml@v2
    with:
      tool: tofu
      # environment: global.environment # an HCL expression that every selected stack must define
