/// As `CameraModel::towards`, from the camera's own place.
FIRN_KERNEL Real3 line_to(const SightView& sight, Real2 offset_m, Real point_m) {
  return {offset_m.x, offset_m.y,
          point_m - sight.eye_m.z - dot(offset_m, offset_m) * drop_per_m2(sight.refraction)};
}

/// As `CameraModel::project`, but unknown outside the image.
FIRN_KERNEL Real2 pixel_of(const CameraModel& camera, Items items, Real3 line_m) {
  const Real ahead_m = dot(line_m, camera.forward);
  const Real2 at_px =
      camera.is_pinhole()
          ? camera.centre_px + Real2{dot(line_m, camera.right), dot(line_m, camera.down)} *
                                   pick(ahead_m > 0, 1 / (ahead_m * camera.rad_per_px), Real(unknown))
          : map_lanes<Real2, Vec3>(items, line_m, [&](Vec3 own_m) { return camera.project(own_m); });
  const Truth held = at_px.x >= 0 && at_px.y >= 0 && at_px.x <= static_cast<float>(camera.width) &&
                     at_px.y <= static_cast<float>(camera.height);
  return pick(held, at_px, Real2{unknown, unknown});
}

template <class Vector>
struct LineAndSide {
  Vector line_m;
  Vector side_m;
};

/// As `CameraModel::motion`, in pixels.
FIRN_KERNEL Real2 motion_px(const CameraModel& camera, Items items, Real3 line_m, Real3 side_m) {
  if (!camera.is_pinhole()) {
    using Own = LineAndSide<Vec3>;
    return map_lanes<Real2, Own>(items, LineAndSide<Real3>{line_m, side_m},
                                 [&](const Own& own) { return camera.motion(own.line_m, own.side_m); }) *
           (1 / camera.rad_per_px);
  }
  const Real per_m = 1 / dot(line_m, camera.forward);
  const Real3 across_m = side_m - line_m * (dot(side_m, camera.forward) * per_m);
  return Real2{dot(across_m, camera.right), dot(across_m, camera.down)} * (per_m * (1 / camera.rad_per_px));
}

FIRN_KERNEL void run_lanes(const ViewshedFinder& job, Items cells) {
  const SightView& sight = job.sight;
  const Real2 place = places_in_rows(cells, job.columns);
  const Real2 block = place * (1.0F / SightBlock::side);
  const auto of_block =
      Lookup{whole_of(block.y) * divide_up(job.columns, SightBlock::side) + whole_of(block.x)}.read<Real>(
          job.blocks);
  const Truth open = of_block >= SightBlock::undecided;
  Real visible = of_block;
  if (any(open)) {
    const Real2 offset_m = mapped(job.position_m, place).value - firn::horizontal(sight.eye_m);
    const Real range_m = length(offset_m);
    const Real point_m = height_within_reach(sight, open, offset_m, range_m) + job.target_m;
    Truth seen = is_known(point_m);
    if (job.has_frame)
      seen = seen && is_known(pixel_of(job.frame, cells, line_to(sight, offset_m, point_m)).x);
    seen = sees(sight, seen, offset_m, range_m, point_m, job.cell_m / 2);
    Real if_seen = 1.0F;
    if (const Truth unchecked = seen && of_block == SightBlock::undecided; any(unchecked)) {
      const Real3 points_m{offset_m.x, offset_m.y, pick(unchecked, point_m, Real(unknown))};
      if_seen = map_lanes<Real, Vec3>(cells, points_m, [&](Vec3 own_m) {
        return firn::is_known(own_m.z) &&
                       sight.ground.may_be_hidden({own_m.x, own_m.y}, own_m.z, sight.eye_m.z, sight.near_m)
                   ? unknown
                   : 1;
      });
    }
    visible = pick(seen, if_seen, pick(open, pick(is_known(point_m), Real(0.0F), Real(unknown)), of_block));
  }
  store_lanes(visible, job.visible, cells.first);
}

FIRN_KERNEL void run_lanes(const CellProjector& job, Items cells) {
  const SightView& sight = job.sight;
  const MappedPoint cell = mapped(job.position_m, places_in_rows(cells, job.columns));
  const Real2 offset_m = cell.value - firn::horizontal(sight.eye_m);
  const Real range_m = length(offset_m);
  const Real here_m = height_within_reach(sight, true, offset_m, range_m);
  const Real3 line_m = line_to(sight, offset_m, here_m);
  struct {
    Real2 middle_px, first_side_px, second_side_px;
  } patch{pixel_of(job.camera, cells, line_m), {}, {}};
  Truth shown = sees(sight, is_known(patch.middle_px.x), offset_m, range_m, here_m, job.cell_m / 2);
  Real pixel_m = unknown;
  Real facing = unknown;
  if (any(shown)) {
    Real2 gradient{};
    for_rings_at(sight.ground.rings, shown, range_m, [&](int ring, Truth here) {
      gradient = pick(here, gradient_in(sight.ground.rings[ring], sight.ground.height_m, offset_m, here_m),
                      gradient);
    });
    gradient = gradient - offset_m * (2 * drop_per_m2(sight.refraction));
    const auto side_px = [&](Real2 side_m) {
      return motion_px(job.camera, cells, line_m, {side_m.x, side_m.y, dot(gradient, side_m)});
    };
    const auto area = [](Real2 first, Real2 second) { return first.x * second.y - first.y * second.x; };
    const Real2 first_px = side_px(cell.per_x);
    const Real2 second_px = side_px(cell.per_y);
    const Real3 normal = normal_of(gradient);
    pixel_m = root_of(size_of(area(cell.per_x, cell.per_y) / area(first_px, second_px)) / normal.z);
    facing = -dot(normal, unit(line_m));
    shown = shown && facing > 0 && pixel_m <= job.widest_m;
    patch.first_side_px = pick(shown, first_px, Real2{});
    patch.second_side_px = pick(shown, second_px, Real2{});
  }
  patch.middle_px = pick(shown, patch.middle_px, Real2{unknown, unknown});
  const auto where_shown = [&](Real value) { return pick(shown, value, Real(unknown)); };
  for_each_lane<ImagePatch>(cells, patch, [&](int item, const ImagePatch& own) { job.patches[item] = own; });
  store_lanes(where_shown(length(line_m)), job.distance_m, cells.first);
  store_lanes(where_shown(pixel_m), job.footprint_m, cells.first);
  store_lanes(where_shown(quick_atan(root_of(larger(0.0F, 1 - square(facing))) / facing) * (1 / rad_per_deg)),
              job.incidence_deg, cells.first);
}
