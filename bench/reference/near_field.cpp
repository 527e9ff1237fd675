#include <map>

#include "bench/reference/erosion.hpp"
#include "bench/reference/geometry.hpp"
#include "cuda/core/random.hpp"  // for its random numbers alone

namespace firn::reference {
namespace {

struct Stone {
  Triple centre_m;
  double radius_m;
  int seed;

  /// The distance, and the normal there. It tries every face, and the ball, for a point that the others hold.
  [[nodiscard]] std::pair<double, Triple> meet(Triple from_m, Triple ray) const {
    const Triple offset_m = from_m + centre_m * -1;
    const double half_m =
        std::sqrt(std::pow(offset_m.dot(ray), 2) - offset_m.dot(offset_m) + radius_m * radius_m);
    if (std::isnan(half_m)) return {INFINITY, {}};
    std::vector<std::pair<Triple, double>> faces;
    std::vector<std::pair<double, Triple>> tried{
        {-offset_m.dot(ray) - half_m, (offset_m + ray * (-offset_m.dot(ray) - half_m)).normalised()}};
    for (int face = 0; face < Boulder::faces; ++face) {
      const auto draw = [&](int which) { return double{random_unit(face, which, seed)}; };
      const auto [outward, reach_m] =
          faces.emplace_back(Triple(draw(0) - 0.5, draw(1) - 0.5, 0.7 * draw(2) - 0.1).normalised(),
                             radius_m * (0.55 + draw(3) / 4));
      if (outward.dot(ray) < 0)
        tried.emplace_back((reach_m - outward.dot(offset_m)) / outward.dot(ray), outward);
    }
    for (const auto& hit : tried) {
      const Triple point_m = offset_m + ray * hit.first;
      const auto holds = [&](const auto& face) { return face.first.dot(point_m) <= face.second + 1e-9; };
      if (hit.first > 0 && point_m.dot(point_m) <= radius_m * radius_m + 1e-9 &&
          std::ranges::all_of(faces, holds))
        return hit;
    }
    return {INFINITY, {}};
  }
};

class Meadow {
 public:
  Meadow(const Land& land, const std::vector<GroundDetail>& detail, int seed, const Pose& pose, Triple sun)
      : land_(land),
        grid_(land.grids.front()),
        detail_(detail),
        seed_(seed),
        eye_m_(pose.position_m),
        lens_(pose),
        sun_(sun) {
    const int across = 1 + static_cast<int>(grid_.columns * double{grid_.cell_m} / 3);
    for (int square = 0; square < across * (1 + static_cast<int>(grid_.rows * double{grid_.cell_m} / 3));
         ++square) {
      const auto draw = [&](int which) { return double{random_unit(square, which, seed)}; };
      const double size_m = 0.25 + 1.1 * std::pow(draw(0), 3);
      const int line = square / across;
      Triple at_m(grid_.origin_m.x + 3 * (square % across) + std::lerp(size_m, 3 - size_m, draw(1)),
                  grid_.origin_m.y + 3 * line + std::lerp(size_m, 3 - size_m, draw(2)), 0);
      at_m.z = height_at(land, grid_, at_m.x, at_m.y) + size_m * 0.4 * (draw(4) - 0.5);
      if (draw(3) < field(at_m, &GroundDetail::boulders)) stones_.push_back({at_m, size_m, square ^ seed});
    }
  }

