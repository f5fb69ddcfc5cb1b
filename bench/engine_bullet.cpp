// Bullet's collision world in single precision, with no margins, an optimised broad phase and accelerated height
// fields. Its rules cannot be made Sonde's: rays miss what they start in, and sweeps hit back faces.
#include <BulletCollision/CollisionShapes/btHeightfieldTerrainShape.h>
#include <BulletCollision/NarrowPhaseCollision/btRaycastCallback.h>
#include <btBulletCollisionCommon.h>

#include <unordered_map>

#include "engine.hpp"

namespace sonde::bench {
namespace {

btScalar to_bullet(double value) { return static_cast<btScalar>(value); }
btVector3 to_bullet(const Vec3& v) { return {to_bullet(v.x), to_bullet(v.y), to_bullet(v.z)}; }

btTransform to_bullet(const Pose& pose) {
  const Quat& q = pose.rotation;
  return btTransform(btQuaternion(to_bullet(q.x), to_bullet(q.y), to_bullet(q.z), to_bullet(q.w)).normalized(),
                     to_bullet(pose.position));
}

template <class Cast>
btVector3 motion_of(const Cast& cast) {
  return to_bullet(cast.max_distance > 0 ? cast.direction * (finite(cast.max_distance) / length(cast.direction))
                                         : Vec3{});
}

// Owns the shapes, and the data that they point to.
class Shapes {
 public:
  // Bullet centres a height field on its bounds, so `pose` may change.
  btCollisionShape* convert(const Geometry& geometry, const Vec3& given_scale, Pose& pose) {
    const Vec3 s = effective_scale(geometry, given_scale);
    if (std::holds_alternative<Plane>(geometry)) {
      return own<btStaticPlaneShape>(btVector3(0, 1, 0), 0.0F);
    }
    if (const auto* field = std::get_if<HeightField>(&geometry)) {
      const HeightGrid& grid = *own<HeightGrid>(field->grid());
      if (!grid.flip_all && grid.flipped.empty() && grid.holes.empty()) {
        return terrain(grid, s, pose);
      }
    } else if (!std::holds_alternative<TriangleMesh>(geometry)) {
      return convex(geometry, given_scale);
    }
    btBvhTriangleMeshShape* shape = mesh(geometry);
    if (s == Vec3{1, 1, 1}) {
      return shape;
    }
    return own<btScaledBvhTriangleMeshShape>(shape, to_bullet(s));
  }

  btConvexShape* convex(const Geometry& geometry, const Vec3& given_scale) {
    const btVector3 scale = to_bullet(effective_scale(geometry, given_scale));
    const btVector3 size = scale.absolute();
    if (const auto* sphere = std::get_if<Sphere>(&geometry)) {
      return own<btSphereShape>(to_bullet(sphere->radius) * size.x());
    }
    if (const auto* c = std::get_if<Capsule>(&geometry)) {
      return own<btCapsuleShape>(to_bullet(c->radius) * size.x(), 2 * to_bullet(c->half_height) * size.y());
    }
    btConvexShape* shape = nullptr;
    if (const auto* c = std::get_if<Cylinder>(&geometry)) {
      shape = own<btCylinderShape>(to_bullet(Vec3{c->radius, c->half_height, c->radius}) * size);
    } else if (const auto* box = std::get_if<Box>(&geometry)) {
      shape = own<btBoxShape>(to_bullet(box->half_extents) * size);
    } else {
      shape = hull(std::get<ConvexHull>(geometry), scale);
    }
    shape->setMargin(0);
    return shape;
  }

 private:
  template <class T, class... Args>
  T* own(Args&&... args) {
    // Not make_shared: Bullet's classes allocate themselves, for their alignment.
    T* made = new T(std::forward<Args>(args)...);
    owned_.push_back(std::shared_ptr<T>(made));
    return made;
  }

