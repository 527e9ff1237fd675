#include "host/photo/heic.hpp"

#include <fmt/format.h>
#include <libheif/heif.h>

#include <fstream>

#include "firn/errors.hpp"
#include "host/photo/photo.hpp"

namespace firn {
namespace {

constexpr const char* container_key = "CONTAINER";

bool is_heic(const Path& path) {
  std::array<char, 12> start{};
  std::ifstream(path, std::ios::binary).read(start.data(), start.size());
  const heif_filetype_result kind =
      heif_check_filetype(reinterpret_cast<const std::uint8_t*>(start.data()), start.size());
  return kind == heif_filetype_yes_supported || kind == heif_filetype_maybe;
}

/// Its main picture.
struct HeicFile {
  std::string name;
  std::shared_ptr<heif_context> file{heif_context_alloc(), heif_context_free};
  std::shared_ptr<heif_image_handle> image;

  HeicFile(const Path& path, const std::string& role) : name(role + " " + path.string()) {
    heif_image_handle* primary = nullptr;
    require(heif_context_read_from_file(file.get(), path.c_str(), nullptr));
    require(heif_context_get_primary_image_handle(file.get(), &primary));
    image = {primary, heif_image_handle_release};
  }

  void require(heif_error status) const {
    if (status.code != heif_error_Ok)
      throw InputError(
          fmt::format("{} is cut off or damaged ({}); fetch or export it again", name, status.message));
  }

  [[nodiscard]] std::string metadata(const char* kind) const {
    heif_item_id item = 0;
    if (heif_image_handle_get_list_of_metadata_block_IDs(image.get(), kind, &item, 1) == 0) return "";
    std::string bytes(heif_image_handle_get_metadata_size(image.get(), item), '\0');
    heif_image_handle_get_metadata(image.get(), item, bytes.data());
    return bytes;
  }

  void decode_into(GDALDataset& picture) const {
    const int bands = picture.GetRasterCount();
    heif_image* decoded = nullptr;
    require(heif_decode_image(image.get(), &decoded, heif_colorspace_RGB,
                              bands == 4 ? heif_chroma_interleaved_RGBA : heif_chroma_interleaved_RGB,
                              nullptr));
    const auto pixels = owned(decoded, heif_image_release);
    const int width =
        std::min(picture.GetRasterXSize(), heif_image_get_width(decoded, heif_channel_interleaved));
    const int height =
        std::min(picture.GetRasterYSize(), heif_image_get_height(decoded, heif_channel_interleaved));
    int row_bytes = 0;
    std::uint8_t* first = heif_image_get_plane(decoded, heif_channel_interleaved, &row_bytes);
    require_gdal(picture.RasterIO(GF_Write, 0, 0, width, height, first, width, height, GDT_Byte, bands,
                                  nullptr, bands, row_bytes, 1, nullptr));
  }
};

}  // namespace

Dataset open_picture(const Path& path, const std::string& role, bool needs_pixels) {
  if (!is_heic(path)) return open_dataset(path, role, GDAL_OF_RASTER);
  const HeicFile heic(path, role);
  const Size size{heif_image_handle_get_width(heic.image.get()),
                  heif_image_handle_get_height(heic.image.get())};
  require_photo_size(1.0 * size.width * size.height, heic.name);
  const bool has_alpha = heif_image_handle_has_alpha_channel(heic.image.get()) != 0;
  Dataset picture = memory_dataset(size.width, size.height, has_alpha ? 4 : 3, GDT_Byte);
  picture->SetMetadataItem(container_key, "HEIF");
  if (has_alpha) picture->GetRasterBand(4)->SetColorInterpretation(GCI_AlphaBand);
  if (needs_pixels) heic.decode_into(*picture);
  return picture;
}

std::string container_of(GDALDataset& picture) {
  const char* own = picture.GetMetadataItem(container_key);
  return own != nullptr && EQUAL(picture.GetDriverName(), "MEM") ? own : picture.GetDriverName();
}

Embedded embedded_in_heic(const Path& path) {
  const HeicFile heic(path, "the photo");
  const std::shared_ptr<heif_image_handle>& image = heic.image;
  Embedded embedded{.exif = heic.metadata("Exif"), .xmp = heic.metadata("mime")};
  // The offset to the TIFF header, which in practice is 0 or passes over the mark.
  constexpr std::size_t offset_bytes = 4;
  embedded.exif.erase(0, offset_bytes);
  embedded.icc_profile.resize(heif_image_handle_get_raw_color_profile_size(image.get()));
  if (!embedded.icc_profile.empty())
    heif_image_handle_get_raw_color_profile(image.get(), embedded.icc_profile.data());
  if (heif_color_profile_nclx* found = nullptr;
      heif_image_handle_get_nclx_color_profile(image.get(), &found).code == heif_error_Ok) {
    const auto primaries = owned(found, heif_nclx_color_profile_free)->color_primaries;
    if (primaries == heif_color_primaries_SMPTE_EG_432_1) embedded.gamut = Gamut::display_p3;
    if (primaries == heif_color_primaries_ITU_R_BT_2020_2_and_2100_0) embedded.gamut = Gamut::rec_2020;
  }
  return embedded;
}

}  // namespace firn
