// Each container's own library finds them.
#include "host/photo/containers.hpp"

#include <libexif/exif-loader.h>
#include <png.h>
#include <webp/demux.h>

#include <csetjmp>
#include <cstdio>

#include "host/photo/heic.hpp"

namespace firn {
namespace {

std::string as_bytes(const unsigned char* data, std::size_t size) { return {data, data + size}; }

std::string exif_in_jpeg(const Path& path) {
  const auto loader = owned(exif_loader_new(), exif_loader_unref);
  exif_loader_write_file(loader.get(), path.c_str());
  const unsigned char* data = nullptr;
  unsigned size = 0;
  exif_loader_get_buf(loader.get(), &data, &size);
  return as_bytes(data, size);
}

/// The chunk may follow the pixels. libpng leaves by longjmp, so nothing here has a destructor.
void read_png_chunks(png_struct* png, png_info* info) {
  if (setjmp(png_jmpbuf(png)) != 0) return;
  png_read_info(png, info);
  if (png_get_valid(png, info, PNG_INFO_eXIf) != 0) return;
  png_start_read_image(png);
  png_read_end(png, info);
}

std::string exif_in_png(const Path& path) {
  const auto file = owned(std::fopen(path.c_str(), "rb"), std::fclose);
  if (!file) return {};
  png_struct* png = png_create_read_struct(
      PNG_LIBPNG_VER_STRING, nullptr, [](png_struct* own, const char*) { png_longjmp(own, 1); },
      [](png_struct*, const char*) {});
  png_info* info = png_create_info_struct(png);
  png_init_io(png, file.get());
  read_png_chunks(png, info);
  png_byte* data = nullptr;
  png_uint_32 size = 0;
  png_get_eXIf_1(png, info, &size, &data);
  std::string block = as_bytes(data, size);
  png_destroy_read_struct(&png, &info, nullptr);
  return block;
}

Embedded embedded_in_webp(const Path& path) {
  const std::string bytes = read_file(path);
  const WebPData data{reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
  const auto demuxer = owned(WebPDemux(&data), WebPDemuxDelete);
  const auto chunk = [&](const char* name) {
    WebPChunkIterator found;
    return demuxer && WebPDemuxGetChunk(demuxer.get(), name, 1, &found) != 0
               ? as_bytes(found.chunk.bytes, found.chunk.size)
               : "";
  };
  return {chunk("EXIF"), chunk("ICCP"), chunk("XMP ")};
}

}  // namespace

Embedded embedded_in(const Path& path, const std::string& driver) {
  using namespace std::string_literals;
  Embedded embedded = driver == "JPEG"   ? Embedded{exif_in_jpeg(path)}
                      : driver == "PNG"  ? Embedded{exif_in_png(path)}
                      : driver == "WEBP" ? embedded_in_webp(path)
                      : driver == "HEIF" ? embedded_in_heic(path)
                                         : Embedded();
  const std::string mark = "Exif\0\0"s;
  if (!embedded.exif.empty() && !embedded.exif.starts_with(mark)) embedded.exif.insert(0, mark);
  return embedded;
}

}  // namespace firn
