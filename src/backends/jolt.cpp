// The adapter for Jolt Physics.
#include "backends/jolt_shapes.hpp"
// Jolt's other headers need that one first.
#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyActivationListener.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <bit>
#include <mutex>
#include <thread>

namespace sonde {
namespace {

using namespace detail;

constexpr JPH::ObjectLayer fixed_layer = 0;
constexpr JPH::ObjectLayer moving_layer = 1;
// Room for each moving body's pairs. In a close pile, each has about 13 of its own.
constexpr std::size_t contacts_per_body = 14;

// Two layers, with a tree each. Only moving bodies look for others, so no pair of layers needs ruling out.
class JoltLayers final : public JPH::BroadPhaseLayerInterface,
                         public JPH::ObjectVsBroadPhaseLayerFilter,
                         public JPH::ObjectLayerPairFilter {
 public:
  [[nodiscard]] JPH::uint GetNumBroadPhaseLayers() const override { return 2; }
  [[nodiscard]] JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override {
    return JPH::BroadPhaseLayer(static_cast<JPH::BroadPhaseLayer::Type>(layer));
  }
#if defined(JPH_EXTERNAL_PROFILE) || defined(JPH_PROFILE_ENABLED)
  const char* GetBroadPhaseLayerName(JPH::BroadPhaseLayer /*layer*/) const override { return "sonde"; }
#endif
};

// Jolt's set-up is global, and a host that uses Jolt itself has done it already.
void set_up_jolt() {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
#ifndef JPH_DISABLE_CUSTOM_ALLOCATOR
  if (JPH::Allocate == nullptr) {
    JPH::RegisterDefaultAllocator();
  }
#endif
  if (JPH::Factory::sInstance == nullptr) {
    JPH::Factory::sInstance = new JPH::Factory();
    JPH::RegisterTypes();
  }
}

JPH::EAllowedDOFs freedoms(const Physics& physics) {
  const auto bits = [](const Axes& locks) { return (locks.x ? 0U : 1U) | (locks.y ? 0U : 2U) | (locks.z ? 0U : 4U); };
  return static_cast<JPH::EAllowedDOFs>(bits(physics.linear_locks) | bits(physics.angular_locks) << 3U);
}

std::uint32_t number_of(const JPH::Body& body) { return static_cast<std::uint32_t>(body.GetUserData()); }

Pose pose_in_jolt(const JPH::Body& body) { return {from_jolt(body.GetPosition()), from_jolt(body.GetRotation())}; }

Velocity velocity_in_jolt(const JPH::Body& body) {
  return {from_jolt(body.GetLinearVelocity()), from_jolt(body.GetAngularVelocity())};
}

class Jolt final : public Backend, JPH::ContactListener, JPH::BodyActivationListener {
 public:
  explicit Jolt(unsigned threads) : threads_(threads) {}

  [[nodiscard]] std::string_view name() const override { return "jolt"; }
  Result<Collider> make_collider(const Form& form) override { return make_jolt_collider(form, cache_); }

  void add(std::uint32_t body, const Part& part) override {
    const auto collider = std::static_pointer_cast<const JoltCollider>(part.collider);
    movers_ += collider->type == BodyType::static_body ? 0 : 1;
    const bool crowded = system_ && system_->GetNumBodies() == body_room_;
    grow(crowded ? 4 * body_room_ : 0,
         movers_ * contacts_per_body > contact_room_ ? 2 * std::size_t{contact_room_} : 0);
    slots_.resize(std::max<std::size_t>(slots_.size(), body + 1));
    stepped_.resize(slots_.size() / 64 + 1);
    slots_[body] = {collider, part.physics, nullptr};
    if (const JPH::Body* made = create(body, part.pose)) {
      arrivals_.push_back(made->GetID());
      if (!made->IsDynamic()) {
        disturb(*made);
      }
    }
  }

  void remove(std::uint32_t body) override {
    movers_ -= slots_[body].collider->type == BodyType::static_body ? 0 : 1;
    if (const JPH::Body* old = std::exchange(slots_[body], {}).body) {
      if (!old->IsInBroadPhase()) {
        admit();
      }
      disturb(*old);
      bodies().RemoveBody(old->GetID());
      bodies().DestroyBody(old->GetID());
    }
  }

  void set_pose(std::uint32_t body, const Pose& pose) override {
    if (const JPH::Body* target = slots_[body].body) {
      disturb(*target);
      bodies().SetPositionAndRotation(target->GetID(), to_jolt_position(pose.position), to_jolt(pose.rotation),
                                      JPH::EActivation::DontActivate);
      disturb(*target);
    }
  }

