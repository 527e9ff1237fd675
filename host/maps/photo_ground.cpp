#include "host/maps/photo_ground.hpp"

#include "cuda/cast/cast.hpp"
#include "cuda/maps/sight.hpp"

namespace firn {

PhotoGround load_photo_ground(const Landscape& land, const PlacedCamera& view, const Reach& reach,
                              const Backend& backend, Report& report) {
  const CameraModel camera(view.pose);
  return {
      land, view,
      report.timed(
          backend, "load",
          [&] { return load_fine_rings(land, sector_of(camera), reach, camera.rad_per_px, backend).ground; }),
      backend};
}

void doubt_gaps(const PhotoGround& ground, std::vector<LocatedRow>& rows) {
  std::vector<Vec2> positions_m;
  std::vector<LocatedRow*> owners;
  for (LocatedRow& row : rows) {
    if (row.status > RowStatus::partly_hidden || !row.on_ground) continue;
    for_each_vertex(*row.on_ground, [&](const OGRPoint& vertex) {
      positions_m.push_back({static_cast<float>(vertex.getX()), static_cast<float>(vertex.getY())});
      owners.push_back(&row);
    });
  }
  if (owners.empty()) return;
  std::vector<Vec3> points_m;
  for (const float ground_m : ground.heights_m(positions_m)) {
    const Vec2 position_m = positions_m[points_m.size()];
    points_m.push_back({position_m.x, position_m.y, larger(ground_m, owners[points_m.size()]->position_m.z)});
  }
  for (auto owner = owners.begin();
       const float may_be_hidden :
       find_gaps(ground.backend, ground.rings, ground.camera.position_m, {ground.backend, points_m}).read()) {
    LocatedRow& row = **owner++;
    if (may_be_hidden == 0) continue;
    std::tie(row.status, row.uncertainty_m) = std::pair(RowStatus::unsure, unknown);
    row.message =
        "the line of sight passes low over ground that no DEM covers, which may hide this place; add a wider "
        "`dem`";
  }
}

std::vector<Hit> PhotoGround::hits(const std::vector<Vec2>& at_px) const {
  if (at_px.empty()) return {};
  const std::shared_ptr<const float> distances_m =
      cast_points(backend, rings, camera, {backend, at_px}).on_host();
  std::vector<Hit> found(at_px.size());
  for_ranges(cpu_backend(backend.threads), static_cast<int>(found.size()), [&](int begin, int end) {
    for (int point = begin; point < end; ++point) {
      Vec3 offset_m = unit(camera.ray(at_px[point])) * distances_m.get()[point];
      offset_m.z += dot(horizontal(offset_m), horizontal(offset_m)) * drop_per_m2(rings.refraction);
      found[point] = {camera.position_m + offset_m, distances_m.get()[point]};
    }
  });
  return found;
}

std::vector<float> PhotoGround::heights_m(const std::vector<Vec2>& positions_m) const {
  if (positions_m.empty()) return {};
  return ring_heights(backend, rings, camera.position_m, {backend, positions_m}).read();
}

float PhotoGround::cell_at(Vec2 position_m) const {
  const auto ring = std::upper_bound(rings.outer_m.begin(), rings.outer_m.end() - 1,
                                     length(position_m - horizontal(camera.position_m)));
  return rings.terrain.grids[ring - rings.outer_m.begin()].cell_m;
}

std::vector<Sighted> PhotoGround::sight(const std::vector<Vec3>& points_m) const {
  // A ray that is aimed at the surface itself may graze it well before.
  constexpr float lift_cells = 0.05F;
  std::vector<Vec2> positions_m(points_m.size());
  std::ranges::transform(points_m, positions_m.begin(), [](Vec3 point_m) { return horizontal(point_m); });
  std::vector<Sighted> found;
  std::vector<Vec2> aims_px;
  std::vector<float> clear_m;
  for (const float ground_m : heights_m(positions_m)) {
    const Vec3 point_m = points_m[found.size()];
    const Vec3 line_m = camera.towards(point_m, rings.refraction);
    const float cell_m = cell_at(horizontal(point_m));
    const Vec3 aim_m = line_m + Vec3{0, 0, larger(0.0F, ground_m + lift_cells * cell_m - point_m.z)};
    found.push_back({camera.project(line_m), length(line_m), false});
    aims_px.push_back(camera.project(aim_m));
    clear_m.push_back(length(aim_m) - cell_m / 2);
  }
  for (std::size_t point = 0; const Hit& hit : hits(aims_px)) {
    found[point].visible = camera.holds(found[point].at_px) && !(hit.distance_m < clear_m[point]);
    ++point;
  }
  return found;
}

}  // namespace firn
