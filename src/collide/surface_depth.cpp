// The way out of a surface, for a solid that overlaps it.
//
// A single triangle's least push often leads into its neighbour. So the overlapped triangles are taken in convex
// patches, each as one shape. Where all that the solid overlaps is one patch, the push does not depend on how finely
// that is cut up. Otherwise each patch starts as the triangle nearest to the solid's middle.
#include <ranges>

#include "collide/push_out.hpp"
#include "collide/surface.hpp"

namespace sonde::detail {
namespace {

// Overlapped triangles that all lie behind one another's planes.
class Patch {
 public:
  Patch(const Encounter& encounter, const dvec3& position, bool try_whole)
      : encounter_(encounter),
        query_(encounter.query_at(position)),
        path_(encounter.surface.place(encounter.query, position, encounter.against())) {
    gather(try_whole);
  }

  [[nodiscard]] bool empty() const { return count_ == 0; }

  // The patch's own least push if that is sound, or else the least that clears one of its planes.
  [[nodiscard]] Way way_out() {
    const Member& member = *std::ranges::min_element(members_.data(), members_.data() + count_, {}, &Member::depth);
    const dvec3 lowest = query_.support(-member.face) + member.face * (member.depth - query_.radius);
    Contact contact{-member.depth, member.face, lowest};
    const std::size_t overlapped = count_;
    // A push that leads into a neighbour on the same convex patch is tried again with that neighbour.
    const int rounds = is_floor_around(lowest, member) ? 0 : growth_ + 1;
    for (int round = 0; round < rounds; ++round) {
      const Contact own =
          separation(query_, count_ == 1 ? facet(0).convex() : Convex::cloud(std::span(corners_).first(3 * count_)));
      if (own.distance <= contact.distance + 1e-3 * encounter_.tolerance) {
        contact.point = glm::dot(own.normal, contact.normal) > 1 - 1e-12 ? own.point : contact.point;
        break;
      }
      const Exit exit = try_exit(own);
      contact = exit == Exit::open ? own : contact;
      if (exit != Exit::grown) {
        break;
      }
    }
    const double near = encounter_.tolerance;
    Spot spot = nearest_spot(contact.point);
    const auto is_under = [&](const Facet& other) { return other.is_within(near, contact.point); };
    const bool snug =
        squared(spot.way) <= squared(near) || encounter_.surface.find_around(contact.point, near, is_under);
    count_ = overlapped;
    if (spot.member >= overlapped) {
      spot = nearest_spot(contact.point);
    }
    contact_ = spot.member;
    contact.point += spot.way;
    // A plane's push may carry the shape right through the other side of a narrow hollow.
    return {contact, snug && !in_narrow_hollow_};
  }

  // The triangle on which the last way out has its contact, and the side of it that pushes.
  [[nodiscard]] Facet contact_facet() const { return facet(contact_); }
  [[nodiscard]] const dvec3& contact_face() const { return members_[contact_].face; }

 private:
  static constexpr std::size_t capacity = 192;

  enum class Exit : std::uint8_t { open, barred, grown };

  struct Member {
    dvec3 face;    // The side that it pushes toward.
    double depth;  // Of the query below its plane.
    std::uint32_t number;
    bool flipped;
  };

  // The nearest point of the patch, from some other point.
  struct Spot {
    std::size_t member;
    dvec3 way;
  };

  [[nodiscard]] Facet facet(std::size_t i) const {
    return {{corners_[3 * i], corners_[3 * i + 1], corners_[3 * i + 2]},
            members_[i].flipped ? -members_[i].face : members_[i].face,
            members_[i].number};
  }

  // Stages a triangle and says whether the query is below its plane.
  bool is_below(const Facet& found) { return stage(found) && members_[count_].depth > encounter_.tolerance; }

  [[nodiscard]] bool is_sunk(const Facet& found, bool sure) const {
    return sure || overlaps(query_, found.convex(), encounter_.tolerance);
  }

