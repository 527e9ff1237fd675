#include "bench/reference/ground_look.hpp"

#include "bench/reference/noise.hpp"

namespace firn::reference {
namespace {

double unit_range(double value) { return std::clamp(value, 0.0, 1.0); }
double fraction(double value) { return value - std::floor(value); }

double patchy(double share, double detail, double softness) {
  return ramp(-softness, softness,
              share - 0.5 + std::clamp(detail, -0.9, 0.9) * (1 - std::abs(2 * share - 1)));
}

struct Noises {
  double edges = 0;
  double tone = 0;
  double plates = 0;
  double cracks = 0;
  double dent = 0;
  double dent_variance = 0;
  Triple slope;

  void add(const Noises& other, double weight) {
    edges += weight * other.edges;
    tone += weight * other.tone;
    plates += weight * other.plates;
    cracks += weight * other.cracks;
    dent += weight * other.dent;
    dent_variance += weight * weight * other.dent_variance;
    slope = slope + other.slope * weight;
  }
};

struct GroundTexture {
  Triple at_m;
  double footprint_m;
  double detail_m;
  double cell_m;
  int seed;

  [[nodiscard]] double mottle_dent(int octave) const {
    return 0.6 * std::pow(0.72, octave - 2) /
           (1 + std::pow(4 * detail_m / std::pow(2.25, octave) / (0.7 * cell_m), 4));
  }
  [[nodiscard]] double rib_dent(int octave) const {
    return std::array{1.2, 1.0, 0.6, 0.3}.at(octave) /
           (1 + std::pow(1.495 * detail_m / std::pow(2.4, octave) / (0.7 * cell_m), 4));
  }
  [[nodiscard]] double dent_variance(double steep) const {
    double sum = 0;
    for (int octave = 2; octave < 13; ++octave) sum += std::pow(mottle_dent(octave), 2);
    for (int octave = 0; octave < 4; ++octave) sum += std::pow(steep * rib_dent(octave), 2);
    return 0.184 * sum;
  }

  [[nodiscard]] double sharpness(double wavelength_m) const {
    return unit_range(wavelength_m / footprint_m - 1);
  }

  [[nodiscard]] Noises mottle() const {
    Noises sum;
    for (int octave = 0; octave < 13; ++octave) {
      const double wavelength_m = 4 * detail_m / std::pow(2.25, octave);
      if (sharpness(wavelength_m) == 0) break;
      const double turn = std::atan2(0.28, 0.96) + octave * std::atan2(0.6, 0.8);
      const Triple axis(std::cos(turn), std::sin(turn), 0);
      const Triple across(-axis.y, axis.x, 0);
      const double x = at_m.dot(axis) / wavelength_m;
      const double y = at_m.dot(across) / wavelength_m;
      const auto noise = [&](double u, double v) {
        return eased(u, v, [&](double column, double row) { return chance(column, row, seed + octave); });
      };
      const Triple here = noise(x, y);
      Noises own{here.x * (octave < 2 ? 0.18 : 0.28), here.y * (octave < 2 ? 0.18 : 0.28)};
      if (octave >= 2) {
        // The slope is that from one side of the lattice's square to the other.
        const Triple rise = axis * (noise(std::floor(x) + 1, y).x - noise(std::floor(x), y).x) +
                            across * (noise(x, std::floor(y) + 1).x - noise(x, std::floor(y)).x);
        const double pixels = wavelength_m / footprint_m;
        const double depth = mottle_dent(octave);
        own = {own.edges,
               own.tone,
               std::clamp(here.y * pixels, -1.0, 1.0),
               std::max(0.0, 1 - 5 * std::abs(here.y)) - 0.16,
               depth * here.x,
               0.184 * depth * depth,
               rise * (-0.17 * std::clamp(here.x * pixels, -1.0, 1.0))};
      }
      sum.add(own, sharpness(wavelength_m));
    }
    return sum;
  }

