#include "tests/support/workspace.hpp"

#include <fmt/format.h>
#include <gdal_utils.h>

#include <random>
#include <set>

#include "cuda/core/random.hpp"
#include "host/cli/program.hpp"
#include "host/io/gdal.hpp"
#include "host/terrain/crs.hpp"

namespace firn {
namespace {

namespace fs = std::filesystem;

class Capture {
 public:
  Capture() : stream_(open_memstream(&bytes_, &size_)) {}
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;
  ~Capture() {
    std::fclose(stream_);
    std::free(bytes_);
  }
  [[nodiscard]] std::FILE* stream() const { return stream_; }
  std::string text() {
    std::fflush(stream_);
    return {bytes_, size_};
  }

 private:
  char* bytes_ = nullptr;
  std::size_t size_ = 0;
  std::FILE* stream_;
};

std::set<Path> files_here() { return {fs::directory_iterator("."), {}}; }

}  // namespace

float ribbed_peak_m(Vec2 at_m) {
  const float bearing = std::atan2(at_m.x, at_m.y);
  const float range_m = length(at_m) * (1 + 0.2F * std::sin(3 * bearing + 1) + 0.1F * std::sin(5 * bearing));
  return 1000 + 2000 * std::exp(-range_m / 1200);
}

float ringed_basin_m(Vec2 at_m) {
  float relief_m = 0;
  for (const float wave_m : {3000.0F, 1300.0F, 500.0F})
    relief_m += 0.25F * wave_m * (1 - std::abs(value_noise(at_m * (1 / wave_m), 3)));
  return 1000 + relief_m * smoothstep(2000, 5500, length(at_m));
}

void Workspace::SetUp() {
  previous_ = fs::current_path();
  folder_ = fs::temp_directory_path() / fmt::format("firn test {:08x}", std::random_device()());
  fs::create_directories(folder_ / "cache");
  fs::current_path(folder_);
  setenv("FIRN_CACHE_DIR", (folder_ / "cache").c_str(), 1);
}

void Workspace::TearDown() {
  fs::current_path(previous_);
  fs::remove_all(folder_);
}

void RealData::SetUp() {
  const std::optional<Path> data = bench::real_data_folder();
  Workspace::SetUp();
  if (!data) GTEST_SKIP() << "FIRN_TEST_DATA is not set";
  fs::create_directory_symlink(*data, "data");
}

Ran Workspace::firn(const std::string& line) {
  const CPLStringList words(CSLTokenizeString(line.c_str()));
  Capture out;
  Capture log;
  const int code = cli::run_program({words.List(), words.List() + words.size()}, out.stream(), log.stream());
  return {code, out.text(), log.text()};
}

Json Workspace::succeed(const std::string& line) {
  const Ran ran = firn(line + " --json");
  if (ran.code != 0)
    throw std::runtime_error(fmt::format("firn {} gave {}: {}{}", line, ran.code, ran.log, ran.out));
  return ran.json();
}

void Workspace::expect_refusal(const std::string& line, const std::string& words) {
  const std::set<Path> before = files_here();
  const Ran ran = firn(line);
  EXPECT_EQ(ran.code, 2) << line << "\n" << ran.log;
  EXPECT_THAT(ran.log, HasSubstr(words)) << line;
  EXPECT_EQ(ran.log.find("error:"), ran.log.rfind("error:")) << ran.log;
  EXPECT_EQ(files_here(), before) << line;
}

void Workspace::write_dem(const Path& path, const MadeDem& dem) {
  start_gdal();
  const OGRSpatialReference crs = parse_crs(dem.crs);
  const Frame frame(dem.centre);
  double centre_x = dem.centre.lon_deg;
  double centre_y = dem.centre.lat_deg;
  make_transform(wgs84(), crs)->Transform(1, &centre_x, &centre_y);
  const double half = dem.cell * dem.cells / 2;
  std::vector<double> x;
  std::vector<double> y;
  for (int row = 0; row < dem.cells; ++row) {
    for (int column = 0; column < dem.cells; ++column) {
      x.push_back(centre_x - half + (column + 0.5) * dem.cell);
      y.push_back(centre_y + half - (row + 0.5) * dem.cell);
    }
  }
  make_transform(crs, frame.plane())->Transform(static_cast<int>(x.size()), x.data(), y.data());
  std::vector<float> heights_m(x.size());
  for (std::size_t cell = 0; cell < x.size(); ++cell)
    heights_m[cell] = dem.height_m(frame.from_plane(x[cell], y[cell]));
  const Dataset dataset = memory_dataset(dem.cells, dem.cells, 0, GDT_Float32);
  add_float_band(*dataset, "", heights_m);
  dataset->GetRasterBand(1)->SetUnitType(dem.unit.c_str());
  if (!dem.anonymous) dataset->SetSpatialRef(&crs);
  dataset->SetGeoTransform(
      std::array{centre_x - half, dem.cell, 0.0, centre_y + half, 0.0, -dem.cell}.data());
  save_dataset(*dataset, path, "GTiff", {}, {});
}

void Workspace::translate(const Path& from, const Path& to, const std::string& options) {
  const std::unique_ptr<GDALTranslateOptions, decltype(&GDALTranslateOptionsFree)> parsed(
      GDALTranslateOptionsNew(CPLStringList(CSLTokenizeString(options.c_str())).List(), nullptr),
      GDALTranslateOptionsFree);
  std::filesystem::create_directories(absolute(to).parent_path());
  const Dataset source = open_dataset(from, "", GDAL_OF_RASTER);
  const Dataset copy(GDALDataset::FromHandle(GDALTranslate(to.c_str(), source.get(), parsed.get(), nullptr)));
  require_gdal(copy ? CE_None : CE_Failure);
}

std::vector<float> Workspace::read_band(const Path& path, int band) {
  const Dataset dataset = open_dataset(path, "the output", GDAL_OF_RASTER);
  const int width = dataset->GetRasterXSize();
  const int height = dataset->GetRasterYSize();
  std::vector<float> values(static_cast<std::size_t>(width) * height);
  require_gdal(dataset->GetRasterBand(band)->RasterIO(GF_Read, 0, 0, width, height, values.data(), width,
                                                      height, GDT_Float32, 0, 0, nullptr));
  return values;
}

std::string Workspace::beside(Vec2 offset_m, LatLon centre) {
  const LatLon place = Frame(centre).to_earth(offset_m);
  return fmt::format("{:.8f},{:.8f}", place.lat_deg, place.lon_deg);
}

}  // namespace firn