  // With `whole`, takes all the overlapped triangles if they are one patch. Otherwise takes the nearest.
  void gather(bool whole) {
    const dvec3 middle = query_.middle();
    std::optional<Facet> nearest;
    std::tuple best(unlimited, true, 0U);
    const auto offer = [&](const Facet& found, bool sure) {
      // At an edge, the triangle that has the middle in front is the one to be pushed by.
      const std::tuple rank(tidy(glm::length(found.nearest_to(middle).point)),
                            glm::dot(found.front, middle - found.corner(0)) < 0, found.number);
      if (rank < best && is_sunk(found, sure)) {
        best = rank;
        nearest = found;
      }
    };
    const auto consider = [&](PackedTriangle triangle, bool sure) {
      const Facet found = encounter_.surface.facet(triangle);
      if (!is_below(found)) {
        return true;
      }
      if (!whole) {
        offer(found, sure);
      } else if (is_sunk(found, sure)) {
        whole = fits(count_, count_) && count_ + 1 < capacity;
        admit_in_order(0);
        while (!whole && count_ > 0) {
          offer(facet(--count_), true);
        }
      }
      return true;
    };
    kernels().sunk_surface(path_, encounter_.tolerance, std::get<0>(best), consider);
    if (!whole) {
      count_ = nearest && stage(*nearest) ? 1 : 0;
      growth_ = 1;
    }
  }

  // Makes the staged triangle a member. Those from `first` on are kept by number, since the order in which they come
  // depends on the tree and on the instruction set.
  void admit_in_order(std::size_t first) {
    for (std::size_t i = count_++; i > first && members_[i].number < members_[i - 1].number; --i) {
      std::swap(members_[i], members_[i - 1]);
      std::swap_ranges(&corners_[3 * i - 3], &corners_[3 * i], &corners_[3 * i]);
    }
  }

  // Writes a triangle after the last member, unless it plays no part or there is no room.
  bool stage(const Facet& found) {
    if (count_ == capacity || encounter_.passes_over(found)) {
      return false;
    }
    const bool behind = glm::dot(found.front, query_.middle() - found.corner(0)) < 0;
    const bool flipped = behind && encounter_.both_sides;
    const dvec3 face = flipped ? -found.front : found.front;
    members_[count_] = {face, query_.reach(found.corner(0), -face), found.number, flipped};
    for (int i = 0; i < 3; ++i) {
      corners_[3 * count_ + static_cast<std::size_t>(i)] = found.corner(i);
    }
    return true;
  }

  [[nodiscard]] bool is_behind(std::size_t a, std::size_t b) const {
    const dvec3 heights = members_[b].face * dmat3(corners_[3 * a], corners_[3 * a + 1], corners_[3 * a + 2]);
    return std::max({heights.x, heights.y, heights.z}) <=
           glm::dot(members_[b].face, corners_[3 * b]) + encounter_.tolerance;
  }

  // Whether triangle `i` keeps the first `count` convex.
  [[nodiscard]] bool fits(std::size_t i, std::size_t count) const {
    return std::ranges::all_of(std::views::iota(std::size_t{0}, count),
                               [&](std::size_t other) { return is_behind(i, other) && is_behind(other, i); });
  }

  [[nodiscard]] bool has_edge(const dvec3& from, const dvec3& to) const {
    return std::ranges::any_of(std::views::iota(std::size_t{0}, 3 * count_), [&](std::size_t i) {
      return corners_[i] == from && corners_[i % 3 == 2 ? i - 2 : i + 1] == to;
    });
  }

  // Whether the patch is flat, and goes on all round the point over the query's lowest for as far as that is deep. Then
  // no push to its front is less than the plane's.
  [[nodiscard]] bool is_floor_around(const dvec3& point, const Member& floor) const {
    for (std::size_t i = 0; i < count_; ++i) {
      if (members_[i].flipped != floor.flipped || glm::dot(members_[i].face, floor.face) < 1 - 1e-12) {
        return false;
      }
      const Facet part = facet(i);
      const dvec3 room = part.room_at(point, floor.depth);
      for (int from = 0; from < 3; ++from) {
        if (room[from] <= 0 && !has_edge(part.corner((from + 1) % 3), part.corner(from))) {
          return false;
        }
      }
    }
    return true;
  }

  [[nodiscard]] Spot nearest_spot(const dvec3& point) const {
    Spot best{0, facet(0).nearest_to(point).point};
    for (std::size_t i = 1; i < count_; ++i) {
      if (const dvec3 way = facet(i).nearest_to(point).point; squared(way) < squared(best.way)) {
        best = {i, way};
      }
    }
    return best;
  }

