// Why a query does or does not report a body: the query is run again on that body, with one stage changed at a time.
#include "scene/pipeline.hpp"

namespace sonde {

using namespace detail;

namespace {

// What became of one shape. The higher the rank, the nearer it came to being reported.
struct Finding {
  int rank = -1;
  Reason reason = Reason::no_shapes;
  double distance = 0;
};

SolidQuery swept_solid(const RayRequest& ray) {
  return {{.kind = Kind::sphere}, ray.query.origin, {}, ray.query.direction};
}
SolidQuery swept_solid(const PointRequest& request) { return {{.kind = Kind::sphere}, request.point, {}, dvec3(0)}; }
SolidQuery swept_solid(const auto& request) { return SolidQuery(request.query); }

template <class Request>
class Inquiry {
 public:
  Inquiry(const View& view, const Request& request, const Filter& filter, Mode mode)
      : view_(view), request_(request), filter_(filter), mode_(mode) {}

  [[nodiscard]] Explanation explain(BodyId body) const {
    const CallbackGuard guard(view_, filter_);
    const State& state = view_.state;
    const Collider& first = state.collider(state.record(body).first);
    if (first.type == BodyType::trigger || !first.enabled) {
      return {first.type == BodyType::trigger ? Reason::trigger : Reason::disabled};
    }
    Finding best;
    for (const ColliderId id : state.colliders_of(body)) {
      const Finding finding = examine(id);
      best = std::pair(finding.rank, -finding.distance) > std::pair(best.rank, -best.distance) ? finding : best;
    }
    if (best.reason != Reason::reported || mode_ == Mode::any) {
      return {best.reason, best.distance};
    }
    // It is hit on its own, so it is in the answer unless another ends the query first.
    BodyId last;
    if (mode_ == Mode::closest) {
      const Result<Hit> hit = collect<ClosestCollector>(view_, request_, filter_);
      last = hit ? hit->body : body;
    } else {
      const Hits hits = collect<AllCollector<Growing<Hit>>>(view_, request_, filter_);
      last = hits.empty() || std::ranges::count(hits, body, &Hit::body) > 0 ? body : hits.back().body;
    }
    return last == body ? Explanation{} : Explanation{.reason = Reason::behind, .blocker = last};
  }

 private:
  // The nearest hit on one shape that would count in this mode.
  [[nodiscard]] Result<Hit> run(ColliderId id, const Filter& filter, double limit) const {
    Request request = request_;
    request.limit = limit;
    return ClosestCollector::answer(
        [&](ClosestCollector& collector) { Pipeline(request, filter, collector).offer_in_stages(view_.state, id); });
  }

  [[nodiscard]] Verdict counted(Verdict verdict) const {
    return verdict == Verdict::touch && mode_ != Mode::closest ? Verdict::block : verdict;
  }

  [[nodiscard]] Finding examine(ColliderId id) const {
    const State& state = view_.state;
    Filter plain{.both_sides = filter_.both_sides,
                 .all_crossings = filter_.all_crossings,
                 .ignore_initial_overlap = filter_.ignore_initial_overlap};
    const auto is_hit = [&](const Filter& filter) { return run(id, filter, request_.limit).has_value(); };
    if (const Reason reason = first_stages(filter_, state.collider(id), state.shape(id)); reason != Reason::reported) {
      return {is_hit(plain) ? 4 : 0, reason};
    }
    Verdict first = Verdict::block;
    Filter watched = filter_;
    watched.pre_filter = [&](Candidate& candidate) {
      first = filter_.pre_filter ? counted(filter_.pre_filter(candidate)) : Verdict::block;
      plain.both_sides = candidate.flags.both_sides;
      plain.ignore_initial_overlap = candidate.flags.ignore_initial_overlap;
      return first;
    };
    if (filter_.post_filter) {
      watched.post_filter = [&](const Candidate& candidate, const Hit& hit) {
        return counted(filter_.post_filter(candidate, hit));
      };
    }
    if (is_hit(watched)) {
      return {6, Reason::reported};
    }
    const bool met = is_hit(plain);
    if (first == Verdict::ignore || (met && !filter_.post_filter)) {
      return {met ? 4 : 0, Reason::pre_filter};
    }
    return met ? Finding{5, Reason::post_filter} : examine_miss(id, plain);
  }

