// The faces of a query's hull as separating planes.
#if defined(SONDE_SIMD_HULL_FACES) == defined(HWY_TARGET_TOGGLE)
#ifdef SONDE_SIMD_HULL_FACES
#undef SONDE_SIMD_HULL_FACES
#else
#define SONDE_SIMD_HULL_FACES
#endif

#include "simd/queue-inl.hpp"
#include "simd/solid_frame-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sonde::detail::HWY_NAMESPACE {

// Works in the hull's unscaled coordinates.
template <class V, bool Moving>
class HullFaces {
 public:
  HWY_INLINE explicit HullFaces(const SolidFrame& frame) : frame_(frame) {}

  // Whether points of the solid's frame lie more than `depth` inside.
  [[nodiscard]] HWY_INLINE MaskOf<V> hold(const Triple<V>& point, float depth) const {
    const Triple<V> own = unscaled(point);
    V highest = all<V>(-far_away);
    for (const auto& [planes] : frame_.hull->rough_planes) {
      for (std::size_t i = 0; i < width; ++i) {
        highest = hn::Max(highest, height(planes, i, own));
      }
    }
    return highest < all<V>(-unscaled(depth));
  }

  HWY_INLINE void narrow(Window<V, Moving>& window, const Corners<V>& p) {
    const Corners<V> own{unscaled(p[0]), unscaled(p[1]), unscaled(p[2])};
    if constexpr (Moving) {
      if (!is_paced_) {
        pace();
      }
      window.enter = widest_gap(leading_.rows, leading_.count, own, window.enter);
      if (!window.shut()) {
        window.leave = hn::Neg(widest_gap(trailing_.rows, trailing_.count, own, hn::Neg(window.leave)));
      }
    } else {
      V gap = all<V>(-far_away);
      for (const auto& [planes] : frame_.hull->rough_planes) {
        gap = widest_gap(planes, width, own, gap);
      }
      window.enter = hn::Max(window.enter, gap - all<V>(unscaled(frame_.blur)));
    }
  }

 private:
  // Planes, each divided by the speed at which it moves, so that a height above it is a time.
  struct Paced {
    std::array<std::array<float, Moving ? SolidFrame::max_planes + width : 0>, 4> rows;
    std::size_t count;
  };

  [[nodiscard]] HWY_INLINE Quad inverse() const { return 1 / (frame_.size + Quad{0, 0, 0, 1}); }
  [[nodiscard]] HWY_INLINE Triple<V> unscaled(const Triple<V>& point) const {
    return times_less(point, all<V>(inverse()), all<V>(-quad(frame_.hull->centre)));
  }
  // The most that a length can become.
  [[nodiscard]] HWY_INLINE float unscaled(float length) const {
    const Quad stretch = abs(inverse()) * length;
    return stretch[0] + stretch[1] + stretch[2];
  }

  template <class Rows>
  static HWY_INLINE V height(const Rows& planes, std::size_t i, const Triple<V>& point) {
    const V first = hn::MulSub(all<V>(planes[0][i]), point.x, all<V>(planes[3][i]));
    return hn::MulAdd(all<V>(planes[2][i]), point.z, hn::MulAdd(all<V>(planes[1][i]), point.y, first));
  }

  template <class Rows>
  static HWY_INLINE V widest_gap(const Rows& planes, std::size_t count, const Corners<V>& p, V gap) {
    for (std::size_t i = 0; i < count; ++i) {
      gap = hn::Max(gap, least(height(planes, i, p[0]), height(planes, i, p[1]), height(planes, i, p[2])));
    }
    return gap;
  }

  HWY_NOINLINE void pace() {
    const Vectors motion = all(frame_.direction * inverse());
    const Floats blur = all(unscaled(frame_.blur));
    std::size_t leading = 0;
    std::size_t trailing = 0;
    for (const auto& [planes] : frame_.hull->rough_planes) {
      for (unsigned first = 0; first < width; first += step) {
        const Vectors normal{load(planes[0], first), load(planes[1], first), load(planes[2], first)};
        const Floats speed = dot(normal, motion);
        // A plane that all but stands still is taken to move far less than the blur allows for.
        const Floats pace = all(1.0F) / (hn::Abs(speed) + all(1e-18F));
        const Floats offset = (load(planes[3], first) + blur) * pace;
        const auto keep = [&](Paced& paced, std::size_t& count, Mask lanes) HWY_ATTR {
          const Picked picked(bits(lanes));
          hn::StoreU(picked(normal.x * pace), tag, &paced.rows[0][count]);
          hn::StoreU(picked(normal.y * pace), tag, &paced.rows[1][count]);
          hn::StoreU(picked(normal.z * pace), tag, &paced.rows[2][count]);
          hn::StoreU(picked(offset), tag, &paced.rows[3][count]);
          count += picked.count();
        };
        keep(leading_, leading, speed >= hn::Zero(tag));
        keep(trailing_, trailing, speed < hn::Zero(tag));
      }
    }
    leading_.count = leading;
    trailing_.count = trailing;
    is_paced_ = true;
  }

  const SolidFrame& frame_;
  bool is_paced_ = false;
  Paced leading_;
  Paced trailing_;
};

}  // namespace sonde::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
