#include <fmt/format.h>

#include <fstream>

#include "bench/jobs/job_list.hpp"
#include "bench/reference/maps.hpp"
#include "bench/tool/jobs.hpp"
#include "host/geo/map_file.hpp"
#include "host/io/text.hpp"

namespace firn::bench {
namespace {

/// One DEM, and the commands that map it.
struct FileRace {
  ScratchFolder folder;
  Backend backend;
  Raster heights_m{};

  /// The peers differ on unknown ground, so that is filled.
  void write_dem(const Raster& given_m) {
    heights_m = given_m;
    for (float before_m = 0; float& height_m : heights_m.values)
      before_m = height_m = is_known(height_m) ? height_m : before_m;
    write_utm_dem(heights_m, folder.path() + "/dem.tif");
  }

  /// From above the middle cell, by marching to every other.
  [[nodiscard]] Values plain_viewshed(double eye_m) const {
    const Grid& grid = heights_m.grid;
    const Backend cpu = cpu_backend(backend.threads);
    const int eye_row = grid.rows - 1 - grid.rows / 2;
    const Vec2 middle_m = grid.position_m(grid.columns / 2, eye_row);
    const Vec2 corner_m = grid.position_m(0, grid.rows - 1);
    return reference::viewshed(
        {{make_terrain(cpu, {heights_m}), {infinity}}, cpu.threads},
        {middle_m.x, middle_m.y, heights_m.at(grid.columns / 2, eye_row) + eye_m},
        {grid.columns, grid.rows, {corner_m.x, corner_m.y, 0}, {grid.cell_m, 0, 0}, {0, -grid.cell_m, 0}}, 0);
  }

  /// All the bands of a file that a command wrote, none of them below `least`.
  [[nodiscard]] Values read(const std::string& name, float least) const {
    const Dataset file = open_dataset(folder.path() + "/" + name, "the map", GDAL_OF_RASTER);
    const int columns = file->GetRasterXSize();
    const int rows = file->GetRasterYSize();
    Values all;
    for (GDALRasterBand* band : file->GetBands()) {
      Patch patch{{0, 0, columns, rows}, columns, rows, Values(static_cast<std::size_t>(columns) * rows)};
      require_gdal(read_floats(*band, patch.window, GRIORA_NearestNeighbour, patch));
      for (const float value : patch.values) all.push_back(larger(value, least));
    }
    return all;
  }
};

Case race(const std::shared_ptr<FileRace>& race, const std::string& name, const std::string& own_flags,
          Peer rival, const std::string& rival_command, Tolerance tolerance) {
  const auto peer = std::make_shared<Peer>(std::move(rival));
  const std::string own = fmt::format("{} terrain --dem dem.tif --out own.tif --backend cpu --threads {} {}",
                                      shell_word(program_beside("firn")), race->backend.threads, own_flags);
  // GRASS gives no horizon below level.
  return {name,
          [=] { race->folder.run("rm -f own.tif; " + own); },
          [=] { return race->read("own.tif", 0); },
          [=] {
            race->folder.run("rm -f peer.tif; " + (ScratchFolder::timer + rival_command), *peer);
            return race->read("peer.tif", 0);
          },
          to_within(tolerance),
          {1.0 * race->heights_m.grid.size(), "cells"},
          false,
          peer};
}

/// The command that imports the DEM, runs `job`, and exports the map or group called result.
std::string in_grass(const FileRace& race, const std::string& name, const std::string& job) {
  std::ofstream(race.folder.path() + "/" + name)
      << "r.in.gdal input=dem.tif output=height\ng.region raster=height\n"
      << job << "\nr.out.gdal -cf input=result output=peer.tif type=Float32\n";
  return fmt::format("grass --tmp-location {} --exec sh -e {}", utm_dem_crs, name);
}

}  // namespace

std::vector<Case> file_peer_cases(const Backend& backend, const Raster& heights_m) {
  constexpr double eye_m = 10;
  const auto files = std::make_shared<FileRace>();
  files->backend = backend;
  files->write_dem(heights_m);
  std::vector<Case> cases;
  // The peers pack what firn packs.
  const std::string threaded = fmt::format("--config GDAL_NUM_THREADS {}", backend.threads);
  const std::string packed = fmt::format(
      "-co TILED=YES -co COMPRESS=DEFLATE -co ZLEVEL=1 -co NUM_THREADS={} {}", backend.threads, threaded);
  if (files->folder.has("gdaldem")) {
    for (const std::string layer : {"slope", "aspect", "hillshade"}) {
      const bool is_shade = layer == "hillshade";
      Case& own = cases.emplace_back(
          race(files, "file-" + layer, "--layers " + layer, {"gdaldem", backend.threads},
               fmt::format("gdaldem {} -compute_edges {} dem.tif peer.tif", layer, threaded),
               {.absolute = is_shade ? 0.005 : 0.5, .share = 0.98, .unit = is_shade ? "" : "deg"}));
      if (!is_shade) continue;
      own.run_reference = [levels = own.run_reference] {
        Values shades = levels();
        for (float& shade : shades) shade = (shade - 1) / 254;
        return shades;
      };
    }
  }
  if (files->folder.has("whitebox_tools")) {
    // It looks south if the azimuth is exactly 0.
    cases.push_back(race(files, "file-skyline", "--layers horizon --bearings 1",
                         {"HorizonAngle", backend.threads},
                         fmt::format("whitebox_tools -r=HorizonAngle --wd=\"$PWD\" -i=dem.tif -o=peer.tif "
                                     "--azimuth=0.01 --max_dist=100000 --max_procs={}",
                                     backend.threads),
                         {.absolute = 0.5, .share = 0.95, .unit = "deg"}));
  }
  if (files->folder.has("gdal_viewshed")) {
    cases.push_back(race(files, "file-viewshed",
                         fmt::format("--layers viewshed --crs {} --at {},{} --eye-height {}", utm_dem_crs,
                                     utm_dem_middle_m[0], utm_dem_middle_m[1], eye_m),
                         {"gdal_viewshed", backend.threads},
                         fmt::format("gdal_viewshed -ox {} -oy {} -oz {} -cc 0.87 -vv 1 {} dem.tif peer.tif",
                                     utm_dem_middle_m[0], utm_dem_middle_m[1], eye_m, packed),
                         {.share = 0.98}));
    // GDAL interpolates each horizon from two nearer cells, and on coarse ones hides much that is in view.
    cases.back().judge_by_truth = [files](const Values& visible) {
      return compare(visible, files->plain_viewshed(eye_m), {.share = 0.98});
    };
  }
  if (!files->folder.has("grass")) return cases;
  // r.horizon turns anticlockwise from east.
  cases.push_back(race(files, "file-horizon", "--layers horizon --bearings 8", {"r.horizon"},
                       in_grass(*files, "horizon",
                                "r.horizon -d elevation=height step=45 output=h\n"
                                "i.group group=result input=h_090,h_045,h_000,h_315,h_270,h_225,h_180,h_135"),
                       {.absolute = 0.5, .share = 0.95, .unit = "deg"}));
  cases.push_back(race(
      files, "file-insolation", "--layers insolation --from 2021-06-21", {"r.sun", backend.threads},
      in_grass(
          *files, "sun",
          fmt::format("r.slope.aspect -e elevation=height slope=slope aspect=aspect\n"
                      "r.sun elevation=height slope=slope aspect=aspect day=172 nprocs={} beam_rad=result",
                      backend.threads)),
      {.relative = 0.03, .share = 0.95, .unit = "Wh/m2"}));
  return cases;
}

}  // namespace firn::bench
