name: Stand-in for actions/upload-artifact
description: Keeps one file, or the contents of one folder, for the later jobs of the run.
inputs:
  name:
    description: Unique in the run.
    default: artifact
  path:
    description: One file or folder; no patterns.
    required: true
runs:
  using: composite
  steps:
    - name: Upload
      shell: bash
      env:
        NAME: ${{ inputs.name }}
        SOURCE: ${{ inputs.path }}
      run: |
        mkdir "$STAND_IN_ARTIFACTS/$NAME"
        if [ -d "$SOURCE" ]; then SOURCE=$SOURCE/.; fi
        cp -R "$SOURCE" "$STAND_IN_ARTIFACTS/$NAME"
