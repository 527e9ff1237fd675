#include "host/maps/pixel_errors.hpp"

#include "host/io/statistics.hpp"
#include "host/view/nudged_pose.hpp"

namespace firn {
namespace {

constexpr int rays_per_pixel = 96;

/// The cameras a small step to each side, for each parameter that has an error.
struct NudgedCameras {
  std::vector<int> parameters;
  std::vector<std::pair<CameraModel, CameraModel>> sides;
  std::array<double, CameraCovariance::count> steps;

  NudgedCameras(const PlacedCamera& view, const CameraCovariance& covariance)
      : steps(nudge_steps(view.pose)) {
    for (int parameter = 0; parameter < CameraCovariance::count; ++parameter) {
      if (covariance.sigma(parameter) == 0) continue;
      parameters.push_back(parameter);
      sides.emplace_back(nudged(view.pose, parameter, -steps.at(parameter), view.north_deg),
                         nudged(view.pose, parameter, steps.at(parameter), view.north_deg));
    }
  }
};

/// The two columns of the Cholesky factor of J Σ Jᵀ, with the marking's and the DEM's parts added.
std::array<Vec2, 2> error_axes_px(const PhotoGround& ground, const NudgedCameras& cameras, Vec3 point_m,
                                  const LocatingErrors& errors) {
  constexpr float height_error_cells = 0.25F;
  const float refraction = ground.rings.refraction;
  std::vector<Vec2> slopes;
  for (const auto& [before, after] : cameras.sides) {
    slopes.push_back((after.project(after.towards(point_m, refraction)) -
                      before.project(before.towards(point_m, refraction))) *
                     static_cast<float>(0.5 / cameras.steps.at(cameras.parameters[slopes.size()])));
  }
  const CameraModel& camera = ground.camera;
  const Vec2 rise_px =
      camera.motion(camera.towards(point_m, refraction),
                    {0, 0, larger(errors.dem_m, height_error_cells * ground.cell_at(horizontal(point_m)))}) *
      (1 / camera.rad_per_px);
  double xx = square(errors.marking_px) + square(rise_px.x);
  double xy = rise_px.x * rise_px.y;
  double yy = square(errors.marking_px) + square(rise_px.y);
  for (std::size_t row = 0; row < slopes.size(); ++row) {
    for (std::size_t column = 0; column < slopes.size(); ++column) {
      const double shared = errors.camera.matrix.at(cameras.parameters[row]).at(cameras.parameters[column]);
      xx += shared * slopes[row].x * slopes[column].x;
      xy += shared * slopes[row].x * slopes[column].y;
      yy += shared * slopes[row].y * slopes[column].y;
    }
  }
  xx = std::max(xx, 1e-12);
  return {{{static_cast<float>(std::sqrt(xx)), static_cast<float>(xy / std::sqrt(xx))},
           {0, static_cast<float>(std::sqrt(larger(0.0, yy - xy * xy / xx)))}}};
}

/// A sunflower's seeds, spread as a standard normal distribution is.
Vec2 normal_sample(int index) {
  constexpr float golden_angle_rad = 2.399963F;
  const float share = (static_cast<float>(index) + 0.5F) / rays_per_pixel;
  return bearing_vector(golden_angle_rad * static_cast<float>(index)) * std::sqrt(-2 * std::log(1 - share));
}

/// On unbroken ground the distances have no gap of much of their range. So wide a gap cannot lie within a
/// quarter of the range, and only the ends of the quarters are needed.
bool has_leap(std::span<const Hit> hits, float cell_m) {
  constexpr int parts = 4;
  const auto [nearest, farthest] = std::ranges::minmax(hits, {}, &Hit::distance_m);
  const float range_m = farthest.distance_m - nearest.distance_m;
  if (range_m <= 2 * cell_m) return false;
  std::array<Vec2, parts + 1> ends_m;
  ends_m.fill({infinity, -infinity});
  for (const Hit& hit : hits) {
    Vec2& own_m = ends_m[static_cast<int>(parts * (hit.distance_m - nearest.distance_m) / range_m)];
    own_m = {smaller(own_m.x, hit.distance_m), larger(own_m.y, hit.distance_m)};
  }
  float before_m = nearest.distance_m;
  return std::ranges::any_of(ends_m, [&](Vec2 own_m) {
    return own_m.x < infinity &&
           own_m.x - std::exchange(before_m, own_m.y) > std::max(2 * cell_m, 0.4F * range_m);
  });
}

PixelError error_among(const Hit& middle, std::span<const Hit> others, float cell_m) {
  std::vector<float> apart_m(others.size());
  std::ranges::transform(others, apart_m.begin(), [&](const Hit& hit) {
    return hit.is_ground() ? length(hit.position_m - middle.position_m) : infinity;
  });
  const float radius_m = quantile(std::move(apart_m), 0.9F);
  return {radius_m < infinity ? radius_m : unknown,
          !std::ranges::all_of(others, &Hit::is_ground) || has_leap(others, cell_m)};
}

}  // namespace

std::vector<PixelError> pixel_errors(const PhotoGround& ground, const std::vector<Vec2>& at_px,
                                     const std::vector<Hit>& hits, const LocatingErrors& errors) {
  constexpr std::size_t pixels_at_once = 5000;
  const NudgedCameras cameras(ground.view, errors.camera);
  const Vec2 size_px{static_cast<float>(ground.camera.width), static_cast<float>(ground.camera.height)};
  std::array<Vec2, rays_per_pixel> samples;
  for (int ray = 0; ray < rays_per_pixel; ++ray) samples.at(ray) = normal_sample(ray);
  std::vector<std::size_t> on_ground;
  for (std::size_t pixel = 0; pixel < hits.size(); ++pixel) {
    if (hits[pixel].is_ground()) on_ground.push_back(pixel);
  }
  std::vector<PixelError> found(hits.size());
  for (std::size_t done = 0; done < on_ground.size(); done += pixels_at_once) {
    const auto pixels = std::span(on_ground).subspan(done, std::min(pixels_at_once, on_ground.size() - done));
    std::vector<Vec2> rays_px(pixels.size() * samples.size());
    for_ranges(cpu_backend(ground.backend.threads), static_cast<int>(pixels.size()), [&](int begin, int end) {
      for (int item = begin; item < end; ++item) {
        const auto [first, second] = error_axes_px(ground, cameras, hits[pixels[item]].position_m, errors);
        for (std::size_t ray = item * samples.size(); const Vec2 sample : samples) {
          const Vec2 ray_px = at_px[pixels[item]] + first * sample.x + second * sample.y;
          rays_px[ray++] = length(ray_px) < infinity
                               ? Vec2{clamped(ray_px.x, 0.0F, size_px.x), clamped(ray_px.y, 0.0F, size_px.y)}
                               : ray_px;
        }
      }
    });
    const std::vector<Hit> spread = ground.hits(rays_px);
    for_ranges(cpu_backend(ground.backend.threads), static_cast<int>(pixels.size()), [&](int begin, int end) {
      for (int item = begin; item < end; ++item) {
        const Hit& middle = hits[pixels[item]];
        found[pixels[item]] =
            error_among(middle, std::span(spread).subspan(item * samples.size(), samples.size()),
                        ground.cell_at(horizontal(middle.position_m)));
      }
    });
  }
  return found;
}

}  // namespace firn
