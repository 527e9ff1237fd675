#include "host/photo/photo.hpp"

#include "firn/errors.hpp"
#include "host/fit/points.hpp"
#include "tests/support/photos.hpp"

namespace firn {
namespace {

using Photos = Workspace;
using testing::ThrowsMessage;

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

TEST(PointTables, GiveTheSamePointsHoweverTheyWereSaved) {
  for (const char* table :
       {"lat,lon,col,row\n46.5,8.25,10.5,20\n",
        "\xEF\xBB\xBFMy points\r\n\r\nLatitude;Longitude;X;Y\r\n46,5;8,25;10,5;20\r\n;;;\r\n",
        "name\ty (px)\tx (px)\tlon\tlat\r\"a, b\"\t20\t10.5\t8°15'E\t46°30'N\r"}) {
    const std::vector<WrittenPoint> points = parse_point_table(table);
    ASSERT_EQ(points.size(), 1) << table;
    EXPECT_EQ(points[0].place.position.place.lat_deg, 46.5);
    EXPECT_EQ(points[0].place.position.place.lon_deg, 8.25);
    EXPECT_EQ(points[0].at_px.x, 10.5);
    EXPECT_EQ(points[0].at_px.y, 20);
  }
  EXPECT_EQ(parse_point_table("summit,x,y\nRAINIER,1,2").front().place.name, "rainier");
}

TEST(PointTables, NameTheLineThatIsWrong) {
  EXPECT_THAT([] { parse_point_table("lat,lon,x,y\n46,5,8,25,10,20"); },
              ThrowsMessage<InputError>(HasSubstr("line 2, it has more fields")));
  EXPECT_THAT([] { parse_point_table("lat,lon,x,y\n\n46,8,ten,20"); },
              ThrowsMessage<InputError>(HasSubstr("line 3, its col is 'ten'")));
  EXPECT_THAT([] { parse_point_table("46,8,10,20"); },
              ThrowsMessage<InputError>(HasSubstr("needs a header")));
}

}  // namespace
}  // namespace firn
