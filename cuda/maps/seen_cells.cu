#include "cuda/maps/seen_cells.cuh"

namespace firn::FIRN_TARGET {
namespace {

/// Most of a wide viewshed is hidden, and one test shows that for a whole block of its cells. Items are
/// blocks.
struct BlockSighter {
  static constexpr int side = SightBlock::side;

  SightView sight;
  MappingView position_m;
  int columns;  ///< of blocks
  float slack_m;
  float target_m;
  View<float> visible;

  /// The highest node round a box of offsets from the eye: unknown if all are, and infinity if only some are.
  [[nodiscard]] FIRN_KERNEL float highest_m(const Ring& ring, Vec2 low_m, Vec2 high_m) const {
    constexpr float widest_cells = 3 * side;
    const Grid& grid = ring.grid;
    const Vec2 low = ring.camera_cells + low_m * ring.cells_per_m;
    const Vec2 high = ring.camera_cells + high_m * ring.cells_per_m;
    if (!(smaller(grid.inset(low), grid.inset(high)) > 0 &&
          larger(high.x - low.x, high.y - low.y) < widest_cells))
      return infinity;
    float top_m = -infinity;
    int missing = 0;
    for (int row = static_cast<int>(low.y); row <= static_cast<int>(high.y) + 1; ++row) {
      for (int column = static_cast<int>(low.x); column <= static_cast<int>(high.x) + 1; ++column) {
        const float node_m = sight.ground.height_m[grid.index(column, row)];
        top_m = larger(top_m, node_m);
        missing += is_known(node_m) ? 0 : 1;
      }
    }
    return missing == 0 ? top_m : top_m == -infinity ? unknown : infinity;
  }

  /// A gap counts only if it holds two of a line's samples running, so every other one will do.
  [[nodiscard]] FIRN_KERNEL bool has_no_gaps(Vec2 low_m, Vec2 high_m, float nearest_m,
                                             float farthest_m) const {
    const RingedGround& ground = sight.ground;
    for (int sample = RingedGround::gap_samples - 2; sample > 0; sample -= 2) {
      const float share = static_cast<float>(sample) / RingedGround::gap_samples;
      for (int ring = ground.ring_at(share * nearest_m); ring <= ground.ring_at(share * farthest_m); ++ring) {
        if (!(highest_m(ground.rings[ring], low_m * share, high_m * share) < infinity)) return false;
      }
    }
    return true;
  }

  [[nodiscard]] FIRN_KERNEL float judge(int block) const {
    Vec2 low_m{infinity, infinity};
    Vec2 high_m{-infinity, -infinity};
    Vec2 turns{infinity, -infinity};
    FIRN_UNROLL
    for (int corner = 0; corner < 4; ++corner) {
      const int column = side * (block % columns + corner % 2);
      const int row = side * (block / columns + corner / 2);
      const Vec2 place{static_cast<float>(column) - 0.5F, static_cast<float>(row) - 0.5F};
      const Vec2 offset_m = mapped(position_m, place).value - horizontal(sight.eye_m);
      low_m = {smaller(low_m.x, offset_m.x), smaller(low_m.y, offset_m.y)};
      high_m = {larger(high_m.x, offset_m.x), larger(high_m.y, offset_m.y)};
      turns = {smaller(turns.x, turn_to(sight, offset_m)), larger(turns.y, turn_to(sight, offset_m))};
    }
    const float radius_m = length(high_m - low_m) / 2;
    const float nearest_m = length(low_m + high_m) / 2 - radius_m;
    const float farthest_m = nearest_m + 2 * radius_m;
    if (nearest_m > sight.far_m) return unknown;
    const int index = sight.ground.ring_at(farthest_m);
    if (!(nearest_m - slack_m > sight.near_m + radius_m && farthest_m < sight.far_m &&
          turns.y - turns.x < 1) ||
        sight.ground.ring_at(nearest_m - slack_m) != index)
      return SightBlock::undecided;
    const float top_m = highest_m(sight.ground.rings[index], low_m, high_m);
    if (!is_known(top_m)) return unknown;
    constexpr float rounding_m = 0.05F;
    const float up_m = top_m + target_m + rounding_m - sight.eye_m.z;
    const float tangent =
        up_m / (up_m > 0 ? nearest_m : farthest_m) - nearest_m * drop_per_m2(sight.refraction);
    const SightRing& fan = sight.rays[index];
    const float steps = steps_before(sight, index, nearest_m, slack_m);
    const int last = rays_beside(fan, turns.y).ray;
    for (int ray = rays_beside(fan, turns.x).ray; ray <= last + 1; ray += 2) {
      if (const Vec2 passed = after_steps(sight, fan, smaller(ray, last), steps);
          !(smaller(passed.x, passed.y) > tangent))
        return has_no_gaps(low_m, high_m, nearest_m, farthest_m) ? SightBlock::undecided_without_gaps
                                                                 : SightBlock::undecided;
    }
    return 0;
  }

