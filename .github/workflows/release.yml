# While main holds changesets, this keeps a pull request open that versions the packages. Merging it makes a GitHub
# release with the six tarballs. Nothing goes to a registry, because the @ws scope is not ours on any.
# The repository must allow GitHub Actions to create pull requests.
name: Release

on:
  push:
    branches: [main]

concurrency: release

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  release:
    needs: test
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: npm run setup
      - id: changesets
        uses: changesets/action@v1
        with:
          title: Version the packages
          commit: Version the packages
        env:
          GITHUB_TOKEN: ${{ github.token }}
      - name: Attach the tarballs to a release
        if: steps.changesets.outputs.hasChangesets == 'false'
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          tag="v$(jq -r .version packages/cli/package.json)"
          if gh release view "$tag" > /dev/null 2>&1; then exit 0; fi
          GH_TOKEN='' npx --yes "$(jq -r .packageManager package.json)" $(jq -r 'select(.private | not) | "--filter=" + .name' packages/*/package.json) pack --pack-destination "$RUNNER_TEMP/tarballs"
          gh release create "$tag" "$RUNNER_TEMP"/tarballs/*.tgz --target "$GITHUB_SHA" --generate-notes
