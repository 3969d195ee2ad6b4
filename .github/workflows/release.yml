# Publishing a release tagged vX.Y.Z moves the tag vX, which users' workflows name.
name: Release

on:
  release:
    types: [released]

permissions: {}

concurrency:
  group: release
  cancel-in-progress: false

jobs:
  fresh:
    name: Check dist
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 20
          package-manager-cache: false
      - run: npm ci && npm run bundle && test -z "$(git status --porcelain)"

  # Apart from the build, so that no package's code runs beside a token that can write.
  tag:
    name: Move the major tag
    needs: fresh
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      contents: write # move the tag
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: true
      - env:
          TAG: ${{ github.event.release.tag_name }}
        run: |
          pattern='^v[0-9]+\.[0-9]+\.[0-9]+$'
          [[ $TAG =~ $pattern ]] || { echo "::error::Tag a release as vX.Y.Z."; exit 1; }
          major=${TAG%%.*}
          newest=$(git tag --list "$major.*" --sort=version:refname | grep -E "$pattern" | tail -n 1)
          # A fix for an older minor version must not take everyone back to it.
          [[ $TAG == "$newest" ]] || { echo "$major is left alone, because $newest is newer."; exit 0; }
          git push --force origin "refs/tags/$TAG^{commit}:refs/tags/$major"
