#include "bench/reference/block_image.hpp"
#include "bench/reference/photo_reading.hpp"

namespace firn::reference {
namespace {

Surveyed surveyed_pixel(Rgb colour, const Sample& ground, const SurveyInputs& in) {
  const double distance_m = ground[Band::distance_m];
  if (!std::isfinite(distance_m)) return {colour, static_cast<float>(distance_m)};
  const double rise = std::clamp((ground[Band::height_m] - in.gbuffer.camera.position_m.z) / 3000, -1.0, 3.0);
  const double path_km = distance_m / 1000 * (rise == 0 ? 1 : -std::expm1(-rise) / rise);
  const double direct =
      std::max(0.0, ground.normal().dot(in.sun)) * ground[Band::sun_visibility] / std::max(0.5F, in.sun.z);
  const auto single = [](double value) { return static_cast<float>(value); };
  return {colour,
          single(distance_m),
          single(ground[Band::height_m]),
          single(std::log2(std::max(0.05, path_km))),
          single(std::min(1.1, direct)),
          single(degrees(std::acos(ground.normal().normalised().z))),
          single(ground[Band::ice]),
          single(ground[Band::tree]),
          single(ground[Band::water])};
}

}  // namespace

std::vector<Surveyed> survey_ground(const SurveyInputs& in, int threads) {
  const int width = in.gbuffer.camera.width;
  const int height = in.gbuffer.camera.height;
  const Values bands = in.gbuffer.bands.read();
  const std::vector<Rgb> colours = in.colours.read();
  const std::vector<ColumnRows> columns = in.columns.read();
  std::vector<Surveyed> pixels(colours.size());
  for_each_item(threads, width * height, [&](int index) {
    const auto [y, x] = std::div(index, width);
    const ColumnRows rows = columns[x];
    const int row = y >= rows.ground && y < rows.terrain ? rows.terrain : y;
    if (std::isnan(colours[index].x)) {
      pixels[index] = {.distance_m = unknown};
    } else if (y >= rows.terrain && y < rows.ground) {
      pixels[index] = {colours[index], infinity};
    } else {
      pixels[index] = surveyed_pixel(colours[index], {bands, std::size_t{1} * row * width + x}, in);
    }
  });

  BlockImage too_dark(width, height);
  BlockImage least_green(width, height, infinity);
  BlockImage its_log_path(width, height);
  for (int index = 0; const Surveyed& pixel : pixels) {
    const auto [y, x] = std::div(index++, width);
    if (!std::isfinite(pixel.distance_m)) continue;
    const double opacity = -std::expm1(-0.02 * std::exp2(pixel.log_path));
    if (pixel.colour.z < 0.4 * in.sky_blue * std::pow(opacity, 1.5))
      too_dark.under(x, y) += 1.0 / (block_px * block_px);
    if (pixel.colour.y >= least_green.under(x, y)) continue;
    least_green.under(x, y) = pixel.colour.y;
    its_log_path.under(x, y) = pixel.log_path;
  }
  too_dark = too_dark.smoothed();
  constexpr std::array<std::array<int, 2>, 9> nearby{
      {{-1, -1}, {0, -1}, {1, -1}, {-2, 0}, {0, 0}, {2, 0}, {-1, 1}, {0, 1}, {1, 1}}};
  for_each_item(threads, width * height, [&](int index) {
    const auto [y, x] = std::div(index, width);
    Surveyed& pixel = pixels[index];
    if (!std::isfinite(pixel.distance_m)) return;
    pixel.foreground = static_cast<float>(too_dark.at(x, y));
    pixel.darkest = pixel.colour.y;
    for (const auto [across, down] : nearby) {
      const int column = x / block_px + across;
      const int row = y / block_px + down;
      if (its_log_path.block(column, row) > pixel.log_path - 0.25)
        pixel.darkest = std::min(pixel.darkest, static_cast<float>(least_green.block(column, row)));
    }
  });
  return pixels;
}

}  // namespace firn::reference
