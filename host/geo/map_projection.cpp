#include "host/geo/map_projection.hpp"

namespace firn {

// Both go by way of WGS 84, for which PROJ finds a datum shift several times as fast as for the frame's
// plane.

std::vector<MapPoint> MapProjection::to_map(std::span<const Vec2> positions_m) const {
  if (!from_earth_) from_earth_ = make_transform(wgs84(), crs_);
  std::vector<double> x;
  std::vector<double> y;
  for (const Vec2 position_m : positions_m) {
    const auto [east_m, north_m] = frame_->to_plane(position_m.x, position_m.y);
    x.push_back(east_m);
    y.push_back(north_m);
  }
  frame_->plane_to_earth(x, y);
  from_earth_->Transform(static_cast<int>(x.size()), x.data(), y.data());
  std::vector<MapPoint> points;
  for (std::size_t point = 0; point < x.size(); ++point)
    points.push_back(std::isfinite(x[point]) ? MapPoint{x[point], y[point]} : MapPoint{unknown, unknown});
  return points;
}

std::vector<Vec2> MapProjection::to_frame(std::span<const MapPoint> points) const {
  if (!to_earth_) to_earth_ = make_transform(crs_, wgs84());
  std::vector<Vec2> positions_m;
  for (auto [x, y] : points) {
    const bool is_near = to_earth_->Transform(1, &x, &y) != 0 && std::abs(y) <= 90 &&
                         distance_m({y, x}, frame_->origin()) < 10 * Frame::reach_m;
    positions_m.push_back(is_near ? frame_->to_frame({y, x}) : Vec2{unknown, unknown});
  }
  return positions_m;
}

std::vector<Vec2> nodes_of(const Grid& grid) {
  std::vector<Vec2> positions_m;
  positions_m.reserve(grid.size());
  for (int node = 0; node < grid.size(); ++node)
    positions_m.push_back(grid.position_m(node % grid.columns, node / grid.columns));
  return positions_m;
}

}  // namespace firn
