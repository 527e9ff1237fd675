// A GeoTIFF that is written a tile at a time, so that it need not fit in memory.
#pragma once

#include "host/geo/map_file.hpp"
#include "host/io/image.hpp"
#include "host/terrain/map_layout.hpp"

namespace firn {

struct BandName {
  std::string name;
  std::string unit;
};

struct TiffForm {
  std::vector<BandName> bands;
  GDALDataType type =
      GDT_Float32;  ///< Floats have NaN for no data. With whole numbers the last band is alpha
  std::shared_ptr<GDALColorTable> palette{};
  bool packed = true;
};

/// Windows should start on multiples of `block_side`. Those that are never written hold no data.
class TiledTiff {
 public:
  static constexpr int block_side = 256;

  TiledTiff(Path path, const MapLayout& layout, const TiffForm& form, const Tags& tags, int threads);

  /// Bands are counted from 0. Values are `stride_bytes` apart.
  void write(const Window& window, int band, const void* values, GDALDataType type, int stride_bytes);
  void write(const Window& window, int band, const Buffer<float>& values) {
    write(window, band, values.on_host().get(), GDT_Float32, sizeof(float));
  }
  /// Only now does the file get its name.
  void finish();

 private:
  void require(bool succeeded) const;

  Path path_;
  TemporaryFile temporary_;
  Dataset file_;
};

}  // namespace firn
