// Jolt, set up for speed and for Sonde's rules: no locks, an optimised broad phase, no convex radius, all edges active,
// and one hit for each shape, with its position and normal.
#include <Jolt/Jolt.h>
// Jolt's other headers need that one first.
#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/HeightFieldShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/PlaneShape.h>
#include <Jolt/Physics/Collision/Shape/ScaledShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/ShapeCast.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <stdexcept>
#include <unordered_map>

#include "engine.hpp"

namespace sonde::bench {
namespace {

using JoltShape = JPH::RefConst<JPH::Shape>;

float to_jolt(double value) { return static_cast<float>(value); }
JPH::Vec3 to_jolt(const Vec3& v) { return {to_jolt(v.x), to_jolt(v.y), to_jolt(v.z)}; }
JPH::Quat to_jolt(const Quat& q) {
  return JPH::Quat(to_jolt(q.x), to_jolt(q.y), to_jolt(q.z), to_jolt(q.w)).Normalized();
}
JPH::Mat44 to_jolt(const Pose& pose) {
  return JPH::Mat44::sRotationTranslation(to_jolt(pose.rotation), to_jolt(pose.position));
}

template <class Cast>
JPH::Vec3 motion_of(const Cast& cast) {
  return to_jolt(cast.max_distance > 0 ? cast.direction * (finite(cast.max_distance) / length(cast.direction))
                                       : Vec3{});
}

void start_jolt() {
  if (JPH::Factory::sInstance == nullptr) {
    JPH::RegisterDefaultAllocator();
    JPH::Factory::sInstance = new JPH::Factory;
    JPH::RegisterTypes();
  }
}

JoltShape create(const JPH::ShapeSettings& settings) {
  const JPH::ShapeSettings::ShapeResult result = settings.Create();
  if (result.HasError()) {
    throw std::runtime_error(std::string("Jolt refuses a shape: ").append(result.GetError()));
  }
  return result.Get().GetPtr();
}

JoltShape create_mesh(const io::MeshArrays& mesh) {
  JPH::VertexList vertices;
  JPH::IndexedTriangleList triangles;
  for (const Vec3f& v : mesh.vertices) {
    vertices.emplace_back(v.x, v.y, v.z);
  }
  for (const auto& [a, b, c] : mesh.triangles) {
    triangles.emplace_back(a, b, c, 0);
  }
  JPH::MeshShapeSettings settings(std::move(vertices), std::move(triangles));
  settings.mActiveEdgeCosThresholdAngle = -1;
  return create(settings);
}

// Null for what Jolt's fields cannot be.
JoltShape create_field(const HeightGrid& grid, const Vec3& scale) {
  if (grid.flip_all || !grid.flipped.empty() || !grid.holes.empty() || std::min({scale.x, scale.y, scale.z}) < 0) {
    return {};
  }
  const std::uint32_t side = std::max({grid.columns, grid.rows, 4U});
  std::vector<float> samples(std::size_t{side} * side, JPH::HeightFieldShapeConstants::cNoCollisionValue);
  for (std::size_t row = 0; row < grid.rows; ++row) {
    std::copy_n(&grid.heights[row * grid.columns], grid.columns, &samples[row * side]);
  }
  JPH::HeightFieldShapeSettings settings(samples.data(), JPH::Vec3::sZero(), to_jolt(scale), side);
  settings.mActiveEdgeCosThresholdAngle = -1;
  return create(settings);
}

class Shapes {
 public:
  JoltShape convert(const Geometry& geometry, const Vec3& given_scale) {
    const Vec3 s = effective_scale(geometry, given_scale);
    const JPH::Vec3 size = to_jolt(s).Abs();
    if (const auto* sphere = std::get_if<Sphere>(&geometry)) {
      return create(JPH::SphereShapeSettings(to_jolt(sphere->radius) * size.GetX()));
    }
    if (const auto* c = std::get_if<Capsule>(&geometry)) {
      return create(JPH::CapsuleShapeSettings(to_jolt(c->half_height) * size.GetY(), to_jolt(c->radius) * size.GetX()));
    }
    if (const auto* c = std::get_if<Cylinder>(&geometry)) {
      return create(
          JPH::CylinderShapeSettings(to_jolt(c->half_height) * size.GetY(), to_jolt(c->radius) * size.GetX(), 0));
    }
    if (const auto* box = std::get_if<Box>(&geometry)) {
      return create(JPH::BoxShapeSettings(to_jolt(box->half_extents) * size, 0));
    }
    if (std::holds_alternative<Plane>(geometry)) {
      return create(JPH::PlaneShapeSettings(JPH::Plane(JPH::Vec3::sAxisY(), 0), nullptr, to_jolt(finite(unlimited))));
    }
    if (const auto* field = std::get_if<HeightField>(&geometry)) {
      if (JoltShape shape = create_field(field->grid(), s); shape != nullptr) {
        return shape;
      }
    }
    const JoltShape shape = shared(geometry);
    return s == Vec3{1, 1, 1} ? shape : create(JPH::ScaledShapeSettings(shape.GetPtr(), to_jolt(s)));
  }

