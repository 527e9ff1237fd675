#include "host/photo/trace.hpp"

#include <algorithm>

#include "host/io/statistics.hpp"

namespace firn {
namespace {

struct SkyReading {
  float blur_px;
  float faintest;       ///< the least gradient that counts as an edge, in ΔE for each pixel
  float clutter_cost;   ///< of each edge that the sky holds, relative to the skyline's own
  float climb_cost;     ///< of each row past the first that the skyline moves in one column
  bool floods = false;  ///< whether sky that can be reached from the top, round any clouds, must lie above it
  float darkening_reward =
      0;  ///< for broadly darker ground below, which tells a ridge from the clouds behind it
};

/// Sky and snow may differ in little but colour.
constexpr Lab channel_weights{1, 1.5F, 1.5F};

// The costs and thresholds were set by trial. `firn-figures fit-photos` and `fit-renders` check them.
constexpr float edges_over_noise = 2.5F;     // an edge is at least this much stronger than the sky's grain
constexpr float faint_skyline_share = 0.6F;  // of that threshold: a fainter skyline is left unknown
constexpr float flood_share = 0.7F;          // of that threshold: a stronger edge stops the open sky
constexpr float free_edginess = 0.3F;        // the sky may hold this much without cost
constexpr float edginess_reward = 0.6F;
constexpr float strength_reward = 0.25F;
constexpr float hidden_reward = 0.2F;
constexpr float open_sky_cost = 0.3F;
constexpr float band_px = 2;              // round an expected skyline,
constexpr float band_per_width = 0.012F;  // and this share of the width

struct Edges {
  Plane<float> size;
  Plane<float> downward;
  float noise = 0;
  Plane<float> darkening{};  ///< of the broad lightness down the image, for each pixel
};

Edges find_edges(const WorkingImage& image, float blur_px) {
  const Plane<Lab> lab = blurred(image.lab, blur_px);
  const Plane<float> usable = blurred(image.usable, blur_px + 0.5F);
  Edges edges{{lab.width, lab.height}, {lab.width, lab.height}};
  for (int y = 0; y < lab.height; ++y) {
    for (int x = 0; x < lab.width; ++x) {
      const Lab across = (lab.nearest(x + 1, y) - lab.nearest(x - 1, y)) * channel_weights * 0.5F;
      const Lab down = (lab.nearest(x, y + 1) - lab.nearest(x, y - 1)) * channel_weights * 0.5F;
      const bool masked = usable.nearest(x, y) < 0.98F;
      edges.size.at(x, y) = masked ? unknown : std::sqrt(dot(across, across) + dot(down, down));
      edges.downward.at(x, y) = masked ? unknown : length(down);
    }
  }
  // The smoothest twentieth of the picture is taken for sky.
  const Plane<float> roughness = blurred(edges.size, 3);
  std::vector<float> sampled;
  for (std::size_t pixel = 0; pixel < roughness.values.size(); pixel += 7)
    sampled.push_back(roughness.values[pixel]);
  edges.noise = quantile(sampled, 0.05F);
  if (!is_known(edges.noise)) edges.noise = 0;
  return edges;
}

Plane<float> find_darkening(const WorkingImage& image) {
  Plane<float> lightness(image.width(), image.height());
  std::ranges::transform(image.lab.values, lightness.values.begin(), &Lab::x);
  lightness = blurred(lightness, 4);
  Plane<float> darkening(image.width(), image.height());
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x)
      darkening.at(x, y) = std::max(0.0F, lightness.nearest(x, y - 1) - lightness.nearest(x, y + 1)) / 2;
  }
  return darkening;
}

