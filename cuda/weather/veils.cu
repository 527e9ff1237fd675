// What cloud, fog and shadowed haze put before each pixel.
#include "cuda/light/shading_model.cuh"
#include "cuda/terrain/sampling.cuh"
#include "cuda/weather/clouds.cuh"

namespace firn::FIRN_TARGET {
namespace {

constexpr float farthest_cloud_m = 160'000;

/// A ray over the round earth.
struct CurvedRay {
  Vec3 eye_m;
  Vec3 direction;
  float bend;  ///< it gains this × distance² in height

  [[nodiscard]] FIRN_KERNEL Vec3 at(float along_m) const {
    return eye_m + direction * along_m + Vec3{0, 0, bend * square(along_m)};
  }

  /// The distances between which it lies below a height. They are equal if it never does.
  [[nodiscard]] FIRN_KERNEL Vec2 below(float height_m) const {
    const float above_m = eye_m.z - height_m;
    const float root2 = square(direction.z) - 4 * bend * above_m;
    if (root2 <= 0) return {};
    const float half = -(direction.z + copysignf(sqrtf(root2), direction.z)) / 2;
    return {smaller(half / bend, above_m / half), larger(half / bend, above_m / half)};
  }
};

/// Sums along a ray, each weighted by what the eye gets from there.
struct CloudSums {
  float transmittance = 1;
  float distance_m = 0;
  float beam = 0;       ///< of sunlight that is scattered only a few times
  float scattered = 0;  ///< of that which has diffused through the cloud
  float openness = 0;   ///< to the sky
};

struct VeilTracer {
  static constexpr bool has_wide_items = true;

  ShadingModel model;
  CloudView cloud;
  CloudView fog;
  Ground shadow_tops;
  View<const float> distance_m;
  View<Veil> veils;

  /// The distance inside is taken as straight between samples, so that steps leave no bands.
  FIRN_KERNEL void march(const CloudView& clouds, const CurvedRay& ray, float from_m, float to_m,
                         CloudSums& sums) const {
    constexpr int most_steps = 160;
    const CloudLayer& layer = clouds.layer;
    if (!(from_m < to_m)) return;
    const auto filled = [](float inside) {
      const float edge = saturate(inside / Clouds::soft_edge);
      return Clouds::soft_edge * square(edge) / 2 + larger(0.0F, inside - Clouds::soft_edge);
    };
    CloudVoxel before = clouds.at(ray.at(from_m), from_m * model.camera.rad_per_px);
    for (int step = 0; step < most_steps && from_m < to_m && sums.transmittance > 0.01F; ++step) {
      const float room = layer.is_fog && before.inside > 0 ? 0.3F : smaller(-before.inside, 0.4F);
      const float step_m =
          smaller(to_m - from_m, larger(layer.depth_m() * larger(0.035F, room), from_m * 0.005F) *
                                     (1 + square(static_cast<float>(step) / 48)));
      const Vec3 position_m = ray.at(from_m + step_m);
      const CloudVoxel after = clouds.at(position_m, (from_m + step_m) * model.camera.rad_per_px);
      if (larger(before.inside, after.inside) > 0) {
        const float change = after.inside - before.inside;
        const float density = fabsf(change) > 1e-3F ? (filled(after.inside) - filled(before.inside)) / change
                                                    : saturate(before.inside / Clouds::soft_edge);
        const float depth = density * step_m * layer.extinction_per_m;
        const float share = sums.transmittance * opacity_of(depth);
        // The light comes from about one optical depth past the surface.
        const float entry = before.inside < 0 ? -before.inside / change : 0;
        const float place = mix(entry, 1.0F, 1 / (2 + depth));
        const float sun_depth = larger(0.0F, mix(before.sun_depth, after.sun_depth, place));
        sums = {sums.transmittance - share, sums.distance_m + share * (from_m + place * step_m),
                sums.beam + share * exp_of(-0.45F * sun_depth),
                sums.scattered + share / (1 + 0.11F * sun_depth),
                sums.openness + share * saturate((position_m.z - layer.base_m) * clouds.per_depth)};
      }
      before = after;
      from_m += step_m;
    }
  }

  [[nodiscard]] FIRN_KERNEL float past_terrain(Vec3 position_m) const {
    const float above_m = position_m.z - shadow_tops.at(horizontal(position_m));
    return is_known(above_m) ? smoothstep(-120, 60, above_m) : 1;
  }

  struct Met {
    Veil veil;
    float distance_m = 0;
  };

