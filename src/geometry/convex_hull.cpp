#include <libqhull_r/qhull_ra.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <numeric>
#include <optional>

#include "geometry/form.hpp"

namespace sonde {

using namespace detail;

namespace {

// Points count as one plane or line if they stray from it by no more than the rounding of floats of their spread.
constexpr double float_rounding = 2.5e-7;

// A test of every edge takes longer with each vertex, where a search hardly does.
constexpr std::size_t most_vertices_for_edges = 48;

struct Facet {
  dvec3 normal{0};
  std::vector<std::uint32_t> corners;  // Indices of points, in order around it.
};

// One run of Qhull, with its messages kept off standard error.
class Qhull {
 public:
  Qhull() : messages_(open_memstream(&text_, &text_size_)) { qh_zero(&state_, messages_); }
  Qhull(const Qhull&) = delete;
  Qhull& operator=(const Qhull&) = delete;
  ~Qhull() {
    int count = 0;
    int bytes = 0;
    qh_freeqhull(&state_, 0);
    qh_memfreeshort(&state_, &count, &bytes);
    static_cast<void>(std::fclose(messages_));
    std::free(text_);  // open_memstream allocated it.
  }

  // Empty on failure. Q12 accepts the wide facets that nearly repeated points cause.
  std::vector<Facet> facets(std::vector<double>& coordinates, int dimension) {
    std::string command = "qhull Q12 Pp";
    const int count = static_cast<int>(coordinates.size()) / dimension;
    std::vector<Facet> all;
    if (qh_new_qhull(&state_, dimension, count, coordinates.data(), 0, command.data(), nullptr, messages_) != 0) {
      return all;
    }
    for (facetT* facet = state_.facet_list; facet != nullptr && facet->next != nullptr; facet = facet->next) {
      Facet& out = all.emplace_back();
      out.normal = {facet->normal[0], facet->normal[1], dimension == 3 ? facet->normal[2] : 0};
      setT* corners = dimension == 3 ? qh_facet3vertex(&state_, facet) : facet->vertices;
      for (int i = 0; i < qh_setsize(&state_, corners); ++i) {
        auto* corner = static_cast<vertexT*>(SETelem_(corners, i));
        out.corners.push_back(static_cast<std::uint32_t>(qh_pointid(&state_, corner->point)));
      }
      if (dimension == 3) {
        qh_settempfree(&state_, &corners);
      }
    }
    return all;
  }

