// The clock, and the phases of a step in their order.
#include <algorithm>

#include "world/state.hpp"

namespace sonde {
namespace detail {
namespace {

constexpr double max_steps = 1e6;
// The part of a step that may be missing through rounding, even of a time that was once a float. It is owed, not lost.
constexpr double rounding = 1e-6;

// Ends a call that updates, however it ends.
void leave(WorldState& s, Stage stage) {
  s.stage = s.thrown ? Stage::idle : stage;
  if (s.thrown) {
    std::rethrow_exception(std::exchange(s.thrown, nullptr));
  }
}

}  // namespace

Error check_clock(const Clock& clock) {
  if (Error error = check_range("fixed_time_step", clock.fixed_time_step, 1e-6, 1e6)) {
    return error;
  }
  const double steps = clock.max_sum_time_step / clock.fixed_time_step;
  return steps >= 1 && steps <= max_steps ? Error{}
                                          : invalid("max_sum_time_step", text(clock.max_sum_time_step),
                                                    "at least fixed_time_step (" + text(clock.fixed_time_step) +
                                                        ") and at most a million times that");
}

// Runs work that can throw, such as the back end's or the error handler's, and keeps the exception for later.
void WorldState::guard(const std::function<void()>& work) {
  try {
    work();
  } catch (...) {
    thrown = thrown ? thrown : std::current_exception();
  }
}

void WorldState::begin_step(bool concurrent) {
  if (frame == 0) {
    history.add({0, 0, scene.snapshot()}, {});
  }
  on_physics_update.send(step_length, thrown);
  guard([&] { send_to_backend(); });
  in_flight = true;
  report.motions.clear();
  report.contacts.clear();
  // Where no thread can be had, the first policy falls back on the second.
  const auto policy = concurrent ? std::launch::async | std::launch::deferred : std::launch::deferred;
  stepping = std::async(policy, [this] { return backend->step(step, report); });
}

void WorldState::publish() {
  ++frame;
  time = epoch.time + static_cast<double>(frame - epoch.number) * step_length;
  moved.clear();
  std::vector<BodyId> travelled;
  travelled.reserve(history.keeps_past() ? changed.size() : 0);
  for (const Index index : changed) {
    if (const EntityNode& node = nodes[index]; node.moved_in == frame) {
      moved.push_back(id_of(index));
      if (history.keeps_past() && node.body && node.jumped_in != frame) {
        travelled.push_back(node.body);
      }
    }
  }
  history.add({frame, time, scene.snapshot()}, std::move(travelled));
}

void WorldState::send_events() {
  const auto exists = [&](EntityId entity) { return contains(entity); };
  for (const CharacterEvent& event : std::exchange(character_events, {})) {
    if (exists(event.character) && exists(event.other)) {
      on_character_hit.send(event, thrown);
    }
  }
  trigger_events.flush(
      exists, [&](const PairEvent& event) { on_trigger.send({event.phase, event.first, event.second}, thrown); });
  contact_events.flush(exists, [&](const PairEvent& event) {
    on_contact.send({event.phase, event.first, event.second, event.points}, thrown);
  });
}

void WorldState::end_step() {
  guard([&] {
    if (const Status stepped = stepping.get(); !stepped) {
      std::ignore = fail(at(backend->name(), stepped.error()));
    }
  });
  find_contacts();
  take_motions();
  guard([&] { move_characters(); });
  publish();
  guard([&] {
    find_trigger_events();
    find_kinematic_contacts();
  });
  changed.clear();
  send_events();
  guard([&] { cast_raycasters(); });
  if (!on_frame_done.empty()) {
    on_frame_done.send(history.latest(), thrown);
  }
}

Result<Update> WorldState::begin_update(double seconds, bool concurrent) {
  if (stage != Stage::idle) {
    return fail({ErrorCode::bad_call, stage == Stage::busy ? "a world cannot be updated from one of its callbacks"
                                                           : "an update cannot begin before end_update of the last"});
  }
  if (Error error = check_editable()) {
    return error;
  }
  if (!(seconds >= 0) || std::isinf(seconds)) {
    return fail(invalid("the time to update by", text(seconds), "finite, and 0 or more"));
  }
  if (step_length != clock.fixed_time_step) {
    // Time that was too little for a long step must not become a flood of short ones.
    time_left = std::min(time_left, clock.max_sum_time_step);
    step_length = clock.fixed_time_step;
    epoch.number = frame;
    epoch.time = time;
  }
  const double taken = std::min(seconds, clock.max_sum_time_step);
  const double due = std::max(0.0, std::floor((time_left + taken) / step_length + rounding));
  time_left += taken - due * step_length;
  const Update update{static_cast<int>(due), seconds - taken, std::max(0.0, time_left / step_length)};

  stage = Stage::busy;
  fraction = update.fraction;
  for (int remaining = update.steps; remaining > 0; --remaining) {
    const bool last = remaining == 1;
    begin_step(concurrent && last);
    if (!concurrent || !last || thrown) {
      end_step();
    }
  }
  leave(*this, concurrent ? Stage::between : Stage::idle);
  return update;
}

}  // namespace detail

using detail::Stage;

Result<Update> World::update(double seconds) { return state_->begin_update(seconds, false); }

Result<Update> World::begin_update(double seconds) { return state_->begin_update(seconds, true); }

Status World::end_update() {
  auto& s = *state_;
  if (s.stage != Stage::between) {
    return s.fail({ErrorCode::bad_call, s.stage == Stage::busy ? "a world cannot be updated from one of its callbacks"
                                                               : "end_update needs a begin_update before it"});
  }
  if (Error error = s.check_editable()) {
    return error;
  }
  s.stage = Stage::busy;
  if (s.in_flight) {
    s.end_step();
  }
  detail::leave(s, Stage::idle);
  return {};
}

bool World::is_updating() const { return state_->stage == Stage::between; }

}  // namespace sonde