  FIRN_KERNEL void operator()(int block) const { visible[block] = judge(block); }
};

/// A cell beside hidden ground may be partly hidden itself, so it takes only the pixels at its middle.
struct RimNarrower {
  int columns;
  View<const float> distance_m;
  View<ImagePatch> patches;

  FIRN_KERNEL void operator()(int item) const {
    if (!is_known(distance_m[item])) return;
    const int column = item % columns;
    const auto beside = [&](bool exists, int step) { return exists ? distance_m[item + step] : 0; };
    if (!is_known(beside(column > 0, -1) + beside(column + 1 < columns, 1) +
                  beside(item >= columns, -columns) + beside(item + columns < patches.size(), columns)))
      patches[item] = {patches[item].middle_px, {}, {}};
  }
};

struct RingHeightFinder {
  RingedGround ground;
  Vec2 eye_m;
  View<const Vec2> positions_m;
  View<float> heights_m;

  FIRN_KERNEL void operator()(int item) const {
    const Vec2 offset_m = positions_m[item] - eye_m;
    const float range_m = length(offset_m);
    const Ring& ring = ground.rings[ground.ring_at(range_m)];
    heights_m[item] = range_m <= ring.outer_m ? height_in(ring, ground.height_m, offset_m) : unknown;
  }
};

struct GapFinder {
  RingedGround ground;
  Vec3 eye_m;
  float near_m;
  View<const Vec3> points_m;
  View<float> may_be_hidden;

  FIRN_KERNEL void operator()(int item) const {
    const Vec3 point_m = points_m[item];
    may_be_hidden[item] =
        ground.may_be_hidden(horizontal(point_m - eye_m), point_m.z, eye_m.z, near_m) ? 1 : 0;
  }
};

}  // namespace

Buffer<float> find_gaps(const Backend& backend, const RingedTerrain& ground, Vec3 eye_m,
                        const Buffer<Vec3>& points_m) {
  const Buffer<Ring> rings(backend, rings_around(ground, eye_m));
  Buffer<float> may_be_hidden(backend, points_m.size());
  launch(backend, "find gaps", points_m.size(),
         GapFinder{{rings, ground.terrain.height_m}, eye_m, ground.near_m, points_m, may_be_hidden});
  return may_be_hidden;
}

Buffer<float> find_viewshed(const Backend& backend, const SightTable& table, const MapCells& cells,
                            float target_m, const std::optional<CameraModel>& frame) {
  Buffer<float> visible(backend, cells.size());
  const int block_columns = divide_up(cells.columns, BlockSighter::side);
  Buffer<float> blocks(backend, block_columns * divide_up(cells.rows, BlockSighter::side));
  launch(backend, "sight blocks", blocks.size(),
         BlockSighter{table, cells.position_m, block_columns, cells.cell_m / 2, target_m, blocks});
  launch_lanes(
      backend, "viewshed", cells.size(),
      ViewshedFinder{table, cells.position_m, cells.columns, cells.cell_m, target_m, frame.has_value(),
                     frame.value_or(CameraModel({.width = 1, .height = 1})), blocks, visible});
  return visible;
}

CellsInPhoto project_cells(const Backend& backend, const SightTable& table, const MapCells& cells,
                           const CameraModel& camera, float widest_m) {
  const std::size_t size = cells.size();
  CellsInPhoto seen{{backend, size}, {backend, size}, {backend, size}, {backend, size}};
  launch_lanes(backend, "project cells", cells.size(),
               CellProjector{table, cells.position_m, cells.columns, cells.cell_m, camera, widest_m,
                             seen.patches, seen.distance_m, seen.footprint_m, seen.incidence_deg});
  launch(backend, "narrow rims", cells.size(), RimNarrower{cells.columns, seen.distance_m, seen.patches});
  return seen;
}

Buffer<float> ring_heights(const Backend& backend, const RingedTerrain& ground, Vec3 eye_m,
                           const Buffer<Vec2>& positions_m) {
  const Buffer<Ring> rings(backend, rings_around(ground, eye_m));
  Buffer<float> heights_m(backend, positions_m.size());
  launch(backend, "ring heights", positions_m.size(),
         RingHeightFinder{{rings, ground.terrain.height_m}, horizontal(eye_m), positions_m, heights_m});
  return heights_m;
}

}  // namespace firn::FIRN_TARGET