  btConvexHullShape* hull(const ConvexHull& geometry, const btVector3& scale) {
    btConvexHullShape*& shape = hulls_[&geometry.data()];
    if (shape == nullptr || shape->getLocalScaling() != scale) {
      const std::span<const Vec3f> points = geometry.vertices();
      shape = own<btConvexHullShape>(&points[0].x, static_cast<int>(points.size()), int{sizeof(Vec3f)});
      shape->setMargin(0);
      shape->setLocalScaling(scale);
    }
    return shape;
  }

  btBvhTriangleMeshShape* mesh(const Geometry& geometry) {
    btBvhTriangleMeshShape*& shape = meshes_[shared_data(geometry)];
    if (shape == nullptr) {
      io::MeshArrays& arrays = *own<io::MeshArrays>(surface_of(geometry));
      auto* view = own<btTriangleIndexVertexArray>(
          static_cast<int>(arrays.triangles.size()), reinterpret_cast<int*>(arrays.triangles.data()),
          int{sizeof(TriangleIndices)}, static_cast<int>(arrays.vertices.size()), &arrays.vertices[0].x,
          int{sizeof(Vec3f)});
      shape = own<btBvhTriangleMeshShape>(view, true);
    }
    return shape;
  }

  btCollisionShape* terrain(const HeightGrid& grid, const Vec3& scale, Pose& pose) {
    const auto [low, high] = std::ranges::minmax(grid.heights);
    auto* shape = own<btHeightfieldTerrainShape>(static_cast<int>(grid.columns), static_cast<int>(grid.rows),
                                                 grid.heights.data(), low, high, 1, true);
    shape->setLocalScaling(to_bullet(scale));
    shape->buildAccelerator();
    pose = pose * Pose{Vec3{(grid.columns - 1) * scale.x, (low + high) * scale.y, (grid.rows - 1) * scale.z} / 2};
    return shape;
  }

  std::vector<std::shared_ptr<void>> owned_;
  std::unordered_map<const void*, btConvexHullShape*> hulls_;
  std::unordered_map<const void*, btBvhTriangleMeshShape*> meshes_;
};

// Bullet's ray test winds a height field's triangles face down, so only meshes have their back faces filtered.
template <class Base>
struct FrontFaces : Base {
  using Base::Base;
  bool needsCollision(btBroadphaseProxy* proxy) const override {
    const btCollisionShape* shape = static_cast<btCollisionObject*>(proxy->m_clientObject)->getCollisionShape();
    *flags =
        shape->getShapeType() == TERRAIN_SHAPE_PROXYTYPE ? 0U : unsigned{btTriangleRaycastCallback::kF_FilterBackfaces};
    return true;
  }

  unsigned* flags = &this->m_flags;
};

struct AnyRay : btCollisionWorld::ClosestRayResultCallback {
  using ClosestRayResultCallback::ClosestRayResultCallback;
  btScalar addSingleResult(btCollisionWorld::LocalRayResult& hit, bool /*in_world_space*/) override {
    m_collisionObject = hit.m_collisionObject;
    return m_closestHitFraction = 0;
  }
};

// Objects come one after another, so one that differs from the last is new.
struct Contacts : btCollisionWorld::ContactResultCallback {
  bool needsCollision(btBroadphaseProxy* /*proxy*/) const override { return !stop_at_first || count == 0; }
  btScalar addSingleResult(btManifoldPoint& point, const btCollisionObjectWrapper* a, int /*part*/, int /*index*/,
                           const btCollisionObjectWrapper* b, int /*other_part*/, int /*other_index*/) override {
    const btCollisionObject* other = (a->getCollisionObject() == self ? b : a)->getCollisionObject();
    if (point.getDistance() < 0 && std::exchange(last, other) != other) {
      ++count;
    }
    return 0;
  }

