#!/usr/bin/env bash
# Cross-compiles sonde::scene for AArch64 and checks, under qemu-user, that its answers have the same bits as this
# machine's. Needs Debian: its arm64 libraries are unpacked into build/aarch64, and the system's are left alone.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

install_build_packages
install_packages g++-aarch64-linux-gnu qemu-user

work=$PWD/build/aarch64
root=$work/root
libraries=$root/usr/lib/aarch64-linux-gnu

if [[ ! -e $root/complete ]]; then
  mkdir -p "$work/apt/lists/partial" "$root"
  apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::State::status=/dev/null
    -o "Dir::State::lists=$work/apt/lists" -o "Dir::Cache=$work/apt")
  "${apt[@]}" update
  (cd "$work/apt" && "${apt[@]}" download libglm-dev libhwy-dev libhwy1 libqhull-dev libqhull-r8.0 \
    libgtest-dev libgmock-dev librapidcheck-dev)
  for package in "$work"/apt/*.deb; do
    dpkg-deb --extract "$package" "$root"
  done
  touch "$root/complete"
fi

# Builds the program that hashes answers in the folder given. Further arguments go to CMake.
build() {
  local folder=$1
  shift
  cmake -S . -B "$folder" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=Release -DSONDE_BUILD_IO=OFF \
    -DSONDE_BUILD_EXAMPLES=OFF -DSONDE_WITH_BULLET=OFF -DSONDE_WITH_JOLT=OFF "$@"
  cmake --build "$folder" --target answers_hash
}

build "$work/native"
PKG_CONFIG_LIBDIR=$libraries/pkgconfig PKG_CONFIG_SYSROOT_DIR=$root build "$work/cross" \
  -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
  -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ \
  -DCMAKE_FIND_ROOT_PATH="$root" -DCMAKE_FIND_ROOT_PATH_MODE_PACKAGE=ONLY -DCMAKE_FIND_ROOT_PATH_MODE_LIBRARY=ONLY

here=$("$work/native/bin/answers_hash")
there=$(qemu-aarch64 -L /usr/aarch64-linux-gnu -E "LD_LIBRARY_PATH=$libraries" "$work/cross/bin/answers_hash")
if [[ $here != "$there" ]]; then
  echo "The answers differ: their hash is $here on $(uname -m) and $there on AArch64." >&2
  exit 1
fi
echo "The answers are the same on $(uname -m) and on AArch64."
