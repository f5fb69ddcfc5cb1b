#!/usr/bin/env bash
# Builds Sonde and runs its tests. Arguments go to CMake.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

set_up "$@"
cmake --build --preset release
ctest --preset release --parallel "$(nproc)"
