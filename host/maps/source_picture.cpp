#include "host/maps/source_picture.hpp"

#include <fmt/format.h>

#include <set>

#include "host/geo/map_file.hpp"
#include "host/photo/heic.hpp"
#include "host/photo/photo.hpp"

namespace firn {
namespace {

template <class Values, class Key>
bool has_few_values(const Values& values, const Key& key_of) {
  constexpr std::size_t most_classes = 32;
  std::set<decltype(key_of(values.front()))> seen;
  for (std::size_t index = 0; index < values.size() && seen.size() <= most_classes; ++index) {
    if (index == 0 || key_of(values[index]) != key_of(values[index - 1])) seen.insert(key_of(values[index]));
  }
  return seen.size() <= most_classes;
}

template <class Texel>
void leave_out(const Photo& marks, const Region& region, Texel blank, std::span<Texel> texels) {
  const int width = marks.image.width;
  const auto first_past = [](double share, int size) {
    return static_cast<int>(std::ceil(share * size - 0.5));
  };
  const int left = first_past(region.left, width);
  const int right = first_past(region.right, width);
  for (int y = 0; y < marks.image.height; ++y) {
    const std::span row = texels.subspan(static_cast<std::size_t>(y) * width, width);
    const bool is_used =
        y >= first_past(region.top, marks.image.height) && y < first_past(region.bottom, marks.image.height);
    std::ranges::fill(row.first(is_used ? left : width), blank);
    std::ranges::fill(row.subspan(right), blank);
  }
  for (std::size_t pixel = 0; pixel < marks.ignored.size(); ++pixel) {
    if (marks.ignored[pixel] != 0) texels[pixel] = blank;
  }
}

SourcePicture read_values(GDALRasterBand& band, const Path& path, const Path& mask, const Region& region,
                          const Backend& backend) {
  const Size size{band.GetXSize(), band.GetYSize()};
  require_photo_size(1.0 * size.width * size.height, "the photo " + path.string());
  Patch patch{{0, 0, size.width, size.height},
              size.width,
              size.height,
              std::vector<float>(static_cast<std::size_t>(size.width) * size.height)};
  if (read_floats(band, patch.window, GRIORA_NearestNeighbour, patch) != CE_None)
    throw InputError(fmt::format("the photo {} is cut off or damaged ({}); fetch or export it again",
                                 path.string(), CPLGetLastErrorMsg()));
  decode_values(band, patch.values);
  const GDALColorTable* palette = band.GetColorTable();
  const GDALDataType type = band.GetRasterDataType();
  const bool is_plain =
      (type == GDT_Byte || type == GDT_UInt16) && band.GetScale() == 1 && band.GetOffset() == 0;
  const bool has_classes = palette != nullptr || has_few_values(patch.values, [](float value) {
                             return std::bit_cast<int>(value);
                           });
  Photo marks{size.width, size.height, {size.width, size.height}};
  if (!mask.empty()) {
    marks.image.pixels.resize(patch.values.size());
    apply_mask(marks, mask);
  }
  leave_out(marks, region, unknown, std::span(patch.values));
  return {
      .size = size,
      .values = {size.width, size.height, {backend, patch.values}},
      .value_type = is_plain ? type : GDT_Float32,
      .palette = std::shared_ptr<GDALColorTable>(palette != nullptr && is_plain ? palette->Clone() : nullptr),
      .has_classes = has_classes};
}

}  // namespace

SourcePicture source_picture_of(Photo photo, const Path& mask, const Region& region, const Backend& backend) {
  if (!mask.empty()) apply_mask(photo, mask);
  const Image& image = photo.image;
  Buffer<Rgba> texels(backend, image.pixels.size());
  texels.write_with([&](std::span<Rgba> all) {
    std::ranges::transform(image.pixels, all.begin(),
                           [](Pixel pixel) { return Rgba{pixel.red, pixel.green, pixel.blue, 255}; });
    leave_out(photo, region, Rgba{}, all);
  });
  return {.size = {photo.width, photo.height},
          .colours = {image.width,
                      image.height,
                      texels,
                      {static_cast<float>(1.0 * image.width / photo.width),
                       static_cast<float>(1.0 * image.height / photo.height)}},
          .has_classes = has_few_values(
              image.pixels, [](Pixel pixel) { return pixel.red << 16 | pixel.green << 8 | pixel.blue; })};
}

SourcePicture read_source_picture(const Path& path, const Path& mask, const Region& region,
                                  const Backend& backend) {
  const Dataset file = open_picture(path, "the photo");
  // A grey JPEG is a photo, which EXIF may turn.
  if (file->GetRasterCount() != 1 || EQUAL(file->GetDriverName(), "JPEG"))
    return source_picture_of(read_whole_photo(path), mask, region, backend);
  return read_values(*file->GetRasterBand(1), path, mask, region, backend);
}

}  // namespace firn
