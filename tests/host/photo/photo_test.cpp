#include "host/photo/photo.hpp"

#include <libheif/heif.h>
#include <zlib.h>

#include "host/io/text.hpp"
#include "host/io/time.hpp"
#include "host/photo/containers.hpp"
#include "host/photo/profile.hpp"
#include "tests/fixtures/photos.hpp"

namespace firn {
namespace {

using Photos = TestFolder;

/// Redder to the right, and greener downwards.
Image ramps() {
  Image image{64, 32};
  for (int pixel = 0; pixel < 64 * 32; ++pixel) {
    image.pixels.push_back(
        {static_cast<std::uint8_t>(pixel % 64 * 4), static_cast<std::uint8_t>(pixel / 64 * 8), 90});
  }
  return image;
}

void expect_ramps(const Photo& photo, const std::string& what) {
  ASSERT_EQ(photo.width, 64) << what;
  ASSERT_EQ(photo.height, 32) << what;
  const Pixel pixel = photo.image.pixels[8 * 64 + 48];
  EXPECT_NEAR(pixel.red, 192, 6) << what;
  EXPECT_NEAR(pixel.green, 64, 6) << what;
}

Exif exif_from(const Tags& tags) {
  write_jpeg("tagged.jpg", ramps(), tags);
  return read_photo("tagged.jpg").exif;
}

TEST_F(Photos, AHeicGivesItsPixelsAndItsTagsAndACutOneIsRefused) {
  const auto file = owned(heif_context_alloc(), heif_context_free);
  heif_encoder* encoder = nullptr;
  if (heif_context_get_encoder_for_format(file.get(), heif_compression_HEVC, &encoder).code != heif_error_Ok)
    GTEST_SKIP() << "this libheif cannot encode";
  heif_encoder_set_lossy_quality(encoder, 95);
  heif_image* image = nullptr;
  heif_image_create(64, 32, heif_colorspace_RGB, heif_chroma_interleaved_RGB, &image);
  heif_image_add_plane(image, heif_channel_interleaved, 64, 32, 8);
  int row_bytes = 0;
  std::uint8_t* first = heif_image_get_plane(image, heif_channel_interleaved, &row_bytes);
  const Image source = ramps();
  for (int row = 0; row < 32; ++row)
    std::memcpy(first + row * row_bytes, &source.pixels[64 * row], 64 * sizeof(Pixel));
  heif_image_handle* handle = nullptr;
  ASSERT_EQ(heif_context_encode_image(file.get(), image, encoder, nullptr, &handle).code, heif_error_Ok);
  const std::string xmp =
      R"(<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF><rdf:Description exif:GPSLatitude="46,30.0N" exif:GPSLongitude="8,15.0E"/></rdf:RDF></x:xmpmeta>)";
  heif_context_add_XMP_metadata(file.get(), handle, xmp.data(), static_cast<int>(xmp.size()));
  heif_context_write_to_file(file.get(), "phone.heic");
  heif_image_handle_release(handle);
  heif_image_release(image);
  heif_encoder_release(encoder);

  expect_ramps(read_photo("phone.heic"), "HEIC");
  EXPECT_NEAR(read_exif("phone.heic").place.value().lon_deg, 8.25, 1e-6);
  write_file("cut.heic", read_file("phone.heic").substr(0, 300));
  expect_input_error([] { read_photo("cut.heic"); }, "cut off or damaged");
}

TEST_F(Photos, EveryFormatAndDepthGivesTheSamePixels) {
  write_image("plain.png", ramps(), {});
  for (const auto& [name, options] : {std::pair{"a.webp", "-co LOSSLESS=TRUE"},
                                      {"b.tif", ""},
                                      {"c.jpg", "-co QUALITY=95"},
                                      {"16.png", "-ot UInt16 -scale 0 255 0 65535"},
                                      {"12.tif", "-ot UInt16 -scale 0 255 0 4095"}}) {
    translate("plain.png", name, options);
    expect_ramps(read_photo(name), name);
  }
  translate("plain.png", "grey.png", "-b 1");
  EXPECT_EQ(read_photo("grey.png").image.pixels[48].blue, 192);
}

TEST_F(Photos, AreTurnedUprightOnceAndOrientationZeroMeansOne) {
  for (int orientation = 0; orientation <= 8; ++orientation) {
    write_jpeg("turned.jpg", as_stored(ramps(), orientation), {{"Orientation", std::to_string(orientation)}});
    expect_ramps(read_photo("turned.jpg"), std::to_string(orientation));
  }
}

TEST_F(Photos, PositionsKeepEveryDigitAndZerosAreNoPosition) {
  const Exif exif = exif_from(gps_tags({-33.123456, -121.123456}));
  EXPECT_NEAR(exif.place.value().lat_deg, -33.123456, 1e-7);
  EXPECT_NEAR(exif.place.value().lon_deg, -121.123456, 1e-7);
  EXPECT_FALSE(exif_from(gps_tags({0, 0})).place);
  EXPECT_FALSE(exif_from({{"GPSLatitudeRef", "N"}, {"GPSLongitudeRef", "E"}}).place);
}

std::string big_endian(std::uint32_t number) {
  return {static_cast<char>(number >> 24), static_cast<char>(number >> 16), static_cast<char>(number >> 8),
          static_cast<char>(number)};
}

std::string little_endian(std::uint32_t number) {
  const std::string bytes = big_endian(number);
  return {bytes.rbegin(), bytes.rend()};
}

TEST_F(Photos, ExifIsFoundInPngAndWebp) {
  write_jpeg("tagged.jpg", ramps(), gps_tags({46.5, 8.4}));
  const std::string jpeg = read_file("tagged.jpg");
  const std::size_t start = jpeg.find("Exif") + 6;
  std::string block = jpeg.substr(start, 256 * static_cast<unsigned char>(jpeg[start - 8]) +
                                             static_cast<unsigned char>(jpeg[start - 7]) - 8);
  block.resize(block.size() + block.size() % 2);

  write_image("plain.png", ramps(), {});
  const std::string chunk = "eXIf" + block;
  const std::string png_chunk =
      big_endian(block.size()) + chunk +
      big_endian(crc32(0, reinterpret_cast<const Bytef*>(chunk.data()), chunk.size()));
  for (const char* next : {"IDAT", "IEND"}) {
    std::string png = read_file("plain.png");
    write_file("tagged.png", png.insert(png.find(next) - 4, png_chunk));
    EXPECT_NEAR(read_photo("tagged.png").exif.place.value_or(LatLon()).lon_deg, 8.4, 1e-7)
        << "before " << next;
  }

  translate("plain.png", "plain.webp", "-co LOSSLESS=TRUE");
  const std::string header = "VP8X" + little_endian(10) + little_endian(8) + little_endian(63).substr(0, 3) +
                             little_endian(31).substr(0, 3);
  const std::string webp =
      "WEBP" + header + read_file("plain.webp").substr(12) + "EXIF" + little_endian(block.size()) + block;
  write_file("tagged.webp", "RIFF" + little_endian(webp.size()) + webp);
  EXPECT_NEAR(read_photo("tagged.webp").exif.place.value_or(LatLon()).lon_deg, 8.4, 1e-7);
  EXPECT_FALSE(read_photo("plain.webp").exif.place);

  const std::string xmp = "<a GPSLatitude='1,30N' GPSLongitude='2,30E'/> ";
  const std::string edited = "WEBP" + replaced(header, little_endian(8), little_endian(4)) +
                             read_file("plain.webp").substr(12) + "XMP " + little_endian(xmp.size()) + xmp;
  write_file("edited.webp", "RIFF" + little_endian(edited.size()) + edited);
  EXPECT_EQ(read_photo("edited.webp").exif.place.value_or(LatLon()).lon_deg, 2.5);
}

TEST_F(Photos, TimeComesFromTheOffsetTagThenGpsThenTheBareClock) {
  Tags tags{{"DateTimeOriginal", "2020:07:01 19:30:00"}};
  EXPECT_EQ(format_time(exif_from(tags).time.value()), "2020-07-01T19:30:00");
  tags.insert({{"GPSDateStamp", "2020:07:02"}, {"GPSTimeStamp", "(2) (30) (5)"}});
  EXPECT_EQ(format_time(exif_from(tags).time.value()), "2020-07-02T02:30:05+00:00");
  tags.insert({"OffsetTimeOriginal", "-07:00"});
  EXPECT_EQ(format_time(exif_from(tags).time.value()), "2020-07-01T19:30:00-07:00");
  EXPECT_FALSE(exif_from({{"DateTimeOriginal", "0000:00:00 00:00:00"}}).time);
}

TEST_F(Photos, TheEquivalentFocalLengthIsByTheDiagonal) {
  EXPECT_NEAR(exif_from({{"FocalLengthIn35mmFilm", "50"}}).focal_per_diagonal.value(),
              50 / std::hypot(36, 24), 1e-3);
  EXPECT_FALSE(exif_from({{"FocalLengthIn35mmFilm", "0"}}).focal_per_diagonal);
}

TEST_F(Photos, AJpegWithHarmlessFlawsIsReadAndOneThatLostPixelsIsNot) {
  write_image("plain.png", enlarged(ramps(), 8), {});
  for (const char* options : {"", "-co PROGRESSIVE=ON"}) {
    translate("plain.png", "whole.jpg", options);
    std::string jpeg = read_file("whole.jpg");
    write_file("stray.jpg", jpeg.insert(jpeg.find("\xFF\xDA"), 3, '\0'));
    EXPECT_EQ(read_photo("stray.jpg").image.pixels.back().red,
              read_photo("whole.jpg").image.pixels.back().red);
    write_file("cut.jpg", jpeg.substr(0, 3 * jpeg.size() / 4));
    expect_input_error([] { read_photo("cut.jpg"); }, "cut off");
  }
}

TEST_F(Photos, SignedRationalsAndASidecarGiveThePosition) {
  write_jpeg("tagged.jpg", ramps(), gps_tags({46.5, -121.25}));
  std::string jpeg = read_file("tagged.jpg");
  jpeg[jpeg.find(std::string("\x04\0\x05\0\x03\0\0\0", 8)) + 2] = 10;
  write_file("tagged.jpg", jpeg);
  EXPECT_EQ(read_photo("tagged.jpg").exif.place.value().lon_deg, -121.25);
  write_file("tagged.xmp", "<rdf:Description exif:GPSLatitude='46,30N' exif:GPSLongitude='121,30W'/>");
  const Exif exif = read_photo("tagged.jpg").exif;
  EXPECT_EQ(exif.place.value().lon_deg, -121.5);
  EXPECT_THAT(exif.doubts, testing::ElementsAre(HasSubstr("second geotag")));
}

TEST_F(Photos, ANamedGamutIsConverted) {
  // sRGB's (200, 100, 50) in Display P3.
  Image image{1, 1, {{187, 105, 62}}};
  EXPECT_EQ(convert_to_srgb(image, *memory_dataset(1, 1, 3, GDT_Byte), {.gamut = Gamut::display_p3}, ""),
            "Display P3");
  EXPECT_NEAR(image.pixels[0].red, 200, 1);
  EXPECT_NEAR(image.pixels[0].green, 100, 1);
  EXPECT_NEAR(image.pixels[0].blue, 50, 1);
}

TEST_F(Photos, AStoredPixelTurnsWithThePhoto) {
  for (int orientation = 1; orientation <= 8; ++orientation) {
    const Image stored = as_stored(ramps(), orientation);
    const Vec2 at_px = upright_px({10.5F, 3.5F}, {.width = 64, .height = 32, .exif = {orientation}});
    const Pixel upright = ramps().pixels[static_cast<int>(at_px.y) * 64 + static_cast<int>(at_px.x)];
    EXPECT_EQ(upright.red, stored.pixels[3 * stored.width + 10].red) << orientation;
    EXPECT_EQ(upright.green, stored.pixels[3 * stored.width + 10].green) << orientation;
  }
}

TEST(StoredPixels, ACameraTurnedUprightSeesEachPointWhereThePhotoHasIt) {
  const Pose stored{.pitch_deg = 10,
                    .roll_deg = 5,
                    .hfov_deg = 60,
                    .width = 900,
                    .height = 600,
                    .k1 = -0.1,
                    .centre_shift_px = {15, -9},
                    .lens = {.p1 = 0.01, .p2 = -0.02, .pixel_aspect = 1.1}};
  const Vec3 line_m{200, 1000, 300};
  for (const int orientation : {1, 3, 6, 8}) {
    const Pose upright = upright_pose(stored, orientation);
    Photo photo = Photo::of({upright.width, upright.height});
    photo.exif.orientation = orientation;
    EXPECT_LT(
        length(CameraModel(upright).project(line_m) - upright_px(CameraModel(stored).project(line_m), photo)),
        0.01)
        << orientation;
  }
}

}  // namespace
}  // namespace firn
