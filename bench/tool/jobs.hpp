// What firn-bench can do only where the whole of firn is built. bench/jobs/ has it, or else refuses.
#pragma once

#include "bench/tool/comparison.hpp"

namespace firn::bench {

/// Times whole jobs through each front end, on a small input and on one ten times as large.
void run_jobs(const Options& options, const std::vector<Backend>& backends, const RowSink& add);

/// `firn terrain` beside GDAL, WhiteboxTools and GRASS, each as a process that reads one GeoTIFF and writes
/// another. There are none for peers that are not installed.
std::vector<Case> file_peer_cases(const Backend& backend, const Raster& heights_m);

/// A DEM's heights at its own spacing: all of them, or the middle `most_cells` each way.
Raster read_dem(const std::string& path, int most_cells, int threads);

}  // namespace firn::bench
