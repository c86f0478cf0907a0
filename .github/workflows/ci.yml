name: CI

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - uses: actions/setup-go@v7
        with:
          go-version: stable
          cache: false
      - run: go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
      - uses: opentofu/setup-opentofu@v2
        with:
          tofu_wrapper: false
      - run: .ci/run

  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - name: Test the built actions on the runner's Node version
        shell: bash
        run: node -p '"ACTION_NODE=" + process.execPath' >> "$GITHUB_ENV"
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - uses: opentofu/setup-opentofu@v2
        with:
          tofu_wrapper: false
      - run: npm ci
      - run: npm test

  # The committed action, on a default checkout and without node_modules.
  list:
    strategy:
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    permissions:
      actions: read
      contents: read
    outputs:
      matrix: ${{ steps.stacks.outputs.matrix }}
    steps:
      - uses: actions/checkout@v7
      - id: stacks
        uses: ./
        with:
          root: fixtures/monorepo
          tags: staging
          include-change-status: true
          max-waves: 4
          row-fields: environment = global.environment
      - shell: bash
        env:
          COUNT: ${{ steps.stacks.outputs.count }}
          FIRST: ${{ fromJSON(steps.stacks.outputs.waves)[0].include[0].dir }}
        run: test "$COUNT $FIRST" = '4 fixtures/monorepo/stacks/staging/network'

  fan-out:
    needs: list
    name: ${{ matrix.dir }}
    strategy:
      matrix: ${{ fromJSON(needs.list.outputs.matrix) }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - working-directory: ${{ matrix.dir }}
        env:
          ENVIRONMENT: ${{ matrix.environment }}
        run: test -f main.tf && test "$ENVIRONMENT" = staging
