// Geometries, as scene files and query files both write them.
#pragma once

#include "io/json.hpp"

namespace sonde::io::detail {

/// What the `geometry` of a shape or a query is read against.
struct GeometryReader {
  const std::filesystem::path& folder;  ///< Of the file being read.
  const NamedGeometries& named;
  NamedGeometries& loaded;  ///< Geometries from files, by their definitions, so that equal ones are shared.

  /// A definition or the name of one.
  [[nodiscard]] Geometry read(const Field& field) const;
  /// A definition.
  [[nodiscard]] Geometry define(const Field& field) const;
  /// The members `geometry`, `position`, `rotation` and `scale`.
  [[nodiscard]] Shape read_shape(const Field& field) const;
};

}  // namespace sonde::io::detail
