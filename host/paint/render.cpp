#include "host/paint/render.hpp"

#include <fmt/format.h>

#include "cuda/cast/cast.hpp"
#include "cuda/core/algorithms.hpp"
#include "firn/errors.hpp"
#include "host/paint/gbuffer_bands.hpp"
#include "host/paint/palette.hpp"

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

bool needs_ground(const PictureSettings& picture) {
  return picture.style != "depth" && picture.style != "ridges";
}

/// What every pass over the pixels shares.
struct Painter {
  const Scene& scene;
  const Context& context;
  RingedTerrain rings;
  Sight sight{};
  Surface surface{};
  Daylight light{};
  Materials materials{};
  std::optional<NearField> near{};

  [[nodiscard]] Buffer<float> cast(const Camera& camera) const {
    return context.timed("cast", [&] { return cast_distances(context.backend, rings, camera); });
  }
  [[nodiscard]] GBuffer fill(const Camera& camera, const Buffer<float>& distance_m) const {
    return context.timed("gbuffer", [&] {
      GBuffer gbuffer = fill_gbuffer(context.backend, rings, camera, distance_m, surface);
      if (near) dress_ground(context.backend, *near, surface.sun, gbuffer);
      return gbuffer;
    });
  }
  [[nodiscard]] Buffer<Rgb> shade(const Camera& camera, const Buffer<float>& distance_m) const {
    const Backend& backend = context.backend;
    const std::string& style = scene.picture.style;
    if (!needs_ground(scene.picture)) {
      return context.timed("shade", [&] {
        return style == "depth"
                   ? shade_depth(backend, distance_m, sight.nearest_m, sight.farthest_m)
                   : shade_ridges(backend, camera, distance_m, sight.nearest_m, sight.farthest_m);
      });
    }
    const GBuffer gbuffer = fill(camera, distance_m);
    return context.timed("shade", [&] {
      return style == "hillshade" ? shade_relief(backend, gbuffer)
                                  : shade_physical(backend, gbuffer, light, materials);
    });
  }

  /// Each pass shifts the whole image by a fraction of a pixel, so memory does not grow with their number.
  [[nodiscard]] std::vector<Camera> passes(const Pose& pose) const {
    const int side = rays_per_side(scene);
    const auto shift_px = [side](int step) {
      return (static_cast<float>(step) + 0.5F) / static_cast<float>(side) - 0.5F;
    };
    std::vector<Camera> cameras;
    for (int pass = 0; pass < side * side; ++pass) {
      Pose shifted = pose;
      shifted.centre_shift_px = pose.centre_shift_px + Vec2{shift_px(pass % side), shift_px(pass / side)};
      cameras.emplace_back(shifted);
    }
    return cameras;
  }

  void expose(Rendering& result) const {
    const std::vector<Camera> cameras = passes(result.view.pose);
    for (const Camera& camera : cameras) {
      add_pass(context.backend, shade(camera, cameras.size() == 1 ? result.distance_m : cast(camera)),
               1.0F / static_cast<float>(cameras.size()), result.radiance);
    }
    const Buffer<Pixel> pixels = scene.picture.style == "physical"
                                     ? develop(context.backend, result.radiance, scene.picture.film)
                                     : encode_srgb(context.backend, result.radiance);
    result.image = {result.view.pose.width, result.view.pose.height, pixels.read()};
  }

  void paint(Rendering& result) const {
    const Pose& pose = result.view.pose;
    Easel easel{pose.width,         pose.height,        {}, result.distance_m, materials,
                scene.picture.film, scene.picture.paint};
    const auto sketch = [&](const Camera& camera, const Buffer<float>& distance_m) {
      const GBuffer gbuffer = fill(camera, distance_m);
      context.timed("shade", [&] {
        add_to_sketch(context.backend, gbuffer, easel.distance_m, light, materials, easel.sketch);
        return easel.sketch;
      });
    };
    const Camera centred(pose);
    sketch(centred, result.distance_m);
    for (const Camera& camera : passes(pose)) {
      if (length(camera.centre_px - centred.centre_px) > 0.01F) sketch(camera, cast(camera));
    }
    result.image = context.timed(
        "paint", [&] { return finish_painting(easel, scene.picture.debug_view, context.backend); });
  }
};

void require_style_for_options(const PictureSettings& picture, const Pose& pose) {
  if (!picture.debug_view.empty() && picture.style != "paint")
    throw InputError("--debug-view shows a painting's parts; add --style paint");
  if (!picture.linear.empty() && picture.style != "physical")
    throw InputError("--linear holds the physical style's radiance; use --style physical");
  const double pixels = 1.0 * pose.width * pose.height;
  if (picture.style == "paint" && pixels > 16e6)
    throw InputError(
        "a painting is limited to 16 million pixels; choose a smaller --size, and enlarge it with --scale");
  if (pixels * picture.scale * picture.scale > 256e6)
    throw InputError("an enlarged picture is limited to 256 million pixels; lower --scale or --size");
}

}  // namespace

int rays_per_side(const Scene& scene) {
  const PictureSettings& picture = scene.picture;
  if (picture.supersample > 0) return picture.supersample;
  const Size size = scene.view.size.value_or(default_size(scene));
  if (picture.style == "paint")
    return size.width * size.height <= 100'000 ? 3 : size.width * size.height <= 400'000 ? 2 : 1;
  return picture.style == "depth" ? 1 : 2;
}

bool needs_light(const PictureSettings& picture) {
  return picture.style == "physical" || picture.style == "paint" || !picture.gbuffer.empty();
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
  const int passes = rays_per_side(scene) * rays_per_side(scene);
  return 3 + (needs_light(scene.picture) ? 5 : 0) + (needs_ground(scene.picture) ? 3 : 2) * passes;
}

Rendering render(const Scene& scene, Site& site, const Context& context) {
  return render_view(scene, site,
                     context.timed("load", [&] { return aim_camera(scene, site.land(), context.report); }),
                     context);
}

Rendering render_view(const Scene& scene, Site& site, const View& view, const Context& context) {
  require_style_for_options(scene.picture, view.pose);
  const Camera camera(view.pose);
  Painter painter{scene, context, view_rings(scene, site, camera, context)};
  Rendering result{.view = view, .distance_m = painter.cast(camera)};
  result.sight = painter.sight = survey(result.distance_m, scene, view, site.land(), context);
  if (needs_light(scene.picture)) {
    const Groundwork& ground = site.ground(scene, context);
    result.conditions = choose_conditions(scene, view, ground, context.report);
    painter.surface = lit_surface(scene, site, view, *result.conditions, context);
    painter.light = context.timed("air", [&] {
      return scene_daylights({scene}, ground, view, result.conditions->sun, context.backend).front();
    });
    painter.near = near_field(scene, site, context);
    painter.materials = scene_materials(scene, site.land(), result.conditions->snowline_m);
  } else if (needs_ground(scene.picture)) {
    painter.surface = bare_surface(site.ground(scene, context), context.backend);
  }
  if (scene.picture.style == "paint") {
    painter.paint(result);
  } else {
    painter.expose(result);
  }
  if (!scene.picture.gbuffer.empty())
    result.gbuffer = named_bands(painter.fill(camera, result.distance_m), view.north_deg);
  return result;
}

}  // namespace firn
