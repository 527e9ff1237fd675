#include <cpl_minixml.h>

#include "tests/support/process.hpp"
#include "tests/support/small_sheet.hpp"

namespace firn {
namespace {

using PrintedSheet = SmallSheet;

TEST_F(PrintedSheet, HasItsWidthRealTextAndEveryCell) {
  write_sheet(R"(title = "Snow <b> & ice"
credit = "Heights by a surveyor")");
  succeed("sheet sheet.toml --theme light --width-mm 127 --out sheet");
  EXPECT_EQ(read_band("sheet/sheet.png", 1).front(), 255);

  const CPLXMLTreeCloser svg(CPLParseXMLFile("sheet/sheet.svg"));
  ASSERT_TRUE(svg);
  EXPECT_STREQ(CPLGetXMLValue(svg.get(), "width", ""), "127.00mm");
  std::vector<std::string> texts;
  int pictures = 0;
  for (const CPLXMLNode* node = svg->psChild; node != nullptr; node = node->psNext) {
    if (EQUAL(node->pszValue, "text")) texts.emplace_back(CPLGetXMLValue(node, "", ""));
    pictures += EQUAL(node->pszValue, "image") ? 1 : 0;
  }
  EXPECT_EQ(pictures, 12);
  EXPECT_THAT(texts, testing::IsSupersetOf({"Snow <b> & ice", "a", "l", "Light", "Alpenglow",
                                            "Distance, Season", "5 km", "Heights by a surveyor"}));

  const std::string pdf = read_file("sheet/sheet.pdf");
  EXPECT_THAT(pdf, HasSubstr("/MediaBox [ 0 0 360 "));
  EXPECT_THAT(pdf, HasSubstr("/ToUnicode"));
  EXPECT_EQ(succeed("sheet sheet.toml --theme light --width-mm 127 --out sheet")["reused"], 12);
  EXPECT_EQ(read_file("sheet/sheet.pdf"), pdf);
}

TEST_F(PrintedSheet, NeverReplacesAnothersFile) {
  std::filesystem::create_directory("sheet");
  write_file("sheet/sheet.pdf", "%PDF-1.4 a thesis");
  expect_refusal("sheet sheet.toml --out sheet", "sheet.pdf");
}

TEST_F(PrintedSheet, ALightCarriesItsWeather) {
  succeed(
      "sheet sheet.toml --distances 5 --seasons september --lights "
      "clear-noon,fair-weather,sea-of-cloud,valley-fog --out sheet");
  EXPECT_THAT(read_file("sheet/cells/5km_september_sea-of-cloud.toml"), HasSubstr("cloud_cover = 0.97"));
  succeed("render sheet/cells/5km_september_valley-fog.toml --out foggy.png");
  EXPECT_EQ(read_band("foggy.png", 1), read_band("sheet/cells/5km_september_valley-fog.png", 1));
  succeed("render sheet/cells/5km_september_valley-fog.toml --fog -400 --out clear.png");
  EXPECT_NE(read_band("foggy.png", 1), read_band("clear.png", 1));
}

}  // namespace
}  // namespace firn
