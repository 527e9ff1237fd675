#include "cuda/core/atomics.cuh"
#include "cuda/snow/score.hpp"

namespace firn::FIRN_TARGET {
namespace {

/// Threads that are far apart add to different copies of the histogram, and so seldom wait.
constexpr int copies = 64;

struct Tallier {
  View<const float> field;
  View<const Sightings> seen;
  View<const float> thresholds;
  View<Sightings> bins;

  FIRN_KERNEL void operator()(int cell) const {
    const Sightings here = seen[cell];
    if (here.snow + here.bare == 0) return;
    int passed = 0;
    for (int failed = thresholds.size(); passed < failed;) {
      const int middle = (passed + failed) / 2;
      const bool above = field[cell] > thresholds[middle];
      passed = above ? middle + 1 : passed;
      failed = above ? failed : middle;
    }
    Sightings& bin = bins[cell / 256 % copies * (thresholds.size() + 1) + passed];
    if (here.snow > 0) add_to(bin.snow, here.snow);
    if (here.bare > 0) add_to(bin.bare, here.bare);
  }
};

}  // namespace

std::vector<Confusion> score_thresholds(const Backend& backend, const Buffer<float>& field,
                                        const Buffer<Sightings>& seen, const std::vector<float>& thresholds) {
  const Buffer<float> table(backend, thresholds);
  Buffer<Sightings> tallied = filled(backend, copies * (table.size() + 1), Sightings{});
  launch(backend, "tally sightings", seen.size(), Tallier{field, seen, table, tallied});

  const std::vector<Sightings> bins = tallied.read();
  Confusion running;
  for (const Sightings& bin : bins) {
    running.both += bin.snow;
    running.predicted_only += bin.bare;
  }
  std::vector<Confusion> scores;
  for (std::size_t step = 0; step < thresholds.size(); ++step) {
    for (std::size_t bin = step; bin < bins.size(); bin += thresholds.size() + 1) {
      running = {running.both - bins[bin].snow, running.seen_only + bins[bin].snow,
                 running.predicted_only - bins[bin].bare, running.neither + bins[bin].bare};
    }
    scores.push_back(running);
  }
  return scores;
}

}  // namespace firn::FIRN_TARGET
