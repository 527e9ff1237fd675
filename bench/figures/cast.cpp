#include "cuda/cast/cast.hpp"

#include <fmt/core.h>
#include <gdal_utils.h>

#include "bench/figures/figures.hpp"
#include "bench/suite/agreement.hpp"
#include "bench/suite/timing.hpp"
#include "host/camera/view.hpp"
#include "host/io/gdal.hpp"

namespace firn::bench {
namespace {

struct Shot {
  std::string name;
  Settings settings;
};

/// Returns whether the casts agree and the kernel is `least_ratio` times as fast.
bool compare_shots(const Trial& trial, const std::vector<Shot>& shots, double least_ratio) {
  const Backend& backend = trial.context.backend;
  fmt::print("{:<26} {:>19} {:>19} {:>9} {:>12} {:>6}\n{:<26} {:>19} {:>19}\n", "view", "against the marcher",
             "finer one deciding", "kernel ms", "reference ms", "ratio", "", "skyline % surface %",
             "skyline % surface %");
  bool held = true;
  for (const Shot& shot : shots) {
    const Scene scene = shot.settings.scene();
    const Landscape land = open_landscape(scene, trial.context);
    const Pose pose = aim_camera(scene, land, trial.context.report).pose;
    const Camera camera(pose);
    const RingedTerrain rings = load_rings(land, camera, scene.reach, trial.context);
    const Values cast_m = cast_distances(backend, rings, camera).read();
    const double kernel_s = median_seconds(trial.sample ? 1 : 9, [&] {
      cast_distances(backend, rings, camera);
      wait_for_kernels(backend);
    });
    const reference::RingedLand plain(rings, backend.threads);
    Values marched_m;
    const double reference_s =
        median_seconds(least_ratio > 0 ? 3 : 1, [&] { marched_m = reference::march(plain, pose); });
    const CastAgreement first = compare_casts(cast_m, marched_m, plain, pose);
    const CastAgreement decided =
        compare_casts(cast_m, arbitrate(cast_m, marched_m, plain, pose), plain, pose);
    fmt::print("{:<26} {:9.2f} {:9.3f} {:9.2f} {:9.3f} {:9.1f} {:12.0f} {:6.1f}\n", shot.name,
               100 * first.skyline, 100 * first.surface, 100 * decided.skyline, 100 * decided.surface,
               1e3 * kernel_s, 1e3 * reference_s, reference_s / kernel_s);
    held =
        held && decided.skyline >= 0.99 && decided.surface >= 0.995 && reference_s >= least_ratio * kernel_s;
  }
  return held;
}

}  // namespace

bool cast_accuracy(const Trial& trial) {
  const Settings size = trial.settings({{"size", trial.sample ? "240x160" : "960x640"}});
  const Settings rainier = size.under(trial.settings(
      {{"dem", "rainier/rainier_30m.tif"}, {"dem", "rainier/puget_160m.tif"}, {"look_at", "rainier"}}));
  const Settings close = rainier.under(trial.settings({{"at", "46.8150,-121.7250,2600"}, {"hfov", "55"}}));
  const Settings middle = rainier.under(trial.settings({{"at", "46.9240,-121.5190,2300"}, {"hfov", "30"}}));
  const Settings lidar = size.under(trial.settings({{"dem", "lidar/trento_2m.tif"}, {"hfov", "60"}}));
  const Landscape trento = open_landscape(lidar.scene(), trial.context);
  const auto over_trento = [&](Vec2 position_m, float height_m) {
    const LatLon place = trento.frame().to_earth(position_m);
    return fmt::format("{},{},{}", place.lat_deg, place.lon_deg, height_m);
  };
  const Vec2 corner_m = trento.bounds_m().low * 0.9F;
  return compare_shots(
      trial,
      {{"Rainier 5 km", close},
       {"Rainier 20 km", middle},
       {"Rainier 96 km", rainier.under(trial.settings({{"at", "kerry-park"}, {"hfov", "8"}}))},
       {"Rainier 20 km, roll 30", middle.under(trial.settings({{"roll", "30"}}))},
       {"Rainier 5 km, 100 deg lens", close.under(trial.settings({{"hfov", "100"}}))},
       {"Rainier 5 km, k1 -0.12", close.under(trial.settings({{"k1", "-0.12"}}))},
       {"Rainier, straight down",
        rainier.under(trial.settings({{"at", "46.85,-121.76,9000"}, {"pitch", "-90"}, {"hfov", "70"}}))},
       {"Trento lidar",
        lidar.under(trial.settings({{"at", over_trento(corner_m, trento.ground_m(corner_m) + 20)}}))},
       {"Trento, straight down",
        lidar.under(trial.settings({{"at", over_trento({}, trento.summit().z + 100)}, {"pitch", "-90"}}))}},
      0);
}

bool cast_speed(const Trial& trial) {
  const std::string resampled = "/vsimem/rainier_10m.tif";
  const Dataset source = open_dataset(trial.data / "rainier/rainier_30m.tif", "the DEM", GDAL_OF_RASTER);
  const std::unique_ptr<GDALTranslateOptions, decltype(&GDALTranslateOptionsFree)> options(
      GDALTranslateOptionsNew(CPLStringList(CSLTokenizeString("-tr 10 10 -r cubic -ot Float32")).List(),
                              nullptr),
      GDALTranslateOptionsFree);
  GDALClose(GDALTranslate(resampled.c_str(), source.get(), options.get(), nullptr));
  const Settings rainier = trial.settings(
      {{"dem", resampled}, {"dem", "rainier/puget_160m.tif"}, {"look_at", "rainier"}, {"size", "1920x1280"}});
  const bool held = compare_shots(
      trial,
      {{"Rainier at 10 m, 15 km",
        rainier.under(trial.settings({{"at", "46.9400,-121.6100,2300"}, {"hfov", "40"}, {"pitch", "0"}}))},
       {"Rainier at 10 m, 96 km",
        rainier.under(trial.settings({{"at", "kerry-park"}, {"hfov", "8"}, {"pitch", "1.2"}}))}},
      20);
  VSIUnlink(resampled.c_str());
  return held;
}

}  // namespace firn::bench
