#include "host/fit/surface_check.hpp"

#include <algorithm>

#include "cuda/fit/shading_score.hpp"

namespace firn {

std::vector<float> surface_scores(const Backend& backend, const std::vector<PosedGround>& views,
                                  const WorkingImage& image) {
  Thumbnail photo{.usable = image.usable.values};
  std::ranges::transform(image.lab.values, std::back_inserter(photo.lightness), &Lab::x);
  std::vector<Shot> shots;
  for (const PosedGround& view : views) {
    Pose cropped = image.crop(view.pose);
    cropped.k1 = std::max(cropped.k1, lowest_k1(cropped));
    shots.push_back({view.ground, CameraModel(cropped)});
  }
  const auto count = static_cast<int>(shots.size());
  std::vector<float> scores(count);
  const auto score = [&](const Backend& runner, int begin, int end) {
    const std::vector<Shot> some(shots.begin() + begin, shots.begin() + end);
    std::ranges::copy(score_shading(runner, some, cast_shots(runner, some), photo), scores.begin() + begin);
  };
  // Many small views fill a GPU. On a CPU, each stays in the cache of one core, and no thread waits.
  constexpr int gpu_batch = 128;
  const int one_to_a_thread = backend.gpu_shaped ? 0 : count / backend.threads * backend.threads;
  Backend one_thread = backend;
  one_thread.threads = 1;
  for_ranges(backend, one_to_a_thread, [&](int begin, int end) {
    for (int shot = begin; shot < end; ++shot) score(one_thread, shot, shot + 1);
  });
  const int at_once = backend.gpu_shaped ? gpu_batch : 1;
  for (int first = one_to_a_thread; first < count; first += at_once)
    score(backend, first, std::min(count, first + at_once));
  return scores;
}

}  // namespace firn
