#include "bench/reference/geometry.hpp"

namespace firn::reference {

Land::Land(const Terrain& terrain, int thread_count)
    : grids(terrain.grids), height_m(terrain.height_m.read()), threads(thread_count) {
  for (const Grid& grid : grids) {
    float highest = -std::numeric_limits<float>::infinity();
    for (int node = 0; node < grid.size(); ++node) highest = std::max(highest, height_m[grid.first + node]);
    highest_m.push_back(highest);
  }
}

Lens::Lens(const Pose& pose)
    : pose_(pose),
      pixel_rad_(pose.panorama ? radians(pose.hfov_deg) / pose.width
                               : std::tan(radians(pose.hfov_deg / 2)) / (pose.width / 2.0)),
      roll_(pose.roll_deg),
      pitch_(pose.pitch_deg),
      heading_(pose.heading_deg) {}

Triple Lens::ray(double x_px, double y_px) const {
  const double across = (x_px - pose_.width / 2.0 - pose_.centre_shift_px.x) * pixel_rad_;
  const double above = (pose_.height / 2.0 + pose_.centre_shift_px.y - y_px) * pixel_rad_;
  if (pose_.panorama) return pointing(radians(pose_.heading_deg) + across, radians(pose_.pitch_deg) + above);
  double scale = 1;
  for (double last = 0; std::abs(scale - last) > 1e-12 && pose_.k1 != 0;) {
    last = scale;
    scale = (scale + 1 / (1 + pose_.k1 * (across * across + above * above) * scale * scale)) / 2;
  }
  const double right = scale * (across * roll_.cosine + above * roll_.sine);
  const double up = scale * (above * roll_.cosine - across * roll_.sine);
  const double ahead = pitch_.cosine - up * pitch_.sine;
  return Triple(ahead * heading_.sine + right * heading_.cosine,
                ahead * heading_.cosine - right * heading_.sine, pitch_.sine + up * pitch_.cosine)
      .normalised();
}

Triple normal_at(const Land& land, const Grid& grid, double column, double row, double reach) {
  const auto slope = [&](double across, double up) {
    const double before = height_in_cells(land, grid, column - across, row - up);
    const double after = height_in_cells(land, grid, column + across, row + up);
    double rise = (after - before) / 2;
    if (std::isnan(rise)) {
      const double here = height_in_cells(land, grid, column, row);
      rise = std::isnan(after) ? here - before : after - here;
    }
    return std::isnan(rise) ? 0 : rise / (reach * grid.cell_m);
  };
  return Triple(-slope(reach, 0), -slope(0, reach), 1).normalised();
}

}  // namespace firn::reference
