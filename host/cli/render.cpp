#include "host/paint/render.hpp"

#include <fmt/core.h>

#include "cuda/core/errors.hpp"
#include "host/cli/command.hpp"

namespace firn::cli {
namespace {

Outcome run(const Job& job) {
  const Path out = job.out("render.png");
  const Path gbuffer = job.scene.picture.gbuffer;
  require_image_path(out);
  if (!gbuffer.empty()) {
    require_tiff_path(gbuffer);
    job.refuse_overwriting_input(gbuffer);
    if (weakly_canonical(gbuffer) == weakly_canonical(out))
      throw InputError("--out and --gbuffer name one file; give two");
  }
  const Context context = job.context();
  job.report.expect_steps(render_steps(job.scene) + 2);
  Site site(job.scene, context);
  const Rendering result = render(job.scene, site, context);
  return context.timed("write", [&] {
    const Tags tags = job.settings.tags(site.land().credits());
    Outcome outcome{
        {{"backend", context.backend.name()}, {"threads", context.backend.threads}, {"out", out.string()}},
        fmt::format("wrote {}\n", out.string())};
    write_image(out, result.image, tags);
    if (!gbuffer.empty()) {
      write_bands(gbuffer, result.image.width, result.image.height, result.gbuffer, tags);
      outcome.json["gbuffer"] = gbuffer.string();
      outcome.text += fmt::format("wrote {}\n", gbuffer.string());
    }
    outcome.json.update(describe_rendering(result));
    return outcome;
  });
}

}  // namespace

Command render_command() {
  return {"render",
          "[SCENE.toml]",
          "Make a picture of a snowy peak.",
          {"Terrain", "Camera", "Season", "Light", "Picture", run_group},
          "  firn render --dem demo --out demo.png\n"
          "  firn render --dem rainier.tif --dem puget.tif --glaciers glaciers.shp --at kerry-park --look-at "
          "rainier \\\n"
          "      --time 2020-08-20T19:30-07:00 --out rainier.png\n"
          "  firn render scene.toml --style depth --gbuffer bands.tif --out depth.png\n"
          "  firn render --dem alps.tif --at 46.7959,10.7828 --panorama --out panorama.jpg\n",
          run};
}

}  // namespace firn::cli