  [[nodiscard]] Finding examine_miss(ColliderId id, const Filter& plain) const {
    Filter changed = plain;
    changed.ignore_initial_overlap = false;
    if (run(id, changed, request_.limit)) {
      return {3, Reason::started_inside};
    }
    changed.both_sides = true;
    if (run(id, changed, request_.limit)) {
      return {3, Reason::back_face};
    }
    if (const Result<Hit> farther = run(id, plain, unlimited)) {
      return {2, Reason::too_short, tidy(farther->distance - request_.limit / (1 + limit_slack))};
    }
    const Posed shape = view_.state.posed(id);
    const Target target(shape, request_.position());
    return {1, Reason::passes, closest_approach(swept_solid(request_), target, request_.limit)};
  }

  const View& view_;
  const Request& request_;
  const Filter& filter_;
  Mode mode_;
};

std::string name_of(const State& state, BodyId body) {
  const std::string& name = state.record(body).name;
  return name.empty() ? "body " + text(body) : "\"" + name + "\"";
}

std::string cause(const State& state, const Explanation& explanation) {
  switch (explanation.reason) {
    case Reason::reported:
      break;
    case Reason::trigger:
      return "it is a trigger";
    case Reason::disabled:
      return "it is disabled";
    case Reason::no_shapes:
      return "it has no shapes";
    case Reason::type:
      return "its type is left out by include_static or include_dynamic";
    case Reason::layer:
      return "its layer is not among the query's";
    case Reason::excluded:
      return "it is excluded";
    case Reason::filter_data:
      return "its filter data shares no bit with the query's";
    case Reason::pre_filter:
      return "the pre-filter callback's verdict leaves it out";
    case Reason::post_filter:
      return "the post-filter callback's verdict leaves it out";
    case Reason::back_face:
      return "the query meets only a back face";
    case Reason::started_inside:
      return "the query started inside it, and ignore_initial_overlap is set";
    case Reason::too_short:
      return "the query is too short by " + text(explanation.distance);
    case Reason::passes:
      return explanation.distance > 0 ? "the query passes it at " + text(explanation.distance)
                                      : "the query only touches it";
    case Reason::behind:
      return "it is behind " + name_of(state, explanation.blocker);
  }
  return {};
}

template <class Request, class Query>
Result<Explanation> explain_query(const View& view, const Query& query, BodyId body, const Filter& filter, Mode mode) {
  const auto fail = [&](Error error) { return view.report(std::move(error)); };
  return with_request<Request>(query, filter, fail, [&](const Request& request) -> Result<Explanation> {
    if (!view.state.contains(body)) {
      return fail(stale(body));
    }
    Explanation explanation = Inquiry(view, request, filter, mode).explain(body);
    const bool reported = explanation.reason == Reason::reported;
    explanation.text =
        name_of(view.state, body) + (reported ? " is reported" : " is not reported: ") + cause(view.state, explanation);
    return explanation;
  });
}

}  // namespace

Result<Explanation> Queries::explain(const Ray& ray, BodyId body, const Filter& filter, Mode mode) const {
  return explain_query<RayRequest>(view(), ray, body, filter, mode);
}

Result<Explanation> Queries::explain(const Sweep& sweep, BodyId body, const Filter& filter, Mode mode) const {
  return explain_query<SweepRequest>(view(), sweep, body, filter, mode);
}

Result<Explanation> Queries::explain(const Volume& volume, BodyId body, const Filter& filter) const {
  // Nothing is behind anything in an overlap.
  return explain_query<OverlapRequest>(view(), volume, body, filter, Mode::any);
}

Result<Explanation> Queries::explain(const Point& point, BodyId body, const Filter& filter) const {
  return explain_query<PointRequest>(view(), point, body, filter, Mode::closest);
}

}  // namespace sonde
