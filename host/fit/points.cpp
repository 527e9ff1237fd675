#include "host/fit/points.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/fit/skyline_fit.hpp"
#include "host/io/statistics.hpp"
#include "host/terrain/dem.hpp"

namespace firn {
namespace {

/// Plain squares up to about `scale_px`, and less beyond.
Residuals point_residuals(const Evidence& evidence, float scale_px) {
  return [&evidence, scale_px](const Pose& pose) {
    std::vector<float> residuals;
    for (const Vec2 error_px : point_errors_px(pose, evidence)) {
      for (const float part : {error_px.x, error_px.y})
        residuals.push_back(is_known(part) ? softened(part, scale_px) : 10);
    }
    return residuals;
  };
}

float cost_of(const Residuals& residuals, const Pose& pose) {
  float sum = 0;
  for (const float residual : residuals(pose)) sum += square(residual);
  return sum;
}

float typical_error_px(const Pose& pose, const Evidence& evidence) {
  std::vector<float> sizes_px;
  for (const Vec2 error_px : point_errors_px(pose, evidence))
    sizes_px.push_back(smaller(1e6F, length(error_px)));
  return quantile(sizes_px, 0.5F);
}

/// Eyes all round the points, at several distances and heights.
std::vector<Vec3> trial_eyes_m(const std::vector<PlacedPoint>& points) {
  Vec3 middle_m;
  for (const PlacedPoint& point : points)
    middle_m = middle_m + point.position_m * (1.0F / static_cast<float>(points.size()));
  float spread_m = 1;
  for (const PlacedPoint& point : points) spread_m = std::max(spread_m, length(point.position_m - middle_m));
  std::vector<Vec3> eyes_m;
  for (int side = 0; side < 12; ++side) {
    for (const float spreads : {1.2F, 3.0F, 10.0F}) {
      for (const float elevation_rad : {-0.1F, 0.3F}) {
        eyes_m.push_back(middle_m + direction_at(static_cast<float>(side) * pi / 6, elevation_rad) *
                                        (spreads * spread_m));
      }
    }
  }
  return eyes_m;
}

void remove_datum_offset(std::vector<PlacedPoint>& points, const std::vector<std::size_t>& surveyed,
                         const Landscape& land, Report& report) {
  constexpr std::size_t least_points = 3;
  constexpr float feet_per_m = 3.2808F;
  if (surveyed.size() < least_points) return;
  std::vector<float> gaps_m;
  std::vector<float> ratios;
  float cell_m = 0;
  for (const std::size_t index : surveyed) {
    const Vec2 place_m = horizontal(points[index].position_m);
    const float ground_m = land.ground_m(place_m);
    if (!is_known(ground_m)) continue;
    gaps_m.push_back(points[index].position_m.z - ground_m);
    ratios.push_back(std::abs(points[index].position_m.z / ground_m / feet_per_m - 1));
    cell_m = std::max(cell_m, land.cell_at({place_m, place_m}));
  }
  if (gaps_m.size() < least_points) return;
  const float offset_m = quantile(gaps_m, 0.5F);
  // A DEM rounds off the summits and edges that people choose as points, by more the coarser it is.
  if (std::abs(offset_m) < 5 + (offset_m > 0 ? 0.4F : 0.1F) * cell_m) return;
  if (quantile(ratios, 0.75F) < 0.03F)
    throw InputError(
        "the points' heights are 3.28 times the DEM's, so they seem to be in feet; give metres, or head "
        "their column z (ft)");
  for (float& gap_m : gaps_m) gap_m -= offset_m;
  const bool is_common = median_size(gaps_m) < std::abs(offset_m) / 3;
  report.note(fmt::format("the points' heights lie {} {:.1f} m {} the DEM; {}",
                          is_common ? "all about" : "unevenly, and typically", std::abs(offset_m),
                          offset_m > 0 ? "above" : "below",
                          is_common ? "that is taken for another vertical datum, such as the ellipsoid, and "
                                      "removed, so the camera's altitude is in the DEM's datum"
                                    : "they are used as they are, so check them and `points_crs`"));
  if (!is_common) return;
  for (const std::size_t index : surveyed) points[index].position_m.z -= offset_m;
}

}  // namespace

std::vector<PlacedPoint> place_points(const std::vector<ControlPoint>& written, const std::string& points_crs,
                                      const Landscape& land, Size photo, Report& report) {
  std::vector<PlacedPoint> points;
  std::vector<std::size_t> surveyed;
  for (ControlPoint point : written) {
    const std::string name =
        point.place.title.empty() ? fmt::format("point {}", points.size() + 1) : point.place.title;
    if (point.at_px.x > static_cast<float>(photo.width) || point.at_px.y > static_cast<float>(photo.height)) {
      throw InputError(
          fmt::format("{} is at pixel {},{}, outside the upright photo of {}x{}; give X across and Y down "
                      "from the top left",
                      name, point.at_px.x, point.at_px.y, photo.width, photo.height));
    }
    if (point.map_xy) {
      if (points_crs.empty() && land.tiers().front().service)
        throw InputError("the points have map coordinates; name their CRS with `points_crs`");
      const OGRSpatialReference crs =
          points_crs.empty() ? land.tiers().front().dems.front()->file().crs() : parse_crs(points_crs);
      auto [x, y] = *point.map_xy;
      if (make_transform(crs, wgs84())->Transform(1, &x, &y) == 0 ||
          !(distance_m({y, x}, land.frame().origin()) < Frame::reach_m)) {
        throw InputError(
            fmt::format("in {}, {} is nowhere near the terrain; name the table's CRS with `points_crs`",
                        crs.GetName(), name));
      }
      point.place.position.place = {y, x};
    }
    if (point.place.position.altitude_m && point.place.kind == Place::Kind::typed)
      surveyed.push_back(points.size());
    points.push_back({name, target_m(point.place, land, name), point.at_px});
  }
  remove_datum_offset(points, surveyed, land, report);
  return points;
}

float dem_misfit_m(const std::vector<PlacedPoint>& points, const Landscape& land) {
  float squares_m2 = 0;
  float count = 0;
  for (const PlacedPoint& point : points) {
    const float above_m = point.position_m.z - land.ground_m(horizontal(point.position_m));
    if (!is_known(above_m)) continue;
    squares_m2 += square(above_m);
    ++count;
  }
  return std::sqrt(squares_m2 / std::max(1.0F, count));
}

std::vector<Pose> poses_through_points(const Evidence& evidence, Vec3 eye_m, int lenses) {
  const Interval range_deg = evidence.priors.hfov_deg;
  const PlacedPoint& first = evidence.points.front();
  std::vector<Pose> poses;
  for (int lens = 0; lens < (range_deg.low < range_deg.high ? lenses : 1); ++lens) {
    Pose pose = evidence.frame;
    pose.position_m = eye_m;
    pose.roll_deg = evidence.priors.roll_deg;
    pose.hfov_deg = range_deg.low * std::pow(range_deg.high / range_deg.low, (lens + 0.5) / lenses);
    pose.k1 = std::max(pose.k1, lowest_k1(pose));
    for (int pass = 0; pass < 3; ++pass) {
      const CameraModel camera(pose);
      const Vec3 wanted = unit(camera.towards(first.position_m, evidence.refraction));
      const Vec3 ray = unit(camera.ray(first.at_px));
      if (!is_known(wanted.z)) break;
      pose.heading_deg += degrees(std::atan2(wanted.x, wanted.y) - std::atan2(ray.x, ray.y));
      pose.pitch_deg += degrees(std::asin(wanted.z) - std::asin(ray.z));
    }
    if (evidence.points.size() > 1) {
      pose = solve_pose(pose, {{pose.hfov_deg, pose.hfov_deg}},
                        point_residuals(evidence, static_cast<float>(pose.width)), 0.5F, 5);
    }
    poses.push_back(pose);
  }
  return poses;
}

Pose solve_points(const Evidence& evidence, std::optional<Vec3> eye_m) {
  const auto width_px = static_cast<float>(evidence.frame.width);
  Freedom freedom{evidence.priors.hfov_deg, false, false, !eye_m};
  const Residuals rough = point_residuals(evidence, 0.05F * width_px);
  std::vector<Pose> starts;
  for (const Vec3 start_m : eye_m ? std::vector{*eye_m} : trial_eyes_m(evidence.points)) {
    for (const Pose& pose : poses_through_points(evidence, start_m, eye_m ? 8 : 3))
      starts.push_back(solve_pose(pose, freedom, rough, 0.5F, 40));
  }
  const auto settle = [&](Pose pose) {
    for (int round = 0; round < 4; ++round) {
      pose = solve_pose(pose, freedom, point_residuals(evidence, 1 + 6 * typical_error_px(pose, evidence)),
                        0.2F, 100);
    }
    return pose;
  };
  freedom.centre = evidence.priors.free_centre;
  const Pose plain =
      settle(std::ranges::min(starts, {}, [&](const Pose& pose) { return cost_of(rough, pose); }));
  if (evidence.priors.k1 || evidence.points.size() < points_to_solve) return plain;
  freedom.k1 = true;
  const Pose bent = settle(plain);
  // An F-test for one more parameter, at about the 1% level.
  const Residuals fine = point_residuals(evidence, 1 + 6 * typical_error_px(bent, evidence));
  const auto spare = static_cast<float>(2 * evidence.points.size() - (eye_m ? 5 : 8));
  return cost_of(fine, plain) > cost_of(fine, bent) * (1 + 9 / spare) + 1e-3F ? bent : plain;
}

std::optional<std::size_t> find_stray_point(const Pose& pose, const Evidence& evidence, bool seeks_position) {
  constexpr float least_stray_ratio = 5;  // of its error to the others' rms
  const Freedom freedom{evidence.priors.hfov_deg, !evidence.priors.k1 && pose.k1 != 0,
                        evidence.priors.free_centre, seeks_position};
  Evidence others = evidence;
  std::optional<std::size_t> stray;
  float least_rms_px = infinity;
  for (std::size_t index = 0; index < evidence.points.size(); ++index) {
    others.points = evidence.points;
    others.points.erase(others.points.begin() + static_cast<std::ptrdiff_t>(index));
    const Pose without =
        solve_pose(pose, freedom, point_residuals(others, static_cast<float>(pose.width)), 0.2F, 40);
    const float rms_px = points_rms_px(without, others);
    if (rms_px >= least_rms_px) continue;
    least_rms_px = rms_px;
    const float error_px = smaller(1e6F, length(point_errors_px(without, evidence)[index]));
    const bool stands_out = error_px > std::max(2 * marking_error_px(pose), least_stray_ratio * rms_px) &&
                            points_rms_px(pose, evidence) > 2 * rms_px;
    stray = stands_out ? std::optional(index) : std::nullopt;
  }
  return stray;
}

}  // namespace firn
