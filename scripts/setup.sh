# shellcheck shell=bash
# What the other scripts share. Sourcing it changes to the project's root and defines the functions below.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

conda_prefix=$PWD/build/conda

# Installs those of the named Debian or Ubuntu packages that are missing.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu, so nothing is installed. The build needs the equivalents of: $*"
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query --show --showformat='${db:Status-Status} ' "$package" 2>/dev/null) =~ (^| )installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing with ${as_root[*]:+sudo }apt-get: ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}"
}

# Installs those of the named conda-forge packages that are missing into build/conda. Fails if it cannot.
install_conda() {
  local package tool verb=create missing=()
  for package in "$@"; do
    compgen -G "$conda_prefix/conda-meta/${package%%[=<>]*}-[0-9]*.json" >/dev/null || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  tool=$(type -P micromamba mamba conda | head -n 1) || true
  [[ $tool ]] || return 1
  [[ -d $conda_prefix/conda-meta ]] && verb=install
  echo "Installing from conda-forge into build/conda: ${missing[*]}"
  "$tool" "$verb" --quiet --yes --prefix "$conda_prefix" --override-channels --channel conda-forge "${missing[@]}"
}

# Installs the packages that the build and the tests need.
install_build_packages() {
  install_packages g++ cmake ninja-build pkgconf \
    libglm-dev libhwy-dev libqhull-dev libbullet-dev \
    nlohmann-json3-dev libassimp-dev libstb-dev libcli11-dev \
    libgtest-dev libgmock-dev librapidcheck-dev
}

# Installs the packages that the QML module and its tests need.
install_qml_packages() {
  install_packages qt6-quick3d-dev qt6-base-private-dev qt6-declarative-private-dev qt6-shadertools-dev \
    qt6-qpa-plugins libgl1-mesa-dri xvfb xauth \
    qml6-module-{qtqml,qtqml-workerscript,qtquick,qtquick-window,qttest,quick3d}
}

# Installs what the build needs, and Jolt if it can, and configures build/release. Arguments go to CMake.
set_up() {
  install_build_packages
  install_conda jolt-physics=5.5 ||
    echo "Jolt was left out: it comes from conda-forge, through micromamba, mamba or conda. Bullet is used instead."
  cmake --preset release --log-level=WARNING "$@"
}
