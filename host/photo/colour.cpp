#include "host/photo/colour.hpp"

#include <Eigen/Dense>

namespace firn {

double colour_difference(Lab first, Lab second) {
  const auto saturation = [](double chroma) {
    const double cube = chroma * chroma * chroma;
    return std::sqrt(cube * cube * chroma / (cube * cube * chroma + std::pow(25, 7)));
  };
  const auto cos_deg = [](double angle_deg) { return std::cos(radians(angle_deg)); };
  const double stretch =
      1.5 - saturation((std::hypot(first.y, first.z) + std::hypot(second.y, second.z)) / 2) / 2;
  const auto polar = [stretch](Lab colour) {
    return std::pair(std::hypot(stretch * colour.y, colour.z),
                     std::fmod(degrees(std::atan2(colour.z, stretch * colour.y)) + 360, 360));
  };
  const auto [first_chroma, first_hue_deg] = polar(first);
  const auto [second_chroma, second_hue_deg] = polar(second);
  const double turn_deg = std::remainder(second_hue_deg - first_hue_deg, 360);
  const double hue_deg = std::fmod(first_hue_deg + turn_deg / 2 + 360, 360);
  const double chroma = (first_chroma + second_chroma) / 2;
  const double from_grey = std::pow((first.x + second.x) / 2 - 50, 2);
  const double hue_weight = 1 - 0.17 * cos_deg(hue_deg - 30) + 0.24 * cos_deg(2 * hue_deg) +
                            0.32 * cos_deg(3 * hue_deg + 6) - 0.20 * cos_deg(4 * hue_deg - 63);
  const double lighter = (second.x - first.x) / (1 + 0.015 * from_grey / std::sqrt(20 + from_grey));
  const double richer = (second_chroma - first_chroma) / (1 + 0.045 * chroma);
  const double hue_change = 2 * std::sqrt(first_chroma * second_chroma) * std::sin(radians(turn_deg / 2)) /
                            (1 + 0.015 * chroma * hue_weight);
  const double blue_twist =
      -2 * saturation(chroma) * std::sin(radians(60 * std::exp(-std::pow((hue_deg - 275) / 25, 2))));
  return std::sqrt(lighter * lighter + richer * richer + hue_change * hue_change +
                   blue_twist * richer * hue_change);
}

bool is_monochrome(const Photo& photo) {
  constexpr float least_colour_rms = 0.8F;
  constexpr int side_px = 128;
  // The mean of 8×8 pixels is enough to quiet the noise.
  const Image& image = photo.image;
  const int stride = std::max(1, std::max(image.width, image.height) / (8 * side_px));
  Image thinned{divide_up(image.width, stride), divide_up(image.height, stride)};
  for (int y = 0; y < image.height; y += stride) {
    for (int x = 0; x < image.width; x += stride) thinned.pixels.push_back(image.pixels[y * image.width + x]);
  }
  const std::vector<Lab> colours = WorkingImage(Photo::of(std::move(thinned)), {}, side_px).lab.values;
  Eigen::MatrixXd powers(colours.size(), 4);
  Eigen::MatrixXd chroma(colours.size(), 2);
  for (int pixel = 0; pixel < powers.rows(); ++pixel) {
    const double lightness = colours[pixel].x / 100;
    powers.row(pixel) << 1, lightness, lightness * lightness, lightness * lightness * lightness;
    chroma.row(pixel) << colours[pixel].y, colours[pixel].z;
  }
  const Eigen::MatrixXd normal = powers.transpose() * powers;
  const Eigen::MatrixXd tone = normal.ldlt().solve(powers.transpose() * chroma);
  return (powers * tone - chroma).squaredNorm() <
         square(least_colour_rms) * static_cast<double>(colours.size());
}

Likeness compare_colours(const std::vector<Lab>& photo, const std::vector<Lab>& picture,
                         const std::vector<float>& counted, bool monochrome) {
  const Lab kept = monochrome ? Lab{1, 0, 0} : Lab{1, 1, 1};
  Likeness likeness;
  Eigen::Matrix3d moments = Eigen::Matrix3d::Zero();
  for (std::size_t pixel = 0; pixel < photo.size(); ++pixel) {
    if (counted[pixel] == 0) continue;
    likeness.mean_delta_e +=
        (colour_difference(photo[pixel] * kept, picture[pixel] * kept) - likeness.mean_delta_e) /
        ++likeness.pixels;
    const Eigen::Vector3d terms(1, photo[pixel].x, picture[pixel].x);
    moments += terms * terms.transpose();
  }
  const auto covariance = [&](int one, int other) {
    return moments(0, 0) * moments(one, other) - moments(0, one) * moments(0, other);
  };
  // The variance of an even picture is rounding error, and it correlates with nothing.
  const double least_variance = 1e-4 * moments(0, 0) * moments(0, 0);
  if (std::min(covariance(1, 1), covariance(2, 2)) > least_variance)
    likeness.lightness_correlation = covariance(1, 2) / std::sqrt(covariance(1, 1) * covariance(2, 2));
  return likeness;
}

std::vector<Lab> colours_of(const Image& image) {
  std::vector<Lab> colours;
  colours.reserve(image.pixels.size());
  for (const Pixel pixel : image.pixels) colours.push_back(lab_of(linear_of(pixel)));
  return colours;
}

}  // namespace firn
