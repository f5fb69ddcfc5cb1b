// Tests of eight boxes or triangles at once against a moving box, a resting box, a ray or a point.
#if defined(SONDE_SIMD_PROBES) == defined(HWY_TARGET_TOGGLE)
#ifdef SONDE_SIMD_PROBES
#undef SONDE_SIMD_PROBES
#else
#define SONDE_SIMD_PROBES
#endif

#include "simd/traverse-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sonde::detail::HWY_NAMESPACE {

// No distance within the limits on positions and sizes is larger, and its products stay finite.
inline constexpr double horizon = 1e14;

// A walk's limit as a float, rounded up.
HWY_INLINE float reach_of(double limit) { return static_cast<float>(std::min(limit, horizon) * (1 + test_rounding)); }

// The box outside of which a probe has no interest.
struct Region {
  dvec3 low;
  dvec3 high;
};

// The slab test, with the boxes grown by the moving box and by the rounding errors (Ize 2013).
class CastProbe {
 public:
  using Order = NearestFirst;
  float reach = 0;

  HWY_INLINE CastProbe(const Path& path, const double& limit) : path_(path), limit_(limit) {
    // Four lanes, so that the compiler makes each line one instruction.
    const Quad origin = quad(path.origin);
    const Quad speed = quad(path.direction);
    const Quad half = quad(path.half);
    constexpr auto error = static_cast<float>(4 * rounding);
    for (std::size_t axis = 0; axis < 4; ++axis) {
      const float inverse = std::copysign(1 / (std::abs(speed[axis]) + 1e-25F), speed[axis]);
      const float ahead = std::copysign(half[axis] + error * (std::abs(origin[axis]) + half[axis]), speed[axis]);
      near_rate_[axis] = inverse * (1 - error);
      far_rate_[axis] = inverse * (1 + error);
      near_shift_[axis] = finite(near_rate_[axis] * (origin[axis] + ahead));
      far_shift_[axis] = finite(far_rate_[axis] * (origin[axis] - ahead));
    }
    for (std::size_t axis = 0; axis < 3; ++axis) {
      near_row_[axis] = 2 * axis + (std::bit_cast<std::uint64_t>(path.direction[static_cast<int>(axis)]) >> 63U);
    }
    refresh();
  }

  HWY_INLINE void refresh() { reach = reach_of(std::max(limit_ - path_.start, 0.0)); }
  [[nodiscard]] HWY_INLINE dvec3 heading() const { return path_.direction; }
  [[nodiscard]] HWY_INLINE Region region() const {
    const dvec3 end = path_.origin + path_.direction * double{reach};
    return {glm::min(path_.origin, end) - path_.half, glm::max(path_.origin, end) + path_.half};
  }

  // The times between which the moving box is in each child's box.
  HWY_INLINE void times(const Node& node, unsigned first, Floats& enter, Floats& leave) const {
    const auto near = [&](std::size_t axis) HWY_ATTR {
      return hn::MulSub(load(node.rows[near_row_[axis]], first), all(near_rate_[axis]), all(near_shift_[axis]));
    };
    const auto far = [&](std::size_t axis) HWY_ATTR {
      return hn::MulSub(load(node.rows[near_row_[axis] ^ 1U], first), all(far_rate_[axis]), all(far_shift_[axis]));
    };
    enter = hn::Max(hn::Max(near(0), near(1)), hn::Max(near(2), hn::Zero(tag)));
    leave = hn::Min(hn::Min(far(0), far(1)), hn::Min(far(2), all(reach)));
  }

  [[nodiscard]] HWY_INLINE Lanes boxes(const Node& node, unsigned first) const {
    Floats enter;
    Floats leave;
    times(node, first, enter, leave);
    return {enter <= leave, enter};
  }

 private:
  using Quad = std::array<float, 4>;

  static HWY_INLINE Quad quad(const dvec3& v) {
    return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z), 1};
  }
  static HWY_INLINE float finite(float value) {
    value = value < 3e38F ? value : 3e38F;
    return value > -3e38F ? value : -3e38F;
  }

  const Path& path_;
  const double& limit_;
  Quad near_rate_{};
  Quad far_rate_{};
  Quad near_shift_{};
  Quad far_shift_{};
  std::array<std::size_t, 3> near_row_{};
};

// Adds the edge functions of Woop, Benthin and Wald (2013), each with a bound on its error.
class RayProbe : public CastProbe {
 public:
  HWY_INLINE RayProbe(const SurfaceData& surface, const Path& path, bool both_sides, const double& limit)
      : CastProbe(path, limit), both_sides_(both_sides) {
    const dvec3 size = glm::abs(path.direction);
    // Arithmetic, because branches on a ray's direction cannot be predicted.
    const int y_over_x = size.y > size.x ? 1 : 0;
    const int z = y_over_x + (2 - y_over_x) * (size.z > std::max(size.x, size.y) ? 1 : 0);
    const int x = (z + (path.direction[z] < 0 ? 2 : 1)) % 3;
    const int y = 3 - x - z;
    const double rate = 1 / path.direction[z];
    axes_ = {x, y, z};
    origin_ = {path.origin[x], path.origin[y], path.origin[z]};
    shear_ = {path.direction[x] * rate, path.direction[y] * rate, rate};
    const double blur = 2 * largest(path.half) + test_rounding * (largest(path.origin) + surface.magnitude);
    blur_ = static_cast<float>(blur);
    time_blur_ = static_cast<float>(blur * std::abs(rate));
  }

