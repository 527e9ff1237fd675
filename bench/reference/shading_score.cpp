#include "bench/reference/geometry.hpp"

namespace firn::reference {
namespace {

using Image = std::vector<double>;

double dot(const Image& one, const Image& other, int shift = 0) {
  double sum = 0;
  for (int pixel = 0; pixel < std::ssize(one); ++pixel) {
    if (pixel + shift >= 0 && pixel + shift < std::ssize(other)) sum += one[pixel] * other[pixel + shift];
  }
  return sum;
}

/// Gaussian, over a whole square at each pixel.
Image smoothed(const Image& image, const Pose& size, double sigma_px, int threads) {
  const auto reach = static_cast<int>(std::ceil(2.5 * sigma_px));
  Image bell;
  for (int step = -reach; step <= reach; ++step) bell.push_back(std::exp(-std::pow(step / sigma_px, 2) / 2));
  Image result(image.size());
  for_each_item(threads, size.width * size.height, [&](int pixel) {
    double total = 0;
    for (int down = -reach; down <= reach; ++down) {
      for (int across = -reach; across <= reach; ++across) {
        const double weight = bell[down + reach] * bell[across + reach];
        total += weight;
        result[pixel] +=
            weight * image[std::clamp(pixel / size.width + down, 0, size.height - 1) * size.width +
                           std::clamp(pixel % size.width + across, 0, size.width - 1)];
      }
    }
    result[pixel] /= total;
  });
  return result;
}

/// An orthonormal basis of the cues by Gram and Schmidt. Each cue first gets one more entry of its own, which
/// adds its least contrast to its variance.
std::vector<Image> basis_of(std::vector<Image> cues, double compared) {
  for (int cue = 0; cue < cue_count; ++cue) {
    Image& own = cues[cue];
    for (int entry = 0; entry < cue_count; ++entry)
      own.push_back(entry == cue ? least_cue_contrast.at(cue) * std::sqrt(compared) : 0);
    for (int earlier = 0; earlier < cue; ++earlier) {
      const double overlap = dot(own, cues[earlier]);
      for (std::size_t entry = 0; entry < own.size(); ++entry) own[entry] -= overlap * cues[earlier][entry];
    }
    const double size = std::sqrt(dot(own, own));
    for (double& value : own) value /= size;
  }
  for (Image& cue : cues) cue.resize(cue.size() - cue_count);
  return cues;
}

double evidence_at_scale(std::vector<Image> cues, Image photo, const Image& compared, const Pose& size,
                         double sigma_px, int threads) {
  const Image nearby = smoothed(compared, size, sigma_px, threads);
  const auto change = [&](Image& image, Image averaged, const auto& from_mean) {
    for (std::size_t pixel = 0; pixel < image.size(); ++pixel)
      averaged[pixel] = compared[pixel] > 0 ? averaged[pixel] : 0;
    averaged = smoothed(averaged, size, sigma_px, threads);
    for (std::size_t pixel = 0; pixel < image.size(); ++pixel)
      image[pixel] = compared[pixel] > 0 ? from_mean(image[pixel], averaged[pixel] / nearby[pixel]) : 0;
  };
  const auto squared = [](Image image) {
    for (double& value : image) value *= value;
    return image;
  };
  for (Image& cue : cues) change(cue, cue, std::minus());
  change(photo, photo, std::minus());
  change(photo, squared(photo), [](double value, double mean) { return value / std::sqrt(1 + mean); });
  const double variation = dot(photo, photo);
  if (variation == 0) return 0;

  const double pixels = dot(compared, compared);
  const double effective = std::min(pixels, 8 * variation * variation / dot(squared(photo), squared(photo)));
  const std::vector<Image> basis = basis_of(cues, pixels);
  const auto evidence = [&](int shift) {
    double explained = 0;
    for (const Image& axis : basis) explained += std::pow(dot(axis, photo, shift), 2) / variation;
    return -effective / 2 * std::log(1 - std::min(explained, 0.9));
  };
  double by_chance = 0;
  for (const int down : chance_shifts_down_px) {
    for (const int across : chance_shifts_across_px) by_chance += evidence(down * size.width + across);
  }
  return std::max(
      0.0, evidence(0) - 2 * by_chance / (chance_shifts_down_px.size() * chance_shifts_across_px.size()));
}

}  // namespace

double score_shading(const RingedLand& ground, const Pose& pose, const Values& distance_m,
                     const Thumbnail& photo) {
  const int threads = ground.land.threads;
  const Values bands = fill_gbuffer(ground, pose, distance_m, {.sun = {0, 0, 1}});
  std::vector<Image> cues(cue_count);
  Image compared;
  for (std::size_t pixel = 0; pixel < distance_m.size(); ++pixel) {
    const Sample seen{bands, pixel};
    compared.push_back(std::isfinite(distance_m[pixel]) ? photo.usable[pixel] : 0);
    for (int cue = 0; const double value : {std::log(seen[Band::distance_m]), seen[Band::normal_x],
                                            seen[Band::normal_y], seen[Band::normal_z], seen[Band::height_m]})
      cues[cue++].push_back(value);
  }
  compared = smoothed(compared, pose, 1, threads);
  for (double& share : compared) share = share > 0.97 ? 1 : 0;
  double score = 0;
  for (const ContrastScale& scale : contrast_scales) {
    score += evidence_at_scale(cues, {photo.lightness.begin(), photo.lightness.end()}, compared, pose,
                               scale.sigma_px, threads) /
             scale.pixels_per_observation;
  }
  return score;
}

}  // namespace firn::reference
