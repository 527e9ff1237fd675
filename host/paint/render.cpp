#include "host/paint/render.hpp"

#include <fmt/core.h>

#include "cuda/cast/cast.hpp"
#include "cuda/core/algorithms.hpp"
#include "cuda/core/errors.hpp"
#include "host/paint/gbuffer_bands.hpp"

namespace firn {
namespace {

Sight survey(const Buffer<float>& distance_m, const Scene& scene, const View& view, const Landscape& land,
             const Context& context) {
  const Census census = take_census(context.backend, distance_m);
  if (census.finite == 0) {
    const Vec2 offset_m = land.tiers().front().bounds_m.centre() - horizontal(view.pose.position_m);
    throw InputError(fmt::format(
        "the view holds no known ground within {} km; the terrain's middle is {:.1f} km away at heading "
        "{:.0f}°, so check --at, --heading, --pitch, --near and --range, or use --look-at",
        scene.reach.range_km, length(offset_m) / 1000,
        std::fmod(degrees(std::atan2(offset_m.x, offset_m.y)) - view.north_deg + 720, 360)));
  }
  const double pixels = distance_m.size();
  const Sight sight{census.finite / pixels, census.not_known / pixels, census.lowest, census.highest};
  if (sight.unknown_ground > 0.0005) {
    context.report.note(fmt::format(
        "{:.1f}% of the picture is ground that no DEM covers, and is left blank; add a wider --dem",
        100 * sight.unknown_ground));
  }
  return sight;
}

Surface bare_surface(const Groundwork& ground, const Backend& backend) {
  const Buffer<float> zeros(backend, std::vector<float>(ground.terrain.height_m.size()));
  return {ground.terrain, ground.cover, zeros, zeros, {0, 0, 1}, zeros};
}

/// What every pass over the pixels shares.
struct Painter {
  const Scene& scene;
  const Context& context;
  RingedTerrain rings;
  Sight sight{};
  Surface surface{};
  Daylight light{};

  [[nodiscard]] Buffer<float> cast(const Camera& camera) const {
    return context.timed("cast", [&] { return cast_distances(context.backend, rings, camera); });
  }
  [[nodiscard]] GBuffer fill(const Camera& camera, const Buffer<float>& distance_m) const {
    return context.timed("gbuffer",
                         [&] { return fill_gbuffer(context.backend, rings, camera, distance_m, surface); });
  }
  [[nodiscard]] Buffer<Rgb> shade(const Camera& camera, const Buffer<float>& distance_m) const {
    const Backend& backend = context.backend;
    if (scene.picture.style == "depth") {
      return context.timed(
          "shade", [&] { return shade_depth(backend, distance_m, sight.nearest_m, sight.farthest_m); });
    }
    const GBuffer gbuffer = fill(camera, distance_m);
    return context.timed("shade", [&] {
      return scene.picture.style == "hillshade" ? shade_relief(backend, gbuffer)
                                                : shade_physical(backend, gbuffer, light, scene.materials);
    });
  }

  /// Each pass shifts the whole image by a fraction of a pixel, so memory does not grow with their number.
  [[nodiscard]] Image paint(const Pose& pose, const Buffer<float>& centre_distance_m) const {
    const int side = rays_per_side(scene.picture);
    const auto shift_px = [side](int step) {
      return (static_cast<float>(step) + 0.5F) / static_cast<float>(side) - 0.5F;
    };
    Buffer<Rgb> picture;
    for (int pass = 0; pass < side * side; ++pass) {
      Pose shifted = pose;
      shifted.centre_shift_px = pose.centre_shift_px + Vec2{shift_px(pass % side), shift_px(pass / side)};
      const Camera camera(shifted);
      add_pass(context.backend, shade(camera, side == 1 ? centre_distance_m : cast(camera)),
               1.0F / static_cast<float>(side * side), picture);
    }
    return {pose.width, pose.height, develop(context.backend, picture, scene.picture.film).read()};
  }
};

}  // namespace

int rays_per_side(const PictureSettings& picture) {
  if (picture.supersample > 0) return picture.supersample;
  return picture.style == "depth" ? 1 : 2;
}

bool needs_light(const PictureSettings& picture) {
  return picture.style == "physical" || !picture.gbuffer.empty();
}

Json describe_rendering(const Rendering& result) {
  const Pose& pose = result.view.pose;
  Json json{{"width", pose.width},
            {"height", pose.height},
            {"camera",
             {{"lat", result.view.place.lat_deg},
              {"lon", result.view.place.lon_deg},
              {"altitude", rounded(pose.position_m.z, 2)},
              {"heading", rounded(result.view.true_heading_deg(), 5)},
              {"pitch", rounded(pose.pitch_deg, 5)},
              {"roll", pose.roll_deg},
              {"hfov", pose.hfov_deg},
              {"k1", pose.k1}}},
            {"ground_share", rounded(result.sight.ground, 6)},
            {"unknown_share", rounded(result.sight.unknown_ground, 6)},
            {"nearest_m", rounded(result.sight.nearest_m, 1)},
            {"farthest_m", rounded(result.sight.farthest_m, 1)}};
  if (const auto& conditions = result.conditions) {
    if (conditions->time) json["time"] = format_time(*conditions->time);
    json["sun"] = {{"azimuth", rounded(conditions->sun.azimuth_deg, 4)},
                   {"elevation", rounded(conditions->sun.elevation_deg, 4)}};
    json["snowline_m"] = conditions->snowline_m;
  }
  return json;
}

int render_steps(const Scene& scene) {
  const int passes = rays_per_side(scene.picture) * rays_per_side(scene.picture);
  return 3 + (needs_light(scene.picture) ? 4 : 0) + (scene.picture.style == "depth" ? 2 : 3) * passes;
}

Rendering render(const Scene& scene, Site& site, const Context& context) {
  return render_view(scene, site,
                     context.timed("load", [&] { return aim_camera(scene, site.land(), context.report); }),
                     context);
}

Rendering render_view(const Scene& scene, Site& site, const View& view, const Context& context) {
  const Landscape& land = site.land();
  Rendering result{.view = view};
  const Camera camera(result.view.pose);
  Painter painter{scene, context,
                  context.timed("load", [&] { return load_rings(land, camera, scene.reach, context); })};
  const Buffer<float> distance_m = painter.cast(camera);
  result.sight = painter.sight = survey(distance_m, scene, result.view, land, context);
  if (needs_light(scene.picture)) {
    const Groundwork& ground = site.ground(scene, context);
    result.conditions = choose_conditions(scene, result.view, ground, context.report);
    painter.surface = lit_surface(scene, site, result.view, *result.conditions, context);
    painter.light = scene_daylight(scene, ground, painter.surface.sun);
  } else if (scene.picture.style != "depth") {
    painter.surface = bare_surface(site.ground(scene, context), context.backend);
  }
  result.image = painter.paint(result.view.pose, distance_m);
  if (!scene.picture.gbuffer.empty())
    result.gbuffer = named_bands(painter.fill(camera, distance_m), result.view.north_deg);
  return result;
}

}  // namespace firn
