#!/usr/bin/env bash
# Builds the QML module and opens its demo. Arguments go to CMake.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

install_qml_packages
install_packages qml-qt6 fonts-dejavu-core
set_up -DSONDE_WITH_QML=ON -DSONDE_REQUIRE_QML=ON "$@"
cmake --build --preset release --target sonde_qml sonde_qml_helpers

# The runtime of the Qt that the module was built with.
exec "$(<build/release/qml/qt-programs.txt)/qml" -I build/release/qml qml/demo/main.qml
