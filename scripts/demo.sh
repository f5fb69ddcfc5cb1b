#!/usr/bin/env bash
# Builds Sonde, answers a few queries of each kind on an example scene, and draws them; then drops two bodies and
# queries them as they fall. Arguments go to CMake.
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
# Falling takes a real engine, which the arguments may have left out.
if [[ $(cmake --build --preset release --target help) == *example_falling* ]]; then
  cmake --build --preset release --target example_falling
  show build/release/bin/example_falling
fi
printf '\n'
echo "The scene, with those queries and their hits, is in $PWD/build/yard.png"
