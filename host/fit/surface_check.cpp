#include "host/fit/surface_check.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Core>

#include "cuda/cast/cast.hpp"
#include "cuda/cast/gbuffer.hpp"

namespace firn {
namespace {

constexpr float surround_px = 4;

/// A plane less its blur, where both count only the pixels that `weights` marks.
Plane<float> local_contrast(Plane<float> plane, const Plane<float>& weights, const Plane<float>& blurred_weights) {
  for (std::size_t pixel = 0; pixel < plane.values.size(); ++pixel) {
    if (weights.values[pixel] == 0) plane.values[pixel] = 0;
  }
  const Plane<float> surround = blurred(plane, surround_px);
  for (std::size_t pixel = 0; pixel < plane.values.size(); ++pixel) {
    if (weights.values[pixel] > 0) plane.values[pixel] -= surround.values[pixel] / blurred_weights.values[pixel];
  }
  return plane;
}

/// Ground that is not masked, and not so near the sky that the skyline would be counted twice.
Plane<float> comparable_pixels(const std::vector<float>& distance_m, const Plate& plate) {
  Plane<float> ground(plate.width(), plate.height());
  for (std::size_t pixel = 0; pixel < distance_m.size(); ++pixel) {
    ground.values[pixel] = distance_m[pixel] < infinity ? plate.usable.values[pixel] : 0;
  }
  ground = blurred(ground, 1);
  for (float& share : ground.values) share = share > 0.97F ? 1 : 0;
  return ground;
}

}  // namespace

float surface_score(const Backend& backend, const RingedTerrain& rings, const Pose& pose, const Plate& plate) {
  Pose cropped = plate.crop(pose);
  cropped.k1 = std::max(cropped.k1, lowest_k1(cropped));
  const Camera camera(cropped);
  const GBuffer gbuffer = fill_gbuffer(backend, rings, camera, cast_distances(backend, rings, camera), {.sun = {0, 0, 1}});
  const Plane<float> weights = comparable_pixels(gbuffer.read(Band::distance_m), plate);
  const Plane<float> blurred_weights = blurred(weights, surround_px);

  constexpr std::array bands{Band::normal_x, Band::normal_y, Band::normal_z, Band::distance_m, Band::height_m};
  Eigen::MatrixXf cues(camera.pixels(), bands.size());
  Plane<float> plane = weights;
  for (Eigen::Index cue = 0; cue < cues.cols(); ++cue) {
    plane.values = gbuffer.read(bands.at(cue));
    if (bands.at(cue) == Band::distance_m) std::ranges::transform(plane.values, plane.values.begin(), quick_log);
    cues.col(cue) = Eigen::Map<const Eigen::VectorXf>(local_contrast(plane, weights, blurred_weights).values.data(), camera.pixels());
  }
  std::ranges::transform(plate.lab.values, plane.values.begin(), &Lab::x);
  plane = local_contrast(plane, weights, blurred_weights);

  // Each pixel counts by its neighbourhood's contrast, or a few strong edges would decide.
  Plane<float> energy = plane;
  for (float& value : energy.values) value = square(value);
  energy = blurred(energy, surround_px);
  Eigen::VectorXf lightness(camera.pixels());
  float pixels = 0;
  for (int pixel = 0; pixel < camera.pixels(); ++pixel) {
    pixels += weights.values[pixel];
    lightness[pixel] = plane.values[pixel] / std::sqrt(1 + energy.values[pixel] / std::max(0.01F, blurred_weights.values[pixel]));
  }
  const auto normal = Eigen::MatrixXf(cues.transpose().lazyProduct(cues)).ldlt();
  const auto evidence_at = [&](int shift_px) {
    const Eigen::Index length = camera.pixels() - std::abs(shift_px);
    const Eigen::VectorXf products = cues.middleRows(std::max(0, -shift_px), length).transpose().lazyProduct(lightness.segment(std::max(0, shift_px), length));
    const float explained = products.dot(normal.solve(products)) / lightness.squaredNorm();
    constexpr float pixels_per_observation = 25;
    return larger(0.0F, -0.5F * pixels / pixels_per_observation * std::log(1 - smaller(explained, 0.9F)));
  };
  // Long level features match any view by chance, and match as well when the photo is slid sideways.
  float by_chance = 0;
  for (const int shift_px : {-16, -8, 8, 16}) by_chance += evidence_at(shift_px) / 4;
  return std::max(0.0F, evidence_at(0) - 1.5F * by_chance);
}

}  // namespace firn