  // Whether a push off an edge leads to the front and into the open: not into a neighbour, nor behind one.
  Exit try_exit(const Contact& contact) {
    const double near = 2 * encounter_.tolerance;
    const auto pushes = [&](std::size_t i) {
      return glm::dot(contact.normal, members_[i].face) >= -parallel &&
             facet(i).reach(contact.point, contact.normal) >= -near;
    };
    const auto members = std::views::iota(std::size_t{0}, count_);
    const auto pusher = std::ranges::find_if(members, pushes);
    if (pusher == members.end()) {
      return Exit::barred;
    }
    const std::size_t before = count_;
    bool barred = false;
    encounter_.surface.find_around(contact.point, encounter_.tolerance, [&](const Facet& other) {
      const bool in_front = other.reach(contact.point, members_[*pusher].face) > near;
      if ((!in_front && other.reach(contact.point, contact.normal) <= near) ||
          !other.is_within(encounter_.tolerance, contact.point)) {
        return false;
      }
      if (in_front) {
        barred = true;
        in_narrow_hollow_ = in_narrow_hollow_ || glm::dot(other.front, members_[*pusher].face) < -0.1;
      } else if (stage(other) && fits(count_, count_)) {
        admit_in_order(before);
      } else {
        barred = true;
      }
      return in_narrow_hollow_ && barred;
    });
    if (barred) {
      count_ = before;
      return Exit::barred;
    }
    return count_ > before ? Exit::grown : Exit::open;
  }

  const Encounter& encounter_;
  Convex query_;
  SolidPath path_;
  int growth_ = 8;  // How often it may take in neighbours.
  std::size_t count_ = 0;
  std::size_t contact_ = 0;
  bool in_narrow_hollow_ = false;
  std::array<Member, capacity> members_;
  std::array<dvec3, 3 * capacity> corners_;
};

// What stops the query on a move from a free position.
std::optional<std::pair<Facet, Contact>> first_stop(const Encounter& encounter, const dvec3& from,
                                                    const dvec3& direction, double limit) {
  std::optional<std::pair<Facet, Contact>> first;
  encounter.cast(from, Heading::along(direction), limit, [&](const Facet& facet, const Meeting& meeting) {
    // Rounding can leave the shape a hair deeper than touching; it must then go no farther.
    const Contact met = meeting.type == Meeting::Type::hit ? meeting.contact : Contact{0, -direction};
    if (!first || met.distance < limit || facet.number < first->first.number) {
      first = {facet, met};
      limit = met.distance;
    }
    return true;
  });
  return first;
}

// If the query has been pushed through a one-sided triangle that it started in, the way out to the front of that.
std::optional<Way> way_to_front(const Encounter& encounter, const Facet& facet, const Contact& stop) {
  const Convex& query = encounter.query.convex;
  if (encounter.both_sides || glm::dot(facet.front, stop.normal) > -0.5 ||
      !overlaps(query, facet.convex(), encounter.tolerance)) {
    return std::nullopt;
  }
  return Way{{-query.reach(facet.corner(0), -facet.front), facet.front}, false};
}

dvec3 push_from(const Encounter& encounter, const Way& first, FunctionRef<std::optional<Way>(const dvec3&)> overlap) {
  std::optional<Way> missed;
  const auto stop = [&](const dvec3& from, const dvec3& direction, double limit) -> std::optional<Contact> {
    const auto met = first_stop(encounter, from, direction, limit);
    missed = missed || !met ? missed : way_to_front(encounter, met->first, met->second);
    return met ? std::optional(met->second) : std::nullopt;
  };
  // Three casts take off most of the excess, and each costs as much as a sweep.
  const Obstacles obstacles{overlap, stop, encounter.query.size, 3};
  const Push push = push_out({&first, 1}, obstacles);
  if (!missed) {
    return push.translation;
  }
  const Push again = push_out(std::array{first, *missed}, obstacles);
  return (again.frees ? again : push).translation;
}

}  // namespace

std::optional<Hit> Encounter::initial_overlap(bool mtd) const {
  std::optional<Hit> result;
  const auto overlap = [&](const dvec3& position) -> std::optional<Way> {
    Patch patch(*this, position, !result);
    if (patch.empty()) {
      return std::nullopt;
    }
    const Way way = patch.way_out();
    if (!result) {
      result = Surface::hit(patch.contact_facet(), patch.contact_face(), query.position, way.contact);
    }
    return way;
  };
  const std::optional<Way> first = overlap(dvec3(0));
  if (!first || !result) {
    return std::nullopt;
  }
  Contact contact{0, opposing(query.heading.direction)};
  if (mtd) {
    const dvec3 push = push_from(*this, *first, overlap);
    contact = squared(push) > 0 ? Contact{-glm::length(push), unit(push)} : first->contact;
  }
  result->initial_overlap = true;
  result->distance = tidy(contact.distance);
  result->normal = from_glm(contact.normal + 0.0);
  return result;
}

}  // namespace sonde::detail
