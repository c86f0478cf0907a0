name: Release

on:
  release:
    types: [released]

permissions:
  contents: read

concurrency: release

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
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
      - name: Check that the tag is the package's version
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - run: .ci/run

  move-major-tag:
    needs: check
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - name: Move the major tag, unless a later release holds it
        run: |
          major="${GITHUB_REF_NAME%%.*}"
          latest="$(git tag --list "$major.*" | grep -Ex 'v[0-9]+\.[0-9]+\.[0-9]+' | sort -V | tail -n 1)"
          if [ "$latest" = "$GITHUB_REF_NAME" ]; then
            git push --force origin "HEAD:refs/tags/$major"
          fi
