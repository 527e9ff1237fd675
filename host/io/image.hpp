#pragma once

#include <array>
#include <map>
#include <vector>

#include "firn/photo.hpp"
#include "host/io/files.hpp"

namespace firn {

/// The linear value of each code.
const std::array<float, 256>& srgb_decoding();
Rgb linear_of(Pixel pixel);

/// Each pixel becomes `scale` × `scale`.
Image enlarged(Image image, int scale);

/// Text stored inside an output: what made it, and from what.
using Tags = std::map<std::string, std::string>;

/// Refuses a name whose extension is not a picture format, or that cannot be written.
void require_image_path(const Path& path);
void require_tiff_path(const Path& path);

void write_image(const Path& path, const Image& image, const Tags& tags);
/// A PNG or TIFF of 16 bits, from levels that run to 65,535.
void write_deep_image(const Path& path, Size size, const std::vector<Rgb>& levels, const Tags& tags);
std::string png_bytes(const Image& image, const Tags& tags);
/// Small rather than exact.
std::string preview_jpeg_bytes(const Image& image, int quality = 85);
/// A PNG too tall to hold, from `count` strips, top first. Another thread makes each while the one before is
/// packed.
void write_strips(const Path& path, Size size, int count, const std::function<Image(int)>& strip,
                  const Tags& tags);

struct NamedBand {
  std::string name;
  std::vector<float> values;
};

/// A float TIFF that is not a map. NaN is its no-data value.
void write_bands(const Path& path, int width, int height, const std::vector<NamedBand>& bands,
                 const Tags& tags);

}  // namespace firn
