// Embree, on scenes of surfaces alone: single rays, a tree of high quality, and neither its robust mode nor a filter
// for back faces, both of which would slow it.
#include <embree4/rtcore.h>

#include <stdexcept>

#include "engine.hpp"

namespace sonde::bench {
namespace {

RTCRay to_embree(const Ray& ray) {
  const Vec3 direction = ray.max_distance > 0 ? ray.direction / length(ray.direction) : Vec3{0, 1, 0};
  RTCRay converted{};
  converted.org_x = static_cast<float>(ray.origin.x);
  converted.org_y = static_cast<float>(ray.origin.y);
  converted.org_z = static_cast<float>(ray.origin.z);
  converted.dir_x = static_cast<float>(direction.x);
  converted.dir_y = static_cast<float>(direction.y);
  converted.dir_z = static_cast<float>(direction.z);
  converted.tfar = static_cast<float>(finite(ray.max_distance));
  converted.mask = ~0U;
  return converted;
}

class Embree final : public Engine {
 public:
  explicit Embree(const std::vector<Body>& bodies) {
    const auto is_surface = [](const Shape& shape) {
      return std::holds_alternative<TriangleMesh>(shape.geometry) ||
             std::holds_alternative<HeightField>(shape.geometry);
    };
    usable_ = std::ranges::all_of(
        bodies, [&](const Body& body) { return is_visible(body) && std::ranges::all_of(body.shapes, is_surface); });
    if (!usable_) {
      return;
    }
    for (const Body& body : bodies) {
      for (const Shape& shape : body.shapes) {
        attach(surface_of(shape.geometry), body.pose * shape.pose, shape.scale);
      }
    }
    rtcSetSceneBuildQuality(scene_.get(), RTC_BUILD_QUALITY_HIGH);
    rtcCommitScene(scene_.get());
    if (const RTCError error = rtcGetDeviceError(device_.get()); error != RTC_ERROR_NONE) {
      throw std::runtime_error("Embree failed with error " + std::to_string(error));
    }
  }

  Pass prepare(const Task& task) override {
    const auto* rays = std::get_if<std::vector<Ray>>(&task.queries);
    if (!usable_ || rays == nullptr || task.mode == Mode::all) {
      return {};
    }
    if (task.mode == Mode::any) {
      return pass_over(each(*rays, to_embree), [scene = scene_.get()](RTCRay ray) {
        rtcOccluded1(scene, &ray);
        return ray.tfar < 0;
      });
    }
    return pass_over(each(*rays, to_embree), [scene = scene_.get()](const RTCRay& ray) {
      RTCRayHit cast{ray, {}};
      cast.hit.geomID = RTC_INVALID_GEOMETRY_ID;
      rtcIntersect1(scene, &cast);
      if (cast.hit.geomID == RTC_INVALID_GEOMETRY_ID) {
        return false;
      }
      const Vec3 normal{cast.hit.Ng_x, cast.hit.Ng_y, cast.hit.Ng_z};
      keep(normal / length(normal));
      keep(Vec3{ray.org_x, ray.org_y, ray.org_z} + Vec3{ray.dir_x, ray.dir_y, ray.dir_z} * cast.ray.tfar);
      return true;
    });
  }

 private:
  void attach(const io::MeshArrays& mesh, const Pose& pose, const Vec3& scale) {
    RTCGeometry geometry = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetGeometryBuildQuality(geometry, RTC_BUILD_QUALITY_HIGH);
    auto* vertices = static_cast<Vec3f*>(rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                                                 sizeof(Vec3f), mesh.vertices.size()));
    auto* triangles = static_cast<TriangleIndices*>(rtcSetNewGeometryBuffer(
        geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, sizeof(TriangleIndices), mesh.triangles.size()));
    std::ranges::copy(mesh.triangles, triangles);
    std::ranges::transform(mesh.vertices, vertices, [&](const Vec3f& v) {
      const Vec3 placed = pose.position + pose.rotation * Vec3{v.x * scale.x, v.y * scale.y, v.z * scale.z};
      return Vec3f{static_cast<float>(placed.x), static_cast<float>(placed.y), static_cast<float>(placed.z)};
    });
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene_.get(), geometry);
    rtcReleaseGeometry(geometry);
  }

  std::unique_ptr<RTCDeviceTy, void (*)(RTCDevice)> device_{rtcNewDevice("threads=1"), rtcReleaseDevice};
  std::unique_ptr<RTCSceneTy, void (*)(RTCScene)> scene_{rtcNewScene(device_.get()), rtcReleaseScene};
  bool usable_ = false;
};

}  // namespace

std::unique_ptr<Engine> make_embree(const std::vector<Body>& bodies) { return std::make_unique<Embree>(bodies); }

}  // namespace sonde::bench
