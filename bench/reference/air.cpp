// The air by brute force: no table but that of multiple scattering, which is checked by itself.
#include "bench/reference/geometry.hpp"

namespace firn::reference {
namespace {

constexpr double top_m = 100'000;

struct Traced {
  Triple transmittance{1, 1, 1};
  Triple single;
  Triple isotropic;  ///< the same with an even phase function
  Triple multiple;
  Triple returned;
};

/// Positions are from the centre of the earth, which refraction makes larger.
struct Shell {
  AirModel air;
  AirDomain domain;
  const std::vector<Rgb>& diffuse;
  double ground_m = radius_m / (1 - domain.refraction);
  double molecular_share = std::min(1.0, 3.912e-3 / air.visual_range_km / 13.558e-6);
  Triple molecules = Triple(5.802e-6, 13.558e-6, 33.1e-6) * molecular_share;
  Triple aerosol =
      Triple(std::pow(550.0 / 680, air.angstrom_exponent), 1, std::pow(550.0 / 440, air.angstrom_exponent)) *
      std::max(0.0, 3.912e-3 / air.visual_range_km - 13.558e-6);

  [[nodiscard]] double height_m(Triple at) const { return std::sqrt(at.dot(at)) - ground_m; }

  [[nodiscard]] Triple extinction(double height) const {
    return molecules * std::exp(-height / 8000) + aerosol * std::exp(-height / air.aerosol_height_m) +
           Triple(0.650e-6, 1.881e-6, 0.085e-6) * std::max(0.0, 1 - std::abs(height - 25'000) / 15'000);
  }

  /// To the sphere at a height, on the far side or the near one.
  [[nodiscard]] double reach_m(Triple at, Triple ray, double height, double side) const {
    return -at.dot(ray) + side * std::sqrt(std::max(0.0, std::pow(at.dot(ray), 2) - at.dot(at) +
                                                             std::pow(ground_m + height, 2)));
  }

  [[nodiscard]] double horizon_up(Triple at) const {
    return -std::sqrt(std::max(0.0, 1 - ground_m * ground_m / at.dot(at)));
  }

  [[nodiscard]] Triple sunlight(Triple at, Triple sun, int steps) const {
    const double risen = ramp(-0.004675, 0.004675, at.normalised().dot(sun) - horizon_up(at));
    if (risen == 0) return {};
    // What is left of a setting disc is on the horizon.
    const Triple vertical = at.normalised();
    if (const double grazing = horizon_up(at); vertical.dot(sun) < grazing)
      sun = (sun + vertical * -vertical.dot(sun)).normalised() * std::sqrt(1 - grazing * grazing) +
            vertical * grazing;
    const double length_m = reach_m(at, sun, top_m, 1);
    Triple depth;
    for (int step = 0; step < steps; ++step) {
      const double share = (step + 0.5) / steps;
      depth = depth + extinction(std::max(0.0, height_m(at + sun * (length_m * share * share)))) *
                          (2 * share * length_m / steps);
    }
    return attenuated(depth) * risen;
  }

  [[nodiscard]] Triple diffuse_at(Triple at, Triple sun) const {
    if (diffuse.empty()) return {};
    const double column = std::clamp(2.5 * (at.normalised().dot(sun) - domain.sun.z) + 0.5, 0.0, 1.0) * 23;
    const double row = std::sqrt(std::clamp(height_m(at) / top_m, 0.0, 1.0)) * 11;
    const auto channel = [&](float Rgb::* part) {
      return interpolate({24, 12}, column, row, [&](int node) { return diffuse[node].*part; });
    };
    return {channel(&Rgb::x), channel(&Rgb::y), channel(&Rgb::z)};
  }

  [[nodiscard]] Traced trace(Triple from, Triple ray, double length_m, Triple sun, int steps) const {
    const double mu = ray.dot(sun);
    const double g = air.aerosol_asymmetry;
    const double rayleigh = 3 * (1 + mu * mu) / 16;
    const double mie =
        3 * (1 - g * g) * (1 + mu * mu) / (8 * (2 + g * g) * std::pow(1 + g * g - 2 * g * mu, 1.5));
    Traced sum;
    for (int step = 0; step < steps; ++step) {
      const double share = (step + 0.5) / steps;
      const double step_m = 2 * share * length_m / steps;
      const Triple at = from + ray * (length_m * share * share);
      const double height = height_m(at);
      const Triple half = attenuated(extinction(height) * (step_m / 2));
      const Triple by_molecules = sum.transmittance * half * molecules * (step_m * std::exp(-height / 8000));
      const Triple by_aerosol =
          sum.transmittance * half * aerosol * (0.9 * step_m * std::exp(-height / air.aerosol_height_m));
      const Triple lit = sunlight(at, sun, steps / 2);
      sum = {sum.transmittance * half * half, sum.single + (by_molecules * rayleigh + by_aerosol * mie) * lit,
             sum.isotropic + (by_molecules + by_aerosol) * lit * 0.25,
             sum.multiple + (by_molecules + by_aerosol) * diffuse_at(at, sun),
             sum.returned + by_molecules + by_aerosol};
    }
    return sum;
  }

  /// On level ground.
  [[nodiscard]] Triple skylight(Triple at, Triple sun) const {
    constexpr int rings = 12;
    const double sun_up = at.normalised().dot(sun);
    const Triple local_sun(0, std::sqrt(1 - sun_up * sun_up), sun_up);
    const Triple from(0, 0, ground_m + height_m(at));
    Triple sum;
    for (int direction = 0; direction < rings * rings; ++direction) {
      const int ring = direction / rings;
      const double up = (ring + 0.5) / rings;
      const Triple ray = pointing(radians(180 * (direction % rings + 0.5) / rings), std::asin(up));
      const Traced path = trace(from, ray, reach_m(from, ray, top_m, 1), local_sun, 40);
      sum = sum + (path.single + path.multiple) * (2 * up / (rings * rings));
    }
    return sum;
  }
};

Rgb narrowed(Triple value) {
  return {static_cast<float>(value.x), static_cast<float>(value.y), static_cast<float>(value.z)};
}

}  // namespace

std::vector<AirSample> sample_air(const AirModel& air, const AirDomain& domain,
                                  const std::vector<Rgb>& multiple, const std::vector<Sightline>& lines,
                                  int threads) {
  const Shell shell{air, domain, multiple};
  const Triple eye(0, 0, shell.ground_m + domain.eye_m);
  std::vector<AirSample> samples(lines.size());
  for_each_item(threads, static_cast<int>(lines.size()), [&](int index) {
    const Sightline& line = lines[index];
    const bool is_sky = std::isinf(line.distance_m);
    const Traced path =
        shell.trace(eye, line.direction,
                    is_sky ? shell.reach_m(eye, line.direction, top_m, 1) : line.distance_m, domain.sun, 300);
    samples[index] = {{}, narrowed(path.single + path.multiple), narrowed(path.single)};
    if (is_sky) return;
    // The vertical turns with the true earth.
    const Triple ground(0, 0, shell.ground_m + line.height_m);
    const double sun_up = local_sun(domain.sun, Triple(line.direction) * line.distance_m).z;
    const Triple sun(0, std::sqrt(std::max(0.0, 1 - sun_up * sun_up)), sun_up);
    samples[index].transmittance = narrowed(path.transmittance);
    samples[index].sunlight = narrowed(shell.sunlight(ground, sun, 2000));
    if (!multiple.empty()) samples[index].skylight = narrowed(shell.skylight(ground, sun));
  });
  return samples;
}

std::vector<Rgb> multiple_scattering(const AirModel& air, const AirDomain& domain, int threads) {
  constexpr int rings = 48;
  constexpr int bearings = 3;
  const std::vector<Rgb> none;
  const Shell shell{air, domain, none};
  std::vector<Rgb> table(24 * 12);
  for_each_item(threads, static_cast<int>(table.size()), [&](int node) {
    const int row = node / 24;
    const Triple from(0, 0, shell.ground_m + std::clamp(top_m * std::pow(row / 11.0, 2), 1.0, 0.99 * top_m));
    const Triple sun =
        pointing(0, std::asin(std::clamp(domain.sun.z + 0.4 * (node % 24) / 23 - 0.2, -1.0, 1.0)));
    Triple radiance;
    Triple kept(1, 1, 1);
    for (int direction = 0; direction < rings * bearings; ++direction) {
      const int ring = direction / bearings;
      const double side = 2 * (ring + 0.5) / rings - 1;
      const double span = 1 - std::copysign(1.0, side) * shell.horizon_up(from);
      const double weight = 1.5 * span * side * side * 2 / (rings * bearings);
      const Triple ray = pointing(radians(180 * (direction % bearings + 0.5) / bearings),
                                  std::asin(shell.horizon_up(from) + span * side * side * side));
      const double length_m = side > 0 ? shell.reach_m(from, ray, top_m, 1) : shell.reach_m(from, ray, 0, -1);
      const Traced path = shell.trace(from, ray, length_m, sun, 40);
      const Triple end = from + ray * length_m;
      const double on_ground = side > 0 ? 0 : air.ground_albedo * std::max(0.0, end.normalised().dot(sun));
      radiance = radiance +
                 (path.isotropic + path.transmittance * shell.sunlight(end, sun, 20) * on_ground) * weight;
      kept = kept + path.returned * -weight;
    }
    table[node] = narrowed({radiance.x / kept.x, radiance.y / kept.y, radiance.z / kept.z});
  });
  return table;
}

}  // namespace firn::reference
