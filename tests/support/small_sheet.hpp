#pragma once

#include "tests/support/workspace.hpp"

namespace firn {

/// sheet.toml has 2 distances × 2 seasons × 3 lights of a made DEM.
class SmallSheet : public Workspace {
 protected:
  void SetUp() override {
    Workspace::SetUp();
    write_dem("peak.tif", {.height_m = ribbed_peak_m, .cell = 60, .cells = 301});
    write_sheet("");
  }

  static void write_sheet(const std::string& more) {
    write_file("sheet.toml", R"(dem = "peak.tif"
size = "150x100"
distances = [5, 7]
seasons = ["september", "late-may"]
lights = ["clear-noon", "hazy-afternoon", "alpenglow"]
)" + more);
  }
};

}  // namespace firn
