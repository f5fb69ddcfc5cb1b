// The way out of everything in a scene that a volume overlaps.
#include <map>

#include "collide/push_out.hpp"
#include "scene/pipeline.hpp"

namespace sonde {

using namespace detail;

namespace {

// An overlap that asks how deep it is.
struct DepthRequest : OverlapRequest {
  void test(const Posed& shape, const Search& search) const {
    if (overlaps(query, shape)) {
      if (Hit hit = distance(query, Target(shape, position())); search.accepts(hit)) {
        search.report(hit);
      }
    }
  }
};

// The search makes many queries. This filter for them asks the user's callbacks about each shape only once.
class Verdicts {
 public:
  explicit Verdicts(const Filter& filter) : original_(filter), filter_(filter) {
    filter_.both_sides = true;
    filter_.ignore_initial_overlap = false;
    filter_.mtd = false;
    if (filter.pre_filter) {
      filter_.pre_filter = [this](const Candidate& candidate) {
        return remembered(pre_, candidate, [&] {
          Candidate copy = candidate;
          return original_.pre_filter(copy);
        });
      };
    }
    if (filter.post_filter) {
      filter_.post_filter = [this](const Candidate& candidate, const Hit& hit) {
        const Hit overlap{.body = hit.body, .shape = hit.shape, .user_data = hit.user_data};
        return remembered(post_, candidate, [&] { return original_.post_filter(candidate, overlap); });
      };
    }
  }

  [[nodiscard]] const Filter& filter() const { return filter_; }

 private:
  using Known = std::map<std::tuple<BodyId, std::optional<ShapeNumber>, std::uint64_t, FilterData>, Verdict>;

  // As in an overlap, touch counts as much as block.
  template <class Ask>
  static Verdict remembered(Known& known, const Candidate& candidate, const Ask& ask) {
    const Known::key_type key(candidate.body, candidate.shape, candidate.shape_user_data, candidate.filter_data);
    const auto found = known.find(key);
    return found != known.end() ? found->second
                                : known[key] = ask() == Verdict::ignore ? Verdict::ignore : Verdict::block;
  }

  const Filter& original_;
  Filter filter_;
  Known pre_;
  Known post_;
};

Result<Penetration> resolve(const View& view, const OverlapRequest& request, const Filter& filter) {
  const Verdicts verdicts(filter);
  const auto moved = [&](const dvec3& offset) {
    PlacedSolid query = request.query;
    query.position += offset;
    return query;
  };
  const auto deepest = [&](const dvec3& offset) {
    const Result<Hit> hit =
        collect<ClosestCollector>(view, DepthRequest{OverlapRequest(moved(offset))}, verdicts.filter());
    // Once several obstacles push, each may have asked for more than the others leave needed.
    return hit ? std::optional(Way{{hit->distance, to_glm(hit->normal)}, offset == dvec3(0)}) : std::nullopt;
  };
  const auto stop = [&](const dvec3& from, const dvec3& direction, double limit) {
    const Result<Hit> hit =
        collect<ClosestCollector>(view, SweepRequest(moved(from), direction, limit), verdicts.filter());
    return hit ? std::optional(Contact{hit->distance, to_glm(hit->normal)}) : std::nullopt;
  };
  const std::optional<Way> first = deepest(dvec3(0));
  if (!first) {
    return Penetration{};
  }
  const Push push = push_out({&*first, 1}, {deepest, stop, request.query.size, 16});
  return Penetration{true, push.frees, push.frees ? from_glm(push.translation + 0.0) : Vec3{}};
}

}  // namespace

Result<Penetration> Queries::penetration(const Volume& volume, const Filter& filter) const {
  return with_request<OverlapRequest>(
      volume, filter, [&](Error error) { return report(std::move(error)); },
      [&](const OverlapRequest& request) { return resolve(view(), request, filter); });
}

}  // namespace sonde
