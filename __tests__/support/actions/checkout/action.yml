name: Stand-in for actions/checkout
description: Fetches one commit from the stand-in GitHub. act's own substitute copies a folder, with no remote to push to.
inputs:
  ref:
    description: A branch, full ref or commit.
    default: ${{ github.ref }}
  token:
    description: Used for the fetch.
    default: ${{ github.token }}
  persist-credentials:
    description: Whether the token stays in .git/config.
    default: 'true'
runs:
  using: composite
  steps:
    - name: Fetch
      shell: bash
      env:
        REF: ${{ inputs.ref }}
        TOKEN: ${{ inputs.token }}
        PERSIST: ${{ inputs.persist-credentials }}
      run: |
        key="http.$GITHUB_SERVER_URL/.extraheader"
        git init --quiet
        git remote add origin "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
        git config "$key" "AUTHORIZATION: basic $(printf 'x-access-token:%s' "$TOKEN" | base64 | tr -d '\n')"
        git fetch --quiet --no-tags --depth=1 origin "$REF"
        case $REF in
          refs/heads/*) git checkout --quiet -B "${REF#refs/heads/}" FETCH_HEAD ;;
          *) git checkout --quiet --detach FETCH_HEAD ;;
        esac
        [ "$PERSIST" = true ] || git config --unset "$key"