  const btCollisionObject* self = nullptr;
  const btCollisionObject* last = nullptr;
  bool stop_at_first = false;
  std::size_t count = 0;
};

class Bullet final : public Engine {
 public:
  explicit Bullet(const std::vector<Body>& bodies) {
    broad_phase_.m_deferedcollide = true;  // Queries need no pairs.
    for (const Body& body : bodies) {
      for (const Shape& shape : is_visible(body) ? std::span(body.shapes) : std::span<const Shape>()) {
        Pose pose = body.pose * shape.pose;
        btCollisionObject& object = *objects_.emplace_back(std::make_unique<btCollisionObject>());
        object.setCollisionShape(shapes_.convert(shape.geometry, shape.scale, pose));
        object.setWorldTransform(to_bullet(pose));
        world_.addCollisionObject(&object);
      }
    }
    broad_phase_.optimize();
  }

  Pass prepare(const Task& task) override {
    return std::visit([&](const auto& queries) { return pass(queries, task.mode); }, task.queries);
  }

 private:
  using Segment = std::pair<btVector3, btVector3>;

  template <class Callback>
  [[nodiscard]] int count_hits(const Segment& ray) const {
    FrontFaces<Callback> hits(ray.first, ray.second);
    world_.rayTest(ray.first, ray.second, hits);
    int objects = hits.hasHit() ? 1 : 0;
    if constexpr (requires { hits.m_collisionObjects; }) {
      for (int i = 1; i < hits.m_collisionObjects.size(); ++i) {
        objects += hits.m_collisionObjects[i] != hits.m_collisionObjects[i - 1] ? 1 : 0;
      }
    }
    return objects;
  }

  Pass pass(const std::vector<Ray>& rays, Mode mode) const {
    std::vector<Segment> segments = each(
        rays, [](const Ray& ray) { return Segment(to_bullet(ray.origin), to_bullet(ray.origin) + motion_of(ray)); });
    return pass_over(std::move(segments), [this, mode](const Segment& ray) {
      if (mode == Mode::all) {
        return count_hits<btCollisionWorld::AllHitsRayResultCallback>(ray);
      }
      return mode == Mode::any ? count_hits<AnyRay>(ray) : count_hits<btCollisionWorld::ClosestRayResultCallback>(ray);
    });
  }

  Pass pass(const std::vector<Sweep>& sweeps, Mode mode) {
    struct Cast {
      btConvexShape* shape;
      btTransform from;
      btVector3 motion;
    };
    if (mode != Mode::closest) {
      return {};
    }
    return pass_over(each(sweeps,
                          [&](const Sweep& s) {
                            return Cast{shapes_.convex(s.geometry, s.scale), to_bullet(s.pose), motion_of(s)};
                          }),
                     [this](const Cast& sweep) {
                       const btTransform to(sweep.from.getBasis(), sweep.from.getOrigin() + sweep.motion);
                       btCollisionWorld::ClosestConvexResultCallback callback(sweep.from.getOrigin(), to.getOrigin());
                       world_.convexSweepTest(sweep.shape, sweep.from, to, callback);
                       return callback.hasHit();
                     });
  }

  Pass pass(const std::vector<Volume>& volumes, Mode mode) {
    using Posed = std::pair<btConvexShape*, btTransform>;
    return pass_over(
        each(volumes, [&](const Volume& v) { return Posed(shapes_.convex(v.geometry, v.scale), to_bullet(v.pose)); }),
        [this, mode](const Posed& volume) {
          probe_.setCollisionShape(volume.first);
          probe_.setWorldTransform(volume.second);
          Contacts contacts;
          contacts.self = &probe_;
          contacts.stop_at_first = mode == Mode::any;
          world_.contactTest(&probe_, contacts);
          return contacts.count;
        });
  }

  Shapes shapes_;
  std::vector<std::unique_ptr<btCollisionObject>> objects_;
  btCollisionObject probe_;
  btDefaultCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_{&configuration_};
  btDbvtBroadphase broad_phase_;
  btCollisionWorld world_{&dispatcher_, &broad_phase_, &configuration_};
};

}  // namespace

std::unique_ptr<Engine> make_bullet(const std::vector<Body>& bodies) { return std::make_unique<Bullet>(bodies); }

}  // namespace sonde::bench
