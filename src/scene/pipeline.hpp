// The way of each candidate shape through the filter stages and the exact test.
#pragma once

#include <ranges>

#include "scene/collectors.hpp"
#include "scene/request.hpp"
#include "scene/state.hpp"

namespace sonde::detail {

// The stage before the callbacks that stops a shape, or `reported`. `shape` is read only if the filter has data.
[[gnu::always_inline]] inline Reason first_stages(const Filter& filter, const Collider& collider, const Shape& shape) {
  if (!(filter.include_static && filter.include_dynamic) &&
      !(collider.type == BodyType::static_body ? filter.include_static : filter.include_dynamic)) {
    return Reason::type;
  }
  if ((filter.layers.bits() >> collider.layer & 1U) == 0) {
    return Reason::layer;
  }
  if (!filter.exclude.empty() && filter.exclude.contains(collider.body())) {
    return Reason::excluded;
  }
  if (filter.filter_data == FilterData{}) {
    return Reason::reported;
  }
  std::uint32_t shared = 0;
  for (std::size_t i = 0; i < filter.filter_data.size(); ++i) {
    shared |= filter.filter_data[i] & shape.filter_data[i];
  }
  return shared == 0 ? Reason::filter_data : Reason::reported;
}

// Marks a scene as being queried with callbacks, until the end of the scope, however that comes.
class CallbackGuard {
 public:
  CallbackGuard(const View& view, const Filter& filter)
      : count_(filter.pre_filter || filter.post_filter ? view.callbacks : nullptr) {
    if (count_ != nullptr) {
      count_->fetch_add(1, std::memory_order_relaxed);
    }
  }
  CallbackGuard(const CallbackGuard&) = delete;
  CallbackGuard& operator=(const CallbackGuard&) = delete;
  ~CallbackGuard() {
    if (count_ != nullptr) {
      count_->fetch_sub(1, std::memory_order_relaxed);
    }
  }

 private:
  std::atomic<int>* count_;
};

template <class Request, class Collector>
class Pipeline {
 public:
  Pipeline(const Request& request, const Filter& filter, Collector& collector)
      : request_(request),
        filter_(filter),
        collector_(collector),
        is_bare_(!filter.pre_filter && !filter.post_filter && filter.exclude.empty() &&
                 (filter.filter_data[0] | filter.filter_data[1] | filter.filter_data[2] | filter.filter_data[3]) == 0),
        search_{.limit = request.limit,
                .flags = {filter.both_sides, filter.all_crossings, filter.ignore_initial_overlap},
                .mtd = filter.mtd,
                .any = Collector::mode == Mode::any,
                .report = report_} {}

  // Offers every shape of the scene that the query may meet.
  [[gnu::always_inline]] void run(const View& view) {
    const State& state = view.state;
    if (is_bare_ && state.planes().empty()) [[likely]] {
      walk(state);
      return;
    }
    const CallbackGuard guard(view, filter_);
    if (std::ranges::all_of(state.planes(), [&](ColliderId id) { return offer_in_stages(state, id); })) {
      walk(state);
    }
  }

  // These return whether the query goes on.

  [[gnu::noinline]] bool offer_in_stages(const State& state, ColliderId id) {
    return offer(state.collider(id), state.shape(id), state.posed(id));
  }

  bool offer(const Collider& collider, const Shape& shape, const Posed& target) {
    if (first_stages(filter_, collider, shape) != Reason::reported) {
      return true;
    }
    collider_ = &collider;
    if (filter_.pre_filter || filter_.post_filter) {
      test_with_callbacks(target, shape);
    } else {
      request_.test(target, search_);
    }
    return !done_;
  }

 private:
  static constexpr Verdict default_verdict = Collector::mode == Mode::all ? Verdict::touch : Verdict::block;

