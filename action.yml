name: ws check
description: Fails a pull request that breaks what a coding agent loads, and sums up what it lets each agent do.
inputs:
  base:
    description: The commit or branch that the change is measured against.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
  strict:
    description: Set to true to fail on new warnings too.
    default: "false"
  working-directory:
    description: The folder that holds ws.yaml, if that is not the top of the repository.
    default: .
outputs:
  ws:
    description: The path of the built program, for later steps.
    value: ${{ steps.build.outputs.ws }}
runs:
  using: composite
  steps:
    - id: build
      name: Build ws
      shell: bash
      run: |
        node "$GITHUB_ACTION_PATH/scripts/setup.mjs" cli
        echo "ws=$GITHUB_ACTION_PATH/packages/cli/dist/bin.js" >>"$GITHUB_OUTPUT"
    - name: Check the change
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BASE: ${{ inputs.base }}
        STRICT: ${{ inputs.strict }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh"
