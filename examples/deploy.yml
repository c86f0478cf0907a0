name: Deploy
on:
  push:
    branches: [main]
permissions:
  actions: read # for the run history and approvals
  contents: read
  id-token: write # for the cloud login
jobs:
  deploy: # First create the GitHub environment "destroy", with required reviewers.
    uses: OWNER/terramate-list-action/.github/workflows/deploy.yml@v2
    with:
      tool: tofu
      # environment: global.environment # an HCL expression that every selected stack must define