/// The cost of the skyline passing through each pixel.
Plane<float> skyline_costs(const Edges& edges, const SkyReading& reading, float threshold) {
  const int width = edges.size.width;
  Plane<float> costs(width, edges.size.height);
  const int gap = static_cast<int>(std::ceil(2.5F * reading.blur_px));
  const auto edginess = [threshold](float size) {
    return larger(0.0F, square(size) / (square(size) + square(threshold)));
  };
  std::vector<float> clutter(width);
  for (int y = 0; y < costs.height; ++y) {
    const float* sizes = &edges.size.values[y * width];
    const float* above = &edges.size.values[std::max(0, y - gap) * width];
    const float clutter_weight = y < gap ? 0 : 1 / static_cast<float>(gap);
    // A masked pixel, or the frame's edge, may hide the skyline.
    const bool is_rim = y == 0 || y == costs.height - 1;
    float* row = &costs.at(0, y);
    FIRN_LANES
    for (int x = 0; x < width; ++x) {
      clutter[x] += larger(0.0F, edginess(above[x]) - free_edginess) * clutter_weight;
      const float reward = edginess_reward * edginess(sizes[x]) +
                           strength_reward * quick_log(1 + larger(0.0F, sizes[x]) / threshold);
      row[x] = reading.clutter_cost * 3 * quick_log(1 + clutter[x] / 3) -
               (is_rim || !is_known(sizes[x]) ? hidden_reward : reward);
    }
    for (int x = 0; x < width && reading.darkening_reward > 0; ++x)
      row[x] -= reading.darkening_reward * edginess(sizes[x]) *
                quick_log(1 + edges.darkening.values[y * width + x]);
  }
  return costs;
}

/// Charges each pixel for its distance from the bottom of the open sky, which is all that can be reached from
/// the top without crossing an edge.
void charge_for_sky_below(Plane<float>& costs, const Edges& edges, float threshold) {
  Plane<std::uint8_t> open(costs.width, costs.height);
  std::vector<std::array<int, 2>> frontier;
  const auto reach = [&](int x, int y) {
    if (x < 0 || x >= open.width || y < 0 || y >= open.height || open.at(x, y) != 0 ||
        !(edges.size.nearest(x, y) < threshold))
      return;
    open.at(x, y) = 1;
    frontier.push_back({x, y});
  };
  for (int y = 0; y <= costs.height / 30; ++y) {
    for (int x = 0; x < costs.width; ++x) reach(x, y);
  }
  while (!frontier.empty()) {
    const auto [x, y] = frontier.back();
    frontier.pop_back();
    for (const int step : {-1, 1}) {
      reach(x + step, y);
      reach(x, y + step);
    }
  }
  for (int x = 0; x < costs.width; ++x) {
    float below = 0;
    int lowest = 0;
    for (int y = costs.height - 1; y >= 0; --y) {
      if (below == 0) lowest = y;
      below += static_cast<float>(open.at(x, y));
      costs.at(x, y) += open_sky_cost * quick_log(1 + below / 4);
    }
    for (int y = lowest; y < costs.height; ++y)
      costs.at(x, y) += open_sky_cost * quick_log(1 + static_cast<float>(y - lowest) / 6);
  }
}

/// Erases the edges outside a band round `expected`.
void confine(Edges& edges, const Trace& expected) {
  const float reach_px = band_px + band_per_width * static_cast<float>(expected.size());
  for (int y = 0; y < edges.size.height; ++y) {
    for (int x = 0; x < edges.size.width; ++x) {
      if (!(std::abs(static_cast<float>(y) - expected[x]) < reach_px)) edges.size.at(x, y) = 0;
    }
  }
}

Trace trace_one(const Edges& edges, const SkyReading& reading) {
  const float threshold = std::max(reading.faintest, edges_over_noise * edges.noise);
  Plane<float> costs = skyline_costs(edges, reading, threshold);
  if (reading.floods) charge_for_sky_below(costs, edges, flood_share * threshold);
  const std::vector<int> path = cheapest_path(costs, reading.climb_cost);
  Trace trace(path.size(), unknown);
  for (int x = 0; x < edges.size.width; ++x) {
    int y = path[x];
    if (y < 1 || y > edges.size.height - 2 || !(edges.size.nearest(x, y) > faint_skyline_share * threshold))
      continue;
    const auto size = [&](int row) { return edges.downward.nearest(x, row); };
    y += size(y + 1) > size(y) ? 1 : size(y - 1) > size(y) ? -1 : 0;
    // The top of a parabola through three rows.
    const float curve = 2 * size(y) - size(y - 1) - size(y + 1);
    trace[x] = static_cast<float>(y) + 0.5F +
               (curve > 0 ? clamped((size(y + 1) - size(y - 1)) / (2 * curve), -0.5F, 0.5F) : 0);
  }
  return trace;
}

bool is_usable(const Trace& trace) { return std::ranges::count_if(trace, is_known) > std::ssize(trace) / 6; }

bool alike(const Trace& first, const Trace& second) {
  std::size_t same = 0;
  for (std::size_t x = 0; x < first.size(); ++x) {
    same += std::abs(first[x] - second[x]) < 1.5F || (!is_known(first[x]) && !is_known(second[x])) ? 1 : 0;
  }
  return same >= first.size() * 97 / 100;
}

}  // namespace

