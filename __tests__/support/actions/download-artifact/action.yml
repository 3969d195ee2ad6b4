name: Stand-in for actions/download-artifact
description: Copies what an earlier job uploaded into a folder.
inputs:
  name:
    description: As it was uploaded.
    required: true
  path:
    description: The folder, made if need be.
    default: .
runs:
  using: composite
  steps:
    - name: Download
      shell: bash
      env:
        NAME: ${{ inputs.name }}
        TARGET: ${{ inputs.path }}
      run: |
        mkdir -p "$TARGET"
        cp -R "$STAND_IN_ARTIFACTS/$NAME/." "$TARGET"