  /// From above, and for a near wall from the east and the north too.
  [[nodiscard]] Noises mottle_on(Triple normal, double height_m) const {
    const double wall = ramp(0.68, 0.52, normal.z) * unit_range(3 - footprint_m);
    Noises sum;
    sum.add(mottle(), 1 - wall);
    if (wall == 0) return sum;
    const double east = ramp(0.35, 0.65, normal.x * normal.x / (1 - normal.z * normal.z));
    for (const bool from_east : {true, false}) {
      Noises face =
          GroundTexture{{from_east ? at_m.y : at_m.x, height_m, 0}, footprint_m, detail_m, cell_m, seed}
              .mottle();
      if (from_east) std::swap(face.slope.x, face.slope.y);
      face.slope = face.slope * (1 / std::max(0.4, normal.z));
      sum.add(face, wall * (from_east ? east : 1 - east));
    }
    return sum;
  }

  [[nodiscard]] Triple stripes(Triple across, double wavelength_m, int which, double waves = 1.6) const {
    const Triple at = at_m * (1 / (waves * wavelength_m));
    return eased(at.x, at.y, [&](double column, double row) {
      const Triple drawn = chance(column, row, seed + which);
      const double wave = std::remainder(
          drawn.x - 0.5 + waves * (1 + 0.4 * drawn.y) * across.dot({at.x - column, at.y - row, 0}), 1);
      return Triple(1 - 4 * std::abs(wave),
                    std::copysign(std::min(1.0, 2 - 8 * std::abs(std::abs(wave) - 0.25)), -wave), 0);
    });
  }

  /// Their relief is in `edges`.
  [[nodiscard]] Noises ribs(Triple gradient) const {
    Noises sum;
    for (int octave = 0; octave < 4; ++octave) {
      const double depth = rib_dent(octave);
      const double wavelength_m = 1.3 * detail_m / std::pow(2.4, octave);
      const Triple uphill = gradient + sum.slope * 0.4;
      const Triple across =
          Triple(-uphill.y, uphill.x, 0) * (1 / std::max(0.01, std::hypot(uphill.x, uphill.y)));
      const Triple wave = stripes(across, wavelength_m, 8 + octave);
      sum.add({.edges = 0.75 * std::pow(0.7, octave) * wave.x,
               .dent = -depth * wave.x,
               .dent_variance = 0.184 * depth * depth,
               .slope = across * wave.y},
              sharpness(wavelength_m / 3));
    }
    return sum;
  }

