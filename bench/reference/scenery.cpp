#include "bench/reference/scenery.hpp"

#include "bench/reference/noise.hpp"

namespace firn::reference {
namespace {

int wrapped_index(double index, int count) {
  return static_cast<int>(index - count * std::floor(index / count));
}

/// Between the eight points of a lattice round a position, in straight lines or eased.
template <class Node>
double trilinear(Triple at, bool is_eased, const Node& node) {
  const auto weight = [&](double gap) { return is_eased ? ramp(1, 0, std::abs(gap)) : 1 - std::abs(gap); };
  double sum = 0;
  for (const double x : {std::floor(at.x), std::floor(at.x) + 1}) {
    for (const double y : {std::floor(at.y), std::floor(at.y) + 1}) {
      for (const double z : {std::floor(at.z), std::floor(at.z) + 1})
        sum += node(x, y, z) * weight(at.x - x) * weight(at.y - y) * weight(at.z - z);
    }
  }
  return sum;
}

double periodic_noise(Triple periods, int count, int high, int seed) {
  return trilinear(periods * Triple(count, count, high), true, [&](double x, double y, double z) {
    return 2.0 * random_unit(wrapped_index(y, count) * count + wrapped_index(x, count),
                             wrapped_index(z, high), seed) -
           1;
  });
}

template <class Voxel>
double in_volume(Triple at, const Voxel& value_of) {
  return trilinear(
      {at.x * Clouds::side, at.y * Clouds::side, std::clamp(at.z, 0.0, 1.0) * (Clouds::levels - 1)}, false,
      [&](double x, double y, double z) {
        return value_of((wrapped_index(y, Clouds::side) * Clouds::side + wrapped_index(x, Clouds::side)) *
                            Clouds::levels +
                        std::min(Clouds::levels - 1, static_cast<int>(z)));
      });
}

Triple voxel_place(int voxel) {
  const int pillar = voxel / Clouds::levels;
  const int row = pillar / Clouds::side;
  return {1.0 * (pillar % Clouds::side) / Clouds::side, 1.0 * row / Clouds::side,
          voxel % Clouds::levels / (Clouds::levels - 1.0)};
}

double depth_inside(const CloudLayer& layer, Triple at) {
  const Triple turned(at.x + at.y, at.x - at.y, 0);
  const double cloudiness =
      1.1 * periodic_noise(turned, 3, 1, layer.seed) + 1.5 * periodic_noise(at, 8, 1, layer.seed + 1) +
      1.2 * periodic_noise(turned, 11, 1, layer.seed + 2) + 0.7 * periodic_noise(at, 29, 1, layer.seed + 3);
  const double excess =
      cloudiness + 0.33 - std::atanh(1 - 2 * std::clamp<double>(layer.cover, 0.001, 0.999)) / 0.75;
  const Triple round(at.x, at.y, at.z * layer.depth_m() / layer.period_m());
  const double billows = 0.3 * std::abs(periodic_noise(round, 31, 31, layer.seed + 4)) +
                         0.17 * std::abs(periodic_noise(round, 67, 67, layer.seed + 5)) - 0.15;
  if (layer.is_fog) return std::min(0.95, 0.75 + cloudiness / 20 + 0.6 * billows) - at.z;
  const double top = 0.1 + excess * (excess > 0 ? (0.58 + 0.08 * cloudiness) / (0.7 + excess) : 0.3);
  return std::min({top + billows - at.z, at.z - 0.05 + billows / 4, 0.95 - at.z});
}

Triple place_in_layer(const CloudLayer& layer, Triple position_m) {
  const auto wave = [](double turns) { return ramp(0.5, 0, std::abs(std::remainder(turns, 1))) / 2; };
  const double y = (position_m.y - layer.drift_m.y) / layer.period_m();
  const double x = (position_m.x - layer.drift_m.x) / layer.period_m() + wave(0.29 * y);
  return {x, y + wave(0.23 * x), (position_m.z - layer.base_m) / layer.depth_m()};
}

double cloud_density(const CloudField& clouds, Triple position_m, double footprint_m) {
  const CloudLayer& layer = clouds.layer;
  if (position_m.z > layer.top_m || (position_m.z < layer.base_m && !layer.is_fog)) return 0;
  const double inside =
      in_volume(place_in_layer(layer, position_m), [&](int voxel) { return clouds.voxels[voxel].inside; });
  if (std::abs(inside) > 0.3) return inside > 0 ? 1 : 0;
  const auto wisp = [&](double repeats) {
    constexpr int side = Clouds::wisp_side;
    return trilinear(
        (position_m + Triple(-layer.drift_m.x, -layer.drift_m.y, 0)) * (side * repeats / layer.period_m()),
        false, [&](double x, double y, double z) {
          return clouds.wisps[(wrapped_index(y, side) * side + wrapped_index(x, side)) * side +
                              wrapped_index(z, side)];
        });
  };
  const auto shown = [&](double pixels) {
    return std::clamp(2 - pixels * footprint_m / layer.period_m(), 0.0, 1.0);
  };
  return std::clamp(
      (inside + (layer.is_fog ? 0.052 : 0.13) * shown(150) * (wisp(9.3) + 0.45 * shown(450) * wisp(31.7))) /
          0.09,
      0.0, 1.0);
}

}  // namespace

Values raise_crags(const Land& land, const std::vector<CoverShares>& cover, const Crags& crags,
                   const Grid& rough) {
  const Grid& ring = land.grids.front();
  Values heights_m(rough.size());
  for_each_item(land.threads, rough.size(), [&](int node) {
    const Vec2 at_m = rough.position_m(node % rough.columns, node / rough.columns);
    const double ground_m = height_at(land, ring, at_m.x, at_m.y);
    const auto share = [&](float CoverShares::* kind) {
      return interpolate(ring, (at_m.x - ring.origin_m.x) / ring.cell_m,
                         (at_m.y - ring.origin_m.y) / ring.cell_m,
                         [&](int index) { return cover[index].*kind; });
    };
    const double slope = std::hypot(height_at(land, ring, at_m.x + ring.cell_m, at_m.y) - ground_m,
                                    height_at(land, ring, at_m.x, at_m.y + ring.cell_m) - ground_m) /
                         ring.cell_m;
    const double steepness =
        std::max(0.0, 1 - 2 * share(&CoverShares::water) - share(&CoverShares::tree)) *
        (0.02 + share(&CoverShares::bare) * (0.08 + (std::isnan(slope) ? 0 : 0.16 * ramp(0.45, 1, slope))));
    const double distance_m = std::hypot(at_m.x - crags.eye_m.x, at_m.y - crags.eye_m.y, crags.clearance_m);
    double sum_m = 0;
    for (int octave = 0; octave < 12; ++octave) {
      const double wavelength_m = crags.longest_m / std::pow(2.3, octave);
      const double turn = std::atan2(0.6, 0.8) + octave * std::atan2(0.8, 0.6);
      const double noise = lattice_noise((at_m.x * std::cos(turn) + at_m.y * std::sin(turn)) / wavelength_m,
                                         (at_m.y * std::cos(turn) - at_m.x * std::sin(turn)) / wavelength_m,
                                         crags.seed + octave + 1);
      sum_m += std::clamp(wavelength_m / std::max(0.15, 0.0075 * distance_m) - 1, 0.0, 1.0) *
               std::pow(std::min(1.0, distance_m / wavelength_m / 35), 2) * wavelength_m *
               (0.7 - 2 * std::abs(noise));
    }
    heights_m[node] = static_cast<float>(ground_m + steepness * sum_m);
  });
  return heights_m;
}

Values mirrored_pixels(const Pose& pose, const Values& distance_m, int threads) {
  const Lens lens(pose);
  // The lens has no distortion, so three rays give its axes.
  const double x_px = pose.width / 2.0;
  const double y_px = pose.height / 2.0;
  const Triple axis = lens.ray(x_px, y_px);
  const auto across_axis = [&](Triple ray) { return (ray + axis * -ray.dot(axis)).normalised(); };
  const Triple right = across_axis(lens.ray(x_px + 1, y_px));
  const Triple down = across_axis(lens.ray(x_px, y_px + 1));
  Values shown(distance_m.size(), unknown);
  for_each_item(threads, static_cast<int>(shown.size()), [&](int pixel) {
    const Triple ray = lens.ray(pixel);
    if (!std::isfinite(distance_m[pixel]) || ray.z > -0.001) return;
    double along_m = distance_m[pixel] * std::max(0.02, lens.pixel_rad() / -ray.z);
    for (bool is_met = false; !is_met && along_m < 200'000; along_m *= 1.01) {
      const Triple point_m = ray * distance_m[pixel] + Triple(ray.x, ray.y, -ray.z) * along_m;
      const double row = std::floor(y_px + point_m.dot(down) / point_m.dot(axis) / lens.pixel_rad());
      const double column =
          std::clamp(std::floor(x_px + point_m.dot(right) / point_m.dot(axis) / lens.pixel_rad()), 0.0,
                     pose.width - 1.0);
      shown[pixel] = row >= 0 && row < pose.height ? static_cast<float>(row * pose.width + column) : unknown;
      is_met = std::isnan(shown[pixel]) ||
               distance_m[static_cast<int>(shown[pixel])] < std::sqrt(point_m.dot(point_m));
    }
  });
  return shown;
}

Values form_clouds(const CloudLayer& layer, Vec3 sun, int threads) {
  constexpr int count = Clouds::side * Clouds::side * Clouds::levels;
  std::vector<double> inside(count);
  for_each_item(threads, count, [&](int voxel) { inside[voxel] = depth_inside(layer, voxel_place(voxel)); });
  Values voxels(std::size_t{2} * count);
  for_each_item(threads, count, [&](int voxel) {
    const Triple start = voxel_place(voxel);
    const double path_m = std::min((1 - start.z) * layer.depth_m() / sun.z, layer.period_m() / 3.0);
    double cloudy_m = 0;
    for (int step = 0; step < 12; ++step) {
      const Triple offset_m = Triple(sun) * (path_m * std::pow((step + 0.5) / 12, 2));
      const double here = in_volume(
          start + offset_m * Triple(1.0 / layer.period_m(), 1.0 / layer.period_m(), 1.0 / layer.depth_m()),
          [&](int other) { return inside[other]; });
      cloudy_m += std::clamp(here / 0.09, 0.0, 1.0) * path_m * (2 * step + 1) / 144;
    }
    voxels[std::size_t{2} * voxel] = static_cast<float>(inside[voxel]);
    voxels[std::size_t{2} * voxel + 1] = static_cast<float>(cloudy_m * layer.extinction_per_m);
  });
  return voxels;
}

Values find_shadow_tops(const Land& land, const Grid& grid, Vec3 sun, Vec2 eye_m) {
  const Grid& outer = land.grids.back();
  Values tops_m(grid.size(), -9000);
  for_each_item(land.threads, grid.size(), [&](int node) {
    const Vec2 at_m = grid.position_m(node % grid.columns, node / grid.columns);
    const Triple local = local_sun(sun, {at_m.x - eye_m.x, at_m.y - eye_m.y, 0});
    const Triple step_m = local * (outer.cell_m / std::hypot(local.x, local.y));
    for (int step = 0; step < outer.columns + outer.rows && step * step_m.z < 18'000; ++step) {
      const double top_m = height_at(land, outer, at_m.x + step * step_m.x, at_m.y + step * step_m.y) -
                           step * step_m.z - 0.87 * std::pow(step * double{outer.cell_m}, 2) / (2 * radius_m);
      if (top_m > tops_m[node]) tops_m[node] = static_cast<float>(top_m);
    }
  });
  return tops_m;
}

Values cloud_shadows(const CloudField& clouds, const Values& gbuffer, const Pose& pose, int threads) {
  const Lens lens(pose);
  const CloudLayer& layer = clouds.layer;
  Values visibility(gbuffer.size() / band_count);
  for_each_item(threads, static_cast<int>(visibility.size()), [&](int pixel) {
    const Sample at{gbuffer, static_cast<std::size_t>(pixel)};
    visibility[pixel] = static_cast<float>(at[Band::sun_visibility]);
    if (!(at[Band::height_m] < layer.top_m)) return;
    Triple ground_m = lens.ray(pixel) * at[Band::distance_m] + pose.position_m;
    ground_m.z = at[Band::height_m];
    const double to_base_m = std::max(0.0, layer.base_m - ground_m.z) / clouds.sun.z;
    const double depth = in_volume(place_in_layer(layer, ground_m + clouds.sun * to_base_m),
                                   [&](int voxel) { return clouds.voxels[voxel].sun_depth; }) +
                         (layer.is_fog ? to_base_m * layer.extinction_per_m : 0);
    visibility[pixel] *= static_cast<float>(0.86 * std::exp(-0.6 * depth) + 0.14 / (1 + 0.03 * depth));
  });
  return visibility;
}

Values cloud_transmittance(const CloudField& clouds, const Pose& pose, const Values& distance_m,
                           double refraction, int threads) {
  const Lens lens(pose);
  Values kept(distance_m.size());
  for_each_item(threads, static_cast<int>(kept.size()), [&](int pixel) {
    const Triple ray = lens.ray(pixel);
    const double end_m = distance_m[pixel] < 160'000 ? distance_m[pixel] : 160'000;
    double depth = 0;
    for (double from_m = 0; from_m < end_m && depth < 8;) {
      const double step_m = std::min(end_m - from_m, std::max(20.0, from_m / 400));
      const double middle_m = from_m + step_m / 2;
      const Triple lift_m(0, 0,
                          middle_m * middle_m * (1 - ray.z * ray.z) * (1 - refraction) / (2 * radius_m));
      depth += step_m * clouds.layer.extinction_per_m *
               cloud_density(clouds, ray * middle_m + lift_m + pose.position_m, middle_m * lens.pixel_rad());
      from_m += step_m;
    }
    kept[pixel] = static_cast<float>(std::exp(-depth));
  });
  return kept;
}

}  // namespace firn::reference
