#!/usr/bin/env bash
# Checks the format of all C++ files, and runs clang-tidy and ShellCheck. Needs a finished build in build/release.
# Given C++ files as arguments, clang-tidy checks only those and the files compiled with them.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

install_packages git clang-format-19 clang-tidy-19 shellcheck

git ls-files -z '*.cpp' '*.hpp' '*.h' | xargs -0 clang-format-19 --dry-run --Werror
git ls-files -z '*.sh' .ci/run | xargs -0 shellcheck --external-sources

(($# > 0)) || {
  mapfile -t sources < <(git ls-files '*.cpp')
  set -- "${sources[@]}"
}

# The build compiles several files as one unit. Checking them so too reads their headers once.
mapfile -t units < <(sed -n 's/^ *"file": "\(.*unity_.*\.cxx\)",\?$/\1/p' build/release/compile_commands.json)
unit_of() { grep -lF "\"$PWD/$1\"" "${units[@]}" /dev/null || echo "$1"; }
for source in "$@"; do unit_of "$source"; done | sort -u |
  xargs -d '\n' -n 1 -P "$(nproc)" clang-tidy-19 -p build/release --quiet 2>&1 |
  sed '/^[0-9]* warnings\? generated\.$/d'
