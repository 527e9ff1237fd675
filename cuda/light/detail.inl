FIRN_KERNEL Real resolved(Real wavelength_m, Real footprint_m) {
  return saturate(wavelength_m / footprint_m - 1);
}

/// Two numbers in [−1, 1) for a point of the integer lattice.
FIRN_KERNEL Real2 random_pair(Whole column, Whole row, int seed) {
  const Bits bits = random_bits(column, row, seed);
  return Real2{real_of(as_whole(bits >> 16U)), real_of(as_whole(bits & 0xFFFFU))} * (1.0F / 32'768) -
         Real2{1, 1};
}

/// A point's square of that lattice.
struct LatticeSquare {
  Whole column;
  Whole row;
  Real2 part;  ///< from 0 to 1 across the square
  Real2 ease;  ///< the same, with no slope at the sides
};

FIRN_KERNEL LatticeSquare square_around(Real2 at) {
  const Real2 corner{floor_of(at.x), floor_of(at.y)};
  const Real2 part = at - corner;
  return {whole_of(corner.x),
          whole_of(corner.y),
          part,
          {square(part.x) * (3 - 2 * part.x), square(part.y) * (3 - 2 * part.y)}};
}

/// The variance of one octave of noise or of stripes: a third, times what the easing leaves of it.
inline constexpr float octave_variance = 0.184F;

/// The part of a sum of octaves that a pixel resolves.
struct Dents {
  Real depth = 0;
  Real variance = 0;
};

/// Two independent fractal noises in about [−1, 1], and what is made from their finer octaves.
struct Mottle {
  Real edges = 0;
  Real tone = 0;
  Real2 slope{};    ///< of a surface with sharp crests
  Real plates = 0;  ///< a tone that changes in steps
  Real cracks = 0;
  Dents dents{};
};

/// How deep an octave's dents are. Those longer than a cell would move snow from one cell to the next.
FIRN_SHARED float dent_depth(float usual, float wavelength_m, float cell_m) {
  const float cells = wavelength_m / (0.7F * cell_m);
  return usual / (1 + cells * cells * cells * cells);
}

inline constexpr int mottle_octaves = 13;
inline constexpr float mottle_lacunarity = 2.25F;
inline constexpr float first_dent = 0.6F;
inline constexpr float dent_decay = 0.72F;

/// From 4 × `longest_m` down. Only octaves under `longest_m` have relief: the DEM has the rest.
FIRN_LARGE Mottle mottle_at(const Real2& position_m, const DetailScales& scales, const Real& footprint_m,
                            int seed) {
  Mottle sum{};
  float wavelength_m = 4 * scales.longest_m;
  float usual_dent = first_dent;
  Vec2 axis{0.96F, 0.28F};
  const Real per_footprint = 1 / footprint_m;
  for (int octave = 0; octave < mottle_octaves && any(wavelength_m > footprint_m); ++octave) {
    const Vec2 across{-axis.y, axis.x};
    const auto [column, row, part, ease] =
        square_around(Real2{dot(position_m, axis), dot(position_m, across)} * (1 / wavelength_m));
    const Real2 corner = random_pair(column, row, seed + octave);
    const Real2 right = random_pair(column + 1, row, seed + octave) - corner;
    const Real2 above = random_pair(column, row + 1, seed + octave) - corner;
    const Real2 twist = random_pair(column + 1, row + 1, seed + octave) - corner - right - above;
    const Real pixels = wavelength_m * per_footprint;
    const Real weight = saturate(pixels - 1);
    const Real2 value = corner + right * ease.x + (above + twist * ease.x) * ease.y;
    const Real strength = weight * (octave < 2 ? 0.18F : 0.28F);
    sum.edges = sum.edges + value.x * strength;
    sum.tone = sum.tone + value.y * strength;
    if (octave >= 2) {
      // Each crest and each step is about a pixel wide.
      const Real side = clamped(value.x * pixels, -1.0F, 1.0F);
      sum.slope = sum.slope - (axis * (right.x + twist.x * ease.y) + across * (above.x + twist.x * ease.x)) *
                                  (0.17F * side * weight);
      sum.plates = sum.plates + clamped(value.y * pixels, -1.0F, 1.0F) * weight;
      sum.cracks = sum.cracks + (saturate(1 - 5 * size_of(value.y)) - 0.16F) * weight;
      const Real dent = weight * dent_depth(usual_dent, wavelength_m, scales.cell_m);
      sum.dents = {sum.dents.depth + value.x * dent, sum.dents.variance + octave_variance * square(dent)};
      usual_dent *= dent_decay;
    }
    axis = axis * 0.8F + across * 0.6F;
    wavelength_m /= mottle_lacunarity;
  }
  return sum;
}

FIRN_KERNEL Mottle add_mottle(const Mottle& sum, const Mottle& part, Real weight, Real2 slope) {
  return {sum.edges + weight * part.edges,
          sum.tone + weight * part.tone,
          sum.slope + slope * weight,
          sum.plates + weight * part.plates,
          sum.cracks + weight * part.cracks,
          {sum.dents.depth + weight * part.dents.depth,
           sum.dents.variance + square(weight) * part.dents.variance}};
}

/// Seen close up, a pattern laid from above would be stretched down a wall, so walls get theirs from the
/// sides.
FIRN_KERNEL Mottle mottle_on(Real3 position_m, Real3 normal, const DetailScales& scales, Real footprint_m,
                             int seed) {
  Mottle sum = mottle_at(horizontal(position_m), scales, footprint_m, seed);
  const Real wall = smoothstep(0.68F, 0.52F, normal.z) * saturate(3 - footprint_m);
  if (every(wall == 0)) return sum;
  const Real east = smoothstep(0.35F, 0.65F, square(normal.x) / (square(normal.x) + square(normal.y)));
  sum = add_mottle({}, sum, 1 - wall, sum.slope);
  for (int side = 0; side < 2; ++side) {
    const Real weight = wall * (side == 0 ? east : 1 - east);
    if (every(weight == 0)) continue;
    const Mottle face =
        mottle_at(Real2{side == 0 ? position_m.y : position_m.x, position_m.z}, scales, footprint_m, seed);
    const Real2 slope = side == 0 ? Real2{face.slope.y, face.slope.x} : face.slope;
    sum = add_mottle(sum, face, weight, slope * (1 / larger(0.4F, normal.z)));
  }
  return sum;
}

/// Triangle waves across a direction, as a height in [−1, 1] and a slope. Each point of a lattice has its own
/// phase and acts only nearby, so the waves can turn with the ground.
FIRN_LARGE Real2 stripes_at(const Real2& position_m, const Real2& across, float wavelength_m, int seed,
                            float waves_per_cell = 1.6F) {
  const auto [column, row, part, ease] = square_around(position_m * (1 / (waves_per_cell * wavelength_m)));
  Real2 sum{};
  FIRN_UNROLL
  for (int corner = 0; corner < 4; ++corner) {
    const int right = corner % 2;
    const int above = corner / 2;
    const Real2 chance = random_pair(column + right, row + above, seed);
    const Real phase =
        chance.x + waves_per_cell * (1 + 0.4F * chance.y) *
                       dot(part - Vec2{static_cast<float>(right), static_cast<float>(above)}, across);
    const Real from_crest = phase - floor_of(phase) - 0.5F;
    const Real size = size_of(from_crest);
    const Real slope = with_sign_of(saturate(8 * smaller(size, 0.5F - size)), -from_crest);
    sum = sum + Real2{1 - 4 * size, slope} *
                    ((right == 1 ? ease.x : 1 - ease.x) * (above == 1 ? ease.y : 1 - ease.y));
  }
  return sum;
}

struct Ribs {
  Real relief = 0;  ///< about 1 on a crest and −1 in a gully
  Real2 slope{};
  Dents dents{};
};

FIRN_SHARED float rib_dent(int octave, float wavelength_m, float cell_m) {
  return dent_depth(octave == 0   ? 1.2F
                    : octave == 1 ? 1
                    : octave == 2 ? 0.6F
                                  : 0.3F,
                    1.15F * wavelength_m, cell_m);
}

/// Ribs and gullies down the fall line. Each octave runs down the slopes of the one before, so they branch.
FIRN_KERNEL Ribs ribs_at(Real2 position_m, Real2 gradient, const DetailScales& scales, Real footprint_m,
                         int seed) {
  Ribs sum{};
  float wavelength_m = 1.3F * scales.longest_m;
  float amplitude = 0.75F;
  for (int octave = 0; octave < 4 && any(wavelength_m > 3 * footprint_m); ++octave) {
    const Real2 uphill = gradient + sum.slope * 0.4F;
    const Real2 across = Real2{-uphill.y, uphill.x} * (1 / larger(0.01F, length(uphill)));
    const Real weight = resolved(wavelength_m, 3 * footprint_m);
    const Real2 wave = stripes_at(position_m, across, wavelength_m, seed + octave) * weight;
    const float dent = rib_dent(octave, wavelength_m, scales.cell_m);
    sum = {sum.relief + amplitude * wave.x,
           sum.slope + across * wave.y,
           {sum.dents.depth - dent * wave.x, sum.dents.variance + octave_variance * square(dent * weight)}};
    wavelength_m /= 2.4F;
    amplitude *= 0.7F;
  }
  return sum;
}

/// Two noises along one axis, in [−1, 1].
FIRN_KERNEL Real2 bands_at(Real place, float sharpness, int which, int seed) {
  const Whole band = whole_of(floor_of(place));
  const Real2 below = random_pair(band, which, seed);
  return below + (random_pair(band + 1, which, seed) - below) *
                     smoothstep(0.5F - 0.5F / sharpness, 0.5F + 0.5F / sharpness, place - floor_of(place));
}

/// The first tree that a ray meets on its way down to the ground.
struct Crown {
  Real share = 0;  ///< 1 if there is one
  Real tone = 0;
  Real redness = 0;
  Real3 normal{0, 0, 1};
};

inline constexpr float tree_spacing_m = 8;

/// Straight rows of trees would look planted to an eye that looks along them.
FIRN_KERNEL Real2 with_bent_rows(Real2 squares) {
  const Real2 turns{squares.y * 0.137F, squares.x * 0.113F};
  return squares +
         Real2{size_of(turns.x - floor_of(turns.x) - 0.5F), size_of(turns.y - floor_of(turns.y) - 0.5F)} *
             2.6F;
}

/// Each square of a lattice holds a cone, with the chance `density`. The ray is followed back from the ground
/// in steps of about a square. A grazing one is taken as steeper, or it would need too many.
FIRN_LARGE Crown crown_before(const Real2& position_m, const Real2& gradient, const Real3& direction,
                              const Real& density, int seed) {
  constexpr int steps = 8;
  constexpr float tallest_m = 26;
  const Real flat = larger(0.01F, length(horizontal(direction)));
  const Real2 ahead = horizontal(direction) * (1 / flat);
  const Real sink = larger(0.4F, dot(gradient, ahead) - direction.z / flat);
  const Real step_m = tallest_m / steps / sink;
  Crown crown{};
  Real2 outward{};
  for (int step = 0; step < steps; ++step) {
    const Real back_m = step_m * (static_cast<float>(step) + 0.5F);
    const Real2 at = with_bent_rows((position_m - ahead * back_m) * (1 / tree_spacing_m));
    const Real2 corner{floor_of(at.x), floor_of(at.y)};
    const Real2 chance = random_pair(whole_of(corner.x), whole_of(corner.y), seed);
    const Real2 traits = chance * 64 - Real2{floor_of(chance.x * 64), floor_of(chance.y * 64)};
    const Real2 offset_m = (at - corner - Real2{0.5F, 0.5F} - chance * 0.22F) * tree_spacing_m;
    const Real shift_m = clamped(dot(offset_m, ahead), -0.5F * step_m, 0.5F * step_m);
    const Real2 nearest_m = offset_m - ahead * shift_m;
    const Real rise = (back_m + shift_m) * sink / (tallest_m * (0.35F + 0.65F * traits.x));
    const Real radius_m =
        (0.48F + 0.14F * traits.x) * tree_spacing_m * (1 - rise * mix(Real(1.0F), rise, traits.y));
    const Truth hits = radius_m > 0 && dot(nearest_m, nearest_m) < square(radius_m) && traits.y < density;
    crown.share = pick(hits, Real(1.0F), crown.share);
    crown.tone = pick(hits, (0.15F + 2.4F * rise) * (0.45F + 1.2F * traits.y), crown.tone);
    crown.redness = pick(hits, 5 * chance.x * square(chance.y), crown.redness);
    outward = pick(hits, nearest_m * (1 / larger(0.01F, radius_m)), outward);
  }
  const Real2 side = outward - ahead * root_of(larger(0.0F, 1 - dot(outward, outward))) * flat;
  crown.normal = unit(Real3{side.x, side.y, 0.6F});
  return crown;
}