  /// Changes a pixel's bands, and returns its tint.
  Triple dress(int pixel, std::map<Band, double>& bands) const {
    const Triple ray = lens_.ray(pixel);
    const double ground_m = bands[Band::distance_m];
    double nearest_m = std::fmin(ground_m, ray.z > 0.35 && !std::isfinite(ground_m) ? 30 : 600);
    Triple tint = std::isfinite(ground_m) ? Triple() : Triple(1, 1, 1);
    const std::map<Band, double> behind = bands;
    for (const Stone& stone : stones_) {
      const auto [distance_m, normal] = stone.meet(eye_m_, ray);
      if (distance_m >= nearest_m) continue;
      nearest_m = distance_m;
      const double height_m = eye_m_.z + ray.z * distance_m;
      const Triple upright = Triple(normal.x, normal.y, std::max(0.1, normal.z)).normalised();
      bands = {{Band::distance_m, distance_m},
               {Band::height_m, height_m},
               {Band::bare, 1},
               {Band::fall_y, 1},
               {Band::normal_x, upright.x},
               {Band::normal_y, upright.y},
               {Band::normal_z, upright.z},
               {Band::snow_cover,
                std::isfinite(ground_m) ? behind.at(Band::snow_cover) * ramp(0.3, 0.7, normal.z) : 0},
               {Band::sun_visibility, std::isfinite(ground_m) ? behind.at(Band::sun_visibility) : 1},
               {Band::sky_view,
                (1 + normal.z) * (1 + ramp(-0.3, 0.5, (height_m - stone.centre_m.z) / stone.radius_m)) / 4}};
      tint = Triple(1, 1, 1) * (0.9 + random_unit(0, 9, stone.seed) / 2);
    }
    return tint.x > 0 ? tint : dress_turf(ray, bands);
  }

 private:
  [[nodiscard]] double field(Triple at_m, float GroundDetail::* part) const {
    return interpolate(grid_, (at_m.x - grid_.origin_m.x) / grid_.cell_m,
                       (at_m.y - grid_.origin_m.y) / grid_.cell_m,
                       [&](int node) { return detail_[node].*part; });
  }
  [[nodiscard]] double noise(Triple at_m, double wavelength_m, int which) const {
    return noise_at(at_m.x / wavelength_m, at_m.y / wavelength_m, seed_ + which);
  }

  [[nodiscard]] Triple green(Triple at_m, double moisture) const {
    return blend({2.5, 1.75, 1.75}, {1.1, 1.3, 0.9},
                 ramp(-0.1, 0.75, moisture + 0.12 * (noise(at_m, 40, 1) + noise(at_m, 2.3, 2)))) *
           (1 + 0.12 * noise(at_m, 40, 1));
  }