  // For a shape from a tree, which has passed its type and layer already.
  [[gnu::always_inline]] bool offer_found(const State& state, ColliderId id) {
    const Collider& collider = state.collider(id);
    if (!is_bare_ || collider.is_offset) {
      return offer_in_stages(state, id);
    }
    collider_ = &collider;
    request_.test(collider.posed, search_);
    return !done_;
  }

  [[gnu::always_inline]] void walk(const State& state) {
    std::array<DynamicTree::Nodes::Reader, 2> trees;
#pragma GCC unroll 2
    for (std::uint32_t part = 0; part < trees.size(); ++part) {
      const DynamicTree& tree = state.tree(part);
      if ((tree.layers() & filter_.layers.bits()) == 0 ||
          !(part == 0 ? filter_.include_static : filter_.include_dynamic)) {
        continue;
      }
      // A lone shape, such as a level, would only have its box tested twice.
      if (tree.sole_item() == no_ref) {
        trees[part] = tree.nodes();
      } else if (!offer_found(state, tree.sole_item() + part * second_tree)) {
        return;
      }
    }
    if (trees[0].pages == nullptr && trees[1].pages == nullptr) {
      return;
    }
    const auto fetch = [&](std::span<const Ref> leaves) {
      for (const Ref leaf : std::views::reverse(leaves)) {
        prefetch_whole(state.collider(leaf & ~leaf_bit));
      }
    };
    request_.walk({state.anchor(), trees, filter_.layers.bits(), Collector::mode == Mode::any, fetch}, search_.limit,
                  [&](ColliderId id) { return offer_found(state, id); });
  }

  static bool counts(Verdict verdict) {
    return verdict == Verdict::block || (verdict == Verdict::touch && Collector::mode != Mode::closest);
  }

  [[gnu::noinline]] void test_with_callbacks(const Posed& target, const Shape& shape) {
    const Collider& collider = *collider_;
    const bool character = collider.type == BodyType::character;
    Candidate candidate{collider.body(),    character ? std::nullopt : std::optional(collider.number),
                        collider.type,      Layer(collider.layer),
                        collider.user_data, shape.user_data,
                        shape.filter_data,  filter_.filter_data,
                        search_.flags};
    const Verdict first = filter_.pre_filter ? filter_.pre_filter(candidate) : default_verdict;
    if (first == Verdict::ignore || (!filter_.post_filter && !counts(first))) {
      return;
    }
    verdict_ = first;
    const auto accept = [&](Hit& hit) {
      hit.body = candidate.body;
      hit.shape = candidate.shape;
      hit.user_data = candidate.user_data;
      hit.blocking = first == Verdict::block && !std::is_same_v<Request, OverlapRequest>;
      const Verdict second = filter_.post_filter(candidate, hit);
      verdict_ = counts(second) ? second : verdict_;
      return counts(second);
    };
    const ShapeFlags flags = std::exchange(search_.flags, candidate.flags);
    search_.accept = filter_.post_filter ? accept : FunctionRef<bool(Hit&)>();
    request_.test(target, search_);
    search_.flags = flags;
  }

  struct Report {
    Pipeline& self;

    bool operator()(const Hit& hit) const {
      self.done_ = Collector::mode == Mode::any;
      return self.collector_.add(hit, *self.collider_, self.verdict_ == Verdict::block, self.search_.limit);
    }
  };

  const Request& request_;
  const Filter& filter_;
  Collector& collector_;
  bool is_bare_;  // The filter asks no more than the trees can tell.
  bool done_ = false;
  Verdict verdict_ = default_verdict;
  const Collider* collider_ = nullptr;
  Report report_{*this};
  Search search_;
};

// Runs a request on a scene and returns what `collector` made of it.
template <class Collector, class Request, class... Arguments>
[[gnu::always_inline]] inline auto collect(const View& view, const Request& request, const Filter& filter,
                                           Arguments... arguments) {
  return Collector::answer([&](Collector& collector)
                               __attribute__((always_inline)) { Pipeline(request, filter, collector).run(view); },
                           arguments...);
}

}  // namespace sonde::detail
