#include "bench/reference/geometry.hpp"
#include "cuda/core/random.hpp"  // for random_unit alone: the two sides must draw the same numbers

namespace firn::reference {
namespace {

template <class Colour>
Values paint(int threads, std::size_t pixels, const Colour& colour_of) {
  Values picture(3 * pixels);
  for_each_item(threads, static_cast<int>(pixels), [&](int pixel) {
    const Triple colour = colour_of(pixel);
    float* channel = &picture[3 * static_cast<std::size_t>(pixel)];
    for (const double value : {colour.x, colour.y, colour.z}) *channel++ = static_cast<float>(value);
  });
  return picture;
}

struct Sample {
  const Values& gbuffer;
  std::size_t pixel;

  double operator[](Band band) const {
    return gbuffer[gbuffer.size() / band_count * static_cast<int>(band) + pixel];
  }
  [[nodiscard]] Triple normal() const {
    return {(*this)[Band::normal_x], (*this)[Band::normal_y], (*this)[Band::normal_z]};
  }
};

Triple attenuated(Triple depth) { return {std::exp(-depth.x), std::exp(-depth.y), std::exp(-depth.z)}; }

double column_m(double height_m, double up, double scale_m) {
  const auto chapman = [&](double sine) {
    return 2 * scale_m / (sine + std::sqrt(sine * sine + 8 * scale_m / (std::numbers::pi * radius_m)));
  };
  const double outwards = chapman(std::abs(up)) * std::exp(-height_m / scale_m);
  if (up >= 0) return outwards;
  return 2 * chapman(0) * std::exp(std::min(20.0, (radius_m * up * up / 2 - height_m) / scale_m)) - outwards;
}

Triple seen_through(const Daylight& light, Triple beyond, Triple ray, double molecular_m, double aerosol_m) {
  const double mu = ray.dot(light.sun);
  const double g = light.aerosol_asymmetry;
  const Triple molecules = Triple(light.molecular_per_m) * molecular_m;
  const Triple aerosol = Triple(light.aerosol_per_m) * aerosol_m;
  const Triple depth = molecules + aerosol;
  const Triple scattered =
      molecules * light.sun_on_molecules * (0.1875 * (1 + mu * mu)) +
      aerosol * light.sun_on_aerosol * (0.25 * (1 - g * g) * std::pow(1 + g * g - 2 * g * mu, -1.5));
  const Triple source = scattered * Triple(1 / depth.x, 1 / depth.y, 1 / depth.z) + light.ambient;
  return source + (beyond + source * -1) * attenuated(depth);
}

Triple sky(const Daylight& light, double height_m, Triple ray) {
  return seen_through(light, {}, ray, column_m(height_m, ray.z, 8000),
                      column_m(height_m, ray.z, light.aerosol_height_m));
}

double detail(Triple at_m, double footprint_m, int seed) {
  double sum = 0;
  for (int octave = 0; octave < 8; ++octave) {
    const double wavelength_m = 128.0 / (1 << octave);
    if (wavelength_m <= footprint_m) break;
    const double turn = octave * std::atan2(0.6, 0.8);
    const double x = (at_m.x * std::cos(turn) - at_m.y * std::sin(turn)) / wavelength_m;
    const double y = (at_m.x * std::sin(turn) + at_m.y * std::cos(turn)) / wavelength_m;
    double value = 0;
    for (const double column : {std::floor(x), std::floor(x) + 1}) {
      for (const double row : {std::floor(y), std::floor(y) + 1}) {
        value += ramp(1, 0, std::abs(x - column)) * ramp(1, 0, std::abs(y - row)) *
                 (2 * random_unit(static_cast<int>(column), static_cast<int>(row), seed + octave) - 1);
      }
    }
    const double amplitude =
        0.3 * std::pow(1.15, std::min(octave, 2)) * std::pow(0.8, std::max(0, octave - 2));
    sum += amplitude * value * std::min(1.0, wavelength_m / footprint_m - 1);
  }
  return sum;
}

Triple albedo(const Sample& at, const Materials& materials, Triple at_m, double footprint_m) {
  const double edges = detail(at_m, footprint_m, 16 * materials.seed);
  const double tone = detail(at_m, footprint_m, 16 * materials.seed + 8);
  const auto patchy = [](double share, double noise) {
    return ramp(0.36, 0.64, share * (1 + 2.4 * noise * (1 - share)));
  };
  const double open = std::max(0.01, 1 - at[Band::ice] - at[Band::tree] - at[Band::water]);
  const Triple stone = blend(materials.albedo(Material::rock), materials.albedo(Material::scree),
                             ramp(0.76, 0.86, at[Band::normal_z] + tone / 10));
  Triple colour =
      blend(materials.albedo(Material::meadow), stone, patchy(std::min(1.0, at[Band::bare] / open), tone)) *
      (1 + 0.45 * tone);
  colour =
      blend(colour, Triple(materials.albedo(Material::ice)) * (1 + 0.3 * tone), patchy(at[Band::ice], edges));
  colour = blend(colour, Triple(materials.albedo(Material::forest)) * (1 + 0.7 * tone),
                 patchy(at[Band::tree], -edges));
  colour = blend(colour, materials.albedo(Material::water), ramp(0.4, 0.6, at[Band::water]));
  return blend(colour, materials.albedo(Material::snow),
               patchy(at[Band::snow_cover], edges) * (1 - patchy(at[Band::tree], -edges)) *
                   ramp(0.6, 0.4, at[Band::water]));
}

Triple irradiance(const Sample& at, const Daylight& light, Triple offset_m) {
  const Triple sun = local_sun(light.sun, offset_m);
  const Triple beam = attenuated(
      Triple(light.molecular_per_m) * column_m(at[Band::height_m], sun.z, 8000) +
      Triple(light.aerosol_per_m) * column_m(at[Band::height_m], sun.z, light.aerosol_height_m) +
      Triple(1.5e-6, 1.881e-6, 0.085e-6) * (15'000 / std::sqrt(sun.z * sun.z + 50'000 / radius_m)));
  const Triple from_ground =
      (beam * (0.05 + 0.6 * std::max(0.0, sun.z)) + light.skylight) * (0.1 + 0.6 * at[Band::snow_cover]);
  return beam * (std::max(0.0, sun.dot(at.normal())) * at[Band::sun_visibility]) +
         blend(from_ground, light.skylight, at[Band::sky_view]);
}

}  // namespace

