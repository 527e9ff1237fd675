#include "host/photo/photo.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "firn/errors.hpp"
#include "host/io/large_vector.hpp"
#include "host/photo/exif.hpp"
#include "host/photo/heic.hpp"
#include "host/photo/jpeg_damage.hpp"
#include "host/photo/profile.hpp"

namespace firn {
namespace {

constexpr int usual_kept_side = 4096;

void require_picture(GDALDataset& file, const std::string& name) {
  require_photo_size(static_cast<double>(file.GetRasterXSize()) * file.GetRasterYSize(), name);
  const GDALDataType type =
      file.GetRasterCount() > 0 ? file.GetRasterBand(1)->GetRasterDataType() : GDT_Unknown;
  if (type != GDT_Byte && type != GDT_UInt16) {
    throw InputError(fmt::format("{} is not a picture of 8 or 16 bits; save it as JPEG, PNG or TIFF", name));
  }
}

/// Reads the first bands into one array of `Sample`s each, reduced to the size given.
template <class Sample>
std::vector<Sample> read_bands(GDALDataset& file, int bands, GDALDataType type, Size size,
                               const std::string& name) {
  GDALRasterIOExtraArg reduction;
  INIT_RASTERIO_EXTRA_ARG(reduction);
  reduction.eResampleAlg =
      file.GetRasterBand(1)->GetColorTable() != nullptr ? GRIORA_NearestNeighbour : GRIORA_Average;
  std::vector<Sample> samples = large_vector<Sample>(static_cast<std::size_t>(size.width) * size.height);
  if (file.RasterIO(GF_Read, 0, 0, file.GetRasterXSize(), file.GetRasterYSize(), samples.data(), size.width,
                    size.height, type, bands, nullptr, sizeof(Sample), 0, GDALGetDataTypeSizeBytes(type),
                    &reduction) != CE_None) {
    throw InputError(
        fmt::format("{} is cut off or damaged ({}); fetch or export it again", name, CPLGetLastErrorMsg()));
  }
  return samples;
}

/// Any picture's pixels as they are stored, with the transparent ones ignored.
Photo read_any_samples(GDALDataset& file, Size size, const std::string& name) {
  const int bands = std::min(4, file.GetRasterCount());
  const GDALColorTable* palette = file.GetRasterBand(1)->GetColorTable();
  auto samples = read_bands<std::array<std::uint16_t, 4>>(file, bands, GDT_UInt16, size, name);
  const bool has_alpha = file.GetRasterBand(bands)->GetColorInterpretation() == GCI_AlphaBand;
  // Scanners and sensors leave the top bits of 16 unused, and a mask may have one bit.
  unsigned brightest = 1;
  for (auto& sample : samples) {
    if (const GDALColorEntry* entry = palette != nullptr ? palette->GetColorEntry(sample[0]) : nullptr) {
      const auto channel = [](short value) { return static_cast<std::uint16_t>(value); };
      sample = {channel(entry->c1), channel(entry->c2), channel(entry->c3), channel(entry->c4)};
    } else {
      const std::uint16_t alpha = has_alpha ? sample[bands - 1] : 255;
      sample = {sample[0], sample[bands < 3 ? 0 : 1], sample[bands < 3 ? 0 : 2], alpha};
    }
    brightest |= sample[0] | sample[1] | sample[2];
  }
  const unsigned white = brightest == 1 ? 1 : std::max(255U, std::bit_ceil(brightest + 1) - 1);
  const auto byte = [white](unsigned level) {
    return static_cast<std::uint8_t>((level * 255 + white / 2) / white);
  };
  Photo photo = Photo::of({size.width, size.height});
  photo.image.pixels.reserve(samples.size());
  photo.ignored.reserve(samples.size());
  for (const auto& sample : samples) {
    photo.image.pixels.push_back({byte(sample[0]), byte(sample[1]), byte(sample[2])});
    photo.ignored.push_back(sample[3] < 128 ? 1 : 0);
  }
  return photo;
}

/// What a camera saves is read straight into its place.
Photo read_samples(GDALDataset& file, Size size, const std::string& name) {
  if (file.GetRasterCount() == 3 && file.GetRasterBand(1)->GetRasterDataType() == GDT_Byte) {
    Image image{size.width, size.height, read_bands<Pixel>(file, 3, GDT_Byte, size, name)};
    if (std::ranges::any_of(image.pixels, [](Pixel pixel) { return pixel.green > 1; }))
      return Photo::of(std::move(image));
  }
  return read_any_samples(file, size, name);
}

/// The stored columns and rows are reversed, and then exchanged.
struct Turn {
  bool transposed, columns_reversed, rows_reversed;
};

Turn turn_of(int orientation) {
  const auto is_any = [&](std::initializer_list<int> codes) {
    return std::ranges::count(codes, orientation) > 0;
  };
  return {orientation >= 5, is_any({2, 3, 7, 8}), is_any({3, 4, 6, 7})};
}

template <class Value>
std::vector<Value> turned(std::vector<Value> stored, Size size, Turn turn) {
  if (stored.empty() || !(turn.transposed || turn.columns_reversed || turn.rows_reversed)) return stored;
  std::vector<Value> upright;
  upright.reserve(stored.size());
  for (int y = 0; y < (turn.transposed ? size.width : size.height); ++y) {
    for (int x = 0; x < (turn.transposed ? size.height : size.width); ++x) {
      const int column = turn.transposed ? y : x;
      const int row = turn.transposed ? x : y;
      upright.push_back(stored[(turn.rows_reversed ? size.height - 1 - row : row) * size.width +
                               (turn.columns_reversed ? size.width - 1 - column : column)]);
    }
  }
  return upright;
}

/// `role` names the file in errors.
Photo read_picture(const Path& path, const std::string& role, int longest_kept_side = usual_kept_side) {
  const std::string name = role + " " + path.string();
  const CPLConfigOptionSetter lenient("GDAL_ERROR_ON_LIBJPEG_WARNING", "FALSE", false);
  // A progressive JPEG is held whole while it is decoded, at up to 6 bytes a pixel. GDAL would stop at 500
  // MB.
  const CPLConfigOptionSetter large("GDAL_ALLOW_LARGE_LIBJPEG_MEM_ALLOC", "YES", false);
  const CPLConfigOptionSetter unlimited("JPEGMEM", "0", false);
  bool warned = false;
  start_gdal();
  const CPLErrorHandlerPusher listener(
      [](CPLErr kind, CPLErrorNum, const char*) {
        *static_cast<bool*>(CPLGetErrorHandlerUserData()) |= kind >= CE_Warning;
      },
      &warned);
  const Dataset file = open_picture(path, role, true);
  require_picture(*file, name);
  const int reduction =
      divide_up(std::max(file->GetRasterXSize(), file->GetRasterYSize()), longest_kept_side);
  const Size kept{divide_up(file->GetRasterXSize(), reduction), divide_up(file->GetRasterYSize(), reduction)};
  Photo stored = read_samples(*file, kept, name);

  const std::string driver = container_of(*file);
  file->FlushCache(false);
  if (const auto damage =
          driver == "JPEG" && !path.string().starts_with("/vsi") ? jpeg_damage(path, warned) : std::nullopt)
    throw InputError(fmt::format("{} is cut off or damaged ({}); fetch or export it again", name, *damage));

  Embedded embedded = embedded_in(path, driver);
  TagSources tags = read_tags(path, *file, embedded);
  // A camera that is set to Adobe RGB embeds no profile.
  if (tags.exif["InteroperabilityIndex"].text == "R03" && tags.exif["ColorSpace"].numbers != std::vector{1.0})
    embedded.gamut = Gamut::adobe_rgb;
  const Exif exif = interpret_tags(tags);
  const Turn turn = turn_of(exif.orientation);
  Photo photo{file->GetRasterXSize(),
              file->GetRasterYSize(),
              {kept.width, kept.height, turned(std::move(stored.image.pixels), kept, turn)},
              turned(std::move(stored.ignored), kept, turn),
              exif};
  if (turn.transposed) {
    std::swap(photo.width, photo.height);
    std::swap(photo.image.width, photo.image.height);
  }
  photo.colour_profile = convert_to_srgb(photo.image, *file, embedded, name);
  return photo;
}

}  // namespace

void require_photo_size(double pixels, const std::string& name) {
  if (pixels <= most_photo_pixels) return;
  throw InputError(fmt::format("{} has {:.0f} million pixels, and the limit is {:.0f} million; scale it down",
                               name, pixels / 1e6, most_photo_pixels / 1e6));
}

Vec2 upright_px(Vec2 stored_px, const Photo& photo) {
  const Turn turn = turn_of(photo.exif.orientation);
  if (turn.columns_reversed)
    stored_px.x = static_cast<float>(turn.transposed ? photo.height : photo.width) - stored_px.x;
  if (turn.rows_reversed)
    stored_px.y = static_cast<float>(turn.transposed ? photo.width : photo.height) - stored_px.y;
  return turn.transposed ? Vec2{stored_px.y, stored_px.x} : stored_px;
}

Pose upright_pose(Pose stored, int orientation) {
  const Turn turn = turn_of(orientation);
  LensModel& lens = stored.lens;
  Vec2& shift_px = stored.centre_shift_px;
  if (turn.columns_reversed) std::tie(shift_px.x, lens.p2) = std::pair(-shift_px.x, -lens.p2);
  if (turn.rows_reversed) std::tie(shift_px.y, lens.p1) = std::pair(-shift_px.y, -lens.p1);
  stored.roll_deg -= orientation == 6 ? 90 : orientation == 8 ? -90 : orientation == 3 ? 180 : 0;
  if (!turn.transposed) return stored;
  stored.hfov_deg =
      hfov_of_span(half_span(stored) * stored.height / stored.width / lens.pixel_aspect, lens.projection);
  lens.pixel_aspect = 1 / lens.pixel_aspect;
  std::swap(stored.width, stored.height);
  std::swap(shift_px.x, shift_px.y);
  std::swap(lens.p1, lens.p2);
  return stored;
}

Photo read_photo(const Path& path) { return read_picture(path, "the photo"); }

Exif read_exif(const Path& path) {
  const Dataset file = open_picture(path, "the photo");
  return interpret_tags(read_tags(path, *file, embedded_in(path, container_of(*file))));
}

Photo read_whole_photo(const Path& path) { return read_picture(path, "the photo", 2 * usual_kept_side); }

void apply_mask(Photo& photo, const Path& mask) {
  const Photo marks = read_picture(mask, "the mask");
  const Image& image = photo.image;
  if (std::abs(std::log(1.0 * marks.width * photo.height / marks.height / photo.width)) > 0.02) {
    throw InputError(
        fmt::format("the mask is {}x{}, but the upright photo is {}x{}; give it the photo's shape",
                    marks.width, marks.height, photo.width, photo.height));
  }
  photo.ignored.resize(image.pixels.size());
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      const int mark =
          y * marks.image.height / image.height * marks.image.width + x * marks.image.width / image.width;
      if (marks.image.pixels[mark].green >= 128 && (marks.ignored.empty() || marks.ignored[mark] == 0))
        photo.ignored[y * image.width + x] = 1;
    }
  }
}

}  // namespace firn
