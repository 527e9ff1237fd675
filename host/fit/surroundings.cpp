#include "host/fit/surroundings.hpp"

namespace firn {
namespace {

constexpr double panorama_step_deg = 0.02;

}  // namespace

Surroundings::Surroundings(RingedTerrain ground, Vec3 eye_m, const Backend& backend, Report& report)
    : rings(std::move(ground)), panorama(report.timed(backend, "cast", [&] {
        return Panorama(backend, rings, horizontal(eye_m), whole_circle(eye_m, panorama_step_deg));
      })) {}

Surroundings::Surroundings(const Landscape& land, Vec3 eye_m, const Reach& reach, const Backend& backend,
                           Report& report)
    : Surroundings(
          report.timed(
              backend, "load",
              [&] { return rings_all_round(land, eye_m, 2 * panorama_step_deg, reach, backend, report); }),
          eye_m, backend, report) {}

Panorama silhouettes_in_view(const Pose& pose, const Reach& reach, const Landscape& land,
                             const WorkingImage& image, const Backend& backend, Report& report) {
  const double step_deg = pose.hfov_deg * image.photo_px / pose.width / 2;
  const Sweep sweep = sector_of(pose, step_deg, 0.1F);
  const double span_deg = std::min(360.0, step_deg * sweep.bearings);
  const CameraModel strip({.position_m = pose.position_m,
                           .heading_deg = degrees(sweep.first_rad) + span_deg / 2,
                           .hfov_deg = span_deg,
                           .width = sweep.bearings / 2,
                           .height = 1,
                           .lens = {Projection::equirectangular}});
  const RingedTerrain rings = report.timed(backend, "load", [&] {
    return load_rings(land, strip, reach, backend, report, most_ring_nodes, RingGrids::shared);
  });
  return report.timed(backend, "cast",
                      [&] { return Panorama(backend, rings, horizontal(pose.position_m), sweep); });
}

}  // namespace firn