 private:
  qhT state_{};
  char* text_ = nullptr;
  std::size_t text_size_ = 0;
  std::FILE* messages_;
};

// Axes along the points' longest reach, then their next, and how far they spread along each.
struct Spread {
  dvec3 origin{0};
  dmat3 axes{1};
  dvec3 reach{0};
};

Spread spread_of(std::span<const Vec3f> points) {
  const auto farthest = [&](const auto& measure) {
    return to_glm(std::ranges::max(points, {}, [&](const Vec3f& p) { return measure(to_glm(p)); }));
  };
  Spread spread;
  spread.origin = farthest([&](const dvec3& p) { return squared(p - to_glm(points[0])); });
  for (int axis = 0; axis < 3; ++axis) {
    const auto rest = [&](const dvec3& p) {
      dvec3 v = p - spread.origin;
      for (int done = 0; done < axis; ++done) {
        v -= spread.axes[done] * glm::dot(v, spread.axes[done]);
      }
      return v;
    };
    const dvec3 longest = rest(farthest([&](const dvec3& p) { return squared(rest(p)); }));
    spread.reach[axis] = glm::length(longest);
    if (spread.reach[axis] == 0 && axis < 2) {
      break;
    }
    spread.axes[axis] = axis < 2 ? unit(longest) : unit(glm::cross(spread.axes[0], spread.axes[1]));
  }
  return spread;
}

// The two sides of a flat hull, from the edges of its outline. The edges keep only their planes.
void add_sides(std::vector<Facet>& edges, std::span<const Vec3f> points, const Spread& spread) {
  // The edges' normals turn once around the outline.
  std::ranges::sort(edges, {}, [](const Facet& edge) {
    const dvec3& n = edge.normal;
    return std::pair(n.y < 0, (n.y < 0 ? n.x : -n.x) / (std::abs(n.x) + std::abs(n.y)));
  });
  Facet front{spread.axes[2], {}};
  for (Facet& edge : edges) {
    edge.normal = spread.axes * edge.normal;
    const dvec3 along = to_glm(points[edge.corners[1]]) - to_glm(points[edge.corners[0]]);
    front.corners.push_back(edge.corners[glm::dot(glm::cross(edge.normal, along), front.normal) > 0 ? 0 : 1]);
  }
  edges.push_back(front);
  edges.push_back({-front.normal, front.corners});
}

template <std::size_t Rows, class Number>
void append(std::vector<Block<Rows, Number>>& blocks, std::size_t index, const std::array<double, Rows>& entry) {
  const bool fresh = index % width == 0;
  if (fresh) {
    blocks.emplace_back();
  }
  for (std::size_t row = 0; row < Rows; ++row) {
    const auto value = static_cast<Number>(entry[row]);
    if (fresh) {
      blocks.back().rows[row].fill(index == 0 ? value : blocks[0].rows[row][0]);
    }
    blocks.back().rows[row][index % width] = value;
  }
}

void store_vertices(std::vector<Facet>& facets, std::span<const Vec3f> points, HullData& hull) {
  std::vector<std::uint32_t> used;
  for (const Facet& facet : facets) {
    used.insert(used.end(), facet.corners.begin(), facet.corners.end());
  }
  std::ranges::sort(used);
  used.erase(std::ranges::unique(used).begin(), used.end());
  for (Facet& facet : facets) {
    for (std::uint32_t& corner : facet.corners) {
      corner = static_cast<std::uint32_t>(std::ranges::lower_bound(used, corner) - used.begin());
    }
  }
  Aabb box;
  for (const std::uint32_t index : used) {
    const Vec3f& point = points[index];
    append(hull.points, hull.vertices.size(), {point.x, point.y, point.z});
    hull.vertices.push_back(point);
    box.grow(Aabb::at(point));
  }
  hull.centre = box.centre();
  hull.half = box.half();
  for (const Vec3f& vertex : hull.vertices) {
    hull.radius = std::max(hull.radius, glm::distance(to_glm(vertex), hull.centre));
  }
}

// Qhull's own normals vary with how it was compiled, so they only say which side is out.
dvec3 exact_normal(const Facet& facet, const HullData& hull, const dvec3& flat_normal) {
  const dvec3 first = hull.point(facet.corners[0]);
  dvec3 normal = facet.corners.size() == 2 ? glm::cross(hull.point(facet.corners[1]) - first, flat_normal) : dvec3(0);
  for (std::size_t i = 2; i < facet.corners.size(); ++i) {
    normal += glm::cross(hull.point(facet.corners[i - 1]) - first, hull.point(facet.corners[i]) - first);
  }
  return normal;
}

// `planes` are those of the facets, in their order.
void store_edges(std::span<const Facet> facets, std::span<const std::array<double, 4>> planes, HullData& hull) {
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::array<double, 4>> plane_left_of;
  for (std::size_t i = 0; i < facets.size(); ++i) {
    const std::vector<std::uint32_t>& corners = facets[i].corners;
    for (std::size_t k = 0; k < corners.size(); ++k) {
      plane_left_of[{corners[k], corners[(k + 1) % corners.size()]}] = planes[i];
    }
  }
  const auto normal = [](const std::array<double, 4>& plane) { return dvec3(plane[0], plane[1], plane[2]); };
  std::array<std::vector<Block<4>>, 2> faces;
  std::vector<Block<1>> bluntness;
  std::size_t count = 0;
  for (const auto& [ends, left] : plane_left_of) {
    const auto right = plane_left_of.find({ends.second, ends.first});
    if (right == plane_left_of.end()) {
      return;
    }
    const double blunt = squared(normal(left) + normal(right->second));
    if (blunt < 1e-4 || left[3] - glm::dot(normal(left), hull.point(ends.first)) > 1e-14 * hull.radius) {
      return;
    }
    if (ends.first < ends.second) {
      append(faces[0], count, left);
      append(faces[1], count, right->second);
      append(bluntness, count++, {blunt});
    }
  }
  for (std::size_t i = 0; i < bluntness.size(); ++i) {
    hull.edges.push_back({{faces[0][i], faces[1][i]}, bluntness[i].rows[0]});
  }
}

void store_faces(std::vector<Facet>& facets, const Spread& spread, HullData& hull) {
  std::vector<std::array<double, 4>> planes;
  for (Facet& facet : facets) {
    std::ranges::rotate(facet.corners, std::ranges::min_element(facet.corners));
    if (glm::dot(exact_normal(facet, hull, spread.axes[2]), facet.normal) < 0) {
      std::reverse(facet.corners.begin() + (facet.corners.size() > 2 ? 1 : 0), facet.corners.end());
    }
    const dvec3 exact = exact_normal(facet, hull, spread.axes[2]);
    const dvec3 normal = squared(exact) > 0 ? unit(exact) : facet.normal;
    double offset = -unlimited;
    for (std::size_t i = 0; i < facet.corners.size(); ++i) {
      offset = std::max(offset, glm::dot(normal, hull.point(facet.corners[i])));
      if (i >= 2) {
        hull.triangles.push_back({facet.corners[0], facet.corners[i - 1], facet.corners[i]});
      }
    }
    planes.push_back({normal.x, normal.y, normal.z, offset});
  }
  if (!hull.flat && hull.vertices.size() <= most_vertices_for_edges) {
    store_edges(facets, planes, hull);
  }
  std::ranges::sort(planes);
  hull.inner_radius = unlimited;
  for (const auto& plane : planes) {
    hull.inner_radius = std::min(hull.inner_radius, plane[3] - glm::dot({plane[0], plane[1], plane[2]}, hull.centre));
    append(hull.planes, hull.plane_count, plane);
    append(hull.rough_planes, hull.plane_count++, plane);
  }
}

}  // namespace

Result<ConvexHull> ConvexHull::make(std::span<const Vec3f> points) {
  if (points.size() < 3 || points.size() > limits::max_hull_points) {
    return invalid("the number of a hull's points", std::to_string(points.size()),
                   "from 3 to " + std::to_string(limits::max_hull_points),
                   points.size() < 3 ? ErrorCode::invalid_argument : ErrorCode::limit_exceeded);
  }
  if (Error error = check_points("point", points)) {
    return error;
  }
  const Spread spread = spread_of(points);
  if (spread.reach.y <= float_rounding * spread.reach.x) {
    return Error{ErrorCode::invalid_argument, "the hull's points all lie on one line"};
  }
  auto hull = std::make_shared<HullData>();
  hull->flat = spread.reach.z <= float_rounding * spread.reach.x;
  hull->thickness = spread.reach.z;
  const int dimension = hull->flat ? 2 : 3;
  std::vector<double> coordinates;
  for (const Vec3f& point : points) {
    const dvec3 p = hull->flat ? (to_glm(point) - spread.origin) * spread.axes : to_glm(point) - spread.origin;
    for (int axis = 0; axis < dimension; ++axis) {
      coordinates.push_back(p[axis]);
    }
  }
  std::vector<Facet> facets = Qhull().facets(coordinates, dimension);
  if (facets.empty()) {
    return Error{ErrorCode::invalid_argument, "the hull of " + std::to_string(points.size()) + " points was not found"};
  }
  if (hull->flat) {
    add_sides(facets, points, spread);
  }
  store_vertices(facets, points, *hull);
  store_faces(facets, spread, *hull);
  return ConvexHull(std::move(hull));
}

std::span<const Vec3f> ConvexHull::vertices() const { return data_->vertices; }

std::span<const TriangleIndices> ConvexHull::triangles() const { return data_->triangles; }

bool ConvexHull::is_flat() const { return data_->flat; }

}  // namespace sonde
