// A landform as maps, on disk or in memory.
#pragma once

#include "host/io/image.hpp"
#include "host/terrain/landscape.hpp"

namespace firn {

struct Landform;

/// height.tif, material.tif, flow.tif, detail.tif, height.png and, unless a DEM was refined, surround.tif.
void write_landform_maps(const Landform& made, const Path& folder, const Tags& tags);

/// Maps in GDAL's memory, which last as long as this does.
class MadeFiles {
 public:
  /// Makes each recipe among the DEMs, on the CPU, so that every rank and backend has the same ground.
  MadeFiles(TerrainSources given, const Context& context);
  /// The ground as it was intended, or as it came out.
  MadeFiles(const Landform& made, bool eroded);
  ~MadeFiles();
  MadeFiles(const MadeFiles&) = delete;
  MadeFiles& operator=(const MadeFiles&) = delete;

  [[nodiscard]] const TerrainSources& sources() const { return sources_; }

 private:
  void add(const Landform& made, bool eroded);

  TerrainSources sources_;
  std::vector<std::string> files_;
};

}  // namespace firn
