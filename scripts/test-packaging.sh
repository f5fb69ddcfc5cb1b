#!/usr/bin/env bash
# Builds and runs tests/consumer against Sonde in each way that it can be had. Needs a finished build in build/release.
# Arguments go to CMake for the shared build: give it the release build's, and a compiler cache compiles nothing twice.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

install_packages git clang-19 dpkg-dev file

work=$PWD/build/packaging
rm -rf "$work"
mkdir -p "$work"

fail() {
  echo "$0: $1" >&2
  exit 1
}

# consume NAME CMAKE_ARGUMENTS...
consume() {
  cmake -S tests/consumer -B "$work/$1" -G Ninja --log-level=WARNING --no-warn-unused-cli "${@:2}"
  cmake --build "$work/$1"
  ctest --test-dir "$work/$1" --output-on-failure --no-tests=error
}

# Installs a build, moves it, and uses it through CMake and pkg-config.
consume_installed() {
  local build=$1 prefix=$work/$2 modules flags
  cmake --install "$build" --prefix "$work/unmoved" >/dev/null
  mv "$work/unmoved" "$prefix"
  consume "$2-consumer" -DCMAKE_PREFIX_PATH="$prefix"
  "$prefix/bin/sonde" --version

  modules=$(dirname "$(find "$prefix" -name sonde-scene.pc)")
  for program in cast_ray:scene read_scene:io step_world:backends; do
    read -ra flags < <(PKG_CONFIG_PATH=$modules pkg-config --cflags --libs "sonde-${program#*:}")
    g++ -std=c++20 "tests/consumer/${program%:*}.cpp" "${flags[@]}" -o "$work/program"
    LD_LIBRARY_PATH=$modules/.. "$work/program"
  done
}

echo "-- Each public header alone, on both compilers, with no exceptions or RTTI"
for compiler in g++ clang++-19; do
  for header in include/sonde/*.hpp; do
    echo "#include <sonde/${header##*/}>" | "$compiler" -x c++ -std=c++20 -fsyntax-only -Iinclude -fno-exceptions \
      -fno-rtti -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wsign-conversion -Wold-style-cast -Werror -
  done
done

echo "-- Static libraries, from a moved prefix"
consume_installed build/release static

echo "-- sonde::scene, with the libraries of the other parts out of sight"
mkdir "$work/modules"
for module in libhwy qhull_r; do
  cp "$(pkg-config --variable=pcfiledir "$module")/$module.pc" "$work/modules"
done
hidden=(-DCMAKE_DISABLE_FIND_PACKAGE_{nlohmann_json,CLI11,GTest,Jolt,Qt6}"=ON")
PKG_CONFIG_LIBDIR=$work/modules consume scene-alone -DCMAKE_PREFIX_PATH="$work/static" -DSONDE_COMPONENTS=scene

echo "-- FetchContent of the last commit, with the same libraries out of sight"
PKG_CONFIG_LIBDIR=$work/modules consume fetched "${hidden[@]}" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON \
  -DSONDE_GIT_URL="file://$PWD" -DSONDE_GIT_TAG="$(git rev-parse HEAD)"
if grep -E '"command".*sonde-src/(apps|bench|examples|tests)/' "$work/fetched/compile_commands.json"; then
  fail "FetchContent built more than the libraries"
fi
command=$(grep '"command".*step_world.cpp' "$work/fetched/compile_commands.json")
if [[ ${command/ -fno-exceptions -fno-rtti/} =~ \ -[DOWfm] ]]; then
  fail "a flag leaked into the consumer: $command"
fi

echo "-- Shared libraries, from a moved prefix"
cmake --preset package --log-level=WARNING "$@"
rm -f build/package/*.deb
cmake --build --preset package
consume_installed build/package shared

echo "-- The Debian package"
depends=$(dpkg-deb --field build/package/*.deb Depends)
echo "Depends: $depends"
for library in libassimp libbullet libhwy libqhull libstb libstdc++; do
  [[ $depends == *"$library"* ]] || fail "the package does not depend on $library"
done
dpkg-deb --extract build/package/*.deb "$work/deb"
consume deb-consumer -DCMAKE_PREFIX_PATH="$work/deb/usr"
scenes=$work/deb/usr/share/sonde/scenes
"$work/deb/usr/bin/sonde" query "$scenes/yard.json" "$scenes/yard.jsonl" >"$work/answers.jsonl"
build/release/bin/sonde query examples/scenes/yard.json examples/scenes/yard.jsonl | diff - "$work/answers.jsonl"
