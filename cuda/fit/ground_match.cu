#include "cuda/core/kernel.cuh"
#include "cuda/fit/ground_match.hpp"

namespace firn::FIRN_TARGET {
namespace {

/// Items are runs of headings within patterns. A GPU takes one heading each, so a warp reads one sample and
/// neighbouring cues. A CPU takes several, whose sums do not wait for each other.
template <int run>
struct GroundMatcher {
  static constexpr bool has_wide_items = true;

  View<const GroundCues> cues;
  int headings;
  View<const GroundSample> samples;
  int samples_each;
  View<float> scores;

  static constexpr int parts = sizeof(GroundCues) / sizeof(float);

  FIRN_KERNEL void add(float* sums, int pixel, float contrast) const {
    const GroundCues seen = cues[pixel];
    sums[0] += seen.depth * contrast;
    sums[1] += seen.east * contrast;
    sums[2] += seen.north * contrast;
    sums[3] += seen.up * contrast;
  }

  FIRN_KERNEL void operator()(int item) const {
    const int runs = divide_up(headings, run);
    const int pattern = item / runs;
    const int heading = item % runs * run;
    float sums[run * parts] = {};
    for (int index = pattern * samples_each; index < (pattern + 1) * samples_each; ++index) {
      const GroundSample sample = samples[index];
      const int turned = sample.column + heading;
      const int column = turned < headings ? turned : turned - headings;
      if (run > 1 && column + run <= headings) {
        const float* seen = &cues[sample.first_pixel + column].depth;
        FIRN_LANES
        for (int part = 0; part < run * parts; ++part) sums[part] += seen[part] * sample.contrast;
        continue;
      }
      for (int step = 0, next = column; step < run; ++step, next = next + 1 < headings ? next + 1 : 0)
        add(&sums[step * parts], sample.first_pixel + next, sample.contrast);
    }
    for (int step = 0; step < run && heading + step < headings; ++step) {
      const float* sum = &sums[step * parts];
      scores[pattern * headings + heading + step] =
          square(sum[0]) + square(sum[1]) + square(sum[2]) + square(sum[3]);
    }
  }
};

}  // namespace

Buffer<float> match_ground(const Backend& backend, const Buffer<GroundCues>& cues, int headings,
                           const Buffer<GroundSample>& samples, int samples_each) {
  constexpr int cpu_run = 16;
  const std::size_t patterns = samples.size() / samples_each;
  Buffer<float> scores(backend, patterns * headings);
  if (backend.gpu_shaped) {
    launch(backend, "match ground", scores.size(),
           GroundMatcher<1>{cues, headings, samples, samples_each, scores});
  } else {
    launch(backend, "match ground", patterns * divide_up(headings, cpu_run),
           GroundMatcher<cpu_run>{cues, headings, samples, samples_each, scores});
  }
  return scores;
}

}  // namespace firn::FIRN_TARGET
