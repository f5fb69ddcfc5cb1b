// A world's settings, callbacks and frames.
#include "world/state.hpp"

namespace sonde {
namespace detail {

WorldState::WorldState(WorldOptions& options)
    : backend(std::move(options.backend)),
      length_unit(options.length_unit),
      gravity(options.gravity.value_or(earth_gravity * options.length_unit)),
      clock(options.clock),
      status(first_error({
          backend ? Error{} : Error{ErrorCode::unsupported, "the back end is null: it cannot run on this processor"},
          check_range("length_unit", length_unit, 1e-6, 1e6),
          check_quantity("gravity", gravity),
          check_clock(clock),
      })),
      history(options.history, {0, 0, scene.snapshot()}) {}

Error WorldState::check_editable() {
  // Only the scene knows whether one of its queries is running a callback.
  return status ? fail(at("the world's options", status)) : scene.set_poses({}).error();
}

namespace {

template <class Argument>
CallbackId connect(WorldState& s, Signal<Argument>& signal, std::function<void(Argument)> callback) {
  if (!callback) {
    std::ignore = s.fail({ErrorCode::invalid_argument, "the callback is empty"});
    return {};
  }
  const CallbackId id{++s.callbacks_added};
  signal.add(id, std::move(callback));
  return id;
}

}  // namespace
}  // namespace detail

World::World(WorldOptions options) : state_(std::make_unique<detail::WorldState>(options)) {}

World::~World() = default;

const detail::View& World::view() const { return view_of(state_->scene); }

const detail::View& World::contents() const { return contents_of(state_->scene); }

Status World::status() const { return state_->status; }

std::string_view World::backend_name() const { return state_->backend ? state_->backend->name() : ""; }

double World::length_unit() const { return state_->length_unit; }

Vec3 World::gravity() const { return state_->gravity; }

Status World::set_gravity(const Vec3& gravity) {
  auto& s = *state_;
  if (Error error = detail::check_quantity("gravity", gravity)) {
    return s.fail(error);
  }
  if (std::exchange(s.gravity, gravity) != gravity) {
    for (detail::Index index = 0; index < s.nodes.size(); ++index) {
      if (s.nodes[index].is(BodyType::dynamic)) {
        s.kick(index, {});
      }
    }
  }
  return {};
}

Clock World::clock() const { return state_->clock; }

Status World::set_clock(const Clock& clock) {
  if (Error error = detail::check_clock(clock)) {
    return state_->fail(error);
  }
  state_->clock = clock;
  return {};
}

Status World::set_error_handler(ErrorHandler handler) {
  auto& s = *state_;
  Status status = s.scene.set_error_handler(std::move(handler));
  if (status && s.frame == 0 && s.stage == detail::Stage::idle) {
    s.history.add({0, 0, s.scene.snapshot()}, {});
  }
  return status;
}

CallbackId World::on_physics_update(std::function<void(double)> callback) {
  return detail::connect(*state_, state_->on_physics_update, std::move(callback));
}

CallbackId World::on_character_hit(std::function<void(const CharacterEvent&)> callback) {
  return detail::connect(*state_, state_->on_character_hit, std::move(callback));
}

CallbackId World::on_trigger(std::function<void(const TriggerEvent&)> callback) {
  return detail::connect(*state_, state_->on_trigger, std::move(callback));
}

CallbackId World::on_contact(std::function<void(const ContactEvent&)> callback) {
  return detail::connect(*state_, state_->on_contact, std::move(callback));
}

CallbackId World::on_raycaster_change(std::function<void(const RaycasterEvent&)> callback) {
  return detail::connect(*state_, state_->on_raycaster_change, std::move(callback));
}

CallbackId World::on_frame_done(std::function<void(const Frame&)> callback) {
  return detail::connect(*state_, state_->on_frame_done, std::move(callback));
}

Status World::remove_callback(CallbackId callback) {
  auto& s = *state_;
  if (s.on_physics_update.remove(callback) || s.on_character_hit.remove(callback) || s.on_trigger.remove(callback) ||
      s.on_contact.remove(callback) || s.on_raycaster_change.remove(callback) || s.on_frame_done.remove(callback)) {
    return {};
  }
  return s.fail({ErrorCode::stale_id,
                 "callback " + std::to_string(static_cast<std::uint64_t>(callback)) + " is not in this world"});
}

Snapshot World::snapshot() const { return state_->scene.snapshot(); }

Frame World::latest_frame() const { return state_->history.latest(); }

Result<Frame> World::frame(std::uint64_t number) const { return state_->history.find(number); }

Result<Snapshot> World::at(double time) const { return state_->history.at(time); }

}  // namespace sonde