  void set_velocity(std::uint32_t body, const Velocity& velocity) override {
    if (JPH::Body* target = slots_[body].body; target != nullptr && target->IsDynamic()) {
      target->SetLinearVelocityClamped(to_jolt(velocity.linear));
      target->SetAngularVelocityClamped(to_jolt(velocity.angular));
      wake(*target);
    }
  }

  void move_to(std::uint32_t body, const Pose& pose) override { targets_.emplace_back(body, pose); }

  Status step(const Step& step, Report& report) override {
    if (!system_) {
      return {};
    }
    const auto seconds = static_cast<float>(step.time_step);
    prepare(seconds);
    system_->SetGravity(to_jolt(step.gravity));
    JPH::PhysicsSettings settings = system_->GetPhysicsSettings();
    settings.mPointVelocitySleepThreshold = static_cast<float>(sleeping_speed(length(step.gravity)));
    system_->SetPhysicsSettings(settings);
    contacts_ = step.report_contacts ? &report.contacts : nullptr;
    const bool overflowed = system_->Update(seconds, 1, scratch_.get(), jobs_.get()) != JPH::EPhysicsUpdateError::None;
    for (const auto& [body, pose] : targets_) {
      if (JPH::Body* target = slots_[body].body) {
        target->SetLinearVelocity(JPH::Vec3::sZero());
        target->SetAngularVelocity(JPH::Vec3::sZero());
      }
    }
    targets_.clear();
    describe(report);

    if (overflowed) {
      grow(0, 4 * std::size_t{contact_room_});
      return Error{ErrorCode::limit_exceeded,
                   "a step had too many contacts, and lost some; there is now room for more"};
    }
    return std::exchange(full_, false) ? Error{ErrorCode::limit_exceeded, "there are too many bodies to simulate"}
                                       : Error{};
  }

 private:
  struct Slot {
    std::shared_ptr<const JoltCollider> collider;
    Physics physics;
    JPH::Body* body = nullptr;  // None if Jolt had no room for it.
  };

  JPH::BodyInterface& bodies() { return system_->GetBodyInterfaceNoLock(); }

  void wake(const JPH::Body& body) {
    if (body.IsInBroadPhase()) {
      bodies().ActivateBody(body.GetID());
    }
  }

  void disturb(const JPH::Body& body) {
    disturbed_.push_back(body.GetWorldSpaceBounds());
    disturbed_.back().ExpandBy(JPH::Vec3::sReplicate(system_->GetPhysicsSettings().mSpeculativeContactDistance));
  }

  JPH::Body* create(std::uint32_t body, const Pose& pose) {
    Slot& slot = slots_[body];
    const Physics& physics = slot.physics;
    const MassProperties& mass = slot.collider->mass;
    const bool fixed = slot.collider->type == BodyType::static_body;
    // Jolt has no dynamic body with every axis locked.
    const bool dynamic = slot.collider->type == BodyType::dynamic && freedoms(physics) != JPH::EAllowedDOFs::None;
    const auto moving = dynamic ? JPH::EMotionType::Dynamic : JPH::EMotionType::Kinematic;
    JPH::BodyCreationSettings settings(slot.collider->shape, to_jolt_position(pose.position), to_jolt(pose.rotation),
                                       fixed ? JPH::EMotionType::Static : moving, fixed ? fixed_layer : moving_layer);
    settings.mUserData = body;
    settings.mAllowedDOFs = dynamic ? freedoms(physics) : JPH::EAllowedDOFs::All;
    settings.mMotionQuality =
        dynamic && physics.continuous ? JPH::EMotionQuality::LinearCast : JPH::EMotionQuality::Discrete;
    settings.mAllowSleeping = physics.can_sleep || !dynamic;
    settings.mGravityFactor = physics.gravity ? 1 : 0;
    settings.mLinearDamping = static_cast<float>(physics.linear_damping);
    settings.mAngularDamping = static_cast<float>(physics.angular_damping);
    settings.mMaxLinearVelocity = 1e5F;
    settings.mMaxAngularVelocity = 1e3F;
    // Jolt takes a small inertia for none, so it is given at unit size and scaled afterwards.
    const double size = mass.inertia[0].x + mass.inertia[1].y + mass.inertia[2].z;
    settings.mOverrideMassProperties = JPH::EOverrideMassProperties::MassAndInertiaProvided;
    settings.mMassPropertiesOverride.mMass = static_cast<float>(mass.mass);
    settings.mMassPropertiesOverride.mInertia = JPH::Mat44::sIdentity();
    for (JPH::uint column = 0; column < 3; ++column) {
      settings.mMassPropertiesOverride.mInertia.SetColumn3(column, to_jolt(mass.inertia[column] / size));
    }
    slot.body = bodies().CreateBody(settings);
    if (slot.body == nullptr) {
      full_ = true;
      return nullptr;
    }
    numbers_[slot.body->GetID().GetIndex()] = body;
    if (dynamic) {
      JPH::MotionProperties& motion = *slot.body->GetMotionProperties();
      motion.SetInverseInertia(motion.GetInverseInertiaDiagonal() / static_cast<float>(size),
                               motion.GetInertiaRotation());
    }
    return slot.body;
  }