std::vector<int> cheapest_path(const Plane<float>& costs, float further_row_cost) {
  constexpr float first_row_cost = 0.05F;
  const int height = costs.height;
  Plane<int> came_from(height, costs.width);  // a column is a row here
  std::vector<float> total(height);
  std::vector<float> reached(height + 2, infinity);  // with a row that is never reached at each end
  std::vector<int> source(height + 2);
  for (int x = 0; x < costs.width; ++x) {
    const auto relax = [&](int y, float own, int own_source, float& passed, int& passed_source) {
      passed += further_row_cost;
      passed_source = passed < own ? passed_source : own_source;
      reached[y + 1] = passed = smaller(own, passed);
      source[y + 1] = passed_source;
    };
    float passed = infinity;
    int passed_source = 0;
    for (int y = 0; y < height; ++y) relax(y, total[y], y, passed, passed_source);
    passed = infinity;
    for (int y = height - 1; y >= 0; --y) relax(y, reached[y + 1], source[y + 1], passed, passed_source);
    int* from = &came_from.at(0, x);
    FIRN_LANES
    for (int y = 0; y < height; ++y) {
      const float above = reached[y] + first_row_cost;
      const float below = reached[y + 2] + first_row_cost;
      const float better = smaller(reached[y + 1], above);
      const int sources[] = {source[y], source[y + 1], source[y + 2]};
      from[y] = below < better ? sources[2] : above < reached[y + 1] ? sources[0] : sources[1];
      total[y] = smaller(better, below);
    }
    for (int y = 0; y < height; ++y) total[y] += costs.values[y * costs.width + x];
  }
  std::vector<int> path(costs.width);
  path.back() = static_cast<int>(std::ranges::min_element(total) - total.begin());
  for (int x = costs.width - 1; x > 0; --x) path[x - 1] = came_from.at(path[x], x);
  return path;
}

std::vector<Trace> trace_skylines(const WorkingImage& image, int threads) {
  const std::vector<SkyReading> readings{
      {0.8F, 2.5F, 0.5F, 0.3F},     {0.8F, 4, 0.2F, 0.2F},           {0.8F, 1.5F, 0.25F, 0.8F},
      {0.8F, 3, 0.08F, 1},          {1.8F, 0.3F, 0.2F, 0.4F},        {1.8F, 0.7F, 0.1F, 1},
      {0.8F, 1, 0.03F, 0.3F, true}, {1.8F, 0.3F, 0.03F, 0.3F, true}, {0.8F, 4, 0.03F, 0.3F, false, 0.8F}};
  std::array<Edges, 2> sharp_and_soft;
  for_ranges(cpu_backend(threads), 2, [&](int begin, int end) {
    for (int index = begin; index < end; ++index)
      sharp_and_soft.at(index) = find_edges(image, index == 0 ? 0.8F : 1.8F);
  });
  sharp_and_soft[0].darkening = find_darkening(image);
  std::vector<Trace> all(readings.size());
  for_ranges(cpu_backend(threads), static_cast<int>(readings.size()), [&](int begin, int end) {
    for (int index = begin; index < end; ++index)
      all[index] = trace_one(sharp_and_soft.at(readings[index].blur_px < 1 ? 0 : 1), readings[index]);
  });
  std::vector<Trace> distinct;
  for (const Trace& trace : all) {
    if (is_usable(trace) &&
        std::ranges::none_of(distinct, [&](const Trace& other) { return alike(trace, other); }))
      distinct.push_back(trace);
  }
  return distinct;
}

std::vector<Trace> trace_near(const WorkingImage& image, const Trace& expected, int threads) {
  const std::array readings{SkyReading{0.8F, 2, 0.5F, 0.2F}, SkyReading{1.2F, 0.4F, 0.4F, 0.2F}};
  std::vector<Trace> traces(readings.size());
  for_ranges(cpu_backend(threads), static_cast<int>(readings.size()), [&](int begin, int end) {
    for (int index = begin; index < end; ++index) {
      Edges edges = find_edges(image, readings.at(index).blur_px);
      confine(edges, expected);
      traces[index] = trace_one(edges, readings.at(index));
    }
  });
  std::erase_if(traces, std::not_fn(is_usable));
  return traces;
}

}  // namespace firn
