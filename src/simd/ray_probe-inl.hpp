// Tests of a ray against eight of a surface's boxes or triangles at once.
#if defined(SONDE_SIMD_RAY_PROBE) == defined(HWY_TARGET_TOGGLE)
#ifdef SONDE_SIMD_RAY_PROBE
#undef SONDE_SIMD_RAY_PROBE
#else
#define SONDE_SIMD_RAY_PROBE
#endif

#include "simd/probes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sonde::detail::HWY_NAMESPACE {

// The ray from `start` on, along the surface's axes.
HWY_INLINE Path path_in(const Posed& surface, const RayQuery& ray, double start) {
  dvec3 from = ray.origin - surface.pose.position;
  if (start > 0) [[unlikely]] {
    from += ray.direction * start;
  }
  Quad origin = to_quad(from);
  Quad direction = ray.rough_direction;
  float blur = surface.touch + static_cast<float>(5 * noise_share * (ray.magnitude + start + surface.reach));
  if (surface.pose.is_turned()) {
    blur += static_cast<float>(5 * test_rounding) * (sum(absolute(origin)) + surface.reach);
    origin = turned_back(origin, surface.pose.rotation);
    direction = turned_back(direction, surface.pose.rotation);
  }
  return Path::of(origin, direction, Quad{} + blur, start);
}

// Both paths are made in place, since a copy of one would wait for the stores that made it.
struct RayPath {
  HWY_INLINE RayPath(const Posed& surface, const RayQuery& ray, double start)
      : scale(to_quad(surface.form.size, 1)),
        unscaled(path_in(surface, ray, start)),
        path{unscaled.origin / scale, unscaled.direction / scale, unscaled.half / abs(scale), start} {}

  Quad scale;
  Path unscaled;
  Path path;  // In the surface's coordinates.
};

// Adds the edge functions of Woop, Benthin and Wald (2013), each with a bound on its error. With `Any`, it also tells
// when a triangle is sure to be hit.
template <bool Any>
class RayProbe : public CastProbe {
 public:
  static constexpr bool leaves_in_waves = true;

  HWY_INLINE RayProbe(const SurfaceData& surface, const RayPath& ray, bool both_sides, const double& limit)
      : CastProbe(ray.path, ray.unscaled, ray.scale, limit), both_sides_(both_sides) {
    const Path& path = ray.path;
    const Quad size = abs(path.direction);
    // Arithmetic, because branches on a ray's direction cannot be predicted.
    const unsigned y_over_x = size[1] > size[0] ? 1 : 0;
    const unsigned z = y_over_x + (2 - y_over_x) * (size[2] > std::max(size[0], size[1]) ? 1 : 0);
    // The next axis, or for a ray that goes backward the one after, which keeps front faces counter-clockwise.
    const unsigned x = (z + 1 + (std::bit_cast<std::uint32_t>(path.direction[z]) >> 31U)) % 3;
    axes_ = {x, 3 - x - z, z};
    const float rate = 1 / path.direction[z];
    // By axis, since a height field's heights may be on quite another scale than its cells.
    const Quad blur = path.half + static_cast<float>(test_rounding) * surface.rough_reach;
    const float blur_z = path.half[z] + static_cast<float>(test_rounding) * surface.rough_reach[z];
    const Quad slope = path.direction * rate;
    shear_ = {slope, slope * path.origin[z] - path.origin, 2.5F * (blur + abs(slope) * blur_z),
              Quad{rate, rate * path.origin[z], 2.5F * std::abs(rate) * blur_z, 0}};
  }

  [[nodiscard]] HWY_INLINE Lanes triangles(const Leaves<Floats>& leaf, unsigned first, Mask there) const {
    const Shear& shear = in_memory(shear_);
    const auto [x, y, z] = axes_;
    // Sheared so that the ray is the z axis.
    const auto corner = [&](unsigned i) HWY_ATTR {
      const Floats depth = leaf.coordinates(i, z, first);
      const auto across = [&](std::size_t axis) HWY_ATTR {
        return hn::NegMulAdd(all(shear.slope[axis]), depth, all(shear.shift[axis])) + leaf.coordinates(i, axis, first);
      };
      return Vectors{across(x), across(y), hn::MulSub(depth, all(shear.along[0]), all(shear.along[1]))};
    };
    const Vectors a = corner(0);
    const Vectors b = corner(1);
    const Vectors c = corner(2);
    const Vectors blur{all(shear.blur[x]), all(shear.blur[y]), all(shear.along[2])};
    const Floats u = hn::MulSub(c.x, b.y, c.y * b.x);
    const Floats v = hn::MulSub(a.x, c.y, a.y * c.x);
    const Floats w = hn::MulSub(b.x, a.y, b.y * a.x);
    const Floats width_x = most(hn::Abs(a.x), hn::Abs(b.x), hn::Abs(c.x)) + blur.x;
    const Floats error = hn::MulAdd(width_x, blur.y, most(hn::Abs(a.y), hn::Abs(b.y), hn::Abs(c.y)) * blur.x);
    Floats inside = least(u, v, w);
    if (both_sides_) [[unlikely]] {
      inside = hn::Max(inside, hn::Neg(most(u, v, w)));
    }
    const Mask open = hn::And(there, hn::Min(inside + error, most(a.z, b.z, c.z) + blur.z) >= hn::Zero(tag));
    if (Any && !hn::AllFalse(tag, open)) {
      // The distance is the mean of the corners' with these weights. It must be in range however far they are out.
      const Floats total = u + v + w;
      const Floats moment = dot(Vectors{u, v, w}, {a.z, b.z, c.z});
      const Floats doubt =
          hn::MulAdd(error, sum(abs(Vectors{a.z, b.z, c.z})), hn::MulAdd(error, all(3.0F), total) * blur.z);
      const Floats room = hn::MulSub(hn::NegMulAdd(error, all(3.0F), total),
                                     all(reach * static_cast<float>(1 - 3 * rough_unit)), moment);
      const Mask sure = hn::And(least(u, v, w) > error, hn::Min(moment, room) > doubt + all(1e-30F));
      ended_ |= bits(hn::And(there, sure));
    }
    return {open, least(a.z, b.z, c.z) - blur.z};
  }

  static HWY_INLINE unsigned patience() { return Any ? 1 : most_patience; }
  [[nodiscard]] HWY_INLINE bool ended() const { return Any && ended_ != 0; }

 private:
  // By the surface's axes.
  struct Shear {
    Quad slope;
    Quad shift;
    Quad blur;   // Over twice the most that a sheared corner can be out.
    Quad along;  // The rate, shift and blur of the distance along the ray.
  };

  std::array<std::size_t, 3> axes_;
  Shear shear_;
  bool both_sides_;
  mutable unsigned ended_ = 0;
};

}  // namespace sonde::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