  // Bodies enter the broad phase together: one by one they would make it a list.
  void admit(JPH::EActivation activation = JPH::EActivation::Activate) {
    if (const auto count = static_cast<int>(arrivals_.size()); count > 0) {
      bodies().AddBodiesFinalize(arrivals_.data(), count, bodies().AddBodiesPrepare(arrivals_.data(), count),
                                 activation);
      arrivals_.clear();
    }
  }

  // Jolt's capacities are fixed, so the bodies move to a larger system. Small worlds stay small this way.
  void grow(JPH::uint body_room, std::size_t contact_room) {
    body_room = std::clamp(body_room, body_room_, JPH::PhysicsSystem::cMaxBodiesLimit);
    const auto contacts = static_cast<JPH::uint>(
        std::clamp<std::size_t>(contact_room, contact_room_, JPH::PhysicsSystem::cMaxContactConstraintsLimit));
    if (system_ && body_room == body_room_ && contacts == contact_room_) {
      return;
    }
    body_room_ = body_room;
    contact_room_ = contacts;
    numbers_.resize(body_room);
    const auto old = std::exchange(system_, std::make_unique<JPH::PhysicsSystem>());
    system_->Init(body_room, 0, contacts, contacts, layers_, layers_, layers_);
    JPH::PhysicsSettings settings;
    settings.mPenetrationSlop = static_cast<float>(contact_margin);
    settings.mMinVelocityForRestitution = static_cast<float>(bouncing_speed);
    system_->SetPhysicsSettings(settings);
    system_->SetContactListener(this);
    system_->SetBodyActivationListener(this);
    // Pages that a step does not use are never touched, so they cost no memory.
    scratch_ = std::make_unique<JPH::TempAllocatorImplWithMallocFallback>(std::min(contacts, 1U << 20U) * 1024);
    if (!jobs_ && threads_ > 1) {
      jobs_ = std::make_unique<JPH::JobSystemThreadPool>(JPH::cMaxPhysicsJobs, JPH::cMaxPhysicsBarriers, threads_ - 1);
    } else if (!jobs_) {
      jobs_ = std::make_unique<JPH::JobSystemSingleThreaded>(JPH::cMaxPhysicsJobs);
    }

    arrivals_.clear();
    JPH::BodyIDVector awake;
    for (std::uint32_t body = 0; body < slots_.size(); ++body) {
      if (const JPH::Body* was = slots_[body].body) {
        const JPH::Body* made = create(body, pose_in_jolt(*was));
        set_velocity(body, velocity_in_jolt(*was));
        (was->IsActive() || !was->IsInBroadPhase() ? awake : arrivals_).push_back(made->GetID());
      }
    }
    admit(JPH::EActivation::DontActivate);
    arrivals_ = std::move(awake);
  }

  void prepare(float seconds) {
    admit();
    for (const JPH::AABox& box : disturbed_) {
      bodies().ActivateBodiesInAABox(box, JPH::SpecifiedBroadPhaseLayerFilter(layers_.GetBroadPhaseLayer(moving_layer)),
                                     {});
    }
    disturbed_.clear();
    for (const auto& [body, pose] : targets_) {
      if (JPH::Body* target = slots_[body].body) {
        target->MoveKinematic(to_jolt_position(pose.position), to_jolt(pose.rotation), seconds);
        wake(*target);
      }
    }
  }

  void mark(std::uint32_t body) { stepped_[body / 64] |= std::uint64_t{1} << (body % 64); }