  [[nodiscard]] Triple bands(double place_m, double band_m, double edge, int which) const {
    const double below = std::floor(place_m / band_m);
    return blend(chance(below, which, seed), chance(below + 1, which, seed),
                 ramp(-1, 1, edge * (2 * fraction(place_m / band_m) - 1))) *
           sharpness(band_m);
  }
};

struct Tree {
  double share = 0;
  double tone = 0;
  double redness = 0;
  Triple normal{0, 0, 1};
};

/// From the treetops down.
Tree first_tree(Triple at_m, Triple gradient, Triple ray, double density, int seed) {
  const double flat = std::max(0.01, std::hypot(ray.x, ray.y));
  const Triple ahead = Triple(ray.x, ray.y, 0) * (1 / flat);
  const double sink = std::max(0.4, gradient.dot(ahead) - ray.z / flat);
  const double step_m = 26 / sink / 8;
  for (int step = 7; step >= 0; --step) {
    const Triple middle_m = at_m + ahead * (-step_m * (step + 0.5));
    const Triple bend_m = Triple(0.5 - std::abs(std::remainder(0.137 * middle_m.y / 8, 1)),
                                 0.5 - std::abs(std::remainder(0.113 * middle_m.x / 8, 1)), 0) *
                          (2.6 * 8);
    const double column = std::floor((middle_m.x + bend_m.x) / 8);
    const double row = std::floor((middle_m.y + bend_m.y) / 8);
    const Triple drawn = chance(column, row, seed);
    const double size = fraction(64 * drawn.x);
    const double kind = fraction(64 * drawn.y);
    const Triple from_trunk_m =
        Triple(at_m.x, at_m.y, 0) + bend_m + (Triple(column + 0.5, row + 0.5, 0) + drawn * 0.22) * -8;
    const double back_m =
        step_m * (step + 0.5) + std::clamp(from_trunk_m.dot(ahead) - step_m * (step + 0.5) * ahead.dot(ahead),
                                           -step_m / 2, step_m / 2);
    const double rise = back_m * sink / (26 * (0.35 + 0.65 * size));
    const double radius_m = 8 * (0.48 + 0.14 * size) * (1 - std::lerp(rise, rise * rise, kind));
    const Triple outward = (from_trunk_m + ahead * -back_m) * (1 / radius_m);
    if (radius_m <= 0 || outward.dot(outward) >= 1 || kind >= density) continue;
    return {
        1, (0.15 + 2.4 * rise) * (0.45 + 1.2 * kind), 5 * drawn.x * drawn.y * drawn.y,
        (outward + ahead * (-flat * std::sqrt(1 - outward.dot(outward))) + Triple(0, 0, 0.6)).normalised()};
  }
  return {};
}

struct IceMarks {
  double crevasses, lines, moraine;
  Triple slope;
};

IceMarks marks_on_ice(const Sample& at, const GroundTexture& texture, const Noises& noise) {
  const double tilt = std::hypot(at.normal().x, at.normal().y);
  const Triple flow = Triple(at.normal().x, at.normal().y, 0) * (1 / std::max(0.01, tilt));
  const double strain = ramp(0.3, 0.6,
                             tilt + 0.45 * noise.tone - 0.13 * at[Band::snow_cover] -
                                 std::clamp(50 * at[Band::curvature_per_m], -0.2, 0.15));
  const Triple wide = texture.stripes(flow, 30, 13, 2.6);
  const double gaping = std::min(1.0, 2 * strain) *
                        std::lerp(0.08 * strain, ramp(0.85, 1.05, 0.45 * strain - wide.x - 0.3 * noise.edges),
                                  texture.sharpness(15));
  const double narrow = 0.8 * texture.sharpness(5.5) * (1 - at[Band::snow_cover]) *
                        ramp(-0.2, 0.3, noise.tone + strain) *
                        ramp(0.3, 0.65, -texture.stripes(flow, 11, 14, 3).x);
  const double across_m = at[Band::ice_inset_m] + 3 * noise.edges;
  const Triple broad = texture.bands(across_m, 30, 1, 3);
  return {
      std::max(gaping, narrow),
      0.35 * broad.x + 0.6 * texture.bands(across_m, 9, 1, 4).x + 0.5 * texture.bands(across_m, 3, 1, 5).x,
      ramp(0.7, 0.85, broad.y + 0.35 * noise.tone), flow * (0.3 * strain * texture.sharpness(15) * wide.y)};
}

double snow_in_dents(double share, const Noises& seen, double variance) {
  if (share <= 1e-4 || share >= 1 - 1e-4) return share;
  const double unseen = std::max(0.004 * variance, variance - seen.dent_variance);
  const double level = std::atanh(2 * share - 1) * std::sqrt(unseen + seen.dent_variance) + 0.825 * seen.dent;
  return (1 + std::tanh(level / std::sqrt(unseen))) / 2;
}

}  // namespace

GroundLook look_of_ground(const Sample& at, Triple position_m, Triple ray, double pixel_m,
                          const Materials& materials) {
  const Triple normal = at.normal();
  const Triple gradient(-normal.x / normal.z, -normal.y / normal.z, 0);
  const GroundTexture texture{position_m, pixel_m / std::sqrt(std::max(0.15, std::abs(ray.dot(normal)))),
                              materials.detail_m, materials.cell_m, 16 * materials.seed};
  const double height_m = at[Band::height_m];
  const Noises noise = texture.mottle_on(normal, height_m);
  const double softness = 0.5 - 0.44 * std::min(1.0, texture.detail_m / 12 / texture.footprint_m);
  const double steep = ramp(0.96, 0.8, normal.z) * (1 - 0.8 * at[Band::ice]);
  Noises ribs;
  ribs.add(texture.ribs(gradient), steep);
  const double relief = ribs.edges;
  const double cliff = ramp(0.83, 0.76, normal.z - relief / 10 + 0.09 * noise.tone);

  const double water = ramp(0.4, 0.6, at[Band::water]);
  const double near = at[Band::tree] > 0 ? unit_range(8 / (1.2 * pixel_m) - 1) : 0;
  const double density = patchy(at[Band::tree], -noise.edges, 0.5) * (0.85 + noise.tone / 2);
  const Tree tree = near > 0 ? first_tree(position_m, gradient, ray, density, texture.seed) : Tree();
  const double forest = (1 - water) * std::lerp(patchy(at[Band::tree], 0.6 * relief - noise.edges, softness),
                                                std::max(tree.share, ramp(0.35, 0.7, density)), near);
  const double open = 1 - water - forest;
  const double glacier = open * patchy(at[Band::ice], 0.6 * noise.edges - 0.4 * relief, softness);
  const IceMarks marks = marks_on_ice(at, texture, noise);
  const double ice = glacier * (1 - 0.75 * marks.moraine);
  const double land = open - glacier;
  const double rock =
      land * patchy(std::min(1.0, at[Band::bare] /
                                      std::max(0.01, 1 - at[Band::ice] - at[Band::tree] - at[Band::water])),
                    noise.tone, 0.3);
  Noises dents = noise;
  dents.add(ribs, 1);
  const double cover = at[Band::snow_cover];
  const double snow =
      open * snow_in_dents(cover, dents, texture.dent_variance(steep) + 0.07 * at[Band::ice] * at[Band::ice]);

  const double bed_m =
      height_m + position_m.dot({0.3, 0.16, 0}) + 16 * noise.edges + 45 * (1 - cliff) * relief;
  const Triple beds = texture.bands(bed_m, 130, 2, 0) * Triple(0.35, 0.8, 0) +
                      texture.bands(bed_m, 26, 3, 1) * Triple(0.55, 0.4, 0) +
                      texture.bands(bed_m, 6, 2, 2) * Triple(0.5, 0, 0);
  const double stone =
      rock *
      std::max(
          0.15,
          1 + 0.3 * noise.tone - 0.25 * relief +
              blend({0.1, 0.15, -0.08}, {0.16, 0.35, -0.4}, cliff).dot({noise.plates, beds.x, noise.cracks}));
  const Triple windward(0.57, -0.82, 0);
  const Triple slope =
      gradient + noise.slope * ((1 - 0.88 * snow) * (land * (0.6 + 0.9 * cliff) + 1.6 * forest + ice / 2)) +
      ribs.slope * ((0.2 + 0.25 * cliff) * (1 - 0.7 * snow)) + marks.slope * glacier +
      windward * (0.1 * snow * texture.sharpness(2.5 / 3) * texture.stripes(windward, 2.5, 15).y);
  const Triple bumped = Triple(-slope.x, -slope.y, 1).normalised();
  const double on_tree = near * tree.share * forest;
  return {{ice * std::max(0.2, 1 + 0.45 * ramp(-450, 0, height_m - materials.snowline_m) + 0.35 * noise.tone +
                                   0.09 * noise.plates + 0.45 * marks.lines - 0.85 * marks.crevasses),
           stone * cliff, stone * (1 - cliff) + glacier - ice,
           (land - rock) * std::max(0.2, 1 + 0.6 * noise.edges + 0.2 * noise.plates - 0.3 * noise.cracks),
           forest * std::max(0.2, 1 + 0.9 * noise.tone + 0.12 * noise.plates) *
               std::lerp(1, std::max(0.12, tree.tone), near),
           water},
          snow,
          (0.82 + 0.18 * ramp(0.4, 1, cover + 0.15 * noise.tone)) *
              (1 - glacier * marks.crevasses * (0.7 - cover / 4)),
          relief,
          (1 - snow) * rock * std::clamp(noise.cracks / 5 - 0.45 * relief, 0.0, 0.6),
          rock * (beds.y + 0.06 * noise.plates) + (forest + land - rock) * noise.edges +
              0.4 * on_tree * tree.redness,
          std::lerp(normal.z / bumped.z, 1.3, on_tree),
          blend(bumped, tree.normal, on_tree).normalised()};
}

}  // namespace firn::reference
