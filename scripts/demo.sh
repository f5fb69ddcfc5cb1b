#!/usr/bin/env bash
# Builds Sonde, answers a few queries of each kind on an example scene, and draws them. Arguments go to CMake.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

set_up "$@"
cmake --build --preset release --target sonde_command

show() {
  printf '\n$ %s\n' "$*"
  "$@"
}

scene=examples/scenes/yard.json
queries=examples/scenes/yard.jsonl
show build/release/bin/sonde query "$scene" "$queries" --text
show build/release/bin/sonde render "$scene" --queries "$queries" -o build/yard.png
echo "The scene, with those queries and their hits, is in $PWD/build/yard.png"
