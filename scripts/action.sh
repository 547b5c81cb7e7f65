#!/usr/bin/env bash
# The step of action.yml that runs the gate. It only reads, so it works for a pull request from a fork.
set -euo pipefail

ws() { node "$GITHUB_ACTION_PATH/packages/cli/dist/bin.js" "$@"; }

flags=(--format github)
if [ "$STRICT" = true ]; then flags+=(--strict); fi

# The first push of a branch has nothing before it.
if [[ $BASE =~ ^0*$ ]]; then
  ws check "${flags[@]}"
  exit
fi

base=$BASE
if ! git merge-base HEAD "$base" >/dev/null 2>&1; then
  if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
    git fetch --quiet --no-tags --unshallow origin "$(git rev-parse HEAD)"
  fi
  git fetch --quiet --no-tags origin -- "${BASE#origin/}"
  base=$(git rev-parse FETCH_HEAD)
fi

if since=$(git merge-base HEAD "$base"); then
  ws diff "$since" --format markdown >>"$GITHUB_STEP_SUMMARY"
fi
ws check --since "$base" "${flags[@]}"
