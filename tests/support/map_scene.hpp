// A distorted camera over a made peak, whose DEM is in UTM.
#pragma once

#include <fmt/format.h>

#include "host/geo/map_file.hpp"
#include "tests/support/workspace.hpp"

namespace firn {

class MapScene : public Workspace {
 protected:
  static constexpr int side = 201;

  void SetUp() override {
    Workspace::SetUp();
    write_dem("dem.tif", {ribbed_peak_m});
    place = MapFile("dem.tif", "", "").geotransform();
    write_file("scene.toml", fmt::format("dem = 'dem.tif'\nat = '{},3200'\nheading = 20\npitch = -17\nroll = "
                                         "3\nhfov = 65\nk1 = -0.15\nk2 = 0.04\n"
                                         "p1 = 0.002\ncentre_x = 0.52\nsize = '1200x800'\n",
                                         beside({-900, -2900})));
  }

  /// "X,Y" of the middle of one of the DEM's cells.
  [[nodiscard]] std::string on_map(double column, double row) const {
    return fmt::format("{:.3f},{:.3f}", place[0] + (column + 0.5) * place[1],
                       place[3] + (row + 0.5) * place[5]);
  }

  /// One band on the DEM's grid.
  void write_raster(const Path& path, const std::function<float(int column, int row)>& value) {
    std::vector<float> values(std::size_t{side} * side);
    for (int cell = 0; cell < side * side; ++cell) values[cell] = value(cell % side, cell / side);
    const Dataset raster = memory_dataset(side, side, 0, GDT_Float32);
    add_float_band(*raster, "made", values);
    const OGRSpatialReference crs = parse_crs(MadeDem().crs);
    raster->SetSpatialRef(&crs);
    raster->SetGeoTransform(place.data());
    save_dataset(*raster, path, "GTiff", {}, {});
  }

  std::array<double, 6> place{};
};

}  // namespace firn
