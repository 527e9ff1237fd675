#include "bench/jobs/job_list.hpp"

#include <fmt/format.h>
#include <gdal_utils.h>

#include <random>

#include "bench/tool/jobs.hpp"
#include "host/geo/map_file.hpp"
#include "host/io/json.hpp"
#include "host/io/text.hpp"
#include "host/photo/working_image.hpp"

namespace firn::bench {
namespace {

/// A photo, with its terrain and where it was taken.
struct Subject {
  std::string name;
  Settings settings;
};

Subject choose_subject(const JobInputMaker& maker) {
  if (maker.data.empty()) {
    const Path photo = Path(maker.folder.path()) / "made.png";
    if (!exists(photo))
      maker.folder.run(
          fmt::format("{} render configs/scenes/demo.toml --size 960x640 --out made.png", maker.firn));
    return {"made peak", Settings().add("dem", "demo").add("at", "demo-ridge").add("photo", photo)};
  }
  std::mt19937 random(maker.seed);
  const Path list =
      maker.data / std::array{"photos.json", "ordinary/cases.json", "swiss/cases.json"}.at(random() % 3);
  const Json entries = Json::parse(read_file(list));
  const Json& entry = entries[random() % entries.size()];
  Settings settings = Settings().add("photo", entry["photo"], list.parent_path());
  settings.add("at", fmt::format("{},{}{}", entry["lat"].dump(), entry["lon"].dump(),
                                 entry.contains("altitude") ? "," + entry["altitude"].dump() : ""));
  for (const Json& dem : entry.value("dems", Json::array({"swiss_90m.tif"})))
    settings.add("dem", dem, list.parent_path());
  if (entry.contains("dem_crs")) settings.add("dem_crs", entry["dem_crs"]);
  return {Path(settings.text("photo")).lexically_relative(maker.data).replace_extension(), settings};
}

Size scaled(Size size, double pixels) {
  const double scale = std::sqrt(pixels / size.width / size.height);
  return {static_cast<int>(scale * size.width), static_cast<int>(scale * size.height)};
}

std::string size_text(Size size) { return fmt::format("{}x{}", size.width, size.height); }

/// The large photo has five times the pixels of a picture.
Settings with_resized_photo(const JobInputMaker& maker, Settings settings) {
  const Photo photo = read_photo(settings.text("photo"));
  const Size size =
      scaled({photo.width, photo.height}, 5 * maker.share * maker.options.width * maker.options.height);
  const Path path = Path(maker.folder.path()) / "photo.jpg";
  write_image(path, image_of(WorkingImage(photo, size), cpu_backend()), {});
  return settings.add("photo", path);
}

/// With the camera that a fit finds.
Subject fitted_subject(const JobInputMaker& maker) {
  const Subject subject = choose_subject(maker);
  const Path folder = Path(maker.folder.path()) / fmt::format("fit-{}", maker.data.empty() ? 0 : maker.seed);
  if (!exists(folder))
    maker.folder.run(fmt::format("{} fit{} --out {} || [ $? = 3 ]", maker.firn, subject.settings.as_flags(),
                                 shell_word(folder)));
  return {subject.name, Settings::from_file(folder / "scene.toml").add("camera_checked", "true")};
}

JobCall picture_call(const JobInputMaker& maker, const std::string& job) {
  auto [name, settings] = fitted_subject(maker);
  const Size large{maker.options.width, maker.options.height};
  const double pixels = 1.0 * large.width * large.height;
  const auto tenths = std::lround(10 * maker.share);
  settings.erase("photo").erase("region").add("snowline", "2000");
  if (job == "frames")
    return {"render", "site.frames(out=out)", name,
            settings.add("size", size_text(scaled(large, pixels / 16)))
                .add("frames", std::to_string(2 * tenths))
                .add("sweep", "snowline=1000..3000")
                .erase("snowline")};
  const bool is_plain = job == "depth" || job == "paint";
  settings.add("style", is_plain ? job : "physical")
      .add("size", size_text(scaled(large, maker.share * pixels / (job == "paint" ? 6 : 1))));
  return {"render",   "site.render(out=out)",
          name,       settings,
          "view.png", "",
          {},         job == "physical" || job == "paint"};
}

JobCall photo_call(const JobInputMaker& maker, const std::string& job) {
  auto [name, settings] = job == "fit" || job == "possearch" ? choose_subject(maker) : fitted_subject(maker);
  if (job == "possearch")
    return {job, "site.possearch(photo, out=out)", name,
            settings.add("radius", fmt::format("{:.2f}", 3 * std::sqrt(maker.share)))};
  if (job == "locate") {
    const Size size = settings.scene().view.size.value();
    std::mt19937 random(maker.seed);
    std::string table = "col,row\n";
    for (int row = 0; row < maker.share * maker.options.width * maker.options.height / 50; ++row) {
      const auto column = random() % size.width;
      table += fmt::format("{},{}\n", column, random() % size.height);
    }
    write_file(Path(maker.folder.path()) / "pixels.csv", table);
    return {job, "site.locate(camera, numpy.loadtxt('pixels.csv', delimiter=',', skiprows=1), out=out)", name,
            settings.add("pixels", "pixels.csv", maker.folder.path()), "located.csv"};
  }
  settings = with_resized_photo(maker, settings);
  if (job == "fit") return {job, "site.fit(photo, out=out)", name, settings};
  if (job == "measure") return {job, "site.measure(photo, camera, out=out)", name, settings};
  return {job, "site.rectify(photo, camera, out=out)", name,
          settings.add("range", "20")
              .add("cell", fmt::format("{:.2f}", 2e4 / maker.options.cells / std::sqrt(maker.share))),
          "map.tif"};
}

/// On the subject's finest DEM, resampled to the number of cells that is wanted.
JobCall map_call(const JobInputMaker& maker, const std::string& job) {
  const double cells = maker.share * maker.options.cells * maker.options.cells;
  const Path path = Path(maker.folder.path()) / "dem.tif";
  std::string name = "made peak";
  if (maker.data.empty()) {
    write_utm_dem(read_dem("demo", static_cast<int>(std::sqrt(cells)), 0), path);
  } else {
    const Settings settings = choose_subject(maker).settings;
    const MapFile source(settings.text("dem"), "the DEM", settings.text("dem_crs"));
    const Size size = scaled({source.whole().columns, source.whole().rows}, cells);
    CPLStringList words(CSLTokenizeString(
        fmt::format("-ot Float32 -r cubic -co TILED=YES -co COMPRESS=DEFLATE -outsize {} {}", size.width,
                    size.height)
            .c_str()));
    const std::unique_ptr<GDALTranslateOptions, decltype(&GDALTranslateOptionsFree)> resizing(
        GDALTranslateOptionsNew(words.List(), nullptr), GDALTranslateOptionsFree);
    const Dataset copy(
        GDALDataset::FromHandle(GDALTranslate(path.c_str(), &source.dataset(), resizing.get(), nullptr)));
    require_gdal(copy ? copy->SetSpatialRef(&source.crs()) : CE_Failure);
    name = Path(settings.text("dem")).stem();
  }
  const MapFile dem(path, "the DEM", "");
  const LatLon middle = dem.place_of(dem.whole().columns / 2.0, dem.whole().rows / 2.0);
  Settings settings = Settings().add("dem", path);
  if (job == "snow") return {job, "site.snow(out=out)", name, settings.add("snowline", "2000"), "snow.tif"};
  if (job == "viewer" || job == "viewshed")
    settings.add("at", fmt::format("{},{}", middle.lat_deg, middle.lon_deg)).add("eye_height", "100");
  if (job == "viewer") return {job, "site.viewer(out=out)", name, settings, "page.html"};
  const std::string layer = replaced(job, "-", "_");
  return {"terrain", fmt::format("site.terrain('{}', out=out)", layer), name, settings.add("layers", layer),
          "map.tif"};
}

JobCall series_call(const JobInputMaker& maker) {
  const Path folder = maker.data / "webcam";
  const Json camera = Json::parse(read_file(folder / "camera.json"));
  JobCall call{"series", "site.series(photos, camera, out=out)", "webcam",
               Settings().add("time_zone", "Europe/Vienna")};
  call.settings.add("dem", camera["dems"][0], folder)
      .add("photo", camera["frame"], folder)
      .add("region", camera["region"])
      .add("at",
           fmt::format("{},{},{}", camera["lat"].dump(), camera["lon"].dump(), camera["altitude"].dump()));
  for (const char* key : {"heading", "pitch", "roll", "hfov"}) call.settings.add(key, camera[key].dump());
  const std::set<Path> frames(std::filesystem::directory_iterator(folder / "frames"), {});
  std::ranges::sample(frames, std::back_inserter(call.photos), std::lround(50 * maker.share),
                      std::mt19937(maker.seed));
  return call;
}

JobCall snowpack_call(const JobInputMaker& maker) {
  return {"snowpack", "site.snowpack(out=out)", "Rofental",
          Settings()
              .add("dem", "oetztal/rofental_50m.asc", maker.data)
              .add("dem_crs", "EPSG:32632")
              .add("cell", "100")
              .add("stations", "weather/rofental/stations.csv", maker.data)
              .add("time_zone", "+01:00")
              .add("from", "2019-10-05")
              .add("to", maker.share < 1 ? "2019-11-03" : "2020-07-30")};
}

JobCall sheet_call(const JobInputMaker& maker) {
  const Size large{maker.options.width, maker.options.height};
  JobCall call{"sheet", "firn.sheet(scene, out=out, **run)", maker.data.empty() ? "made peak" : "Rainier",
               Settings()
                   .add("distances", "9,20")
                   .add("lights", "clear-noon,alpenglow")
                   .add("snowline", "2000")
                   .add("size", size_text(scaled(large, large.width * large.height / 10.0)))};
  call.settings.add("peaks", maker.data.empty() ? "demo" : "rainier")
      .add("dem", maker.data.empty() ? "demo" : "rainier/rainier_30m.tif", maker.data);
  if (!maker.data.empty()) call.settings.add("dem", "rainier/puget_160m.tif", maker.data);
  call.tables =
      maker.share < 1 ? "" : "[axes]\nvisual_range = [30, 40, 50, 60, 80, 100, 120, 150, 200, 250]\n";
  return call;
}

JobCall landform_call(const JobInputMaker& maker) {
  const int nodes = 1 + std::max(64, static_cast<int>(maker.options.cells / 4.0 * std::sqrt(maker.share)));
  const std::string recipe =
      replaced(read_file(configs_folder() / "landforms/meadow.toml"), "version = 1", "");
  return {"landform",
          "firn.landform(scene, out=out, **run)",
          "meadow",
          {},
          "result",
          replaced(replaced(recipe, "nodes = 513", fmt::format("nodes = {}", nodes)), "count = 300000",
                   fmt::format("count = {}", nodes * nodes))};
}

}  // namespace

std::optional<JobCall> JobInputMaker::call_of(const std::string& job) const {
  const auto is_among = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::count(names, job) > 0;
  };
  if (is_among({"depth", "physical-cold", "physical", "paint", "frames"})) return picture_call(*this, job);
  if (is_among({"fit", "possearch", "measure", "locate", "rectify"})) return photo_call(*this, job);
  if (job == "sheet") return sheet_call(*this);
  if (job == "landform") return landform_call(*this);
  if (!is_among({"series", "snowpack"})) return map_call(*this, job);
  if (data.empty()) return std::nullopt;
  return job == "series" ? series_call(*this) : snowpack_call(*this);
}

void write_utm_dem(const Raster& heights_m, const Path& path) {
  const Grid& grid = heights_m.grid;
  std::vector<float> rows_m;
  for (int row = grid.rows - 1; row >= 0; --row)
    std::ranges::copy(std::span(heights_m.values).subspan(std::size_t{1} * row * grid.columns, grid.columns),
                      std::back_inserter(rows_m));
  const Dataset dem = memory_dataset(grid.columns, grid.rows, 0, GDT_Float32);
  add_float_band(*dem, "", rows_m);
  const OGRSpatialReference crs = parse_crs(utm_dem_crs);
  dem->SetSpatialRef(&crs);
  const double cell_m = grid.cell_m;
  dem->SetGeoTransform(
      std::array{utm_dem_middle_m[0] - (std::floor(grid.columns / 2.0) + 0.5) * cell_m, cell_m, 0.0,
                 utm_dem_middle_m[1] + (std::floor(grid.rows / 2.0) + 0.5) * cell_m, 0.0, -cell_m}
          .data());
  save_dataset(*dem, path, "GTiff", {}, {});
}

}  // namespace firn::bench
