// Every job, on inputs of a chosen size that a seed picks from the real data.
#pragma once

#include "bench/peers/scratch_folder.hpp"
#include "bench/tool/options.hpp"
#include "cuda/terrain/terrain.hpp"
#include "host/settings/settings.hpp"

namespace firn::bench {

/// One run of a job, as all three front ends take it.
struct JobCall {
  std::string command;
  std::string python;  ///< an expression of `site`, `camera`, `scene`, `photo`, `photos`, `out` and `run`
  std::string input;   ///< in words
  Settings settings;
  std::string out = "result";
  std::string tables{};  ///< that follow the settings in its file
  std::vector<std::string> photos{};
  bool is_warm = false;  ///< whether it finds its grids and its winter in the cache
};

/// Makes a job's input files in a scratch folder.
struct JobInputMaker {
  const Options& options;
  const ScratchFolder& folder;
  Path data;  ///< without it, the made peak stands in
  unsigned seed;
  double share;      ///< of the large input
  std::string firn;  ///< the command, with the flags of a run

  /// None if the job needs real data, and there is none.
  [[nodiscard]] std::optional<JobCall> call_of(const std::string& job) const;
};

inline constexpr std::array job_names{"depth",      "physical-cold", "physical", "paint",     "frames",
                                      "sheet",      "viewer",        "fit",      "possearch", "measure",
                                      "series",     "locate",        "rectify",  "slope",     "sky-view",
                                      "insolation", "viewshed",      "snow",     "snowpack",  "landform"};

/// A file beside firn-bench.
std::string program_beside(const std::string& name);

/// With its middle cell on the central meridian of a UTM zone at 47° N, where north is true.
void write_utm_dem(const Raster& heights_m, const Path& path);
inline constexpr const char* utm_dem_crs = "EPSG:32610";
inline constexpr std::array<double, 2> utm_dem_middle_m{500'000, 5'205'164};

}  // namespace firn::bench
