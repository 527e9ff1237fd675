// A test's own folder, the terrain that it makes there, and firn run as a user would run it.
#pragma once

#include <gmock/gmock.h>

#include "bench/figures/figures.hpp"
#include "host/io/json.hpp"

namespace firn {

using testing::HasSubstr;

struct Ran {
  int code = 0;
  std::string out;
  std::string log;

  [[nodiscard]] Json json() const { return Json::parse(out); }
};

/// A square DEM around a place. Its heights are a function of metres east and north of there.
struct MadeDem {
  std::function<float(Vec2)> height_m;
  LatLon centre{46.5, 8.4};
  std::string crs = "EPSG:32632";  ///< with `anonymous`, the file does not say so
  double cell = 30;                ///< in the CRS's units
  int cells = 201;
  bool anonymous = false;
  std::string unit;
};

/// 2,000 m high on a plain at 1,000 m, with three ribs so that it differs from each side.
float ribbed_peak_m(Vec2 at_m);

/// A plain at 1,000 m, with rugged mountains all round it from 2 km out.
float ringed_basin_m(Vec2 at_m);

class Workspace : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  /// Runs a command line in the workspace. Words with spaces take double quotes.
  static Ran firn(const std::string& line);
  /// The JSON of a run that must succeed.
  static Json succeed(const std::string& line);
  /// The run must exit with 2, print one error that holds `words`, and leave no new file.
  static void expect_refusal(const std::string& line, const std::string& words);

  static void write_dem(const Path& path, const MadeDem& dem);
  /// As gdal_translate does.
  static void translate(const Path& from, const Path& to, const std::string& options);
  static std::vector<float> read_band(const Path& path, int band);
  /// "LAT,LON" of a point so many metres east and north of a place.
  static std::string beside(Vec2 offset_m, LatLon centre = MadeDem().centre);

  Report report;
  Context context{cpu_backend(), Cache(), report};

 private:
  Path folder_;
  Path previous_;
};

/// Skipped without FIRN_TEST_DATA. The data is reached as data/.
class RealData : public Workspace {
 protected:
  void SetUp() override;
  [[nodiscard]] bench::Trial trial() const { return {"data", context, true}; }
};

}  // namespace firn
