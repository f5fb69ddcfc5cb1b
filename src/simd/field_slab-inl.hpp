// Most overlaps with a height field need no walk. The ground under a small solid is nearly flat, so the solid is most
// often either clear of a slab that holds that ground, or reaches right through it.
#if defined(SONDE_SIMD_FIELD_SLAB) == defined(HWY_TARGET_TOGGLE)
#ifdef SONDE_SIMD_FIELD_SLAB
#undef SONDE_SIMD_FIELD_SLAB
#else
#define SONDE_SIMD_FIELD_SLAB
#endif

#include <optional>

#include "simd/field_side-inl.hpp"
#include "simd/solid_frame-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sonde::detail::HWY_NAMESPACE {

// Two parallel planes between which up to seven cells by seven lie.
class Slab {
 public:
  HWY_INLINE Slab(const FieldData& field, Cell first, Cell count) {
    const float* near = &field.heights[first.z * field.stride + first.x];
    const float* far = near + count.z * field.stride;
    const float rise = far[count.x] - near[0];
    const float twist = near[count.x] - far[0];
    const float slope_x = (rise + twist) * halves[count.x];
    const float slope_z = (rise - twist) * halves[count.z];
    up_ = Quad{-slope_x, 1, -slope_z, 0};
    for (unsigned lane = 0; lane < width; lane += step) {
      const Words column = lane_numbers(lane);
      const Mask within = hn::RebindMask(tag, column < all_words(count.x + 1));
      Floats least = all(far_away);
      Floats most = all(-far_away);
      const auto take = [&](std::uint32_t wanted) HWY_ATTR {
        const std::uint32_t row = std::min(wanted, count.z);
        const Floats heights =
            hn::NegMulAdd(all(slope_z), all(static_cast<float>(row)), hn::LoadU(tag, near + row * field.stride + lane));
        least = hn::Min(least, heights);
        most = hn::Max(most, heights);
      };
      // Four at a time, the last perhaps repeated, so that the loop's end is mostly predicted.
      for (std::uint32_t row = 0; row <= count.z; row += 4) {
        take(row);
        take(row + 1);
        take(row + 2);
        take(row + 3);
      }
      const Floats plane = hn::ConvertTo(tag, column) * all(slope_x);
      low_ = hn::IfThenElse(within, hn::Min(low_, least - plane), low_);
      high_ = hn::IfThenElse(within, hn::Max(high_, most - plane), high_);
    }
  }

  // Heights are products with this, of points that are measured from the first cell.
  [[nodiscard]] HWY_INLINE Quad up() const { return up_; }
  [[nodiscard]] HWY_INLINE bool is_below(float height) const { return hn::AllTrue(tag, high_ < all(height)); }
  [[nodiscard]] HWY_INLINE bool is_above(float height) const { return hn::AllTrue(tag, low_ > all(height)); }

 private:
  static constexpr Row halves{0, 0.5F, 0.5F / 2, 0.5F / 3, 0.5F / 4, 0.5F / 5, 0.5F / 6, 0.5F / 7};

  Quad up_;
  Floats low_ = all(far_away);
  Floats high_ = all(-far_away);
};

// A field that has left the cache comes back with one wait for many rows, where each query would wait for its own few.
// The nodes are for the walk, in case the slab settles nothing.
HWY_INLINE void prefetch_around(const FieldData& field, Cell first, Cell count) {
  constexpr std::uint32_t rows = 16;
  if (field.rows >= rows) {
    const float* heights = &field.heights[std::min(first.z / rows * rows, field.rows - rows) * field.stride + first.x];
    for (std::uint32_t row = 0; row < rows; ++row) {
      __builtin_prefetch(heights + row * field.stride);
    }
  }
  __builtin_prefetch(&field.levels[1].ranges_over(first));
  __builtin_prefetch(&field.levels[1].ranges_over({first.x + count.x - 1, first.z + count.z - 1}));
}

// Whether the solid overlaps the field, if the slab settles that. `inner` lies deep enough within it.
HWY_INLINE std::optional<bool> settle_by_slab(const FieldData& field, const SolidPath& solid, const RoundedBox& inner) {
  const Aligned frame(solid);
  const Path& path = frame.path;
  const Quad low = path.origin - path.half;
  const Quad high = path.origin + path.half;
  if (const Quad room = min(min(low, field.rough_reach - high), (width - 2.1F) / 2 - path.half);
      !(std::min(room[0], room[2]) > 0)) {
    return std::nullopt;
  }
  const QuadBits from = cell_at(low);
  const QuadBits cells = cell_at(high) + 1 - from;
  const Cell first{static_cast<std::uint32_t>(from[0]), static_cast<std::uint32_t>(from[2])};
  const Cell count{static_cast<std::uint32_t>(cells[0]), static_cast<std::uint32_t>(cells[2])};
  const Slab slab(field, first, count);
  prefetch_around(field, first, count);
  const float height = sum(slab.up() * (path.origin - __builtin_convertvector(from, Quad)));
  const Quad normal = slab.up() * frame.inverse;
  const float length = std::sqrt(sum(normal * normal));
  const Quad rise = transposed(frame.turn) * normal;  // In the solid's frame.
  const float outer = sum(abs(rise) * solid.solid.core) + (solid.solid.radius + 2 * solid.blur) * length;
  const float reach = sum(abs(rise) * inner.core) + (inner.radius - solid.blur) * length;
  if (slab.is_below(height - outer) || slab.is_above(height + outer)) {
    return false;
  }
  // Its lowest point may be under the ground though not under the slab.
  const auto dips_under = [&]() HWY_ATTR {
    const Quad tip = frame.turn * (signed_as(inner.core, rise) + rise * (inner.radius / length)) * frame.inverse;
    return is_on_side(field, path.origin - tip, Quad{}, -1);
  };
  if (inner.radius > 0 && slab.is_below(height + reach) && (slab.is_above(height - reach) || dips_under()) &&
      !field.has_hole(first, count)) {
    return true;
  }
  return std::nullopt;
}

}  // namespace sonde::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