 private:
  JoltShape shared(const Geometry& geometry) {
    JoltShape& shape = made_[shared_data(geometry)];
    if (shape != nullptr) {
      return shape;
    }
    if (const auto* hull = std::get_if<ConvexHull>(&geometry)) {
      JPH::Array<JPH::Vec3> points;
      for (const Vec3f& v : hull->vertices()) {
        points.emplace_back(v.x, v.y, v.z);
      }
      shape = create(JPH::ConvexHullShapeSettings(points, 0));
    } else {
      shape = create_mesh(surface_of(geometry));
    }
    return shape;
  }

  std::unordered_map<const void*, JoltShape> made_;
};

// Leaves each body at its first hit.
class BodyCollector final : public JPH::CollideShapeCollector {
 public:
  void AddHit(const JPH::CollideShapeResult& hit) override {
    bodies_.push_back(hit.mBodyID2);
    ForceEarlyOut();
  }
  void OnBodyEnd() override { ResetEarlyOutFraction(); }
  std::size_t take_count() {
    const std::size_t count = bodies_.size();
    bodies_.clear();
    return count;
  }

 private:
  std::vector<JPH::BodyID> bodies_;
};

// The pass for a mode. `cast` fills a collector, and `finish` works out what a hit lacks.
template <class Base, class Query, class Cast, class Finish>
Pass cast_pass(std::vector<Query> queries, Mode mode, Cast cast, Finish finish) {
  if (mode == Mode::any) {
    return pass_over(std::move(queries), [cast](const Query& query) {
      JPH::AnyHitCollisionCollector<Base> collector;
      cast(query, collector);
      return collector.HadHit();
    });
  }
  if (mode == Mode::closest) {
    return pass_over(std::move(queries), [cast, finish](const Query& query) {
      JPH::ClosestHitCollisionCollector<Base> collector;
      cast(query, collector);
      if (collector.HadHit()) {
        finish(query, collector.mHit);
      }
      return collector.HadHit();
    });
  }
  const auto collector = std::make_shared<JPH::ClosestHitPerBodyCollisionCollector<Base>>();
  return pass_over(std::move(queries), [cast, finish, collector](const Query& query) {
    collector->Reset();
    cast(query, *collector);
    collector->Sort();
    for (const auto& hit : collector->mHits) {
      finish(query, hit);
    }
    return collector->mHits.size();
  });
}

class Jolt final : public MovingEngine {
 public:
  // Each shape is a body of its own, so that hits are counted as Sonde counts them.
  explicit Jolt(const std::vector<Body>& bodies) {
    std::size_t count = 1;
    for (const Body& body : bodies) {
      count += body.shapes.size();
    }
    layers_.MapObjectToBroadPhaseLayer(0, JPH::BroadPhaseLayer(0));
    layers_.MapObjectToBroadPhaseLayer(1, JPH::BroadPhaseLayer(1));
    system_.Init(static_cast<JPH::uint>(count), 0, 1024, 1024, layers_, all_layers_, all_pairs_);
    JPH::BodyInterface& interface = system_.GetBodyInterfaceNoLock();
    for (const Body& body : bodies) {
      first_part_.push_back(ids_.size());
      for (const Shape& shape : is_visible(body) ? std::span(body.shapes) : std::span<const Shape>()) {
        ids_.push_back(interface.CreateBody(settings_of(body, shape))->GetID());
        offsets_.push_back(shape.pose);
      }
    }
    first_part_.push_back(ids_.size());
    std::vector<JPH::BodyID> shuffled = ids_;
    const int added = static_cast<int>(shuffled.size());
    interface.AddBodiesFinalize(shuffled.data(), added, interface.AddBodiesPrepare(shuffled.data(), added),
                                JPH::EActivation::DontActivate);
    system_.OptimizeBroadPhase();
  }

  Pass prepare(const Task& task) override {
    return std::visit([&](const auto& queries) { return pass(queries, task.mode); }, task.queries);
  }

  void move(std::span<const Move> moves) override {
    JPH::BodyInterface& interface = system_.GetBodyInterfaceNoLock();
    for (const Move& move : moves) {
      for (std::size_t part = first_part_[move.body]; part < first_part_[move.body + 1]; ++part) {
        const Pose pose = offsets_[part] == Pose{} ? move.pose : move.pose * offsets_[part];
        interface.SetPositionAndRotation(ids_[part], to_jolt(pose.position), to_jolt(pose.rotation),
                                         JPH::EActivation::DontActivate);
      }
    }
  }

  // A step of no time only rebuilds the changed tree.
  void end_frame() override { system_.Update(0, 1, &allocator_, &jobs_); }