  [[nodiscard]] HWY_INLINE Lanes triangles(const TrianglePack& pack, unsigned first, Mask there) const {
    // Sheared so that the ray is the z axis.
    const auto corner = [&](unsigned i) HWY_ATTR {
      const auto& rows = pack.corners[i];
      const Vectors p =
          Vectors{load(rows[axes_.x], first), load(rows[axes_.y], first), load(rows[axes_.z], first)} - all(origin_);
      return Vectors{hn::NegMulAdd(all(shear_.x), p.z, p.x), hn::NegMulAdd(all(shear_.y), p.z, p.y),
                     p.z * all(shear_.z)};
    };
    const Vectors a = corner(0);
    const Vectors b = corner(1);
    const Vectors c = corner(2);
    const Floats u = hn::MulSub(c.x, b.y, c.y * b.x);
    const Floats v = hn::MulSub(a.x, c.y, a.y * c.x);
    const Floats w = hn::MulSub(b.x, a.y, b.y * a.x);
    const Floats size = hn::Max(most(hn::Abs(a.x), hn::Abs(b.x), hn::Abs(c.x)),  //
                                most(hn::Abs(a.y), hn::Abs(b.y), hn::Abs(c.y)));
    const Floats error = (size + all(blur_)) * all(5 * blur_);
    Floats inside = least(u, v, w);
    if (both_sides_) {
      inside = hn::Max(inside, hn::Neg(most(u, v, w)));
    }
    const Mask ahead = hn::And(there, most(a.z, b.z, c.z) >= all(-time_blur_));
    return {hn::And(inside + error >= hn::Zero(tag), ahead), least(a.z, b.z, c.z) - all(time_blur_)};
  }

 private:
  glm::uvec3 axes_{};
  glm::vec3 origin_{};
  glm::vec3 shear_{};
  float blur_ = 0;  // The most that a sheared corner can be out.
  float time_blur_ = 0;
  bool both_sides_;
};

class BoxProbe {
 public:
  using Order = TreeOrder;
  static constexpr float reach = 0;

  HWY_INLINE explicit BoxProbe(const Path& path) : path_(path), box_(Aabb::around(path.origin, path.half)) {}

  static HWY_INLINE void refresh() {}
  static HWY_INLINE dvec3 heading() { return dvec3(0); }
  [[nodiscard]] HWY_INLINE Region region() const { return {path_.origin - path_.half, path_.origin + path_.half}; }

  [[nodiscard]] HWY_INLINE Lanes boxes(const Node& node, unsigned first) const {
    return {meets(lows(node, first), highs(node, first)), hn::Zero(tag)};
  }

  [[nodiscard]] HWY_INLINE Lanes triangles(const TrianglePack& pack, unsigned first, Mask there) const {
    const Corners p = corners(pack, first);
    return {hn::And(there, meets(lows(p), highs(p))), hn::Zero(tag)};
  }

 private:
  [[nodiscard]] HWY_INLINE Mask meets(const Vectors& low, const Vectors& high) const {
    const auto along = [&](Floats from, Floats to, std::size_t axis)
                           HWY_ATTR { return hn::And(from <= all(box_.high[axis]), to >= all(box_.low[axis])); };
    return hn::And(hn::And(along(low.x, high.x, 0), along(low.y, high.y, 1)), along(low.z, high.z, 2));
  }

  const Path& path_;
  Aabb box_;
};

// Distances from a point to boxes, and to the boxes around triangles.
class NearProbe {
 public:
  using Order = NearestFirst;
  float reach = 0;

  HWY_INLINE NearProbe(const Centre& centre, const double& limit)
      : centre_(centre), limit_(limit), box_(Aabb::around(centre.position, dvec3(0))), scale_(centre.scale) {
    refresh();
  }

  HWY_INLINE void refresh() { reach = reach_of(limit_); }
  static HWY_INLINE dvec3 heading() { return dvec3(0); }
  [[nodiscard]] HWY_INLINE Region region() const {
    const dvec3 half = double{reach} / centre_.scale;
    return {centre_.position - half, centre_.position + half};
  }

  [[nodiscard]] HWY_INLINE Lanes boxes(const Node& node, unsigned first) const {
    return test(lows(node, first), highs(node, first));
  }

  [[nodiscard]] HWY_INLINE Lanes triangles(const TrianglePack& pack, unsigned first, Mask there) const {
    const Corners p = corners(pack, first);
    const Lanes found = test(lows(p), highs(p));
    return {hn::And(there, found.open), found.key};
  }

 private:
  [[nodiscard]] HWY_INLINE Lanes test(const Vectors& low, const Vectors& high) const {
    const auto gap = [&](Floats from, Floats to, std::size_t axis) HWY_ATTR {
      return most(from - all(box_.high[axis]), all(box_.low[axis]) - to, hn::Zero(tag));
    };
    const Vectors gaps = Vectors{gap(low.x, high.x, 0), gap(low.y, high.y, 1), gap(low.z, high.z, 2)} * all(scale_);
    const Floats distance = hn::Sqrt(dot(gaps, gaps)) * all(1 - test_rounding);
    return {distance <= all(reach), distance};
  }

  const Centre& centre_;
  const double& limit_;
  Aabb box_;
  glm::vec3 scale_;
};

}  // namespace sonde::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
