#include "reference/judge.hpp"

#include <algorithm>
#include <cmath>

#include "support/print.hpp"

namespace sonde::reference {
namespace {

using test::text;

// Contacts beyond this are out of the judge's sight.
constexpr double horizon = 1e9;
// Motion at a smaller angle than this to a surface may count as along it.
constexpr double grazing = 1e-5;

double tolerance(double query_size, double target_size) {
  const double plain = 1e-6 * query_size + std::min(3e-6 * target_size, 2.9e-5);
  return query_size > 0 ? std::min(plain, 0.01 * query_size) : plain;
}

bool is_unit(const Vec3& v) { return std::abs(length(v) - 1) < 1e-9; }

// The normals of its flat faces, of either sign.
std::vector<Vec3> flat_faces(const Convex& shape) {
  return shape.disc > 0 ? std::vector{shape.edges[0].along} : shape.faces;
}

// About its least width.
double thickness_of(const Convex& shape) {
  double least = shape.ball + shape.disc > 0 ? 2 * (shape.ball + shape.disc) : unlimited;
  for (const Vec3& n : flat_faces(shape)) {
    least = std::min(least, shape.height(n) + shape.height(-n));
  }
  return least;
}

// All that a shape with no disc covers as it moves by `move`.
Convex swept(const Convex& shape, const Vec3& move) {
  Convex path = shape;
  const Vec3 along = move / length(move);
  for (const Vec3& point : shape.points) {
    path.points.push_back(point + move);
    path.edges.push_back({point, along});
  }
  for (const Edge& edge : shape.edges) {
    path.edges.push_back({edge.from + move, edge.along});
    path.faces.push_back(cross(edge.along, along));
  }
  return path;
}

}  // namespace

Judge::Judge(const Model& query, const Model& target)
    : query_(query.pieces.data()), target_(&target), shift_(query.origin - target.origin), is_point_(query.size == 0) {
  const bool cylinder = query_->convex.disc > 0 || target.pieces[0].convex.disc > 0;
  const double sizes = query.size + target.size;
  const double rounding = 2e-15 * (length(query.origin) + length(target.origin)) + 1e-13 * sizes;
  const double solver = cylinder && !is_point_ ? 1e-7 * sizes : 0;
  accuracy_ = 0.1 * tolerance(query.size, target.size) + 3 * solver + rounding;
  band_ = 2 * tolerance(query.size, target.size) + accuracy_ + 4 * rounding;
  touching_ = -0.25 * tolerance(query.half_extent, target.half_extent) + solver + rounding;
  tilt_ = (solver > 0 ? 2e-3 : 2e-6) * sizes;
  is_thin_ = thickness_of(query_->convex) <= (query.hull ? 2 : 1) * band_;
}

bool Judge::is_near(const Piece& piece, const Path& path) const {
  const Vec3 between = piece.centre - shift_ - query_->centre;
  const double nearest = std::clamp(dot(between, path.direction), 0.0, path.limit);
  return length(between - path.direction * nearest) <= piece.reach + query_->reach + band_;
}

double Judge::least_gap(const Vec3& move, double range) const {
  double least = unlimited;
  for (const Piece& piece : target_->pieces) {
    const double at_least = length(piece.centre - shift_ - move - query_->centre) - piece.reach - query_->reach;
    if (at_least <= std::min(least, range)) {
      least = std::min(least, gap(query_->convex, shift_ + move, piece.convex).distance);
    }
  }
  return least;
}

const Piece* Judge::piece_of(const Hit& hit) const {
  const auto found = std::ranges::find(target_->pieces, hit.triangle.value_or(0), &Piece::number);
  return found == target_->pieces.end() || hit.triangle.has_value() != target_->surface ? nullptr : &*found;
}

// Whether the query moves along a face or an edge of `carrier`, above which `piece` does not rise.
bool Judge::slides_over(const Piece& piece, const Piece& carrier, const Vec3& direction) const {
  const Convex& query = query_->convex;
  const auto slides_on = [&](const Vec3& n) {
    return std::abs(dot(n, direction)) <= grazing && std::abs(gap_along(query, shift_, carrier.convex, n)) <= band_ &&
           piece.convex.height(n) <= carrier.convex.height(n) + band_;
  };
  const auto slides_along = [&](const Edge& edge) {
    const Vec3 way = edge.along * std::copysign(1.0, dot(edge.along, direction));
    return length(way - direction) <= grazing && travel(query, shift_, way, piece.convex, band_, horizon) &&
           !travel(query, shift_, way, piece.convex, -band_, horizon);
  };
  return std::ranges::any_of(flat_faces(carrier.convex),
                             [&](const Vec3& n) { return slides_on(n) || slides_on(-n); }) ||
         std::ranges::any_of(carrier.convex.edges, slides_along);
}

// Whether the query, which starts at the gap `start`, cannot get to the path's end without hitting the piece.
bool Judge::must_stop(const Piece& piece, double start, const Path& path) const {
  const bool touching = start <= band_;
  if (is_point_ && piece.convex.flat) {
    // A point is never deep in a flat piece, but its path is.
    const double half = std::min(path.limit, 2 * (length(piece.centre - shift_) + piece.reach)) / 2;
    const Convex line = Convex::segment(path.direction * half, path.direction, half);
    return !touching && gap(line, shift_, piece.convex).distance < -accuracy(2 * half);
  }
  const double level = -accuracy(std::min(path.limit, length(piece.centre - shift_)));
  const auto inside = travel(query_->convex, shift_, path.direction, piece.convex, level, path.limit);
  if (!inside) {
    return false;
  }
  if (is_point_ && !touching && !piece.convex.half_space) {
    return true;
  }
  const auto deep = travel(query_->convex, shift_, path.direction, piece.convex, -2 * band_, horizon);
  return deep && start + 2 * band_ > grazing * *deep && std::ranges::none_of(target_->pieces, [&](const Piece& other) {
           return slides_over(piece, other, path.direction);
         });
}

Fault Judge::passed_through(const Path& path, const Filter& filter, const Hit* hit) const {
  for (const Piece& piece : target_->pieces) {
    if ((!path.two_sided && dot(piece.front, path.direction) > 1e-14) || !is_near(piece, path)) {
      continue;
    }
    const double start = gap(query_->convex, shift_, piece.convex).distance;
    if (filter.ignore_initial_overlap && start < band_) {
      continue;
    }
    if (start < -band_) {
      return text("no initial overlap, but it starts ", -start, " deep in piece ", piece.number);
    }
    const bool at_once = hit != nullptr && hit->distance == 0;
    if (!at_once && must_stop(piece, start, path)) {
      return text("it passes into piece ", piece.number, ", from a gap of ", start, ", at about ",
                  travel(query_->convex, shift_, path.direction, piece.convex, accuracy_, horizon).value_or(-1));
    }
  }
  return {};
}

Fault Judge::contact(const Piece& piece, const Path& path, const Hit& hit) const {
  const Vec3 there = shift_ + path.direction * hit.distance;
  const double allowed = hit.distance == 0 ? band_ : accuracy(hit.distance);
  const double left = gap(query_->convex, there, piece.convex).distance;
  if (hit.distance < 0 || std::abs(left) > allowed) {
    return text("the gap at the hit is ", left, ", allowed ", allowed);
  }
  const Vec3 position = hit.position - target_->origin;
  if (const double off = gap(position, piece.convex).distance; std::abs(off) > allowed) {
    return text("the position is off the target by ", off);
  }
  if (const double off = gap(position - there, query_->convex).distance; off > allowed + tilt_) {
    return text("the position is off the query shape by ", off);
  }
  if (const double room = gap_along(query_->convex, there, piece.convex, hit.normal); room < -allowed - tilt_) {
    return text("the normal does not separate: the gap along it is ", room);
  }
  if (dot(hit.normal, path.direction) > grazing) {
    return "the normal points along the motion";
  }
  return only_touches(piece, there, path.direction, hit.normal) ? "a hit, but it only ever touches"
                                                                : faces(piece, path, hit);
}

// Whether the query, which meets the piece at `there`, must not be stopped by it.
bool Judge::only_touches(const Piece& piece, const Vec3& there, const Vec3& direction, const Vec3& normal) const {
  const Convex& query = query_->convex;
  // Triangles are closed to a thin shape, and all is to a ray.
  if (is_point_ || touching_ >= 0 || (target_->surface && is_thin())) {
    return false;
  }
  // A pair that is thinner than the tolerance passes right through without ever being deep.
  const double thickness =
      -gap_along(query, there, piece.convex, normal) - gap_along(query, there, piece.convex, -normal);
  if ((piece.convex.flat && query.flat) || thickness <= -2 * touching_ ||
      travel(query, there, direction, piece.convex, touching_, horizon)) {
    return false;
  }
  // So does a knife's edge, though its path is deep.
  const Vec3 past = direction * (2 * (query_->reach + piece.reach));
  return query.disc > 0 || gap(swept(query, past), there, piece.convex).distance > touching_;
}

Fault Judge::faces(const Piece& piece, const Path& path, const Hit& hit) const {
  const Vec3 position = hit.position - target_->origin;
  const double allowed = band_ + accuracy(hit.distance);
  if (!target_->surface) {
    const double above = piece.convex.height(hit.surface_normal) - dot(position, hit.surface_normal);
    return above > allowed + tilt_ ? text("the surface normal's face is ", above, " from the position") : Fault{};
  }
  const double facing = dot(piece.front, path.direction);
  if (facing > grazing && !path.two_sided) {
    return "a back face was hit";
  }
  if (std::abs(facing) > grazing && hit.back_face != (facing > 0)) {
    return "back_face is wrong";
  }
  const auto gave_the_normal = [&](const Piece& other) {
    const bool parallel = length(hit.surface_normal - other.front) < 1e-6 ||
                          (path.two_sided && length(hit.surface_normal + other.front) < 1e-6);
    return parallel && gap(position, other.convex).distance <= allowed;
  };
  if (std::ranges::none_of(target_->pieces, gave_the_normal)) {
    return "the surface normal is not that of a triangle at the position";
  }
  if (dot(hit.surface_normal, path.direction) > grazing - std::abs(facing)) {
    return "the surface normal opposes the motion less than that of the triangle that was hit";
  }
  std::array<std::size_t, 3> order{0, 1, 2};
  double off = unlimited;
  for (int i = 0; i < (target_->ordered ? 1 : 6); ++i) {
    const std::vector<Vec3>& p = piece.convex.points;
    const auto& [u, v, w] = hit.barycentric;
    off = std::min(off, length(p[order[0]] * u + p[order[1]] * v + p[order[2]] * w - position));
    std::ranges::next_permutation(order);
  }
  return off > allowed ? text("the weights give a point ", off, " from the position") : Fault{};
}

Fault Judge::initial_overlap(const Piece& piece, const Path& path, const Filter& filter, const Hit& hit) const {
  const double start = gap(query_->convex, shift_, piece.convex).distance;
  if (filter.ignore_initial_overlap || start > touching_) {
    return text("an initial overlap, at a gap of ", start);
  }
  if (is_point_ || !filter.mtd) {
    const bool plain = hit.distance == 0 && length(hit.normal + path.direction) < 1e-9;
    return plain ? Fault{} : "an initial overlap must be at 0 and oppose the motion";
  }
  if (target_->surface) {
    return hit.distance > start + band_ ? text("the push is less than the triangle's depth, ", -start) : Fault{};
  }
  if (std::abs(hit.distance - start) > accuracy(-start)) {
    return text("the depth is ", -start, ", within ", accuracy(-start));
  }
  const double after = gap(query_->convex, shift_ - hit.normal * hit.distance, piece.convex).distance;
  return after < -band_ ? text("the push leaves a depth of ", -after) : Fault{};
}

Fault Judge::cast(const Vec3& direction, double max_distance, const Filter& filter, const Hit* hit) const {
  const Path path{.direction = direction / length(direction),
                  .limit = std::min(hit != nullptr ? hit->distance : max_distance, horizon),
                  .two_sided = filter.both_sides || target_->double_sided};
  if (hit == nullptr) {
    return passed_through(path, filter, hit);
  }
  const Piece* piece = piece_of(*hit);
  if (piece == nullptr) {
    return "the hit has no such triangle";
  }
  // Distances are rounded to 14 digits, and so is the limit.
  if (!(hit->distance <= max_distance * (1 + 1e-13)) || !is_unit(hit->normal) || !is_unit(hit->surface_normal) ||
      !std::isfinite(length(hit->position))) {
    return "the hit is too far, or its vectors are malformed";
  }
  if (hit->initial_overlap) {
    return initial_overlap(*piece, path, filter, *hit);
  }
  const Fault fault = hit->distance > horizon ? Fault{} : contact(*piece, path, *hit);
  return fault.empty() ? passed_through(path, filter, hit) : fault;
}

Fault Judge::overlap(bool overlapping) const {
  const double least = least_gap({}, band_);
  const bool wrong = overlapping ? least > touching_ : least < -band_;
  return wrong ? text(overlapping ? "an overlap" : "no overlap", ", at a gap of ", least) : Fault{};
}

Fault Judge::distance(const Hit& hit) const {
  const double least = least_gap({}, unlimited);
  if (target_->surface && least < band_ && !is_point_) {
    return hit.distance > least + band_ ? text("the gap is at most ", least) : Fault{};
  }
  const double expected = is_point_ ? std::max(least, 0.0) : least;
  const double allowed = std::abs(least) < band_ ? band_ : accuracy(std::abs(least));
  if (!(std::abs(hit.distance - expected) <= allowed)) {
    return text("the distance is ", expected, ", within ", allowed);
  }
  const Piece* piece = piece_of(hit);
  if (piece == nullptr || !is_unit(hit.normal)) {
    return "the hit has no such triangle, or its normal is malformed";
  }
  const Vec3 position = hit.position - target_->origin;
  if (const double off = gap(position, piece->convex).distance; !(off <= allowed)) {
    return text("the position is off the target by ", off);
  }
  const double apart = gap(position - shift_, query_->convex).distance;
  return least > 0 && apart > least + allowed + tilt_ ? text("the position is ", apart, " from the query") : Fault{};
}

}  // namespace sonde::reference
