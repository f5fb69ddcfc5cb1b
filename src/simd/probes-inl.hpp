// Tests of eight boxes or triangles at once against a moving box, a resting box, a ray or a point.
#if defined(SONDE_SIMD_PROBES) == defined(HWY_TARGET_TOGGLE)
#ifdef SONDE_SIMD_PROBES
#undef SONDE_SIMD_PROBES
#else
#define SONDE_SIMD_PROBES
#endif

#include "simd/lanes-inl.hpp"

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
  float reach = 0;

  HWY_INLINE CastProbe(const Path& path, const double& limit) : path_(path), limit_(limit) {
    const double floor = 1e-20 * largest(path.direction) + 1e-26;
    for (int axis = 0; axis < 3; ++axis) {
      const double speed = path.direction[axis];
      const double inverse = std::copysign(1 / std::max(std::abs(speed), floor), speed);
      const double half = path.half[axis] + 2 * rounding * (std::abs(path.origin[axis]) + path.half[axis]);
      const double ahead = std::copysign(half, speed);
      near_rate_[axis] = static_cast<float>(inverse * (1 - 2 * rounding));
      far_rate_[axis] = static_cast<float>(inverse * (1 + 2 * rounding));
      near_shift_[axis] = finite(near_rate_[axis] * (path.origin[axis] + ahead));
      far_shift_[axis] = finite(far_rate_[axis] * (path.origin[axis] - ahead));
      near_row_[axis] = 2 * static_cast<unsigned>(axis) + (std::signbit(speed) ? 1 : 0);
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
    const auto near = [&](int axis) HWY_ATTR {
      return hn::MulSub(load(node.rows[near_row_[axis]], first), all(near_rate_[axis]), all(near_shift_[axis]));
    };
    const auto far = [&](int axis) HWY_ATTR {
      return hn::MulSub(load(node.rows[near_row_[axis] ^ 1U], first), all(far_rate_[axis]), all(far_shift_[axis]));
    };
    enter = hn::Max(hn::Max(near(0), near(1)), hn::Max(near(2), hn::Zero(tag)));
    leave = hn::Min(hn::Min(far(0), far(1)), hn::Min(far(2), all(reach)));
  }

  HWY_INLINE unsigned boxes(const Node& node, Row& keys) const {
    return passing([&](unsigned first) HWY_ATTR {
      Floats enter;
      Floats leave;
      times(node, first, enter, leave);
      store(enter, keys, first);
      return enter <= leave;
    });
  }

 private:
  static HWY_INLINE float finite(double value) { return static_cast<float>(std::max(std::min(value, 3e38), -3e38)); }

  const Path& path_;
  const double& limit_;
  glm::vec3 near_rate_{};
  glm::vec3 far_rate_{};
  glm::vec3 near_shift_{};
  glm::vec3 far_shift_{};
  glm::uvec3 near_row_{};
};

// Adds the edge functions of Woop, Benthin and Wald (2013), each with a bound on its error.
class RayProbe : public CastProbe {
 public:
  HWY_INLINE RayProbe(const SurfaceData& surface, const Path& path, bool both_sides, const double& limit)
      : CastProbe(path, limit), both_sides_(both_sides) {
    const dvec3 size = glm::abs(path.direction);
    const int main = size.x > size.y ? 0 : 1;
    const int z = size.z > size[main] ? 2 : main;
    const int turn = path.direction[z] < 0 ? 2 : 1;
    const int x = (z + turn) % 3;
    const int y = 3 - x - z;
    const double rate = 1 / path.direction[z];
    axes_ = {x, y, z};
    origin_ = {path.origin[x], path.origin[y], path.origin[z]};
    shear_ = {path.direction[x] * rate, path.direction[y] * rate, rate};
    const double blur = 2 * largest(path.half) + test_rounding * (largest(path.origin) + surface.magnitude);
    blur_ = static_cast<float>(blur);
    time_blur_ = static_cast<float>(blur * std::abs(rate));
  }

  HWY_INLINE unsigned triangles(const TrianglePack& pack, Row& keys) const {
    return passing([&](unsigned first) HWY_ATTR {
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
      const Floats enter = least(a.z, b.z, c.z) - all(time_blur_);
      store(enter, keys, first);
      return hn::And(inside + error >= hn::Zero(tag), most(a.z, b.z, c.z) >= all(-time_blur_));
    });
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
  float reach = 0;

  HWY_INLINE explicit BoxProbe(const Path& path) : path_(path), box_(Aabb::around(path.origin, path.half)) {}

  static HWY_INLINE void refresh() {}
  static HWY_INLINE dvec3 heading() { return dvec3(0); }
  [[nodiscard]] HWY_INLINE Region region() const { return {path_.origin - path_.half, path_.origin + path_.half}; }

  HWY_INLINE unsigned boxes(const Node& node, Row& keys) const {
    keys = {};
    return passing([&](unsigned first) HWY_ATTR {
      const auto meets = [&](std::size_t axis) HWY_ATTR {
        return hn::And(load(node.rows[2 * axis], first) <= all(box_.high[axis]),
                       load(node.rows[2 * axis + 1], first) >= all(box_.low[axis]));
      };
      return hn::And(hn::And(meets(0), meets(1)), meets(2));
    });
  }

 private:
  const Path& path_;
  Aabb box_;
};

// Distances from a point to boxes, and to the boxes around triangles.
class NearProbe {
 public:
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

  HWY_INLINE unsigned boxes(const Node& node, Row& keys) const {
    return passing([&](unsigned first) HWY_ATTR { return test(lows(node, first), highs(node, first), keys, first); });
  }

  HWY_INLINE unsigned triangles(const TrianglePack& pack, Row& keys) const {
    return passing([&](unsigned first) HWY_ATTR {
      const Vectors a = corners(pack, 0, first);
      const Vectors b = corners(pack, 1, first);
      const Vectors c = corners(pack, 2, first);
      return test({least(a.x, b.x, c.x), least(a.y, b.y, c.y), least(a.z, b.z, c.z)},
                  {most(a.x, b.x, c.x), most(a.y, b.y, c.y), most(a.z, b.z, c.z)}, keys, first);
    });
  }

 private:
  HWY_INLINE Mask test(const Vectors& low, const Vectors& high, Row& keys, unsigned first) const {
    const auto gap = [&](Floats from, Floats to, std::size_t axis) HWY_ATTR {
      return most(from - all(box_.high[axis]), all(box_.low[axis]) - to, hn::Zero(tag));
    };
    const Vectors gaps = Vectors{gap(low.x, high.x, 0), gap(low.y, high.y, 1), gap(low.z, high.z, 2)} * all(scale_);
    const Floats distance = hn::Sqrt(dot(gaps, gaps)) * all(1 - test_rounding);
    store(distance, keys, first);
    return distance <= all(reach);
  }

  const Centre& centre_;
  const double& limit_;
  Aabb box_;
  glm::vec3 scale_;
};

}  // namespace sonde::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
