struct MappedPoint {
  Real2 value;
  Real2 per_x;
  Real2 per_y;
};

FIRN_KERNEL MappedPoint mapped(const MappingView& mapping, Real2 place) {
  const LaneSpot spot = lane_spot(mapping.grid, (place - mapping.grid.origin_m) * mapping.per_spacing);
  const auto corner = spot.node.read<Real2>(mapping.values);
  const auto right = spot.node.read<Real2>(mapping.values, 1);
  const Real2 along_x = right - corner;
  const Real2 along_y = spot.node.read<Real2>(mapping.values, spot.row_length) - corner;
  const Real2 twist = spot.node.read<Real2>(mapping.values, spot.row_length + 1) - right - along_y;
  const Real2 slope_x = along_x + twist * spot.share.y;
  return {corner + (slope_x * spot.share.x + along_y * spot.share.y), slope_x * mapping.per_spacing,
          (along_y + twist * spot.share.x) * mapping.per_spacing};
}

/// A field's values at a spot's four nodes, row by row.
template <class Lanes>
struct Corners {
  Lanes at[4];
};

FIRN_KERNEL Corners<Real> corners_of(const View<const float>& field, const LaneSpot& spot) {
  const Real2 lower = spot.node.read_pair(field);
  const Real2 upper = spot.node.read_pair(field, spot.row_length);
  return {{lower.x, lower.y, upper.x, upper.y}};
}

FIRN_KERNEL Corners<Real2> corners_of(const View<const Vec2>& field, const LaneSpot& spot) {
  return {{spot.node.read<Real2>(field), spot.node.read<Real2>(field, 1),
           spot.node.read<Real2>(field, spot.row_length), spot.node.read<Real2>(field, spot.row_length + 1)}};
}

/// Bilinear over those of the nodes that have a height. It is unknown if they carry under a quarter of the
/// weight.
template <class Lanes>
FIRN_KERNEL Lanes mix_on_known(const LaneSpot& spot, const Corners<Real>& height_m,
                               const Corners<Lanes>& field) {
  const Real2 share = spot.share;
  const Lanes plain =
      mix(mix(field.at[0], field.at[1], share.x), mix(field.at[2], field.at[3], share.x), share.y);
  const Truth whole =
      spot.inside && is_known((height_m.at[0] + height_m.at[1]) + (height_m.at[2] + height_m.at[3]));
  if (every(whole)) return plain;
  auto sum = Lanes();
  Real weights = 0.0F;
  FIRN_UNROLL
  for (int corner = 0; corner < 4; ++corner) {
    const Real weight = (corner % 2 == 0 ? 1 - share.x : share.x) * (corner < 2 ? 1 - share.y : share.y);
    sum = pick(is_known(height_m.at[corner]), sum + field.at[corner] * weight, sum);
    weights = pick(is_known(height_m.at[corner]), weights + weight, weights);
  }
  return pick(whole, plain, sum * pick(spot.inside && weights >= 0.25F, 1 / weights, Real(unknown)));
}
