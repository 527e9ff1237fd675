#include "host/fit/surface_check.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Core>

#include "cuda/cast/cast.hpp"
#include "cuda/cast/gbuffer.hpp"

namespace firn {
namespace {

using Values = std::vector<float>;

/// Takes planes' local contrast over one radius, counting only the pixels that `weights` marks.
struct HighPass {
  Plane<float> weights;
  float radius_px;
  Plane<float> nearby = blurred(weights, radius_px);

  [[nodiscard]] Eigen::ArrayXf local_mean(const Eigen::ArrayXf& values) const {
    Plane<float> plane = weights;
    for (Eigen::Index pixel = 0; pixel < values.size(); ++pixel)
      plane.values[pixel] = weights.values[pixel] > 0 ? values[pixel] : 0;
    return as_array(blurred(plane, radius_px).values) / as_array(nearby.values).max(0.01F);
  }
  [[nodiscard]] Eigen::ArrayXf of(const Values& values) const {
    return (as_array(weights.values) > 0).select(as_array(values) - local_mean(as_array(values)), 0);
  }
  static Eigen::ArrayXf as_array(const Values& values) {
    return Eigen::Map<const Eigen::ArrayXf>(values.data(), std::ssize(values));
  }
};

/// Ground that is not masked, and not so near the sky that the skyline would be counted twice.
Plane<float> comparable_pixels(const Values& distance_m, const Plate& plate) {
  Plane<float> ground(plate.width(), plate.height());
  for (std::size_t pixel = 0; pixel < distance_m.size(); ++pixel) {
    ground.values[pixel] = distance_m[pixel] < infinity ? plate.usable.values[pixel] : 0;
  }
  ground = blurred(ground, 1);
  for (float& share : ground.values) share = share > 0.97F ? 1 : 0;
  return ground;
}

/// Half the number of pixels times −ln(1 − R²), less what the same regression gets with the photo slid aside.
float regression_evidence(const HighPass& contrast, const std::vector<Values>& rendered,
                          const Values& photo) {
  const auto pixels = std::ssize(photo);
  Eigen::MatrixXf cues(pixels, rendered.size());
  for (Eigen::Index cue = 0; cue < cues.cols(); ++cue) cues.col(cue) = contrast.of(rendered[cue]);
  // Each pixel counts by its neighbourhood's contrast, or a few strong edges would decide.
  const Eigen::ArrayXf lightness = contrast.of(photo);
  const Eigen::VectorXf evened = lightness / (1 + contrast.local_mean(lightness.square())).sqrt();
  // Where snow is burnt out, a few pixels hold all the contrast, and only they are evidence: Kish's effective
  // number, scaled so that ordinary texture counts in full.
  const float compared = smaller(HighPass::as_array(contrast.weights.values).sum(),
                                 8 * square(evened.squaredNorm()) / evened.array().square().square().sum());
  const auto normal = Eigen::MatrixXf(cues.transpose().lazyProduct(cues)).ldlt();
  const auto evidence_at = [&](Eigen::Index shift) {
    const Eigen::Index length = pixels - std::abs(shift);
    if (length <= 0) return 0.0F;
    const Eigen::VectorXf products =
        cues.middleRows(std::max<Eigen::Index>(0, -shift), length)
            .transpose()
            .lazyProduct(evened.segment(std::max<Eigen::Index>(0, shift), length));
    return larger(
        0.0F, -0.5F * compared *
                  std::log(1 - smaller(products.dot(normal.solve(products)) / evened.squaredNorm(), 0.9F)));
  };
  float by_chance = 0;
  for (const int down_px : {-3, 0, 3}) {
    for (const int across_px : {-60, -25, 25, 60})
      by_chance += evidence_at(down_px * contrast.weights.width + across_px) / 12;
  }
  return std::max(0.0F, evidence_at(0) - 2 * by_chance);
}

}  // namespace

float surface_score(const Backend& backend, const RingedTerrain& rings, const Pose& pose,
                    const Plate& plate) {
  Pose cropped = plate.crop(pose);
  cropped.k1 = std::max(cropped.k1, lowest_k1(cropped));
  const Camera camera(cropped);
  const GBuffer gbuffer =
      fill_gbuffer(backend, rings, camera, cast_distances(backend, rings, camera), {.sun = {0, 0, 1}});
  std::vector<Values> rendered;
  for (const Band band : {Band::distance_m, Band::normal_x, Band::normal_y, Band::normal_z, Band::height_m})
    rendered.push_back(gbuffer.read(band));
  const Plane<float> weights = comparable_pixels(rendered.front(), plate);
  std::ranges::transform(rendered.front(), rendered.front().begin(), quick_log);
  Values lightness(plate.lab.values.size());
  std::ranges::transform(plate.lab.values, lightness.begin(), &Lab::x);
  // Neighbouring pixels are alike over about the square of the radius, so wider contrast counts for less.
  return regression_evidence({weights, 1.5F}, rendered, lightness) / 5 +
         regression_evidence({weights, 4}, rendered, lightness) / 40;
}

}  // namespace firn