  [[nodiscard]] Triple blades(Triple ray, double distance_m, double tall_m, double sinking,
                              double moisture) const {
    const double level = std::hypot(ray.x, ray.y);
    const int last = static_cast<int>(std::floor(96 * std::log(distance_m * level)));
    for (int card = std::max(
             last - 32, static_cast<int>(
                            std::floor(96 * std::log(level * std::max(0.3, distance_m - tall_m / sinking)))));
         card <= last; ++card) {
      const double range_m = std::exp(card / 96.0);
      const Triple at_m = eye_m_ + ray * (range_m / level);
      const double up_m = at_m.z - height_at(land_, grid_, at_m.x, at_m.y);
      const double spacing_m = std::max(0.03, 3.5 * range_m * lens_.pixel_rad());
      const double root = std::atan2(ray.x, ray.y) * range_m / spacing_m;
      const double along = root +
                           noise_at(root / 4, card, seed_ + 4) * up_m * up_m * 1.5 / (tall_m * spacing_m) +
                           random_unit(card, 0, seed_);
      if (std::isnan(along)) continue;
      const std::uint32_t bits = random_bits(static_cast<int>(std::floor(along)), card, seed_);
      const double share =
          up_m /
          (tall_m * (0.3 + (bits >> 16U) / 131'072.0 + noise(at_m, std::max(0.3, 5 * spacing_m), 3) / 4));
      if (share > 0 && std::abs(std::remainder(along - 0.5, 1)) < 0.16 * (1 - share * share))
        return green(eye_m_ + ray * distance_m, moisture + 0.3 * ((bits & 0xFFFFU) / 32'768.0 - 1)) *
               (0.5 + 0.8 * share);
    }
    return green(eye_m_ + ray * distance_m, moisture) * 0.45;
  }

  Triple dress_turf(Triple ray, std::map<Band, double>& bands) const {
    const double distance_m = bands[Band::distance_m];
    const Triple at_m = eye_m_ + ray * distance_m;
    const auto turf = [&] {
      return std::clamp(1 - bands[Band::bare] - bands[Band::ice] - bands[Band::tree] - bands[Band::water],
                        0.0, 1.0);
    };
    const double moisture = field(at_m, &GroundDetail::moisture);
    if (std::isnan(moisture)) return blend({1, 1, 1}, green(at_m, 0.33), turf());
    double contact = 0;
    const auto square_of = [&](Triple there_m) {
      return std::pair(std::floor((there_m.x - grid_.origin_m.x) / 3),
                       std::floor((there_m.y - grid_.origin_m.y) / 3));
    };
    for (const Stone& stone : stones_) {
      if (square_of(stone.centre_m) == square_of(at_m))
        contact = ramp(1.25, 0.6,
                       std::hypot(at_m.x - stone.centre_m.x, at_m.y - stone.centre_m.y) / stone.radius_m);
      if (stone.meet(at_m, sun_).first < 6) bands[Band::sun_visibility] = 0;
    }
    const double soil = field(at_m, &GroundDetail::soil);
    bands[Band::bare] =
        std::max({bands[Band::bare], soil, contact * ramp(-0.4, 0.2, noise(at_m, 1 / 9.0, 5))});
    bands[Band::sky_view] *= 1 - 0.45 * contact;
    const auto sharpness = [&](double size_m) {
      return std::clamp(size_m / (distance_m * lens_.pixel_rad()) - 1, 0.0, 1.0);
    };
    const double riser = field(at_m, &GroundDetail::terracettes) * sharpness(0.65 / 3) *
                         std::sin(radians(360 * (at_m.z / 0.65 + 0.8 * noise(at_m, 1 / 0.3, 6))));
    const Triple normal(bands[Band::normal_x], bands[Band::normal_y], bands[Band::normal_z]);
    const Triple stepped = (normal * Triple(1 + 0.7 * riser, 1 + 0.7 * riser, 1)).normalised();
    std::tie(bands[Band::normal_x], bands[Band::normal_y], bands[Band::normal_z]) =
        std::tie(stepped.x, stepped.y, stepped.z);
    const double tall_m =
        0.36 * (1 + 0.4 * moisture) * ramp(0.3, 0.9, turf()) * (1 - bands[Band::snow_cover]);
    const double bladed = sharpness(tall_m / 1.5) * ramp(0.95, 0.8, std::abs(ray.z));
    const Triple grass =
        bladed == 0
            ? green(at_m, moisture)
            : blend(green(at_m, moisture),
                    blades(ray, distance_m, tall_m, std::max(0.02, -ray.dot(normal) / normal.z), moisture),
                    bladed);
    return blend(blend({1, 1, 1}, {1, 0.82, 0.62}, soil), grass * (1 - 0.22 * riser), turf());
  }

  const Land& land_;
  Grid grid_;
  const std::vector<GroundDetail>& detail_;
  int seed_;
  Triple eye_m_;
  Lens lens_;
  Triple sun_;
  std::vector<Stone> stones_;
};

}  // namespace

Values dress_ground(const Land& land, const std::vector<GroundDetail>& detail, int seed, const Pose& pose,
                    Vec3 sun, Values gbuffer) {
  const Meadow meadow(land, detail, seed, pose, sun);
  const int pixels = pose.width * pose.height;
  const Values tints = paint(land.threads, pixels, [&](int pixel) {
    std::map<Band, double> bands;
    for (int band = 0; band < band_count; ++band)
      bands[static_cast<Band>(band)] = gbuffer[band * pixels + pixel];
    const Triple tint = meadow.dress(pixel, bands);
    for (int band = 0; band < band_count; ++band)
      gbuffer[band * pixels + pixel] = static_cast<float>(bands[static_cast<Band>(band)]);
    return tint;
  });
  gbuffer.insert(gbuffer.end(), tints.begin(), tints.end());
  return gbuffer;
}

}  // namespace firn::reference
