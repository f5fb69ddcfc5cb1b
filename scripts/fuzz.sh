#!/usr/bin/env bash
# Fuzzes the scene and query readers: scripts/fuzz.sh [SECONDS]. An input that fails is left in build/fuzz.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

install_build_packages
install_packages clang-19 libclang-rt-19-dev
cmake --preset fuzz --log-level=WARNING
cmake --build --preset fuzz
mkdir -p build/fuzz/corpus
build/fuzz/bin/fuzz_readers -max_total_time="${1:-600}" -timeout=10 -rss_limit_mb=1024 -max_len=4096 \
  -artifact_prefix=build/fuzz/ build/fuzz/corpus tests/fuzz/corpus
