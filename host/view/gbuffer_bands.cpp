#include "host/view/gbuffer_bands.hpp"

#include <array>

namespace firn {

std::vector<NamedBand> named_bands(const GBuffer& gbuffer, double north_deg) {
  constexpr std::array names{"distance_m",      "height_m",   "normal_east",    "normal_north",
                             "normal_up",       "ice",        "tree",           "bare",
                             "water",           "snow_cover", "sun_visibility", "sky_view",
                             "curvature_per_m", "fall_x",     "fall_y"};
  std::vector<NamedBand> bands;
  bands.reserve(band_count + 1);
  for (int band = 0; band < std::ssize(names); ++band)
    bands.push_back({names.at(band), gbuffer.read(static_cast<Band>(band))});
  bands.push_back({"unknown_ground", std::vector<float>(gbuffer.camera.pixels())});

  const auto values = [&](Band band) -> std::vector<float>& { return bands[static_cast<int>(band)].values; };
  const Vec2 north = bearing_vector(static_cast<float>(radians(north_deg)));
  for (int pixel = 0; pixel < gbuffer.camera.pixels(); ++pixel) {
    float& distance_m = values(Band::distance_m)[pixel];
    bands.back().values[pixel] = is_known(distance_m) ? 0 : 1;
    if (distance_m == infinity) distance_m = unknown;
    const Vec2 normal{values(Band::normal_x)[pixel], values(Band::normal_y)[pixel]};
    values(Band::normal_x)[pixel] = dot(normal, {north.y, -north.x});
    values(Band::normal_y)[pixel] = dot(normal, north);
  }
  return bands;
}

std::vector<NamedBand> map_bands(const CameraModel& camera, const std::vector<float>& distance_m,
                                 const MapProjection& map) {
  std::vector<Vec2> positions_m(distance_m.size());
  Box box_m = Box::around(horizontal(camera.position_m), 1);
  for (int pixel = 0; pixel < camera.pixels(); ++pixel) {
    positions_m[pixel] =
        horizontal(camera.position_m + unit(camera.ray(camera.centre_of(pixel))) * distance_m[pixel]);
    if (distance_m[pixel] < infinity) box_m = box_m.with(positions_m[pixel]);
  }
  // Over 500 m a projection is straight to 5 mm.
  const Grid nodes = grid_over(box_m.grown(1), 500);
  const MapPoint eye = map.to_map(horizontal(camera.position_m));
  Raster east{nodes, {}};
  Raster north{nodes, {}};
  for (const MapPoint node : map.to_map(nodes_of(nodes))) {
    east.values.push_back(static_cast<float>(node.x - eye.x));
    north.values.push_back(static_cast<float>(node.y - eye.y));
  }
  std::vector<NamedBand> bands{{"x", {}}, {"y", {}}};
  for (const Vec2 position_m : positions_m) {
    bands[0].values.push_back(static_cast<float>(eye.x + east.sample(position_m)));
    bands[1].values.push_back(static_cast<float>(eye.y + north.sample(position_m)));
  }
  return bands;
}

}  // namespace firn
