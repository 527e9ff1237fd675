#include <algorithm>

#include "cuda/core/kernel.cuh"
#include "cuda/core/ranking.hpp"

namespace firn::FIRN_TARGET {
namespace {

FIRN_SHARED bool ranks_above(Ranked one, Ranked other) {
  return one.value > other.value || (one.value == other.value && one.index < other.index);
}

struct Indexer {
  View<const float> values;
  int length;
  View<Ranked> ranked;

  FIRN_KERNEL void operator()(int item) const {
    ranked[item] = {larger(-infinity, values[item]), item % length};
  }
};

/// A list as sorted runs of equal length, but for the last.
struct Runs {
  static constexpr int merged_at_once = 8;

  int list_length;
  int run_length;

  /// After one merge that keeps `count` of each run.
  [[nodiscard]] Runs merged(int count) const {
    const int group = merged_at_once * run_length;
    return {list_length / group * smaller(group, count) + smaller(list_length % group, count),
            smaller(group, count)};
  }
};

/// Each value finds its place in the merged run by counting those above it in the runs beside its own.
struct RunMerger {
  View<const Ranked> from;
  Runs before;
  Runs after;
  View<Ranked> to;

  FIRN_KERNEL void operator()(int item) const {
    const Ranked own = from[item];
    const int list = item / before.list_length;
    const int group = item % before.list_length / (Runs::merged_at_once * before.run_length);
    const int list_end = (list + 1) * before.list_length;
    int first = list * before.list_length + group * Runs::merged_at_once * before.run_length;
    int place = 0;
    for (int run = 0; run < Runs::merged_at_once && first < list_end; ++run, first += before.run_length) {
      int above = first;
      for (int end = smaller(first + before.run_length, list_end); above < end;) {
        const int middle = above + (end - above) / 2;
        const bool higher = ranks_above(from[middle], own);
        above = higher ? middle + 1 : above;
        end = higher ? end : middle;
      }
      place += above - first;
    }
    if (place < after.run_length) to[list * after.list_length + group * after.run_length + place] = own;
  }
};

Buffer<Ranked> select_on_host(const Backend& backend, std::vector<Ranked> all, int length, int count) {
  std::vector<Ranked> kept;
  for (auto list = all.begin(); list != all.end(); list += length) {
    std::nth_element(list, list + count - 1, list + length, ranks_above);
    std::sort(list, list + count, ranks_above);
    kept.insert(kept.end(), list, list + count);
  }
  return {backend, kept};
}

}  // namespace

Buffer<Ranked> largest_values(const Backend& backend, const Buffer<float>& values, int lists, int count) {
  if (values.size() == 0 || count == 0) return {};
  const int length = values.size() / lists;
  count = smaller(count, length);
  Buffer<Ranked> ranked(backend, values.size());
  launch(backend, "index values", ranked.size(), Indexer{values, length, ranked});
  if (!backend.gpu_shaped) return select_on_host(backend, ranked.read(), length, count);
  for (Runs runs{length, 1}; runs.run_length < runs.list_length; runs = runs.merged(count)) {
    Buffer<Ranked> merged(backend, lists * runs.merged(count).list_length);
    launch(backend, "merge runs", ranked.size(), RunMerger{ranked, runs, runs.merged(count), merged});
    ranked = merged;
  }
  return ranked;
}

}  // namespace firn::FIRN_TARGET
