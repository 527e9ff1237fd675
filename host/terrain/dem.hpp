// One file of heights, or a mosaic that is read as one.
#pragma once

#include "firn/options.hpp"
#include "host/io/report.hpp"
#include "host/terrain/junk.hpp"

namespace firn {

class Mosaic;

/// What the user says of a file's heights.
struct HeightOptions {
  std::string z_unit;  ///< m, ft or us-ft, in place of the file's own
  double z_offset_m = 0;
  BelowSeaLevel below_sea_level = BelowSeaLevel::land;
};

/// Counts of cells.
struct Repairs {
  int impossible = 0;  ///< undeclared fill among them
  int spikes = 0;
  int filled = 0;
  int left_unknown = 0;
};

class Dem {
 public:
  /// `label` is what a user calls it: the file's name without its folder.
  Dem(MapFile file, HeightOptions options, std::string label = {});
  Dem(std::shared_ptr<const Mosaic> mosaic, BelowSeaLevel below_sea_level);

  [[nodiscard]] const MapFile& file() const { return file_; }
  [[nodiscard]] const std::string& label() const { return label_; }
  [[nodiscard]] const std::string& credit() const { return credit_; }
  [[nodiscard]] double metres_per_unit() const { return metres_per_unit_; }
  /// Null for one file.
  [[nodiscard]] const Mosaic* mosaic() const { return mosaic_.get(); }
  /// Whether its values need nothing but their unit to be joined with others'.
  [[nodiscard]] bool is_plain() const { return !is_8_bit_ && options_.z_offset_m == 0; }

  /// Voids larger than this are left for a coarser file to fill.
  void leave_voids_over(double area_m2) { largest_void_m2_ = area_m2; }
  /// For one of many files: none of it stays in memory.
  void keep_nothing() { keeps_overview_ = false; }

  /// A larger file then stays in memory whole, where it would be read and mended for each view.
  void expect_many_views();

  void take_values_from(ReadAhead read_ahead) { read_ahead_ = std::move(read_ahead); }

  /// Gives a height to each node that has none yet and that this file covers.
  void sample_into(Raster& heights_m, const Frame& frame, int threads, Report& report) const;

  struct Mended {
    Patch heights_m;
    Repairs repairs;
    std::vector<std::string> notes{};  ///< of an overview
  };
  /// All of a small file, which is kept once it is read; a thinned copy of a large one.
  [[nodiscard]] std::shared_ptr<const Mended> overview(int threads, Report& report) const;

  /// In metres, with no repairs.
  [[nodiscard]] Patch read_as_stored(const Window& window, GDALRIOResampleAlg thinning,
                                     int threads = 1) const;

 private:
  [[nodiscard]] Patch in_metres(Patch heights) const;
  [[nodiscard]] bool is_service() const { return file_.is_remote() && !mosaic_; }
  [[nodiscard]] bool is_small() const;
  [[nodiscard]] Window overview_window() const;
  [[nodiscard]] float high_code_m() const;
  void settle_sea_floor(Patch& heights_m, Report& report) const;
  [[nodiscard]] Mended mend(Patch heights_m, int threads, Report& report) const;
  [[nodiscard]] Mended read_window(Window window, int threads, Report& report) const;
  void note_repairs(const Mended& mended, Report& report) const;

  MapFile file_;
  HeightOptions options_;
  std::string label_;
  std::string credit_;
  std::shared_ptr<const Mosaic> mosaic_;
  double metres_per_unit_;
  bool is_8_bit_ = false;  ///< with no scale or unit
  double largest_void_m2_ = infinity;
  bool keeps_overview_ = true;
  double most_cells_read_whole_ = 14e6;  ///< holds a 1″ SRTM or Copernicus tile
  mutable std::optional<bool> holds_sea_floor_;
  mutable std::shared_ptr<const Mended> overview_;
  mutable ReadAhead read_ahead_;
};

}  // namespace firn
