#include "host/fit/panorama.hpp"

namespace firn {
namespace {

/// As atan2(x, y), to 1e-7 rad by Abramowitz and Stegun's longer polynomial, and several times as fast.
inline float bearing_of(float x, float y) {
  const float ratio = smaller(std::abs(x), std::abs(y)) / larger(1e-30F, larger(std::abs(x), std::abs(y)));
  const float r2 = ratio * ratio;
  const float series =
      1 +
      r2 * (-0.3333314528F +
            r2 * (0.1999355085F +
                  r2 * (-0.1420889944F +
                        r2 * (0.1065626393F +
                              r2 * (-0.0752896400F +
                                    r2 * (0.0429096138F + r2 * (-0.0161657367F + r2 * 0.0028662257F)))))));
  const float from_north = std::abs(x) > std::abs(y) ? pi / 2 - ratio * series : ratio * series;
  return std::copysign(y < 0 ? pi - from_north : from_north, x);
}

inline float share_of_turn(float angle_rad) {
  const float turns = angle_rad * (1 / (2 * pi));
  return turns - std::floor(turns);
}

}  // namespace

Panorama::Panorama(const Backend& backend, const RingedTerrain& rings, Vec2 centre_m, const Sweep& sweep)
    : sweep_(sweep),
      on_backend_(sweep_silhouettes(backend, {{&rings, centre_m, sweep}})),
      crests_(on_backend_.read()) {}

inline float Panorama::steps_to(float bearing_rad) const {
  return share_of_turn(bearing_rad - sweep_.first_rad) * (2 * pi / sweep_.step_rad);
}

inline bool Panorama::holds(float steps) const {
  const bool closed = (static_cast<float>(sweep_.bearings) + 0.5F) * sweep_.step_rad > 2 * pi;
  return steps < static_cast<float>(sweep_.bearings + (closed ? 1 : -1));
}

bool Panorama::shows(Vec3 towards_m) const {
  const float steps = steps_to(std::atan2(towards_m.x, towards_m.y));
  const float distance_m = length(horizontal(towards_m));
  for (int rank = 0; rank < crests_per_bearing && holds(steps); ++rank) {
    const Crest nearer = crest(static_cast<int>(steps) % sweep_.bearings, rank);
    if (nearer.distance_m < 0.9F * distance_m && nearer.elevation_rad > std::atan2(towards_m.z, distance_m))
      return false;
  }
  return holds(steps);
}

inline Crest Panorama::skyline_at(float steps) const {
  if (!holds(steps)) return {};
  const int left = static_cast<int>(steps);
  const auto wrapped = [this](int bearing) {
    return bearing < sweep_.bearings ? bearing : bearing - sweep_.bearings;
  };
  const Crest before = crest(wrapped(left), 0);
  const Crest after = crest(wrapped(left + 1), 0);
  return {mix(before.elevation_rad, after.elevation_rad, steps - static_cast<float>(left)),
          before.distance_m};
}

Crest Panorama::skyline(float bearing_rad) const { return skyline_at(steps_to(bearing_rad)); }

float Panorama::skyline_above_rad(Vec3 direction) const {
  return skyline(bearing_of(direction.x, direction.y)).elevation_rad -
         quick_atan(direction.z / length(horizontal(direction)));
}

[[gnu::flatten]] std::vector<float> Panorama::skyline_above_rad(const std::vector<Vec3>& directions,
                                                                Vec3 eye_m) const {
  const std::size_t count = directions.size();
  std::vector<float> steps(count);
  std::vector<float> above_rad(count);
  std::vector<float> north(count);
  for (std::size_t index = 0; index < count; ++index)
    std::tie(steps[index], north[index], above_rad[index]) =
        std::tie(directions[index].x, directions[index].y, directions[index].z);
  const float first_rad = sweep_.first_rad;
  const float steps_per_turn = 2 * pi / sweep_.step_rad;
  FIRN_LANES
  for (std::size_t index = 0; index < count; ++index) {
    above_rad[index] = -quick_atan(above_rad[index] / std::sqrt(square(steps[index]) + square(north[index])));
  }
  FIRN_LANES
  for (std::size_t index = 0; index < count; ++index)
    steps[index] = share_of_turn(bearing_of(steps[index], north[index]) - first_rad) * steps_per_turn;
  const Vec3 moved_m = eye_m - sweep_.eye_m;
  // The sea's horizon has no distance.
  const auto nearness = [](Crest crest) { return larger(0.0F, 1 / crest.distance_m); };
  for (std::size_t index = 0; index < count; ++index) {
    Crest crest = skyline_at(steps[index]);
    if (dot(moved_m, moved_m) > 0) {
      const Vec2 ahead = horizontal(directions[index]) * (1 / length(horizontal(directions[index])));
      crest = skyline(bearing_of(ahead.x, ahead.y) + cross(horizontal(moved_m), ahead) * nearness(crest));
      above_rad[index] += (crest.elevation_rad * dot(horizontal(moved_m), ahead) - moved_m.z) *
                          nearness(crest) / (1 + square(crest.elevation_rad));
    }
    above_rad[index] += crest.elevation_rad;
  }
  return above_rad;
}

Panoramas sweep_panoramas(const Backend& backend, const std::vector<Lookout>& lookouts) {
  Panoramas panoramas{sweep_silhouettes(backend, lookouts)};
  const std::vector<Crest> crests = panoramas.on_backend.read();
  for (int first = 0; const Lookout& lookout : lookouts) {
    const int count = lookout.sweep.bearings * crests_per_bearing;
    panoramas.each.emplace_back(lookout.sweep, panoramas.on_backend.slice(first, count),
                                std::span(crests).subspan(first, count));
    first += count;
  }
  return panoramas;
}

Sweep whole_circle(Vec3 eye_m, double step_deg) {
  const auto bearings = static_cast<int>(std::lround(360 / step_deg));
  return {eye_m, 0, 2 * pi / static_cast<float>(bearings), bearings};
}

Sweep sector_of(const Pose& pose, double step_deg, float margin) {
  const CameraModel camera(pose);
  const FieldOfView field = field_of_view(camera);
  const float span_rad = field.right_rad - field.left_rad;
  if (span_rad * (1 + 2 * margin) > 1.9F * pi) return whole_circle(pose.position_m, step_deg);
  const auto step_rad = static_cast<float>(radians(step_deg));
  return {pose.position_m, camera.heading_rad + field.left_rad - margin * span_rad, step_rad,
          2 + static_cast<int>(span_rad * (1 + 2 * margin) / step_rad)};
}

RingedTerrain rings_all_round(const Landscape& land, Vec3 eye_m, double step_deg, const Reach& reach,
                              const Backend& backend, Report& report) {
  constexpr double most_nodes = 40e6;
  const CameraModel round({.position_m = eye_m,
                           .hfov_deg = 360,
                           .width = static_cast<int>(360 / step_deg),
                           .height = 1,
                           .lens = {Projection::equirectangular}});
  RingedTerrain rings = load_rings(land, round, reach, backend, report, most_nodes, RingGrids::shared);
  // A GPU's lanes would wait for each other instead.
  if (!backend.gpu_shaped) rings.block_tops_m = bound_blocks(backend, rings.terrain);
  return rings;
}

}  // namespace firn