double weighted_path_m(double from_m, double to_m, double length_m, double scale_height_m, double refraction,
                       int intervals) {
  const double level_squared = std::max(0.0, length_m * length_m - (to_m - from_m) * (to_m - from_m));
  const double lift_m = level_squared * (1 - refraction) / (2 * radius_m);
  double sum = 0;
  for (int point = 0; point <= intervals; ++point) {
    const double share = static_cast<double>(point) / intervals;
    const double height_m = from_m + (to_m - from_m - lift_m) * share + lift_m * share * share;
    sum += (point % intervals == 0 ? 1 : 2 + 2 * (point % 2)) * std::exp(-height_m / scale_height_m);
  }
  return sum * length_m / (3 * intervals);
}

Values shade_physical(const Values& gbuffer, const Pose& pose, double refraction, const Daylight& light,
                      const Materials& materials, int threads) {
  const Lens lens(pose);
  const double eye_m = pose.position_m.z;
  return paint(threads, gbuffer.size() / band_count, [&](int pixel) {
    const Sample at{gbuffer, static_cast<std::size_t>(pixel)};
    const Triple ray = lens.ray(pixel);
    double distance_m = at[Band::distance_m];
    if (std::isinf(distance_m)) return sky(light, eye_m, ray) * light.exposure;
    double height_m = 0;
    Triple leaving = Triple(0.06, 0.06, 0.06) * (1 / light.exposure);
    if (std::isnan(distance_m)) {
      distance_m = std::min(200'000.0, std::abs(eye_m) / std::max(1e-6, -ray.z));
    } else {
      height_m = at[Band::height_m];
      const double footprint_m =
          distance_m * lens.pixel_rad() / std::sqrt(std::max(0.1, std::abs(ray.dot(at.normal()))));
      leaving = albedo(at, materials, ray * distance_m + pose.position_m, footprint_m) *
                irradiance(at, light, ray * distance_m);
      const Triple mirrored = Triple(ray.x, ray.y, std::abs(ray.z) + 0.2).normalised();
      const double mirror = ramp(0.4, 0.6, at[Band::water]) * (0.02 + 0.98 * std::pow(1 - mirrored.z, 5));
      if (mirror > 0) leaving = leaving + sky(light, 0, mirrored) * mirror;
    }
    const auto path_m = [&](double scale_m) {
      return weighted_path_m(eye_m, height_m, distance_m, scale_m, refraction, 8);
    };
    return seen_through(light, leaving, ray, path_m(8000), path_m(light.aerosol_height_m)) * light.exposure;
  });
}

Values shade_relief(const Values& gbuffer, const Pose& pose, int threads) {
  const Triple lamp = pointing(radians(pose.heading_deg - 110), radians(45));
  return paint(threads, gbuffer.size() / band_count, [&](int pixel) {
    const Sample at{gbuffer, static_cast<std::size_t>(pixel)};
    if (std::isnan(at[Band::distance_m])) return Triple(0.10, 0.06, 0.10);
    if (std::isinf(at[Band::distance_m])) return Triple(0.55, 0.70, 0.95);
    const double lit = 0.02 + 0.7 * std::pow(std::max(0.0, lamp.dot(at.normal())), 2);
    return blend({lit, lit, lit}, Triple(0.65, 1, 1.3) * (lit + 0.05), at[Band::ice]);
  });
}

Values shade_depth(const Values& distance_m, double nearest_m, double farthest_m, int threads) {
  return paint(threads, distance_m.size(), [&](int pixel) {
    if (!std::isfinite(distance_m[pixel])) return Triple();
    const double far =
        std::clamp(std::log(distance_m[pixel] / nearest_m) / std::log(farthest_m / nearest_m), 0.0, 1.0);
    return Triple(1, 1, 1) * std::pow(1 - 0.8 * far, 2);
  });
}

Triple exposed(const Film& film, Triple radiance) {
  const auto tone = [&](double light) {
    light = 0.18 * std::pow(std::max(0.0, light) / 0.18, film.contrast);
    return std::min(1.0,
                    film.white_level * (light < 0.6 ? light : 0.6 - 0.4 * std::expm1((0.6 - light) / 0.4)));
  };
  const Triple balanced = radiance * film.white_balance;
  return {tone(balanced.x), tone(balanced.y), tone(balanced.z)};
}

Values develop(const Values& picture, const Film& film, int threads) {
  const auto byte = [](double light) {
    return std::round(255 * (light <= 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055));
  };
  return paint(threads, picture.size() / 3, [&](std::size_t pixel) {
    const Triple light = exposed(film, {picture[3 * pixel], picture[3 * pixel + 1], picture[3 * pixel + 2]});
    return Triple(byte(light.x), byte(light.y), byte(light.z));
  });
}

}  // namespace firn::reference
