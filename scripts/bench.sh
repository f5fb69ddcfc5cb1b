#!/usr/bin/env bash
# Times Sonde beside Jolt, Embree and Bullet, installing and building what that needs. The tables go to standard output
# and, with a chart, to build/bench. Arguments go to the benchmark: see --help.
set -euo pipefail
caller=$PWD
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"
root=$PWD

{
  install_conda embree=4 ||
    echo "Embree was left out: it comes from conda-forge, through micromamba, mamba or conda."
  set_up -DSONDE_BUILD_BENCHMARKS=ON
  cmake --build --preset release --target peer_bench
} >&2

cd "$caller"
exec "$root/build/release/bin/peer_bench" --output "$root/build/bench" "$@"