  [[nodiscard]] FIRN_KERNEL Met meet(const CloudView& clouds, const CurvedRay& ray, float end_m) const {
    if (!clouds.exists()) return {};
    const Vec2 in_layer_m = ray.below(clouds.layer.top_m);
    const Vec2 under_m = clouds.layer.is_fog ? Vec2{} : ray.below(clouds.layer.base_m);
    const float first_m = larger(0.0F, in_layer_m.x);
    const float last_m = smaller(end_m, in_layer_m.y);
    CloudSums sums;
    for (int part = 0; part < 2; ++part)
      march(clouds, ray, part == 0 ? first_m : larger(first_m, under_m.y),
            part == 0 ? smaller(last_m, under_m.x) : last_m, sums);
    const float opacity = 1 - sums.transmittance;
    if (!(opacity > 1e-4F)) return {};
    const float away_m = larger(1.0F, sums.distance_m / opacity);
    const Vec3 position_m = ray.at(away_m);
    const AirSample air = clouded(model, ground_sample(model.air, {ray.direction, away_m, position_m.z}));
    // Droplets scatter mostly forward, so cloud has a silver lining against the sun.
    const float spread = 1.36F - 1.2F * dot(ray.direction, clouds.sun);
    const float phase = 0.24F + 0.045F / (spread * sqrtf(spread));
    const float sunshine =
        past_terrain(position_m) * (clouds.layer.is_fog ? cloud.sunshine_at(position_m) : 1);
    const Rgb colour =
        air.sunlight * (sunshine * (phase * sums.beam + (0.1F + 0.5F * clouds.sun.z) * sums.scattered)) +
        air.skylight * (0.6F * opacity + 0.5F * sums.openness);
    const float solid = smaller(1.0F, opacity / 0.99F);
    return {{(colour * air.transmittance * (1 / opacity) + air.glow) * solid, 1 - solid}, away_m};
  }

  /// The sunlight that the clear air would scatter once before `end_m`, but for the shadows in it.
  [[nodiscard]] FIRN_KERNEL Rgb shadowed_glow(const CurvedRay& ray, float end_m) const {
    constexpr int samples = 20;
    const Medium& medium = model.air.medium;
    const float ceiling_m = larger(medium.domain.highest_m, cloud.exists() ? cloud.layer.top_m : 0);
    end_m = smaller(smaller(end_m, medium.domain.range_m), ray.below(ceiling_m).y);
    if (!(end_m > 1)) return {};
    float weights = 0;
    float shadowed = 0;
    float depth = 0;
    for (int sample = 0; sample < samples; ++sample) {
      const float middle = (static_cast<float>(sample) + 0.5F) / samples;
      const Vec3 position_m = ray.at(end_m * square(middle));
      const float own =
          2 * middle * end_m / samples *
          (medium.extinction.aerosol_per_m.y * exp_of(-position_m.z * medium.per_aerosol_height) +
           medium.extinction.molecular_per_m.y * exp_of(-position_m.z / molecular_height_m));
      const float weight = own / (1 + depth * (1 + depth));
      depth += own;
      weights += weight;
      shadowed += weight * (1 - past_terrain(position_m) * cloud.sunshine_at(position_m));
    }
    if (!(shadowed > 0)) return {};
    return veil_before(model.air, {ray.direction, end_m, ray.at(end_m).z}).single *
           (shadowed / weights * (1 - medium.air.overcast));
  }

  FIRN_KERNEL void operator()(int pixel) const {
    const Vec3 direction = unit(model.camera.ray(model.camera.centre_of(pixel)));
    const CurvedRay ray{
        model.camera.position_m, direction,
        larger(1e-12F, drop_per_m2(model.air.medium.domain.refraction) * (1 - square(direction.z)))};
    const float end_m = smaller(farthest_cloud_m, distance_m[pixel]);
    const Met high = meet(cloud, ray, end_m);
    const Met low = meet(fog, ray, end_m);
    const bool fog_is_first = low.distance_m < high.distance_m;
    const float through = high.veil.transmittance * low.veil.transmittance;
    const float high_share = (1 - high.veil.transmittance) * (fog_is_first ? low.veil.transmittance : 1);
    // The haze is followed as far as the eye sees on average.
    const float seen_m =
        through * end_m + high_share * high.distance_m + (1 - through - high_share) * low.distance_m;
    const Rgb glow = high.veil.glow * (fog_is_first ? low.veil.transmittance : 1) +
                     low.veil.glow * (fog_is_first ? 1 : high.veil.transmittance);
    veils[pixel] = {(glow - shadowed_glow(ray, seen_m)) * gain_towards(model, direction), through};
  }
};

struct VeilReader {
  int width;
  int height;
  Vec2 centre_px;
  float scale;
  View<const float> veiled_m;
  View<const Veil> veils;
  CameraModel camera;
  View<const float> distance_m;

