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
      pixel_rad_(pose.lens.projection == Projection::perspective
                     ? std::tan(radians(pose.hfov_deg / 2)) / (pose.width / 2.0)
                     : radians(pose.hfov_deg) / pose.width),
      roll_(pose.roll_deg),
      pitch_(pose.lens.is_panorama() ? pose.lens.tilt_deg : pose.pitch_deg),
      heading_(pose.heading_deg) {}

Triple Lens::own_ray(double x_px, double y_px) const {
  const LensModel& lens = pose_.lens;
  const double seen_x = (x_px - pose_.width / 2.0 - pose_.centre_shift_px.x) * pixel_rad_;
  const double seen_y =
      (y_px - pose_.height / 2.0 - pose_.centre_shift_px.y) * pixel_rad_ / lens.pixel_aspect;
  if (lens.projection == Projection::equirectangular)
    return pointing(seen_x, radians(pose_.pitch_deg) - seen_y);
  if (lens.projection == Projection::cylindrical)
    return pointing(seen_x, std::atan(std::tan(radians(pose_.pitch_deg)) - seen_y));
  // A damped form of OpenCV's own iteration.
  double x = seen_x;
  double y = seen_y;
  for (double moved = pose_.k1 != 0 || lens.has_higher_terms() ? 1 : 0; moved > 1e-12;) {
    const double r2 = x * x + y * y;
    const double scale =
        1 + pose_.k1 * r2 + lens.k2 * r2 * r2 + lens.k3 * std::pow(r2, 3) + lens.k4 * std::pow(r2, 4);
    const double step_x = (seen_x - 2 * lens.p1 * x * y - lens.p2 * (r2 + 2 * x * x)) / scale - x;
    const double step_y = (seen_y - lens.p1 * (r2 + 2 * y * y) - 2 * lens.p2 * x * y) / scale - y;
    x += step_x / 2;
    y += step_y / 2;
    moved = std::hypot(step_x, step_y);
  }
  const double angle_rad = std::hypot(x, y);
  const bool is_curved = lens.projection == Projection::fisheye && angle_rad > 0;
  const double shrink = is_curved ? std::sin(angle_rad) / angle_rad : 1;
  return {x * shrink, is_curved ? std::cos(angle_rad) : 1, -y * shrink};
}

Triple Lens::ray(double x_px, double y_px) const {
  const Triple own = own_ray(x_px, y_px);
  const double right = own.x * roll_.cosine + own.z * roll_.sine;
  const double up = own.z * roll_.cosine - own.x * roll_.sine;
  const double ahead = own.y * pitch_.cosine - up * pitch_.sine;
  return Triple(ahead * heading_.sine + right * heading_.cosine,
                ahead * heading_.cosine - right * heading_.sine, own.y * pitch_.sine + up * pitch_.cosine)
      .normalised();
}

Triple Lens::line_to(Triple place_m, double refraction) const {
  const Triple line_m = place_m + Triple(pose_.position_m) * -1;
  return line_m +
         Triple(0, 0, (line_m.x * line_m.x + line_m.y * line_m.y) * (refraction - 1) / (2 * radius_m));
}

Triple Lens::point_towards(Triple direction) const {
  double x = pose_.width / 2.0;
  double y = pose_.height / 2.0;
  for (int step = 0; step < 40; ++step) {
    const Triple back = ray(x, y) * -1;
    const Triple miss = direction.normalised() + back;
    if (miss.dot(miss) < 1e-16) return {x, y, 0};
    const Triple per_x = ray(x + 1, y) + back;
    const Triple per_y = ray(x, y + 1) + back;
    x = std::clamp(x + miss.dot(per_x) / per_x.dot(per_x), -0.1 * pose_.width, 1.1 * pose_.width);
    y = std::clamp(y + miss.dot(per_y) / per_y.dot(per_y), -0.1 * pose_.height, 1.1 * pose_.height);
  }
  return {nothing, nothing, 0};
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
