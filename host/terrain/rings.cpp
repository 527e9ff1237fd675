#include "host/terrain/rings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cuda/terrain/crags.hpp"
#include "cuda/terrain/foreground.hpp"
#include "host/geo/resample.hpp"

namespace firn {
namespace {

struct PlannedRing {
  Box box_m;  ///< empty where no file has ground
  float cell_m;
  float outer_m;
  bool uses_next = false;  ///< the next ring's grid holds all of its own
};

/// Where the ring that starts at `inner_m` must end for a tier to begin or stop.
float next_tier_edge(const Landscape& land, Vec2 eye_m, float inner_m) {
  float next_m = infinity;
  for (const Tier& tier : land.tiers()) {
    for (const float edge_m : {tier.bounds_m.nearest(eye_m), tier.bounds_m.farthest(eye_m)}) {
      if (edge_m > inner_m) next_m = std::min(next_m, edge_m);
    }
  }
  return next_m;
}

std::vector<PlannedRing> plan_rings(const Landscape& land, const Sector& sector, float range_m,
                                    float cell_per_m) {
  const Box known_m = land.bounds_m();
  std::vector<PlannedRing> rings;
  for (float inner_m = 0; inner_m < range_m; inner_m = rings.back().outer_m) {
    PlannedRing ring{};
    for (const Tier& tier : land.tiers()) {
      const float doublings = std::floor(std::log2(std::max(1.0F, inner_m * cell_per_m / tier.cell_m)));
      ring.cell_m = tier.cell_m * std::exp2(doublings);
      // A ring no deeper than it is wide fills much of its box, at any heading.
      const float depth_m =
          std::max(256 * ring.cell_m, inner_m * std::min(1.0F, sector.right_rad - sector.left_rad));
      ring.outer_m = std::min({inner_m + depth_m, range_m, next_tier_edge(land, sector.apex_m, inner_m)});
      const float middle_m = (inner_m + ring.outer_m) / 2;
      const Box box_m = bounds_of(sector, inner_m, ring.outer_m);
      const bool reached =
          tier.bounds_m.nearest(sector.apex_m) < middle_m && middle_m < tier.bounds_m.farthest(sector.apex_m);
      if (!reached || tier.bounds_m.within(box_m).empty()) continue;
      // The margin serves normals, which are differences over a cell or a footprint.
      ring.box_m = box_m.within(known_m).grown(3 * ring.cell_m + 4 * ring.outer_m * cell_per_m);
      break;
    }
    rings.push_back(ring);
  }
  return rings;
}

double count_nodes(const std::vector<PlannedRing>& rings) {
  double nodes = 0;
  for (const PlannedRing& ring : rings) nodes += ring.uses_next ? 0 : nodes_over(ring.box_m, ring.cell_m);
  return nodes;
}

std::vector<PlannedRing> sharing_grids(std::vector<PlannedRing> rings) {
  for (std::size_t ring = 0; ring + 1 < rings.size(); ++ring) {
    const PlannedRing& next = rings[ring + 1];
    rings[ring].uses_next = !next.box_m.empty() && next.cell_m == rings[ring].cell_m &&
                            length(next.box_m.with(rings[ring].box_m).size()) <= length(next.box_m.size());
  }
  return rings;
}

RingedTerrain load_planned_rings(const Landscape& land, const std::vector<PlannedRing>& plan, Vec2 eye_m,
                                 const Reach& reach, const Backend& backend) {
  std::vector<Grid> grids;
  for (const PlannedRing& ring : plan) {
    if (!ring.uses_next)
      grids.push_back(ring.box_m.empty() ? Grid{2, 2, eye_m, ring.cell_m}
                                         : grid_over(ring.box_m, ring.cell_m));
  }
  Terrain laid = lay_out_terrain(backend, grids);
  RingedTerrain ground{
      .terrain = {.height_m = laid.height_m}, .near_m = reach.near_m, .refraction = reach.refraction};
  laid.height_m.write_with([&](std::span<float> all_m) {
    for (std::size_t level = 0; const PlannedRing& ring : plan) {
      ground.terrain.grids.push_back(laid.grids[level]);
      ground.outer_m.push_back(ring.outer_m);
      if (ring.uses_next) continue;
      const Raster heights_m =
          ring.box_m.empty() ? unknown_raster(grids[level]) : land.heights_m(grids[level]);
      const auto own_m = all_m.begin() + laid.grids[level++].first;
      for_ranges(cpu_backend(backend.threads), heights_m.grid.size(), [&](int begin, int end) {
        std::copy(heights_m.values.begin() + begin, heights_m.values.begin() + end, own_m + begin);
      });
    }
  });
  ground.terrain.grid_table =
      grids.size() == plan.size() ? laid.grid_table : Buffer(backend, ground.terrain.grids);
  return ground;
}

float range_within(const Landscape& land, const Sector& sector, const Reach& reach) {
  return std::min(1000 * reach.range_km, land.bounds_m().farthest(sector.apex_m));
}

}  // namespace

Box bounds_of(const Sector& sector, float inner_m, float outer_m) {
  Box box;
  const auto include = [&](float bearing_rad) {
    box = box.with(sector.apex_m + bearing_vector(bearing_rad) * inner_m)
              .with(sector.apex_m + bearing_vector(bearing_rad) * outer_m);
  };
  include(sector.left_rad);
  include(sector.right_rad);
  for (int axis = floor_to_int(sector.left_rad / (pi / 2)) + 1;
       static_cast<float>(axis) * pi / 2 < sector.right_rad; ++axis) {
    include(static_cast<float>(axis) * pi / 2);
  }
  return box;
}

RingedTerrain with_foreground(const RingedTerrain& rings, const Landscape& land, const CameraModel& camera,
                              const Backend& backend) {
  const float near_m = rings.near_m;
  const auto kept = std::ranges::upper_bound(rings.outer_m, near_m) - rings.outer_m.begin();
  if (near_m == 0 || kept == std::ssize(rings.outer_m)) return rings;
  const Box box_m = bounds_of(sector_of(camera), 0, near_m);
  const float next_cell_m = rings.terrain.grids[kept].cell_m;
  const float cell_m = std::min(next_cell_m, near_m / 128);
  std::vector<Grid> grids{grid_over(box_m.grown(4 * cell_m), cell_m)};
  grids.insert(grids.end(), rings.terrain.grids.begin() + kept, rings.terrain.grids.end());
  RingedTerrain whole{lay_out_terrain(backend, grids), {near_m}, 0, rings.refraction};
  whole.outer_m.insert(whole.outer_m.end(), rings.outer_m.begin() + kept, rings.outer_m.end());
  for (std::size_t ring = 1; ring < grids.size(); ++ring)
    copy_heights(backend, grids[ring], rings.terrain.height_m, whole.terrain.grids[ring],
                 whole.terrain.height_m);
  lay_foreground(
      backend, make_terrain(backend, {land.heights_m(grid_over(box_m.grown(6 * next_cell_m), next_cell_m))}),
      {camera.position_m, near_m, rings.refraction}, whole.terrain.grids.front(), whole.terrain.height_m);
  return whole;
}

Sector sector_of(const CameraModel& camera) {
  const FieldOfView field = field_of_view(camera);
  return {horizontal(camera.position_m), camera.heading_rad + field.left_rad,
          camera.heading_rad + field.right_rad};
}

Sector sector_over(const Box& box_m, Vec2 eye_m) {
  if (box_m.nearest(eye_m) == 0) return {eye_m, -pi, pi};
  const Vec2 ahead_m = box_m.centre() - eye_m;
  const float middle_rad = std::atan2(ahead_m.x, ahead_m.y);
  Sector sector{eye_m, middle_rad, middle_rad};
  for (const Vec2 corner_m :
       {box_m.low, box_m.high, {box_m.low.x, box_m.high.y}, {box_m.high.x, box_m.low.y}}) {
    const float bearing_rad =
        middle_rad + std::atan2(cross(corner_m - eye_m, ahead_m), dot(corner_m - eye_m, ahead_m));
    sector = {eye_m, std::min(sector.left_rad, bearing_rad), std::max(sector.right_rad, bearing_rad)};
  }
  return sector;
}

FineRings load_fine_rings(const Landscape& land, const Sector& sector, const Reach& reach, float wanted_rad,
                          const Backend& backend) {
  constexpr double spare_nodes = 16e6;
  const auto plan = [&](float cell_rad) {
    return sharing_grids(plan_rings(land, sector, range_within(land, sector, reach), cell_rad));
  };
  float cell_rad = std::min(wanted_rad, 0x1p-16F);
  while (cell_rad < 0.02F &&
         count_nodes(plan(cell_rad)) > (2 * cell_rad <= wanted_rad ? spare_nodes : most_ring_nodes))
    cell_rad *= 2;
  return {load_planned_rings(land, plan(cell_rad), sector.apex_m, reach, backend), cell_rad};
}

RingedTerrain load_rings(const Landscape& land, const CameraModel& camera, const Reach& reach,
                         const Backend& backend, Report& report, double most_nodes, RingGrids grids) {
  const Sector sector = sector_of(camera);
  const float range_m = range_within(land, sector, reach);
  float coarsening = 1;
  std::vector<PlannedRing> plan = plan_rings(land, sector, range_m, camera.rad_per_px);
  while (count_nodes(plan) > most_nodes && coarsening * camera.rad_per_px < 0.02F) {
    coarsening *= 2;
    plan = plan_rings(land, sector, range_m, coarsening * camera.rad_per_px);
  }
  if (coarsening > 1) {
    report.note(fmt::format(
        "to fit in memory, far ground has cells of up to {} pixels; a shorter `range` gives more detail",
        coarsening));
  }
  return load_planned_rings(land, grids == RingGrids::shared ? sharing_grids(plan) : plan, sector.apex_m,
                            reach, backend);
}

}  // namespace firn