  VeilReader(const Veils& source, const CameraModel& seen_by, const Buffer<float>& seen_m)
      : width(source.camera.width),
        height(source.camera.height),
        centre_px(source.camera.centre_px),
        scale(seen_by.rad_per_px / source.camera.rad_per_px),
        veiled_m(source.distance_m),
        veils(source.veils),
        camera(seen_by),
        distance_m(seen_m) {}

  [[nodiscard]] FIRN_KERNEL Veil at(int pixel) const {
    const Vec2 at_px = (camera.centre_of(pixel) - camera.centre_px) * scale + centre_px - Vec2{0.5F, 0.5F};
    const Vec2 corner{floorf(at_px.x), floorf(at_px.y)};
    const float own_m = smaller(farthest_cloud_m, distance_m[pixel]);
    Veil sum{{}, 0};
    float weights = 0;
    FIRN_UNROLL
    for (int tap = 0; tap < 4; ++tap) {
      const int index = clamped(static_cast<int>(corner.y) + tap / 2, 0, height - 1) * width +
                        clamped(static_cast<int>(corner.x) + tap % 2, 0, width - 1);
      const float other_m = smaller(farthest_cloud_m, veiled_m[index]);
      const float nearness = (tap % 2 == 1 ? at_px.x - corner.x : 1 - at_px.x + corner.x) *
                             (tap / 2 == 1 ? at_px.y - corner.y : 1 - at_px.y + corner.y);
      const float weight = (0.001F + nearness) / (square(0.03F * own_m) + square(other_m - own_m) + 1);
      sum = {sum.glow + veils[index].glow * weight, sum.transmittance + veils[index].transmittance * weight};
      weights += weight;
    }
    return {sum.glow * (1 / weights), sum.transmittance / weights};
  }
};

/// A shadow in the haze takes at most three quarters of a pixel's light.
FIRN_KERNEL Rgb veiled(Rgb radiance, Veil veil) {
  const Rgb kept = radiance * veil.transmittance;
  const Rgb sum = kept + veil.glow;
  return {larger(kept.x / 4, sum.x), larger(kept.y / 4, sum.y), larger(kept.z / 4, sum.z)};
}

struct VeilDrawer {
  static constexpr bool has_wide_items = true;

  VeilReader reader;
  View<Rgb> radiance;

  FIRN_KERNEL void operator()(int pixel) const {
    radiance[pixel] = veiled(radiance[pixel], reader.at(pixel));
  }
};

struct SketchVeiler {
  VeilReader reader;
  View<Sketch> sketch;

  FIRN_KERNEL void operator()(int pixel) const {
    const Veil veil = reader.at(pixel);
    const float samples = sketch[pixel].samples;
    Appearance& look = sketch[pixel].look;
    look.beam = look.beam * veil.transmittance;
    look.ambient = look.ambient * veil.transmittance;
    look.glow = veiled(look.glow, {veil.glow * samples, veil.transmittance});
    look.opacity = mix(samples, look.opacity, veil.transmittance);
  }
};

}  // namespace

Veils trace_veils(const Backend& backend, const Cloudscape& weather, const Daylight& light,
                  const CameraModel& camera, const Buffer<float>& distance_m) {
  Veils traced{camera, distance_m, {backend, static_cast<std::size_t>(camera.pixels())}};
  launch(backend, "trace veils", camera.pixels(),
         VeilTracer{{{camera, light.domain.refraction, {}}, light, {}},
                    CloudView(weather.cloud),
                    CloudView(weather.fog),
                    {weather.shadow.grid, weather.shadow.height_m},
                    distance_m,
                    traced.veils});
  return traced;
}

void draw_veils(const Backend& backend, const Veils& veils, const CameraModel& camera,
                const Buffer<float>& distance_m, Buffer<Rgb>& radiance) {
  launch(backend, "draw veils", radiance.size(), VeilDrawer{{veils, camera, distance_m}, radiance});
}

void veil_sketch(const Backend& backend, const Veils& veils, const CameraModel& camera,
                 const Buffer<float>& distance_m, Buffer<Sketch>& sketch) {
  launch(backend, "veil sketch", sketch.size(), SketchVeiler{{veils, camera, distance_m}, sketch});
}

}  // namespace firn::FIRN_TARGET
