name: Set up stacks
description: Installs the tools and logs in. Copy to .github/actions/setup-stacks/action.yml
inputs:
  mode:
    description: plan or apply. A plan job runs a pull request's code, so give it a read-only role
  environment:
    description: The value of the workflow's environment expression for the job's stacks
  credentials:
    description: The workflow's secret of the same name, for logins that do not use OIDC
runs:
  using: composite
  steps:
    - uses: opentofu/setup-opentofu@v2
      with:
        tofu_wrapper: false
    # Needed only for outputs sharing, run.env or git-ignored generated code.
    - uses: terramate-io/terramate-action@v3
      with:
        version: 0.17.2
    - uses: aws-actions/configure-aws-credentials@v6
      with:
        aws-region: eu-west-1
        role-to-assume: arn:aws:iam::111122223333:role/${{ inputs.environment || 'stacks' }}-${{ inputs.mode }}
