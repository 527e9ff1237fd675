#include "cuda/core/kernel.cuh"
#include "cuda/series/landmarks.hpp"

namespace firn::FIRN_TARGET {
namespace {

struct RootTaker {
  static constexpr bool has_wide_items = true;

  View<const Rgb> colours;
  View<Rgb> roots;

  FIRN_KERNEL void operator()(int pixel) const {
    const Rgb colour = colours[pixel];
    roots[pixel] = {sqrtf(colour.x), sqrtf(colour.y), sqrtf(colour.z)};
  }
};

struct ImageHalver {
  int from_width;
  View<const Rgb> from;
  View<Rgb> halved;

  FIRN_KERNEL void operator()(int pixel) const {
    const int width = from_width / 2;
    const int first = 2 * (pixel / width * from_width + pixel % width);
    halved[pixel] =
        (from[first] + from[first + 1] + from[first + from_width] + from[first + from_width + 1]) * 0.25F;
  }
};

/// Sobel's slopes, joined over the channels by Di Zenzo's tensor.
struct EdgeMapper {
  static constexpr bool has_wide_items = true;

  Size size;
  View<const Rgb> roots;
  View<Vec2> edges;

  FIRN_KERNEL void operator()(int pixel) const {
    const int y = pixel / size.width;
    const int x = pixel - y * size.width;
    if (x == 0 || y == 0 || x == size.width - 1 || y == size.height - 1) {
      edges[pixel] = {};
      return;
    }
    const auto at = [&](int across, int down) { return roots[pixel + down * size.width + across]; };
    const Rgb falling = at(1, 1) - at(-1, -1);
    const Rgb rising = at(1, -1) - at(-1, 1);
    const Rgb across = (falling + rising + (at(1, 0) - at(-1, 0)) * 2) * 0.125F;
    const Rgb down = (falling - rising + (at(0, 1) - at(0, -1)) * 2) * 0.125F;
    const Vec2 doubled = Vec2{dot(across, across) - dot(down, down), 2 * dot(across, down)} * (1.0F / 3);
    const float slope = sqrtf(length(doubled));
    edges[pixel] = doubled * (1 / ((slope + 1e-9F) * (slope + EdgeMap::half_edge)));
  }
};

struct AimScorer {
  static constexpr bool has_wide_items = true;

  Size size;
  View<const Vec2> edges;
  float scale;
  CameraModel camera;
  View<const Landmark> landmarks;
  View<const CameraAim> aims;
  int groups;
  View<float> scores;

  FIRN_KERNEL void operator()(int item) const {
    const CameraModel aimed = aims[item / groups].of(camera);
    const int group = item % groups;
    float sum = 0;
    for (int index = landmarks.size() * group / groups; index < landmarks.size() * (group + 1) / groups;
         ++index) {
      const Landmark landmark = landmarks[index];
      const Vec2 node = aimed.project(landmark.ray) * scale - Vec2{0.5F, 0.5F};
      if (!(node.x >= 0 && node.y >= 0 && node.x < static_cast<float>(size.width - 1) &&
            node.y < static_cast<float>(size.height - 1)))
        continue;
      const int first = static_cast<int>(node.y) * size.width + static_cast<int>(node.x);
      const auto along = [&](int left) { return mix(edges[left], edges[left + 1], node.x - floorf(node.x)); };
      sum += dot(landmark.edge, mix(along(first), along(first + size.width), node.y - floorf(node.y)));
    }
    scores[item] = sum;
  }
};

}  // namespace

std::vector<EdgeMap> map_edges(const Backend& backend, const LinearImage& image, int levels) {
  LinearImage roots{image.size, {backend, static_cast<std::size_t>(image.colours.size())}};
  launch(backend, "take roots", roots.colours.size(), RootTaker{image.colours, roots.colours});
  std::vector<EdgeMap> maps;
  for (int level = 0; level < levels; ++level) {
    if (level > 0) {
      const Size size{roots.size.width / 2, roots.size.height / 2};
      Buffer<Rgb> halved(backend, static_cast<std::size_t>(size.width) * size.height);
      launch(backend, "halve image", halved.size(), ImageHalver{roots.size.width, roots.colours, halved});
      roots = {size, halved};
    }
    Buffer<Vec2> edges(backend, roots.colours.size());
    launch(backend, "map edges", edges.size(), EdgeMapper{roots.size, roots.colours, edges});
    maps.push_back({roots.size, edges, 1 / static_cast<float>(1 << level)});
  }
  return maps;
}

Buffer<float> score_aims(const Backend& backend, const EdgeMap& map, const CameraModel& camera,
                         const Buffer<Landmark>& landmarks, const Buffer<CameraAim>& aims, int groups) {
  Buffer<float> scores(backend, static_cast<std::size_t>(aims.size()) * groups);
  launch(backend, "score aims", scores.size(),
         AimScorer{map.size, map.edges, map.scale, camera, landmarks, aims, groups, scores});
  return scores;
}

}  // namespace firn::FIRN_TARGET
