name: Stand-in for actions/create-github-app-token
description: Makes a token of the App's client ID and key, for which a test adds a grant.
inputs:
  client-id:
    description: The first half of the token.
  private-key:
    description: The second half.
outputs:
  token:
    description: The two, joined by a hyphen.
    value: ${{ steps.join.outputs.token }}
runs:
  using: composite
  steps:
    - id: join
      shell: bash
      env:
        TOKEN: ${{ inputs.client-id }}-${{ inputs.private-key }}
      run: echo "token=$TOKEN" >>"$GITHUB_OUTPUT"