  // Motions go in the order of the bodies' numbers: it does not depend on threads, and is their order in memory.
  void describe(Report& report) {
    const JPH::BodyID* active = system_->GetActiveBodiesUnsafe(JPH::EBodyType::RigidBody);
    for (const JPH::BodyID id : std::span(active, system_->GetNumActiveBodies(JPH::EBodyType::RigidBody))) {
      mark(numbers_[id.GetIndex()]);
    }
    for (std::uint32_t word = 0; word < stepped_.size(); ++word) {
      for (std::uint64_t& bits = stepped_[word]; bits != 0; bits &= bits - 1) {
        const std::uint32_t number = word * 64 + static_cast<std::uint32_t>(std::countr_zero(bits));
        if (const JPH::Body* body = slots_[number].body; body != nullptr && body->IsDynamic()) {
          report.motions.push_back({number, !body->IsActive(), pose_in_jolt(*body), velocity_in_jolt(*body)});
        }
      }
    }
    if (threads_ > 1) {
      std::ranges::sort(report.contacts, {}, [](const Contact& c) {
        return std::tuple(c.first, c.second, c.position.x, c.position.y, c.position.z, c.gap, c.normal.x, c.normal.y);
      });
    }
  }

  JPH::ValidateResult OnContactValidate(const JPH::Body& a, const JPH::Body& b, JPH::RVec3Arg /*base*/,
                                        const JPH::CollideShapeResult& /*result*/) override {
    return groups_meet(slots_[number_of(a)].physics, slots_[number_of(b)].physics)
               ? JPH::ValidateResult::AcceptAllContactsForThisBodyPair
               : JPH::ValidateResult::RejectAllContactsForThisBodyPair;
  }

  void OnContactAdded(const JPH::Body& a, const JPH::Body& b, const JPH::ContactManifold& manifold,
                      JPH::ContactSettings& settings) override {
    const Material& first = slots_[number_of(a)].physics.material;
    const Material& second = slots_[number_of(b)].physics.material;
    const JPH::Vec3 normal = manifold.mWorldSpaceNormal;
    float sliding_speed = 0;
    if (first.static_friction || second.static_friction) {
      const JPH::RVec3 point = manifold.GetWorldSpaceContactPointOn1(0);
      sliding_speed = (a.GetPointVelocity(point) - b.GetPointVelocity(point)).Cross(normal).Length();
    }
    settings.mCombinedFriction = static_cast<float>(pair_friction(first, second, sliding_speed));
    settings.mCombinedRestitution = static_cast<float>(pair_restitution(first, second));
    if (contacts_ != nullptr) {
      const std::lock_guard lock(mutex_);
      for (JPH::uint i = 0; i < manifold.mRelativeContactPointsOn1.size(); ++i) {
        const JPH::Vec3 across = manifold.mRelativeContactPointsOn2[i] - manifold.mRelativeContactPointsOn1[i];
        contacts_->push_back({number_of(a), number_of(b),
                              from_jolt(manifold.GetWorldSpaceContactPointOn1(i) + across / 2), from_jolt(-normal),
                              across.Dot(normal)});
      }
    }
  }

  void OnContactPersisted(const JPH::Body& a, const JPH::Body& b, const JPH::ContactManifold& manifold,
                          JPH::ContactSettings& settings) override {
    OnContactAdded(a, b, manifold, settings);
  }

  void OnBodyActivated(const JPH::BodyID& /*id*/, JPH::uint64 /*body*/) override {}

  void OnBodyDeactivated(const JPH::BodyID& /*id*/, JPH::uint64 body) override {
    const std::lock_guard lock(mutex_);
    mark(static_cast<std::uint32_t>(body));
  }

  unsigned threads_;
  JPH::uint body_room_ = 256;
  JPH::uint contact_room_ = 1U << 15U;
  std::size_t movers_ = 0;
  bool full_ = false;
  JoltLayers layers_;
  ShapeCache<JPH::ShapeRefC> cache_;
  std::vector<Slot> slots_;
  std::vector<std::uint32_t> numbers_;  // Of bodies, by Jolt's index.
  JPH::BodyIDVector arrivals_;
  std::vector<JPH::AABox> disturbed_;
  std::vector<std::pair<std::uint32_t, Pose>> targets_;
  std::mutex mutex_;  // Of the next two, which Jolt's threads fill.
  std::vector<Contact>* contacts_ = nullptr;
  std::vector<std::uint64_t> stepped_;  // A bit for each body that was awake at some time in the step.
  std::unique_ptr<JPH::TempAllocator> scratch_;
  std::unique_ptr<JPH::JobSystem> jobs_;
  std::unique_ptr<JPH::PhysicsSystem> system_;
};

}  // namespace

std::unique_ptr<Backend> jolt_backend(unsigned threads) {
#ifdef SONDE_JOLT_NEEDS_AVX2
  if (!__builtin_cpu_supports("avx2")) {
    return nullptr;
  }
#endif
  set_up_jolt();
  // Jolt runs at most 32 jobs at once.
  return std::make_unique<Jolt>(std::min(threads == 0 ? std::thread::hardware_concurrency() : threads, 32U));
}

}  // namespace sonde
