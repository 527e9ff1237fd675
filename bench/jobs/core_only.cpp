#include "bench/tool/jobs.hpp"
#include "firn/errors.hpp"

namespace firn::bench {

void run_jobs(const Options& /*options*/, const std::vector<Backend>& /*backends*/, const RowSink& /*add*/) {
  throw InputError(
      "--jobs runs firn's commands, and this build has only the kernels; build without FIRN_CORE_ONLY");
}

std::vector<Case> file_peer_cases(const Backend& /*backend*/, const Raster& /*heights_m*/) { return {}; }

Raster read_dem(const std::string& /*path*/, int /*most_cells*/, int /*threads*/) {
  throw InputError("--dem needs GDAL, and this build has only the kernels; give raw heights with --grid");
}

}  // namespace firn::bench
