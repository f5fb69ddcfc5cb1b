// Highway includes this file once for each instruction set.
// Vectors of unknown size cannot be members of a struct, and the other sets would add nothing but build time.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV | HWY_SSSE3 | HWY_AVX3_DL)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/kernels.cpp"
#include <hwy/foreach_target.h>

#include "simd/box_axes-inl.hpp"
#include "simd/field_slab-inl.hpp"
#include "simd/hull-inl.hpp"
#include "simd/hull_axes-inl.hpp"
#include "simd/overlap_probe-inl.hpp"
#include "simd/polytope_cast-inl.hpp"
#include "simd/ray_probe-inl.hpp"
#include "simd/round_triangle-inl.hpp"
#include "simd/segment_triangle-inl.hpp"
#include "simd/trees-inl.hpp"
#include "sonde/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace sonde::detail::HWY_NAMESPACE {
namespace {

HWY_FLATTEN void cast_forest(const Forest& forest, const Path& path, const double& limit, ItemVisitor visit) {
  CastProbe probe(path, path, Quad{1, 1, 1, 1}, limit);
  walk(forest, probe, visit);
}

HWY_FLATTEN void near_forest(const Forest& forest, const Centre& centre, const double& limit, ItemVisitor visit) {
  NearProbe probe(centre, limit);
  walk(forest, probe, visit);
}

HWY_FLATTEN void overlap_forest(const Forest& forest, const Path& path, const RoughSolid& solid, ItemVisitor visit) {
  if (const Quad half = solid.core + solid.radius; is_slender(half)) [[unlikely]] {
    TurnedBoxProbe probe(path, solid.radius, solid.turn, half);
    walk(forest, probe, visit);
  } else {
    BoxProbe probe(path, solid.radius);
    walk(forest, probe, visit);
  }
}

template <bool Any>
HWY_FLATTEN bool ray_surface(const RayQuery& ray, const Posed& surface, double start, bool both_sides,
                             const double& limit, TriangleVisitor visit) {
  const SurfaceData& data = surface.form.surface();
  const RayPath path(surface, ray, start);
  if (Any && data.kind == Kind::field && goes_under(static_cast<const FieldData&>(data), path.path, limit)) {
    return true;
  }
  RayProbe<Any> probe(data, path, both_sides, limit);
  walk(data, probe, visit);
  return probe.ended();
}

HWY_FLATTEN void cast_surface(const SolidPath& solid, const double& limit, TriangleVisitor visit) {
  const SurfaceData& surface = solid.surface.form.surface();
  const SolidFrame frame(solid);
  SweepProbe probe(frame, limit);
  walk(surface, probe, visit);
}

HWY_FLATTEN void near_surface(const SurfaceData& surface, const Centre& centre, const double& limit,
                              TriangleVisitor visit) {
  NearProbe probe(centre, limit);
  walk(surface, probe, visit);
}

HWY_FLATTEN void box_surface(const SurfaceData& surface, const Path& path, TriangleVisitor visit) {
  BoxProbe probe(path);
  walk(surface, probe, visit);
}

HWY_FLATTEN bool overlap_surface(const SolidPath& solid, double depth, TriangleVisitor visit) {
  const SurfaceData& surface = solid.surface.form.surface();
  const RoundedBox inner = inner_part(solid.solid, static_cast<float>(depth) + solid.blur);
  if (surface.kind == Kind::field) {
    if (const std::optional<bool> settled = settle_by_slab(static_cast<const FieldData&>(surface), solid, inner)) {
      return *settled;
    }
  }
  const SolidFrame frame(solid);
  AnyOverlapProbe probe(frame, inner, depth);
  walk(surface, probe, visit);
  return probe.ended() || probe.holds_a_sample();
}

HWY_FLATTEN void sunk_surface(const SolidPath& solid, double depth, const double& limit, SunkVisitor visit) {
  const SurfaceData& surface = solid.surface.form.surface();
  const SolidFrame frame(solid);
  SunkProbe probe(frame, depth, limit);
  walk(surface, probe, visit);
}

const Kernels* table() {
  static constexpr Kernels kernels{cast_forest,       near_forest,         {ray_surface<false>, ray_surface<true>},
                                   cast_surface,      near_surface,        overlap_surface,
                                   sunk_surface,      overlap_forest,      box_surface,
                                   hull_support,      hull_chord,          box_gap<dmat3>,
                                   box_triangle_cast, round_triangle_cast, segment_triangle_gap,
                                   hull_triangle_gap, box_gap<TurnedBox>,  hull_box_gap,
                                   polytope_cast};
  return &kernels;
}

}  // namespace
}  // namespace sonde::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sonde {
namespace detail {
namespace {

HWY_EXPORT(table);

// Leaves Highway's own choice alone, which the host may be using.
const Kernels* kernels_for(std::int64_t target) {
  hwy::ChosenTarget choice;
  choice.Update(target);
  return HWY_DISPATCH_TABLE(table)[std::min(choice.GetIndex(), std::size(HWY_DISPATCH_TABLE(table)) - 1)]();
}

}  // namespace

std::atomic<const Kernels*> chosen_kernels;

const Kernels& choose_kernels() {
  const std::int64_t targets = hwy::SupportedTargets() & HWY_TARGETS;
  const Kernels* best = kernels_for(targets & -targets);
  chosen_kernels.store(best, std::memory_order_relaxed);
  return *best;
}

}  // namespace detail

std::vector<std::string> instruction_sets() {
  std::vector<std::string> names;
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    names.emplace_back(hwy::TargetName(target));
  }
  return names;
}

std::string instruction_set() {
  const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  return hwy::TargetName(*std::ranges::find(targets, &detail::kernels(), detail::kernels_for));
}

Status use_instruction_set(std::string_view name) {
  std::string names;
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    if (name == hwy::TargetName(target)) {
      detail::chosen_kernels.store(detail::kernels_for(target), std::memory_order_relaxed);
      return {};
    }
    names.append(" ").append(hwy::TargetName(target));
  }
  return detail::invalid("the instruction set", std::string(name), "one of" + names);
}

}  // namespace sonde
#endif
