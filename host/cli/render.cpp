#include <fmt/format.h>

#include <set>

#include "firn/errors.hpp"
#include "host/cli/command.hpp"
#include "host/render/pair.hpp"
#include "host/reports/describe.hpp"
#include "host/settings/render_scene.hpp"
#include "host/view/gbuffer_bands.hpp"

namespace firn::cli {
namespace {

void require_outputs(const Job& job, const Path& out) {
  require_image_path(out);
  std::set<Path> named{weakly_canonical(out)};
  for (const Path extra : {job.scene.picture.gbuffer, job.scene.picture.linear}) {
    if (extra.empty()) continue;
    require_tiff_path(extra);
    job.guard().refuse_input(extra);
    if (!named.insert(weakly_canonical(extra)).second)
      throw InputError("two of --out, --gbuffer and --linear name one file; give each its own");
  }
}

std::vector<NamedBand> radiance_bands(const std::vector<Rgb>& radiance) {
  std::vector<NamedBand> bands{{"red"}, {"green"}, {"blue"}};
  for (const Rgb colour : radiance) {
    bands[0].values.push_back(colour.x);
    bands[1].values.push_back(colour.y);
    bands[2].values.push_back(colour.z);
  }
  return bands;
}

std::optional<Photo> paired_photo(Scene scene) {
  if (scene.picture.pair.empty()) return std::nullopt;
  scene.fit.photo = scene.picture.pair;
  return load_photo(scene);
}

/// Refuses a size that has not the photo's shape.
Scene shaped_like(Scene scene, const Photo& photo) {
  if (scene.view.size) require_shape_of(photo, *scene.view.size);
  scene.view.size = scene.view.size.value_or(size_beside(photo, picture_size(scene).width));
  return scene;
}

Outcome run_render(const Job& job) {
  const Path out = job.out_file("render.png");
  require_outputs(job, out);
  const Resources resources = job.resources();
  const std::optional<Photo> photo = paired_photo(job.scene);
  const Scene scene = photo ? shaped_like(job.scene, *photo) : job.scene;
  job.report.expect_steps(render_steps(render_options(scene).picture, picture_size(scene)) + 2);
  PreparedSite site = open_site(scene, resources);
  Rendering result = render_scene(scene, site, resources);
  return resources.report.timed("write", [&] {
    Tags tags = job.settings.tags(site.land().credits());
    Outcome outcome{{{"backend", resources.backend.name()},
                     {"threads", resources.backend.threads},
                     {"out", out.string()}}};
    Pair pair = photo ? pair_with(*photo, result, scene.fit.region, resources.backend)
                      : Pair{std::move(result.image)};
    if (photo) {
      outcome.json.update(describe_likeness(pair.likeness));
      outcome.text = fmt::format("over the ground, mean ΔE00 is {:.2f} and L* correlates at {:.3f}\n",
                                 pair.likeness.mean_delta_e, pair.likeness.lightness_correlation);
    }
    write_image(out, enlarged(std::move(pair.image), scene.picture.scale), tags);
    outcome.text += fmt::format("wrote {}\n", out.string());
    const auto write_extra = [&](const char* key, const std::string& path,
                                 const std::vector<NamedBand>& bands) {
      write_bands(path, result.view.pose.width, result.view.pose.height, bands, tags);
      outcome.json[key] = path;
      outcome.text += fmt::format("wrote {}\n", path);
    };
    if (!scene.picture.gbuffer.empty()) {
      const MapProjection map(site.land().frame(), map_crs(site.land(), scene.map.area.crs));
      for (NamedBand& band : map_bands(CameraModel(result.view.pose), result.gbuffer.front().values, map))
        result.gbuffer.push_back(std::move(band));
      tags["CRS"] = crs_name(map.crs());
      write_extra("gbuffer", scene.picture.gbuffer, result.gbuffer);
      tags.erase("CRS");
    }
    if (!scene.picture.linear.empty())
      write_extra("linear", scene.picture.linear, radiance_bands(result.radiance));
    outcome.json.update(describe_rendering(result));
    return outcome;
  });
}

}  // namespace

Command render_command() {
  return {
      .name = "render",
      .operands = "[SCENE.toml]",
      .summary = "Make a picture of a snowy peak.",
      .groups = {"Terrain", "Camera", "Lens", "Season", "Light", "Picture", "Drape", "Photo", run_group},
      .examples =
          "  firn render --dem demo --out demo.png\n"
          "  firn render --dem rainier.tif --dem puget.tif --glaciers glaciers.shp --at kerry-park --look-at "
          "rainier \\\n"
          "      --time 2020-08-20T19:30-07:00 --out rainier.png\n"
          "  firn render measure/scene.toml --style paint --size 320x214 --scale 3 --pair photo.jpg\n"
          "  firn render scene.toml --style depth --gbuffer bands.tif --out depth.png\n"
          "  firn render scene.toml --drape snow.tif --drape-band depth_m --overlay glaciers.shp\n"
          "  firn render --dem alps.tif --at 46.7959,10.7828 --panorama --out panorama.jpg\n",
      .run = run_render,
      .unused_keys = {"photo"}};
}

}  // namespace firn::cli
