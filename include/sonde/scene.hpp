// A scene of bodies, and immutable snapshots of it.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>

#include "sonde/queries.hpp"

namespace sonde {

/// A scene as it was at one moment. Cheap to copy. Any thread may query it, without locks, while the scene is edited
/// and after the scene is gone.
class Snapshot : public Queries {
 public:
  /// A snapshot with no bodies.
  Snapshot();
  // No moves, so that a snapshot can always be queried.
  Snapshot(const Snapshot&) = default;
  Snapshot& operator=(const Snapshot&) = default;
  ~Snapshot() override = default;

  /// This snapshot with some bodies put elsewhere, at a cost that follows their number.
  [[nodiscard]] Result<Snapshot> with_poses(std::span<const BodyPose> poses) const;

 private:
  friend class Scene;
  explicit Snapshot(std::shared_ptr<const detail::View> view) : view_(std::move(view)) {}
  [[nodiscard]] const detail::View& view() const override { return *view_; }

  std::shared_ptr<const detail::View> view_;
};

/// Receives every error of a scene and of its snapshots, on the thread that made the call. Errors of the handler's own
/// calls are only returned to it.
using ErrorHandler = std::function<void(const Error&)>;

/// Bodies that can be edited and queried. A query sees every edit made before it. One thread may edit; while none
/// does, any number may query. A call that fails changes nothing.
class Scene : public Queries {
 public:
  Scene();
  /// Leaves `other` empty.
  Scene(Scene&& other) noexcept;
  /// Swaps the two scenes.
  Scene& operator=(Scene&& other) noexcept;
  Scene(const Scene&) = delete;
  Scene& operator=(const Scene&) = delete;
  ~Scene() override;

  /// Adds a body. Its shapes are numbered from 0.
  Result<BodyId> add(const Body& body);
  Status remove(BodyId body);

  Status set_pose(BodyId body, const Pose& pose);
  /// Moves all of the bodies or, if one entry is bad, none.
  Status set_poses(std::span<const BodyPose> poses);
  Status set_type(BodyId body, BodyType type);
  Status set_layer(BodyId body, Layer layer);
  Status set_user_data(BodyId body, std::uint64_t user_data);
  Status set_name(BodyId body, std::string name);
  Status set_enabled(BodyId body, bool enabled);

  /// Gives a body one more shape, with a number that it has not had before.
  Result<ShapeNumber> add_shape(BodyId body, const Shape& shape);
  /// Replaces a shape, which keeps its number.
  Status set_shape(BodyId body, ShapeNumber number, const Shape& shape);
  /// Removes a shape. The others keep their numbers.
  Status remove_shape(BodyId body, ShapeNumber number);

  /// The scene as it is now, at a cost that follows what changed since the last snapshot.
  [[nodiscard]] Snapshot snapshot() const;

  /// Replaces the default handler, which writes to standard error at a limited rate. An empty one is silent.
  /// Snapshots keep the handler that the scene had when they were taken.
  Status set_error_handler(ErrorHandler handler);

 private:
  [[nodiscard]] const detail::View& view() const override;
  [[nodiscard]] const detail::View& contents() const override;

  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace sonde