 private:
  JPH::BodyCreationSettings settings_of(const Body& body, const Shape& shape) {
    const Pose pose = shape.pose == Pose{} ? body.pose : body.pose * shape.pose;
    const bool moves = body.type != BodyType::static_body;
    JPH::BodyCreationSettings settings(shapes_.convert(shape.geometry, shape.scale), to_jolt(pose.position),
                                       to_jolt(pose.rotation),
                                       moves ? JPH::EMotionType::Kinematic : JPH::EMotionType::Static, moves ? 1 : 0);
    settings.mOverrideMassProperties = JPH::EOverrideMassProperties::MassAndInertiaProvided;
    settings.mMassPropertiesOverride = {1, JPH::Mat44::sIdentity()};
    return settings;
  }

  Pass pass(const std::vector<Ray>& rays, Mode mode) {
    return cast_pass<JPH::CastRayCollector>(
        each(rays, [](const Ray& ray) { return JPH::RRayCast(to_jolt(ray.origin), motion_of(ray)); }), mode,
        [this](const JPH::RRayCast& ray, JPH::CastRayCollector& collector) {
          system_.GetNarrowPhaseQueryNoLock().CastRay(ray, JPH::RayCastSettings(), collector);
        },
        [this](const JPH::RRayCast& ray, const JPH::RayCastResult& hit) {
          const JPH::Body* body = system_.GetBodyLockInterfaceNoLock().TryGetBody(hit.mBodyID);
          keep(body->GetWorldSpaceSurfaceNormal(hit.mSubShapeID2, ray.GetPointOnRay(hit.mFraction)));
        });
  }

  Pass pass(const std::vector<Sweep>& sweeps, Mode mode) {
    struct Cast {
      JoltShape shape;
      JPH::Mat44 pose;
      JPH::Vec3 motion;
    };
    JPH::ShapeCastSettings settings;
    settings.mUseShrunkenShapeAndConvexRadius = true;
    settings.mReturnDeepestPoint = true;
    settings.mBackFaceModeConvex = JPH::EBackFaceMode::CollideWithBackFaces;
    settings.mActiveEdgeMode = JPH::EActiveEdgeMode::CollideWithAll;
    return cast_pass<JPH::CastShapeCollector>(
        each(sweeps,
             [&](const Sweep& s) { return Cast{shapes_.convert(s.geometry, s.scale), to_jolt(s.pose), motion_of(s)}; }),
        mode,
        [this, settings](const Cast& cast, JPH::CastShapeCollector& collector) {
          system_.GetNarrowPhaseQueryNoLock().CastShape(
              JPH::RShapeCast::sFromWorldTransform(cast.shape, JPH::Vec3::sOne(), cast.pose, cast.motion), settings,
              cast.pose.GetTranslation(), collector);
        },
        [](const Cast& cast, const JPH::ShapeCastResult& hit) {
          keep(cast.pose.GetTranslation() + hit.mContactPointOn2);
          keep(-hit.mPenetrationAxis.NormalizedOr(JPH::Vec3::sAxisY()));
        });
  }

  Pass pass(const std::vector<Volume>& volumes, Mode mode) {
    using Posed = std::pair<JoltShape, JPH::Mat44>;
    std::vector<Posed> posed =
        each(volumes, [&](const Volume& v) { return Posed(shapes_.convert(v.geometry, v.scale), to_jolt(v.pose)); });
    JPH::CollideShapeSettings settings;
    settings.mBackFaceMode = JPH::EBackFaceMode::CollideWithBackFaces;
    settings.mActiveEdgeMode = JPH::EActiveEdgeMode::CollideWithAll;
    const auto collide = [this, settings](const Posed& query, JPH::CollideShapeCollector& collector) {
      const auto& [shape, pose] = query;
      system_.GetNarrowPhaseQueryNoLock().CollideShape(shape, JPH::Vec3::sOne(),
                                                       pose.PreTranslated(shape->GetCenterOfMass()), settings,
                                                       pose.GetTranslation(), collector);
    };
    if (mode == Mode::any) {
      return cast_pass<JPH::CollideShapeCollector>(std::move(posed), mode, collide, [](const auto&...) {});
    }
    return pass_over(std::move(posed), [collide, collector = BodyCollector()](const Posed& query) mutable {
      collide(query, collector);
      return collector.take_count();
    });
  }

  JPH::BroadPhaseLayerInterfaceTable layers_{2, 2};
  JPH::ObjectVsBroadPhaseLayerFilter all_layers_;
  JPH::ObjectLayerPairFilter all_pairs_;
  JPH::TempAllocatorMalloc allocator_;
  JPH::JobSystemSingleThreaded jobs_{16};
  JPH::PhysicsSystem system_;
  Shapes shapes_;
  std::vector<JPH::BodyID> ids_;
  std::vector<Pose> offsets_;
  std::vector<std::size_t> first_part_;  // Of each of the workload's bodies, in `ids_` and `offsets_`.
};

}  // namespace

std::unique_ptr<MovingEngine> make_jolt(const std::vector<Body>& bodies) {
  start_jolt();
  return std::make_unique<Jolt>(bodies);
}

double time_jolt_mesh(const io::MeshArrays& mesh) {
  start_jolt();
  JoltShape shape;
  return seconds([&] { shape = create_mesh(mesh); });
}

}  // namespace sonde::bench
