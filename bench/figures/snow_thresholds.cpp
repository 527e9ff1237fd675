#include "bench/figures/snow_thresholds.hpp"

#include <Eigen/Eigenvalues>

#include <numeric>

namespace firn::bench {
namespace {

int blue_threshold(const Image& image, const std::vector<bool>& ground) {
  constexpr int lowest = 127;
  std::array<int, 256> counts{};
  for (std::size_t pixel = 0; pixel < ground.size(); ++pixel)
    counts.at(image.pixels[pixel].blue) += ground[pixel] ? 1 : 0;
  const auto smoothed = [&](int blue) {
    return std::reduce(counts.begin() + blue - 2, counts.begin() + blue + 3);
  };
  for (int blue = lowest; blue < 253; ++blue) {
    if (smoothed(blue) < smoothed(blue - 1) && smoothed(blue) <= smoothed(blue + 1)) return blue;
  }
  return lowest;
}

/// The second and third components of the standardised colours, each scaled from 0 to 1. As in MATLAB, an
/// axis's largest coefficient is positive.
Eigen::ArrayX2d minor_components(const Image& image, const std::vector<int>& pixels) {
  Eigen::MatrixX3d colours(pixels.size(), 3);
  for (int row = 0; const int pixel : pixels)
    colours.row(row++) << image.pixels[pixel].red, image.pixels[pixel].green, image.pixels[pixel].blue;
  colours.rowwise() -= Eigen::RowVector3d(colours.colwise().mean());
  colours.colwise().normalize();
  const Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver(colours.transpose() * colours);
  Eigen::ArrayX2d scores(pixels.size(), 2);
  for (const int column : {0, 1}) {
    const Eigen::Vector3d axis = solver.eigenvectors().col(1 - column);
    const Eigen::ArrayXd score = colours * axis * (axis.maxCoeff() > -axis.minCoeff() ? 1 : -1);
    scores.col(column) = (score - score.minCoeff()) / (score.maxCoeff() - score.minCoeff());
  }
  return scores;
}

}  // namespace

std::vector<SurfaceClass> by_blue_threshold(const Image& image, const std::vector<bool>& ground) {
  const int threshold = blue_threshold(image, ground);
  std::vector<SurfaceClass> classes(ground.size(), SurfaceClass::not_judged);
  for (std::size_t pixel = 0; pixel < ground.size(); ++pixel) {
    if (ground[pixel])
      classes[pixel] = image.pixels[pixel].blue >= threshold ? SurfaceClass::snow : SurfaceClass::bare;
  }
  return classes;
}

std::vector<SurfaceClass> by_shaded_snow_method(const Image& image, const std::vector<bool>& ground) {
  constexpr int darkest_snow = 63;
  std::vector<SurfaceClass> classes = by_blue_threshold(image, ground);
  std::vector<int> pixels;
  for (int pixel = 0; pixel < std::ssize(ground); ++pixel) {
    if (ground[pixel]) pixels.push_back(pixel);
  }
  const Eigen::ArrayX2d scores = minor_components(image, pixels);
  const int halfway = (darkest_snow + blue_threshold(image, ground)) / 2;
  for (int row = 0; row < std::ssize(pixels); ++row) {
    const Pixel colour = image.pixels[pixels[row]];
    const bool is_shaded_snow = scores(row, 1) < scores(row, 0) && colour.blue >= darkest_snow;
    if (is_shaded_snow || (colour.red < colour.blue && colour.blue > halfway))
      classes[pixels[row]] = SurfaceClass::snow;
  }
  return classes;
}

}  // namespace firn::bench
